"""The LLVM code that stands, in compiled kernels, for the instructions in `compiled`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from minsup_engines.runtime import compiled
from minsup_engines.runtime.compiled import BLOCK_BYTES, BLOCK_CELLS

# Each function takes the types of a call, and returns its signature and a way to emit its code.
INTRINSICS: dict[Callable[..., Any], Any] = {}
_INT32 = ir.IntType(32)
_READ, _KEEP_CLOSE, _DATA = 0, 3, 1


def _replaces(python_version: Callable[..., Any]) -> Callable[[Any], None]:
    return lambda typer: INTRINSICS.update({python_version: intrinsic(typer)})


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any = None) -> Any:
    start = context.make_array(kind)(context, builder, array).data
    return start if index is None else builder.gep(start, [index])


@_replaces(compiled.unsigned)
def _unsigned(_context: Any, index: Any) -> Any:
    result = types.Integer.from_bitwidth(index.bitwidth, signed=False)
    return result(index), lambda _context, _builder, _signature, values: values[0]


@_replaces(compiled.popcount)
def _popcount(_context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda _context, builder, _, values: builder.ctpop(values[0])


@_replaces(compiled.trailing_zeros)
def _trailing_zeros(_context: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


@_replaces(compiled.scramble)
def _scramble(_context: Any, key: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        word, constant = values[0], values[0].type
        folded = builder.xor(word, builder.lshr(word, constant(32)))
        return builder.lshr(builder.mul(folded, constant(compiled.GOLDEN)), constant(32))

    return types.int64(types.int64), emit


@_replaces(compiled.is_raised)
def _is_raised(_context: Any, flag: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.load_atomic(_address(context, builder, flag, values[0]), "monotonic", 8)

    return types.int64(flag), emit


@_replaces(compiled.take_ticket)
def _take_ticket(_context: Any, counter: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        address = _address(context, builder, counter, values[0])
        return builder.atomic_rmw("add", address, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), emit


@_replaces(compiled.prefetch)
def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cell = _address(context, builder, array, *values)
        address = builder.bitcast(cell, ir.IntType(8).as_pointer())
        signature = ir.FunctionType(ir.VoidType(), [address.type] + [_INT32] * 3)
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=signature)
        builder.call(function, [address, _INT32(_READ), _INT32(_KEEP_CLOSE), _INT32(_DATA)])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


def _block(context: Any, builder: Any, kind: Any, place: Any, n_cells: int) -> Any:
    """The address of so many cells as one vector. `place` is the array and an index."""
    vector = ir.VectorType(ir.IntType(kind.dtype.bitwidth), n_cells)
    return builder.bitcast(_address(context, builder, kind, *place), vector.as_pointer())


def _spread(builder: Any, cells: Any, value: Any) -> Any:
    """A vector like `cells`, with this value in each."""
    first = builder.insert_element(cells.type(None), value, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, cells.type.count)(None))


@_replaces(compiled.copy_block)
def _copy_block(_context: Any, source: Any, first: Any, target: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cells = builder.load(_block(context, builder, source, values[:2], BLOCK_CELLS), align=1)
        builder.store(cells, _block(context, builder, target, values[2:], BLOCK_CELLS), align=1)
        return context.get_dummy_value()

    return types.void(source, types.int64, target, types.int64), emit


@_replaces(compiled.copy_block_with)
def _copy_block_with(
    _context: Any, source: Any, column: Any, value: Any, target: Any, place: Any
) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cells = builder.load(_block(context, builder, source, values[:1], BLOCK_CELLS), align=1)
        columns = cells.type(list(range(BLOCK_CELLS)))
        is_chosen = builder.icmp_signed("==", columns, _spread(builder, cells, values[1]))
        cells = builder.select(is_chosen, _spread(builder, cells, values[2]), cells)
        builder.store(cells, _block(context, builder, target, values[3:], BLOCK_CELLS), align=1)
        return context.get_dummy_value()

    return types.void(source, source.dtype, source.dtype, target, types.int64), emit


@_replaces(compiled.cells_below)
def _cells_below(_context: Any, source: Any, first: Any, bound: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cells = builder.load(_block(context, builder, source, values[:2], BLOCK_CELLS), align=1)
        below = builder.icmp_signed("<", cells, _spread(builder, cells, values[2]))
        return builder.zext(builder.bitcast(below, ir.IntType(BLOCK_CELLS)), ir.IntType(64))

    return types.int64(source, types.int64, types.int32), emit


@_replaces(compiled.bytes_between)
def _bytes_between(_context: Any, text: Any, first: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cells = builder.load(_block(context, builder, text, values[:2], BLOCK_BYTES), align=1)
        above = builder.icmp_unsigned(">=", cells, _spread(builder, cells, values[2]))
        below = builder.icmp_unsigned("<=", cells, _spread(builder, cells, values[3]))
        return builder.bitcast(builder.and_(above, below), ir.IntType(BLOCK_BYTES))

    return types.int64(text, types.int64, types.uint8, types.uint8), emit
