"""A process that runs one call at a time, and is killed with all it started if a limit is met."""

import contextlib
import os
import pickle
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import IO, cast

import psutil

from minsup.workers.meter import Limits, Meter
from minsup.workers.serve import WorkerError, read_frame, write_frame
from minsup.workers.tree import ProcessTree, is_alive

__all__ = ["CancelledError", "Limits", "Worker", "WorkerError"]

Frames = queue.SimpleQueue[tuple[str, bytes] | None]

POLL_SECONDS = 0.02
_ENVIRONMENT = {
    # With one arena and no allocator of Arrow's own, all freed memory can be handed back.
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "OPENBLAS_NUM_THREADS": "1",
}
# Not multiprocessing: under Streamlit its children run the app's script again.
_COMMAND = [sys.executable, "-P", "-c", "from minsup.workers.serve import main; main()"]


class CancelledError(Exception):
    """Raised by a `watch` function to end the call, and the worker with it."""


class _Process:
    def __init__(self, log: Path | None) -> None:
        self.folder = os.path.realpath(tempfile.mkdtemp(prefix="minsup-"))
        paths = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self.folder)
        paths["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, filter(None, sys.path)))
        with log.open("wb") if log else contextlib.nullcontext() as printed:
            self.popen = subprocess.Popen(
                [*_COMMAND, self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=printed,
                env=os.environ | _ENVIRONMENT | paths,
                start_new_session=True,  # so that its process group holds only its descendants
            )
        self.tree = ProcessTree(self.popen.pid)
        self.calls: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.frames: Frames = queue.SimpleQueue()
        # Threads, so that the caller never blocks on a pipe and can always cancel.
        threading.Thread(target=self._write, args=[self.popen.stdin], daemon=True).start()
        threading.Thread(target=self._read, args=[self.popen.stdout], daemon=True).start()

    def _write(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while call := self.calls.get():
                write_frame(stream, "call", call)
                del call

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while frame := read_frame(stream):
                self.frames.put(frame)
                del frame
        self.frames.put(None)

    def end(self) -> int:
        """The exit code. Only this reaps the process, so until then its id is no one else's."""
        if self.popen.returncode is None:
            self.tree.kill()
        self.calls.put(None)
        code = self.popen.wait()
        shutil.rmtree(self.folder, ignore_errors=True)
        return code


class Worker:
    """Starts its process on the first call, and again after any call that had to kill it.

    Args:
        log: A file for all that the process prints. By default, this process's standard error.
    """

    def __init__(self, log: Path | None = None) -> None:
        self.state = "idle"  # or starting, compiling, running
        self.note = ""  # what the latest call last said through `serve.note`
        self.has_missed_cache = False  # "compiling" alone may mean loading from the cache
        self._log = log
        self._process: _Process | None = None
        self._end: Callable[[], object] = lambda: None
        self.meter: Meter  # of the latest call

    @property
    def pid(self) -> int | None:
        """None unless the process is alive."""
        process = self._process
        return process.tree.main.pid if process and is_alive(process.tree.root) else None

    @property
    def memory(self) -> int:
        return self._process.tree.own_memory() if self._process else 0

    @property
    def folder(self) -> Path:
        """For temporary files. It goes with the process, even if this one is killed."""
        return Path(self._started().folder)

    def call[Value](
        self,
        function: Callable[[], Value],
        limits: Limits = Limits(),  # noqa: B008 (immutable)
        watch: Callable[[], object] = lambda: None,
        poll: float = POLL_SECONDS,
    ) -> Value:
        """`function()` in the process. `watch` is called every `poll` seconds, and may raise.

        Raises InputError or LimitError as the function does, and WorkerError for other failures.
        """
        return cast(Value, pickle.loads(self.call_pickled(function, limits, watch, poll)))

    def call_pickled(
        self,
        function: Callable[[], object],
        limits: Limits,
        watch: Callable[[], object],
        poll: float = POLL_SECONDS,
    ) -> bytes:
        call = pickle.dumps((function, limits.seconds, limits.answer), pickle.HIGHEST_PROTOCOL)
        try:
            process = self._started()
            self.meter, self.note = Meter(process.tree, process.folder, limits), ""
            process.calls.put(call)
            del call
            kind, payload = self._wait(process, watch, poll)
        except BaseException:
            self.close()
            raise
        finally:
            self.state = "idle"
        if kind == "error":
            raise pickle.loads(payload)
        return payload

    def close(self) -> None:
        self._end()
        self._process = None

    def _started(self) -> _Process:
        if self._process is None or self.pid is None:
            self.close()
            self.state = "starting"
            self._process = _Process(self._log)
            self._end = weakref.finalize(self, self._process.end)
        return self._process

    def _wait(
        self, process: _Process, watch: Callable[[], object], poll: float
    ) -> tuple[str, bytes]:
        started = False
        while True:
            watch()
            try:
                frame = process.frames.get(timeout=poll)
            except queue.Empty:
                self.meter.check()
                continue
            if frame is None:
                raise WorkerError(f"The worker process ended with code {process.end()}.")
            kind, payload = frame
            if kind == "note":
                self.note = payload.decode()
                continue
            if kind == "missed":
                self.has_missed_cache = True
                continue
            self.meter.pause()
            if kind in ("value", "error"):
                return frame
            if kind == "started":
                started = True
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.tree.main = psutil.Process(int(payload))
            if kind == "compiling":
                self.state = "compiling"
            elif started:
                self.meter.resume()
                self.state = "running"
