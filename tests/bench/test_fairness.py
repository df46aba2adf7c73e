"""What makes outside miners comparable, and what a point keeps when it does not finish."""

from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

import minsup
from minsup import bench
from minsup.bench.measuring.engines import as_loaded
from minsup.bench.outsiders.peers import PEERS
from minsup.bench.table import to_text
from minsup.workers.worker import Limits, Worker
from tests import oracle
from tests.bench import miners
from tests.support import baskets, run_cli

BASKETS = baskets("p q r / p q / p q s / p r / q r s / p q r s / t")
NUMBERS = [[1, 2, 3], [1, 2], [1, 3, 4], [1, 2, 3, 4]]  # 1 is in every basket
once = partial(bench.sweep, repeats=1, curve=False)
needs_pyfim = pytest.mark.skipif(not PEERS["pyfim-eclat"].installed, reason="needs pyfim")


def test_each_repeat_is_a_new_process_and_each_answer_is_marked(measure, tmp_path, monkeypatch):
    (tmp_path / "calls").write_text("")
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
    plan = bench.sweep([miners.remembers, miners.wrong_the_second_time], "25%", curve=False)
    remembering, fickle = measure(BASKETS, plan).measurements
    assert len(remembering.samples) == 3
    assert min(remembering.samples) > 0.045
    assert (set(fickle.faults), fickle.wrong_run) == ({"missed", "extra", "miscounted"}, 2)


def test_a_wrapped_program_counts_against_its_wrapper(measure):
    (free,) = measure(BASKETS, once([miners.wrapper], "25%")).measurements
    assert 115e6 < free.peak_bytes < 150e6
    (held,) = measure(BASKETS, once([miners.wrapper], "25%", memory_limit="60MB")).measurements
    assert held.status == "memory"
    assert held.reached_bytes > 60e6


def test_a_point_that_runs_out_keeps_lower_bounds(measure):
    run = measure(BASKETS, once([miners.greedy], "25%", time_limit=0.3, memory_limit="2GB"))
    (row,) = run.measurements
    assert (row.status, row.seconds, row.peak_bytes) == ("time", None, None)
    assert row.reached_seconds >= 0.3
    assert row.reached_bytes >= 10**7
    assert "> " in to_text(run)


def test_an_answer_without_counts_is_marked(measure):
    (row,) = measure(BASKETS, once([miners.without_counts], "25%")).measurements
    assert "no counts" in row.warnings


@needs_pyfim
@pytest.mark.parametrize("stream", [False, True])
def test_pyfim_can_count_alone_and_be_fed_from_a_file(measure, tmp_path, stream):
    path = tmp_path / "data.dat"
    path.write_text("".join(" ".join(map(str, row)) + "\n\n" for row in NUMBERS))
    plan = once(["pyfim-apriori-count", "pyfim-fpgrowth-count", "pyfim-eclat"], "50%")
    run = measure(path, plan, stream=stream)
    right = len(oracle.frequent(NUMBERS, 2))
    assert [(row.min_count, row.itemsets) for row in run.measurements] == [(2, right)] * 3
    assert [row.gave for row in run.measurements] == ["totals", "totals", "counts"]
    assert not run.disagreements
    off_by_one = replace(run.measurements[0], itemsets=right + 1)
    assert replace(run, measurements=(off_by_one, *run.measurements[1:])).disagreements


@needs_pyfim
def test_the_items_that_pyfim_is_fed_outlive_their_lines(measure, tmp_path):
    # Python shares its small numbers, so only larger ones die with their line.
    rows = [[300 + n % 7, 900 + n % 5, 10**15 + n % 2, 2000 + n] for n in range(400)]
    (tmp_path / "data.dat").write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    run = measure(tmp_path / "data.dat", once(["pyfim-fpgrowth-count"], "2%"), stream=True)
    assert run.measurements[0].itemsets == len(oracle.frequent(rows, 8))
    assert run.measurements[0].label == "PyFIM's FP-growth (counting only)"


@needs_pyfim
def test_a_peer_with_no_candidates_or_results_is_filled_by_its_data(measure):
    data = minsup.load("supermarket")
    plan = once(["pyfim-fpgrowth-count", "pyfim-fpgrowth"], "0.1%", memory_limit="5MB")
    outcomes = [(row.status, row.filled_by) for row in measure(data, plan).measurements]
    assert outcomes == [("memory", "data"), ("memory", None)]


def test_a_timed_run_does_not_inherit_the_counts_of_the_items():
    data = minsup.load(BASKETS)
    counts = data.item_counts
    assert as_loaded(data).item_counts is not counts
    assert as_loaded(data).item_counts.tolist() == [5, 5, 4, 3, 1]


@needs_pyfim
@pytest.mark.parametrize(("kind", "number"), [("closed", 5), ("maximal", 2)])
def test_closed_and_maximal_itemsets(measure, kind, number):
    run = measure(NUMBERS, once(["pyfim-fpgrowth", "eclat"], min_counts=[2], kind=kind))
    assert [(row.itemsets, row.faults) for row in run.measurements] == [(number, {})] * 2


def test_a_run_resumes_only_from_the_same_data(tmp_path):
    saved = tmp_path / "run.json"
    first = bench.run(BASKETS, once(["eclat"], min_counts=[3]), resume=saved)
    second = bench.run(BASKETS, once(["eclat"], min_counts=[4, 3]), resume=saved)
    assert second.measurements[1] == first.measurements[0]
    assert bench.load(saved) == second
    other = bench.run(BASKETS[:2], once(["eclat"], min_counts=[3]), resume=saved)
    assert other.measurements[0].itemsets == 0


def test_bench_does_not_write_over_its_input(tmp_path):
    (tmp_path / "b.dat").write_text("1 2\n1 2\n")
    done = run_cli("bench", "b.dat", "--min-count", 2, "-o", "b.dat", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "b.dat").read_text()) == (2, "1 2\n1 2\n")


def test_an_engine_out_of_memory_says_what_filled_it(measure):
    (row,) = measure([range(40)], once(["eclat"], min_counts=[1], memory_limit="50MB")).measurements
    assert row.outcome == "out of memory (filled by results)"
    assert row.reached_seconds > 0


def test_the_peak_is_the_same_without_malloc_trim(measure, tmp_path, monkeypatch):
    plan = bench.sweep(["eclat"], "2%", repeats=2, curve=False)
    (trimmed,) = measure("supermarket", plan).measurements
    hide = "import ctypes\nctypes.CDLL.malloc_trim = property(lambda self: open(''))\n"  # OSError
    (tmp_path / "sitecustomize.py").write_text(hide)
    monkeypatch.syspath_prepend(tmp_path)
    (row,) = bench.run("supermarket", plan).measurements
    assert row.peak_bytes == pytest.approx(trimmed.peak_bytes, rel=0.25)


def test_the_hosts_disk_limit_sees_an_engines_spill_files():
    mine = partial(minsup.mine, [range(23)], min_count=1, engine="vertical", memory_limit="8MB")
    with closing(Worker()) as worker, pytest.raises(minsup.LimitError) as error:
        worker.call(mine, Limits(disk=5 * 10**6))
    assert error.value.resource == "disk"
