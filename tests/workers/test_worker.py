import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from minsup import InputError, LimitError
from minsup.model.limits import parse_size
from minsup.workers.gauges import was_busy
from minsup.workers.line import WaitingLine
from minsup.workers.serve import WorkerError, write_frame
from minsup.workers.tree import is_alive
from minsup.workers.worker import CancelledError, Limits, Worker
from minsup_engines.common.prepare import count_items
from minsup_engines.runtime.compiled import always_compile
from tests.bench import miners
from tests.support import ROOT
from tests.workers import programs
from tests.workers.waiting import wait_until


def test_a_worker_tells_compiling_from_loading_what_was_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    for is_first_start in (True, False):
        with closing(Worker()) as worker:
            worker.call(always_compile)
            worker.call(partial(count_items, np.zeros(3, np.int32), np.zeros(1, np.int64)))
            assert worker.has_missed_cache == is_first_start


def test_a_worker_survives_refusals_and_is_replaced_after_a_crash():
    with closing(Worker()) as worker:
        first = worker.call(os.getpid)
        with pytest.raises(InputError, match="A size must be"):
            worker.call(partial(parse_size, "much"))
        with pytest.raises(LimitError, match="The result takes"):
            worker.call(partial(bytes, 5000), Limits(answer=1000))
        assert worker.call(os.getpid) == first != os.getpid()
        with pytest.raises(WorkerError, match="code 7"):
            worker.call(miners.crash)
        assert worker.call(os.getpid) != first


def test_temporary_files_are_bounded_and_removed():
    with closing(Worker()) as worker:
        folder = Path(worker.call(tempfile.gettempdir))
        with pytest.raises(LimitError, match="temporary files") as error:
            worker.call(partial(miners.litter, 200_000), Limits(disk=100_000))
    assert error.value.resource == "disk"
    assert not folder.exists()


def test_a_busy_worker_ends_when_its_parent_is_killed():
    script = (
        "import functools, tempfile, time; from minsup.workers.worker import Worker; w = Worker();"
        "print(w.call(tempfile.gettempdir), flush=True); w.call(functools.partial(time.sleep, 600))"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT
    ) as parent:
        folder = Path(parent.stdout.readline().decode().strip())
        (worker,) = psutil.Process(parent.pid).children()
        parent.kill()
    wait_until(lambda: not is_alive(worker), 30)
    assert not folder.exists()


def test_a_worker_that_cannot_answer_any_more_still_clears_up(tmp_path):
    command = [sys.executable, "-c", "from minsup.workers.serve import main; main()", tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        worker.stdout.close()
        write_frame(worker.stdin, "call", pickle.dumps((os.getpid, None, None)))
        time.sleep(1)
    assert not tmp_path.exists()


def test_the_line_is_first_come_first_served_and_can_be_left():
    line, served, places = WaitingLine(["worker"]), [], {}

    def visit(name):
        def watch(place):
            places[name] = place
            if name in leaving:
                raise CancelledError

        try:
            with line.turn(watch):
                served.append(name)
        except CancelledError:
            del places[name]

    leaving = set()
    threads = [threading.Thread(target=visit, args=[name]) for name in "abcd"]
    with line.turn():
        for waiting, thread in enumerate(threads, 1):
            thread.start()
            wait_until(lambda waiting=waiting: len(places) == waiting)
        assert places == {"a": 1, "b": 2, "c": 3, "d": 4}
        leaving.add("b")
        wait_until(lambda: places == {"a": 1, "c": 2, "d": 3})
    with line.turn():
        assert served == ["a", "c", "d"]


def test_busy_means_that_others_left_too_few_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    assert was_busy(others=1.4, seconds=1, threads=1)
    assert not was_busy(others=0.6, seconds=1, threads=1)
    assert was_busy(others=0.6, seconds=1, threads=2)
    assert not was_busy(others=0.01, seconds=0.001, threads=2)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not list files without a name")
def test_a_temporary_file_without_a_name_counts_against_the_disk_limit():
    with closing(Worker()) as worker, pytest.raises(LimitError) as error:
        worker.call(partial(programs.spill, 200_000), Limits(seconds=60, disk=100_000))
    assert error.value.resource == "disk"


def test_the_memory_limit_covers_the_sum_of_the_descendants():
    with closing(Worker()) as worker:
        with pytest.raises(LimitError, match="memory limit of 100 MB"):
            worker.call(partial(programs.hold, 40, processes=3), Limits(60, 100 * 10**6))
        assert 100e6 < worker.meter.peak < 180e6


@pytest.mark.parametrize("ending", ["limit", "crash"])
def test_descendants_end_with_the_worker_and_no_other_process_does(ending):
    with programs.python("import time; time.sleep(120)") as bystander:
        with closing(Worker()) as worker:
            pids = [worker.call(programs.start_sleeper)]
            if sys.platform == "linux":
                pids.append(worker.call(programs.orphan_a_sleeper))
            sleepers = list(map(psutil.Process, pids))
            worker.call(partial(time.sleep, 0.2))
            with pytest.raises((LimitError, WorkerError)):
                worker.call(
                    miners.crash if ending == "crash" else partial(time.sleep, 60), Limits(0.5)
                )
            assert not any(map(is_alive, sleepers))
        assert bystander.poll() is None
        bystander.kill()


def test_the_peak_is_right_where_freed_memory_cannot_be_handed_back():
    with closing(Worker()) as worker:
        peak, _ = worker.call(partial(programs.peak_without_trimming, 14))
    assert peak == pytest.approx(14e6, rel=0.15)


def test_a_new_worker_imports_no_heavy_library():
    with closing(Worker()) as worker:
        modules = worker.call(partial(eval, "list(__import__('sys').modules)"))
    assert not {"numpy", "numba", "pydantic"} & set(modules)
