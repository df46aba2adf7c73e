"""Kernels, which are the hot loops, and the few processor instructions that Python cannot spell.

A kernel is a plain Python function. On small inputs it runs as such (`interpreter`), and on all
others Numba compiles it (`compiler`), so Numba is imported only when it pays. Under
`NUMBA_DISABLE_JIT=1` nothing is compiled, and a debugger can step through.
"""

import functools
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import NDArray

from minsup_engines.runtime import compile_clock, interpreter
from minsup_engines.runtime.interpreter import always_compile as always_compile
lazy from minsup_engines.runtime import compiler

Array = NDArray[Any]
Kernel = Callable[..., Any]
Style = Literal["kernel", "allocating", "inlined", "view"]

GOLDEN = 0x9E3779B97F4A7C15  # 2**64 divided by the golden ratio
# For each name that a kernel may call: the Python function, and how to compile it.
DEFINITIONS: dict[Kernel, tuple[Kernel, Style]] = {}


def kernel[F: Kernel](function: F) -> F:
    """A function that allocates nothing. Its first argument is its input.

    Its caller allocates through the `Budget`, so the memory limit sees everything. Numba can
    then leave out reference counting, which otherwise makes every call and slice slow.
    """
    return _callable_from_python(function, "kernel")


def allocating_kernel[F: Kernel](function: F) -> F:
    """A kernel that creates arrays of its own."""
    return _callable_from_python(function, "allocating")


def inlined[F: Kernel](function: F) -> F:
    """A small helper that becomes part of each kernel that calls it. To Python it stays Python."""
    return _define(function, function, "inlined")


def view[F: Kernel](function: F) -> F:
    """Like `inlined`, for a helper that returns part of an array, which a kernel may not do."""
    return _define(function, function, "view")


def kernel_around[F: Kernel](template: F, **helpers: Kernel) -> F:
    """A kernel in which these names of the template stand for the helpers given.

    Numba cannot cache a kernel that gets another as an argument.
    """
    code, names = template.__code__, template.__globals__ | helpers
    # The cache tells kernels apart by this name.
    name = ".".join([code.co_name, *(f"{h.__module__}.{h.__name__}" for h in helpers.values())])
    return cast(F, kernel(FunctionType(code.replace(co_qualname=name), names)))


def _define[F: Kernel](name: Kernel, function: F, style: Style) -> F:
    DEFINITIONS[name] = function, style
    interpreter.KERNEL_CODE.add(id(function.__code__))
    return cast(F, name)


def _callable_from_python[F: Kernel](function: F, style: Style) -> F:
    machine_code: Kernel | None = None

    @functools.wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        nonlocal machine_code
        if interpreter.is_open():
            result = interpreter.attempt(call, function, arguments, named)
            if result is not interpreter.DECLINED:
                return result
        if machine_code is None:
            with compile_clock.compiling():
                machine_code = compiler.entry_point(call)
        return machine_code(*arguments, **named)

    return _define(call, function, style)


# `int(x)` keeps the width and sign of x in a kernel. This does not, and is an int to mypy.
int64 = cast(Callable[[Any], int], np.int64)
# An index that is never negative: `array[unsigned(i)]` skips the test for counting from the end,
# which costs an inner loop a third to a half of its speed. To Python it is just the number.
unsigned = cast(Callable[[Any], int], operator.index)

# What follows is the meaning of each instruction. `intrinsics` has the machine's version.


def popcount(word: Any) -> int:
    """The number of set bits in a 64-bit word. LLVM vectorises loops over it."""
    return (int(word) % 2**64).bit_count()


def trailing_zeros(word: Any) -> int:
    """The place of the lowest set bit in a 64-bit word, or 64 if it has none."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@inlined
def bit_of(place: int) -> np.uint64:
    """Where a bitset has this place in its word number `place >> 6`."""
    return np.uint64(1) << np.uint64(place & 63)


@inlined
def count_common(first: Array, second: Array) -> int:
    """How many of the second bitset's bits are set in the first too."""
    count = 0
    for word in range(len(second)):
        count += popcount(first[word] & second[word])
    return count


def scramble(key: Any) -> int:
    """A number below 2**32 that depends on every bit of a 64-bit key."""
    word = int(key) % 2**64
    return ((word ^ word >> 32) * GOLDEN % 2**64) >> 32


def is_raised(flag: Array) -> int:
    """Read `flag[0]` afresh, so that a loop notices when another thread sets it."""
    return int(flag[0])


def take_ticket(counter: Array) -> int:
    """Return `counter[0]` and add one to it, so that no two threads get the same number.

    As Python, kernels run one at a time.
    """
    counter[0] += 1
    return int(counter[0]) - 1


def prefetch(array: Array, index: int) -> None:
    """`array[index]` will be read soon, so the processor may fetch it meanwhile."""


# Rows are short and of all lengths, so the processor guesses wrong where a loop over one will end,
# and that costs more than the loop. These work on a fixed number of cells, with nothing to guess.
BLOCK_CELLS, BLOCK_BYTES = 16, 64


def copy_block(source: Array, first: int, target: Array, place: int) -> None:
    """Copy `BLOCK_CELLS` cells between arrays of one integer type."""
    target[place : place + BLOCK_CELLS] = source[first : first + BLOCK_CELLS]


def copy_block_with(source: Array, column: int, value: int, target: Array, place: int) -> None:
    """Copy the first block of `source`, with `value` in place of its cell `column`.

    A block that was just written in two steps would be slow to read.
    """
    copy_block(source, 0, target, place)
    target[place + column] = value


def cells_below(source: Array, first: int, bound: int) -> int:
    """A bit for each of `BLOCK_CELLS` int32 cells, which is set if it is less than `bound`."""
    return _as_bits(source[first : first + BLOCK_CELLS] < bound)


def bytes_between(text: Array, first: int, low: int, high: int) -> int:
    """A bit for each of `BLOCK_BYTES` bytes, which is set if it is from `low` to `high`."""
    block = text[first : first + BLOCK_BYTES]
    return _as_bits((block >= low) & (block <= high))


def _as_bits(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


@inlined
def copy_in_blocks(source: Array, first: int, length: int, target: Array, place: int) -> None:
    """Copy at least `length` cells. Both arrays need `BLOCK_CELLS` to spare after them."""
    copy_block(source, first, target, place)
    done = BLOCK_CELLS
    while done < length:
        copy_block(source, first + done, target, place + done)
        done += BLOCK_CELLS
