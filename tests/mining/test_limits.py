"""Runs that would pass a limit stop with advice."""

import random
import signal
import subprocess
import sys
import threading

import pytest

import minsup
from tests import oracle

ENGINES = ["apriori", "hash", "vertical", "fpgrowth", "eclat"]
# No basket repeats, so nothing shows in advance that there are 2**38 itemsets.
ALL_BUT_ONE = [set(range(38)) - {missing} for missing in range(38)]


@pytest.mark.parametrize("engine", ENGINES)
def test_one_basket_of_sixty_items_is_refused_with_advice(engine):
    with pytest.raises(minsup.LimitError, match=r"higher support.*max_len.*closed"):
        minsup.mine([range(60)], min_count=1, engine=engine, time_limit=60)
    assert len(minsup.mine([range(60)], min_count=1, engine=engine, max_len=2)) == 60 + 1770


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_one_basket_of_sixty_items_condenses_to_itself(kind):
    assert minsup.mine([range(60)], min_count=1, kind=kind).to_dict() == {frozenset(range(60)): 1}


def test_maximal_itemsets_are_found_without_the_closed_ones():
    assert len(minsup.mine(ALL_BUT_ONE, min_count=1, kind="maximal", memory_limit="20MB")) == 38


def test_a_long_chain_of_closed_itemsets():
    nested = [range(size) for size in range(1, 300)]
    expected = {frozenset(basket): 300 - len(basket) for basket in nested}
    assert minsup.mine(nested, min_count=1, kind="closed").to_dict() == expected


@pytest.mark.parametrize("engine", ["apriori", "hash", "fpgrowth", "eclat"])
def test_the_memory_limit_stops_a_growing_result(engine):
    with pytest.raises(minsup.LimitError, match="memory limit of 8 MB") as caught:
        minsup.mine(ALL_BUT_ONE, min_count=2, engine=engine, memory_limit="8MB")
    assert caught.value.resource == "memory"


@pytest.mark.parametrize("engine", ENGINES)
def test_the_time_limit_stops_the_run_and_its_threads(engine):
    with pytest.raises(minsup.LimitError, match="time limit") as caught:
        minsup.mine(ALL_BUT_ONE, min_count=2, engine=engine, time_limit=0.05, memory_limit="4GB")
    assert caught.value.resource == "time"
    for thread in threading.enumerate():
        if thread.name == "minsup":
            thread.join(30)
            assert not thread.is_alive()


@pytest.mark.parametrize("engine", ["fpgrowth", "eclat"])
@pytest.mark.parametrize("kind", ["all", "closed"])
def test_any_memory_limit_gives_the_whole_answer_or_an_error(engine, kind):
    generator = random.Random(1)
    data = [generator.sample(range(12), 8) for _ in range(40)]
    expected, outcomes = oracle.mine(data, 3, kind), set()
    for limit in range(5_000, 300_000, 9_000):
        try:
            result = minsup.mine(data, min_count=3, engine=engine, kind=kind, memory_limit=limit)
            outcomes.add(result.to_dict() == expected)
        except minsup.LimitError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_hashing_fits_where_all_pairs_do_not():
    data = [[2 * pair, 2 * pair + 1] for pair in range(2_000) for _ in range(3)]
    options = {"min_count": 3, "memory_limit": "30MB"}
    with pytest.raises(minsup.LimitError, match="candidates"):
        minsup.mine(data, engine="apriori", **options)
    result = minsup.mine(data, engine="hash", **options)
    assert len(result) == 6_000
    assert result.levels["candidates"][1] < result.levels["generated"][1] / 5


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_reaches_a_running_kernel():
    script = """if True:
        import minsup, numpy
        data = numpy.random.default_rng(0).random((3_000, 50)) < 0.7
        say = lambda message: print(message, flush=True)
        try:
            minsup.mine(data, min_count=2, engine="apriori", on_progress=say)
        except KeyboardInterrupt:
            print("interrupted")
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as run:
        try:
            next(line for line in run.stdout if line.startswith("Level 4"))
            run.send_signal(signal.SIGINT)
            assert run.communicate(timeout=30)[0] == "interrupted\n"
        finally:
            run.kill()
