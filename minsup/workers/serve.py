"""The inside of a worker process. `minsup.workers.worker` starts it and talks to it.

Calls arrive on standard input and answers leave on standard output, as frames of pickled bytes.
"""

import faulthandler
import os
import pickle
import queue
import shutil
import signal
import sys
import threading
import traceback
from typing import IO, Literal

from minsup.model.errors import InputError, LimitError
from minsup.model.limits import format_size
from minsup.workers.tree import ProcessTree, adopt_orphans
from minsup_engines.runtime import compile_clock

Kind = Literal["call", "started", "compiling", "compiled", "missed", "note", "value", "error"]

# Compiled code that holds the GIL keeps a worker from noticing that its parent has died. It then
# ends by a timer, this long after its time limit.
_ORPHAN_SECONDS = 10.0


class WorkerError(RuntimeError):
    """A call failed in a way that is neither bad input nor a limit. A note holds the traceback."""


def write_frame(stream: IO[bytes], kind: Kind, payload: bytes = b"") -> None:
    stream.write(f"{kind} {len(payload)}\n".encode())
    stream.write(payload)
    stream.flush()


def read_frame(stream: IO[bytes]) -> tuple[str, bytes] | None:
    """None once the other side has gone."""
    header = stream.readline()
    if not header.endswith(b"\n"):
        return None
    kind, size = header.decode().split()
    payload = stream.read(int(size))
    return (kind, payload) if len(payload) == int(size) else None


class _Server:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.requests = os.fdopen(os.dup(0), "rb")
        self.answers = os.fdopen(os.dup(1), "wb")
        # Whatever a miner reads or prints must not touch the frames.
        self.nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(self.nowhere, 0)
        os.dup2(2, 1)
        if sys.platform != "win32":
            # A forked child that kept the pipe open would hide a crash from the parent.
            os.register_at_fork(after_in_child=lambda: os.dup2(self.nowhere, self.answers.fileno()))
        self.seconds: float | None = None
        self.is_compiling = False
        self.lock = threading.RLock()

    def serve(self) -> None:
        listener = threading.Thread(target=self.listen, daemon=True)
        listener.start()
        try:
            while True:
                self.send(*self.answer(self.calls.get()))
        except OSError:  # the parent has gone, and the listener must be left to clear up
            listener.join()

    def listen(self) -> None:
        while frame := read_frame(self.requests):
            self.calls.put(frame[1])
            del frame
        ProcessTree(os.getpid()).kill_descendants()
        shutil.rmtree(self.folder, ignore_errors=True)
        os._exit(0)

    def answer(self, call: bytes) -> tuple[Kind, bytes]:
        try:
            function, self.seconds, most_bytes = pickle.loads(call)
            del call
            self.send("started", str(os.getpid()).encode())
            self.arm()
            value = pickle.dumps(function(), pickle.HIGHEST_PROTOCOL)
            if most_bytes is not None and len(value) > most_bytes:
                raise LimitError(
                    f"The result takes {format_size(len(value))}, over the limit of "
                    f"{format_size(most_bytes)}. Try a higher support or less data."
                )
            return "value", value
        except (Exception, SystemExit) as error:
            return "error", pickle.dumps(_portable(error))
        finally:
            self.seconds = None
            self.arm()

    def send(self, kind: Kind, payload: bytes = b"") -> None:
        with self.lock:
            write_frame(self.answers, kind, payload)

    def arm(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        if self.seconds is not None and not self.is_compiling:
            seconds = min(self.seconds + _ORPHAN_SECONDS, threading.TIMEOUT_MAX / 2)
            faulthandler.dump_traceback_later(seconds, exit=True, file=self.nowhere)

    def compiling(self, begins: bool) -> None:
        """Tell the parent to stop its clock, or to restart it."""
        with self.lock:
            self.is_compiling = begins
            self.arm()
            self.send("compiling" if begins else "compiled")


def _portable(error: BaseException) -> Exception:
    """An error that the parent can unpickle without importing whatever raised it."""
    if isinstance(error, LimitError):
        return LimitError(str(error), error.resource, error.filled_by)
    if isinstance(error, InputError):
        return InputError(str(error))
    if isinstance(error, MemoryError):
        return LimitError("The machine has no more memory to give.")
    failure = WorkerError(f"{type(error).__name__}: {error}")
    failure.add_note("".join(traceback.format_exception(error)))
    return failure


def note(text: str) -> None:
    """Tell the parent how far the call has come, in case it is killed."""
    if _server:
        _server.send("note", text.encode())


_server: _Server | None = None


def main() -> None:
    global _server
    # On Windows, Ctrl-C reaches every process of the console, and it is the parent that decides.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    adopt_orphans()
    _server = _Server(sys.argv[1])
    compile_clock.on_change(_server.compiling)
    compile_clock.on_cache_miss.append(lambda module: _server.send("missed"))
    _server.serve()
