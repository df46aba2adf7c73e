"""The inside of the new process that an outside miner gets for each run.

A worker is told to `set_up`, then to `run`, then to `save` the answer. Only `run` is timed. Sixty
submissions start this a thousand times, so it imports nothing heavy.
"""

import codecs
import json
import os
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

lazy import numpy as np
lazy from xopen import xopen

from minsup.bench.outsiders import functions
from minsup.bench.outsiders.commands import Program
from minsup.bench.outsiders.peers import PEERS
from minsup.workers import gauges, serve
from minsup.workers.timing import TimedCall, timed
lazy from minsup import api
lazy from minsup_engines.runtime.compiled import always_compile

READING = "reading"  # the worker's note while a file is being fed to the miner
_MOST_NUMBERS = 10**7


class MinerCall(NamedTuple):
    """What an outside miner is given for one run."""

    engine: str
    parameters: str  # JSON
    kind: str
    min_count: int
    transactions: int  # for a command, the lines of its file
    threads: int
    source: Path
    # "pickle": (a tiny input, the data), converted already. "load": a file to load on the clock.
    # "lines": a FIMI file to feed line by line. Empty for a command, which reads for itself.
    reading: str


class _State:
    call: Callable[[], Any]
    program: Program | None = None
    is_function = False
    labels: dict[Any, Any]
    output: Any


_state = _State()


def check_import(engine: str) -> None:
    functions.imported(engine)


def set_up_command(folder: Path, program: Program) -> None:
    os.chdir(folder)
    _state.program, _state.call = program, program.run


def set_up(folder: Path, call: MinerCall) -> None:
    os.chdir(folder)
    os.environ["RAYON_NUM_THREADS"] = str(call.threads)  # for rusket
    peer = PEERS.get(call.engine)
    tiny, read = _reader(call, peer.convert if peer else list)
    if peer:
        mine = peer.mine if call.kind == "all" else partial(peer.mine, kind=call.kind)
        mine(tiny, 2)  # its imports and first steps are no part of its time
    else:
        mine = partial(functions.imported(call.engine), **json.loads(call.parameters))
    _state.is_function, _state.call = not peer, lambda: mine(read(), call.min_count)
    if peer and call.min_count > call.transactions:
        _state.call = lambda: None  # some peers refuse a support over 100%
    gauges.level()


def run() -> TimedCall:
    sample, _state.output = timed(_state.call)
    if program := _state.program:
        return sample._replace(peak=0, child_peak=max(sample.child_peak, program.peak))
    return sample


def save(path: Path) -> None:
    """A function's answer becomes plain text and numbers. A peer's is left as it is."""
    output = _state.output
    if _state.is_function:
        label = _state.labels.get  # so that 1.0 stands for the item 1
        found = functions.itemsets(output)
        output = [([str(label(item, item)) for item in items], count) for items, count in found]
    path.write_bytes(pickle.dumps(output, pickle.HIGHEST_PROTOCOL))


def _reader(call: MinerCall, convert: Callable[[Any], Any]) -> tuple[Any, Callable[[], Any]]:
    """A tiny input, and what gives the real one on the clock."""
    _state.labels = {}
    if call.reading == "pickle":
        with call.source.open("rb") as stream:
            tiny, form = pickle.load(stream)
        if call.engine not in PEERS:
            _state.labels = {item: item for item in chain.from_iterable(form)}
        return tiny, lambda: form
    if call.reading == "lines":
        return [[1, 2], [1, 2]], _LineFeeder(call.source).baskets
    always_compile()
    api.load(call.source)  # so that the reader is compiled
    return convert(api.load([[1, 2], [1, 2]])), lambda: convert(api.load(call.source))


class _LineFeeder:
    """A FIMI file a line at a time, as cheaply as Python can.

    PyFIM keeps pointers to the items without owning them, so each must outlive the call. They are
    taken from a table of numbers, made off the clock as a C program would need none.
    """

    def __init__(self, path: Path) -> None:
        self._parse: Any = partial(np.fromstring, dtype=np.int64, sep=" ")
        self._numbers = np.arange(min(path.stat().st_size, _MOST_NUMBERS)).astype(object)
        self._larger: dict[int, int] = {}
        self._stream = xopen(path, "rb", threads=0)

    def baskets(self) -> Iterator[list[int]]:
        serve.note(READING)
        first = self._stream.readline().removeprefix(codecs.BOM_UTF8)
        for line in filter(bytes.strip, chain([first], self._stream)):
            try:
                yield self._numbers[self._parse(line)].tolist()
            except IndexError:
                yield [self._larger.setdefault(item, item) for item in map(int, line.split())]
        serve.note("")
