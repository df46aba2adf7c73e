"""Kernels as Python and as machine code, and the cache between runs."""

import os
import subprocess
import sys
import textwrap
import weakref

import numba
import numpy as np
import pytest
from numba.core import caching, codegen, dispatcher

import minsup
from minsup.model.engines import ENGINES
from minsup_engines.runtime import compiled, compiler, interpreter
from minsup_engines.runtime.budget import RESULT, Budget, OverBudgetError
from minsup_engines.runtime.compiled import (
    bytes_between,
    cells_below,
    copy_block_with,
    copy_in_blocks,
    inlined,
    kernel,
    kernel_around,
    popcount,
    scramble,
    trailing_zeros,
    unsigned,
)
from minsup_engines.runtime.job import Job

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="these are about compiling")


@inlined
def _step(cells, place: int):
    cells[unsigned(place)] += 1


@kernel
def _count_up(cells, times):
    for _ in range(times):
        _step(cells, 0)
        _step(cells, np.int32(1))
    return cells[0]


@kernel
def _square(cells):
    cells[1] += 1
    return cells[0] * cells[0]


@kernel
def _instructions(word):
    return popcount(word), trailing_zeros(word), scramble(word)


@kernel
def _on_blocks(text, cells, target):
    copy_in_blocks(cells, 1, 17, target, 2)
    copy_block_with(cells, 3, -5, target, 19)
    return bytes_between(text, 3, 48, 200), cells_below(cells, 4, 7), cells_below(cells, 4, -1)


def _template(cells):
    return _square(cells)


@kernel
def _doubled(cells):
    return 2 * cells[0]


def test_blocks_mean_the_same_in_both():
    text, cells = np.arange(0, 256, 3, np.uint8), np.arange(40, dtype=np.int32)
    for run in (compiler.entry_point(_on_blocks), _on_blocks.__wrapped__):
        target = np.zeros(40, np.int32)
        bits, *below = run(text, cells, target)
        assert (bits % 2**64, below) == (2**64 - 2**13, [0b111, 0])
        assert target[:19].tolist() == [0, 0, *range(1, 18)]
        assert target[19:35].tolist() == [0, 1, 2, -5, *range(4, 16)]


def test_kernels_around_one_template_do_not_share_a_cache():
    around = [kernel_around(_template, _square=helper) for helper in (_square, _doubled)]
    assert [compiler.entry_point(each)(np.array([5, 0])) for each in around] == [25, 10]


def test_a_call_that_runs_long_is_undone_and_compiled():
    cells = np.zeros(2, np.int64)
    with interpreter.own_allowance(5000):
        assert _count_up(cells, 3) == 3
        assert interpreter.is_open()
        assert _count_up(cells, 10**8) == 10**8 + 3
        assert not interpreter.is_open()
    assert cells.tolist() == [10**8 + 3] * 2


def test_an_overflow_in_python_does_not_change_the_answer():
    cells = np.array([100, 0], np.int8)
    with interpreter.own_allowance(5000):
        assert _square(cells) == 10_000
    assert cells[1] == 1


@pytest.mark.parametrize("word", [0, 1, 48, 2**40 + 2**7, -1, -(2**63)])
def test_instructions_mean_the_same_in_both(word):
    assert compiler.entry_point(_instructions)(word) == _instructions.__wrapped__(word)


def test_numba_still_has_the_private_parts_that_we_replace():
    for name in ("_optimize_functions", "_optimize_final_module", "_finalize_final_module"):
        assert hasattr(codegen.JITCodeLibrary, name)
    for name in ("compile", "get_call_template", "add_overload"):
        assert hasattr(dispatcher.Dispatcher, name)
    assert isinstance(numba.njit(lambda: 0)._cache, caching.NullCache)
    assert hasattr(caching.FunctionCache, "_load_overload")
    first, second, *_ = caching.FunctionCache._impl_class._locator_classes
    assert "UserProvided" in first.__name__
    assert "InTree" in second.__name__


def test_a_helper_is_compiled_once_for_all_kinds_of_integer():
    numba.njit(compiler._for_numba(_count_up.__wrapped__))(np.zeros(2, np.int64), 1)
    assert len(compiler._helper(_step).signatures) == 1


def output_of(program, folder, **environment):
    clean = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    run = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(program)],
        cwd=folder,
        env=clean | {name: str(value) for name, value in environment.items()},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.split()


def test_small_inputs_need_no_compiler(tmp_path):
    program = """
        import pathlib, sys, minsup
        from minsup.model.engines import ENGINES

        pathlib.Path("b.csv").write_text("tea,milk\\ntea,milk,sugar\\n")
        pathlib.Path("b.dat").write_text("1 2\\n1 2 3\\n")
        for data in ([["tea", "milk"], ["tea", "milk", "sugar"]], "b.csv", "b.dat"):
            for engine in ENGINES:
                result = minsup.mine(data, min_count=2, engine=engine)
                assert (len(result), len(result.rules())) == (3, 2)
                minsup.trace(data, min_count=2, engine=engine)
            result.write("itemsets.csv")
            result.rules().write("rules.csv")
            assert len(minsup.mine(data, min_count=1, kind="closed")) == 2
        print("numba" in sys.modules)
    """
    assert output_of(program, tmp_path) == ["False"]


KERNEL = """
from minsup_engines.runtime.compiled import kernel

@kernel
def double(number):
    return 2 * number
"""
CALL = """
    from minsup_engines.runtime import compile_clock, compiled
    from own import double

    compiled.always_compile()
    compile_clock.on_cache_miss.append(lambda module: print("compiling"))
    print(double(21))
"""
# Root may write anywhere, so this stands in for folders that are read-only.
READ_ONLY = """
    import tempfile

    def refuse(*arguments, **named):
        raise PermissionError

    tempfile.TemporaryFile = refuse
"""


def test_a_damaged_cache_is_mended_and_a_read_only_one_is_used(tmp_path):
    (tmp_path / "own.py").write_text(KERNEL)
    assert output_of(CALL, tmp_path) == ["compiling", "42"]
    for suffix in ("nbc", "nbi"):
        (file,) = tmp_path.glob(f"__pycache__/*.{suffix}")
        file.write_bytes(file.read_bytes()[:40])
        assert output_of(CALL, tmp_path) == ["compiling", "42"]
    assert output_of(READ_ONLY + CALL, tmp_path, XDG_CACHE_HOME=tmp_path / "home") == ["42"]


def test_kernels_run_where_no_cache_can_be_made(tmp_path):
    (tmp_path / "own.py").write_text(KERNEL)
    in_the_way = tmp_path / "__pycache__"
    in_the_way.write_text("a file, where a folder would have to be")
    assert output_of(CALL, tmp_path, XDG_CACHE_HOME=in_the_way) == ["compiling", "42"]


def test_what_filled_the_budget_is_not_the_last_straw():
    budget = Budget(100_000)
    data = budget.empty(90_000, np.uint8, "the transactions")
    with pytest.raises(OverBudgetError) as refusal:
        budget.empty(20_000, np.uint8, RESULT)
    assert (refusal.value.purpose, refusal.value.filled_by) == (RESULT, "data")
    del data
    with pytest.raises(OverBudgetError) as refusal:
        budget.empty(200_000, np.uint8, "the candidates")
    assert refusal.value.filled_by == "candidates"


def test_threads_keep_nothing_alive():
    compiled.always_compile()
    job = Job(1, Budget(10**6), threads=4)
    for _ in range(50):
        first = weakref.ref(job.in_parallel(np.zeros, [1, 2, 3, 4])[0])
        assert first() is None


@pytest.mark.parametrize(("n_rows", "n_items", "density"), [(70, 7, 0.6), (150, 140, 0.025)])
def test_python_and_machine_code_give_the_same_bytes(n_rows, n_items, density, tmp_path):
    """NumPy's narrow integers shift with no warning, so this tries two widths of rank."""
    matrix = np.random.default_rng(0).random((n_rows, n_items)) < density
    lines = (" ".join(str(1000 * item) for item in np.flatnonzero(row)) + "\n" for row in matrix)
    (tmp_path / "b.dat").write_text("".join(lines))

    def outputs():
        for engine in [*ENGINES, "vertical:counting=scan", "apriori:counting=hashtree"]:
            minsup.mine(tmp_path / "b.dat", min_count=1, engine=engine).write(tmp_path / "out.csv")
            yield (tmp_path / "out.csv").read_text()
        for kind in ("all", "closed"):
            rules = minsup.mine(tmp_path / "b.dat", min_count=2, kind=kind).rules(0.3)
            yield rules.to_frame(["lift", "fisher_p"], items="text").round(9).to_csv()
        rules = minsup.mine(matrix, min_count=1, max_len=3).rules(0.5, drop_redundant=True)
        yield rules.evaluate(matrix[::2]).to_frame(items="text").round(9).to_csv()

    with interpreter.own_allowance(10**9):
        as_python = list(outputs())
        assert interpreter.is_open()
    compiled.always_compile()
    assert list(outputs()) == as_python


def test_a_large_result_starts_on_a_huge_page_and_counts_for_as_long_as_a_part_of_it_lives():
    budget = Budget(10**10)
    array = budget.zeros((1_200_000, 2), np.int32, RESULT)
    assert (array.shape, array.ctypes.data % 2**21, array.any()) == ((1_200_000, 2), 0, False)
    part = array[5:]
    del array
    assert budget.free == 10**10 - 9_600_000
    del part
    assert budget.free == 10**10
