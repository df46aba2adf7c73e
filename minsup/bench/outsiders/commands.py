"""A miner that is a program: its arguments, and running it."""

import contextlib
import math
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path

import psutil

from minsup.model.errors import InputError

PLACEHOLDERS = ("input", "output", "count", "support", "percent", "kind", "threads", "python")

_PLACEHOLDER = re.compile(r"\{(" + "|".join(PLACEHOLDERS) + r")\}")


def filled(command: Iterable[str], values: Mapping[str, object]) -> list[str]:
    """Other braces stay as they are, since a program in awk or Python may be an argument."""
    return [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), part) for part in command]


def share_for(count: int, n_transactions: int, whole: int = 1) -> str:
    """A decimal from which a program gets `count` back, whether it works exactly or in floats.

    It is `count / n_transactions`, or as little under it as that takes. `whole` is 100 for percent.

    >>> share_for(8, 10), share_for(8, 10, whole=100), share_for(7, 100), share_for(2, 9)
    ('0.8', '80', '0.06999999', '0.22222222')
    """
    scale = 10 ** (len(str(n_transactions)) + 5 + (n_transactions < 100) + (n_transactions < 10))
    units = count * scale // n_transactions
    while True:
        digits = f"{units * whole // scale}.{units * whole % scale:0{len(str(scale)) - 1}}"
        value = float(digits)
        ways = (value / whole * n_transactions, value * n_transactions / whole)
        if math.ceil(max(ways)) == count and count / n_transactions >= value / whole:
            return digits.rstrip("0").rstrip(".")
        units -= 1


class Program:
    """One run of a command. Standard input is empty, and no shell is involved."""

    def __init__(self, arguments: list[str], environment: dict[str, str], stdout: Path | None):
        self.peak = 0  # the system's own mark cannot tell a size below that of this process
        self._arguments, self._environment, self._stdout = arguments, environment, stdout

    def run(self) -> None:
        name, *rest = self._arguments
        # On Windows, only `which` finds a name without its .bat or .cmd.
        path = (sys.platform == "win32" and shutil.which(name)) or name
        with self._stdout.open("wb") if self._stdout else contextlib.nullcontext() as stdout:
            try:
                process = subprocess.Popen([path, *rest], stdout=stdout, env=self._environment)
            except OSError as error:
                raise InputError(f"{name} cannot be started: {error.strerror}.") from None
        ended = threading.Event()
        threading.Thread(target=self._watch, args=[process.pid, ended], daemon=True).start()
        code = process.wait()
        ended.set()
        if code < 0:
            raise InputError(f"The program crashed: {signal.strsignal(-code)} (signal {-code}).")
        if code:
            raise InputError(f"The program ended with exit code {code}.")

    def _watch(self, pid: int, ended: threading.Event) -> None:
        """Often at first, as a small case is over before the worker's own meter looks."""
        pause = 0.0002
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            while not ended.is_set():
                sizes = process.memory_info()
                self.peak = max(self.peak, getattr(sizes, "peak_wset", sizes.rss))
                ended.wait(pause := min(pause * 1.2, 0.1))
