"""The data of a point, as the warm worker holds it: in each miner's form, and with its answer."""

import pickle
import re
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from minsup import api
from minsup.bench.answers import Answer, digest, find_faults
from minsup.bench.answers.digest import digest_answer
from minsup.bench.answers.files import read_answer
from minsup.bench.outsiders.peers import PEERS
from minsup.bench.plan import Point
from minsup.bench.records import Faults, LevelCounts
from minsup.data.read.sources import opened
from minsup.data.read.streams import FimiFile
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions

Findings = dict[str, Any]  # fields of a `Measurement`

# Programs index arrays by item, so larger numbers, such as barcodes, are renumbered.
_ITEM_NUMBER = re.compile(r"0|[1-9][0-9]{0,6}")
_BATCH_TRANSACTIONS = 20_000


def tiny_data() -> Transactions:
    """For warming a miner up."""
    return api.load(map(list, ["abcde", "abcdf", "abcef", "abdef", "acdef", "bcdef", "abcd", "g"]))


def item_numbers(data: Transactions) -> list[str]:
    """What each item is called in the FIMI file: its own number, or else its place from 1."""
    labels = list(map(str, data.items))
    if all(map(_ITEM_NUMBER.fullmatch, labels)) and sorted(set(labels), key=int) == labels:
        return labels
    return [str(place) for place in range(1, len(labels) + 1)]


def write_fimi(data: Transactions, stream: BinaryIO) -> None:
    """Each line's items rise, as many programs require. An empty transaction has no line."""
    numbers = pa.array(item_numbers(data), pa.large_string())
    space, newline = (pa.scalar(mark, pa.large_string()) for mark in " \n")
    for first in range(0, len(data), _BATCH_TRANSACTIONS):
        offsets = data.offsets[first : first + _BATCH_TRANSACTIONS + 1]
        rows = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        codes = np.sort(rows << 32 | data.codes[offsets[0] : offsets[-1]]) & 0xFFFFFFFF
        if len(codes):
            lists = pa.LargeListArray.from_arrays(
                np.unique(offsets - offsets[0]), numbers.take(codes)
            )
            lines = pa.LargeListArray.from_arrays([0, len(lists)], pc.binary_join(lists, space))
            stream.write(pc.binary_join(lines, newline)[0].as_buffer())
            stream.write(b"\n")


class Case:
    """One dataset at one size. All is made when it is first needed, and kept."""

    def __init__(self, source: Transactions | Path) -> None:
        self.source = source
        self._files: dict[object, tuple[Path, tuple[int, int] | None]] = {}
        self._right: tuple[object, Answer, str] | None = None

    @cached_property
    def data(self) -> Transactions:
        return api.load(self.source)

    @cached_property
    def is_fimi(self) -> bool:
        return isinstance(self.source, Path) and FimiFile.find(self.source) is not None

    @cached_property
    def size(self) -> int:
        """The number of transactions. A FIMI file is not loaded for it."""
        if isinstance(self.source, Path) and self.is_fimi:
            with opened(self.source) as stream:
                return sum(not line.isspace() for line in stream)
        return len(self.data)

    @cached_property
    def lines(self) -> int:
        """Of the FIMI file that a program gets."""
        return int(np.count_nonzero(np.diff(self.data.offsets)))

    @cached_property
    def _label_of(self) -> dict[str, str]:
        return dict(zip(item_numbers(self.data), map(str, self.data.items), strict=True))

    def label_of(self, number: str) -> str:
        """The label behind a number of the FIMI file."""
        if (label := self._label_of.get(number)) is None:
            is_renumbered = any(key != value for key, value in self._label_of.items())
            return f"unknown item {number}" if is_renumbered and number.isdecimal() else number
        return label

    def fimi_file(self) -> Path:
        return self._file("fimi", lambda stream: write_fimi(self.data, stream))

    def converted_file(self, engine: str) -> Path:
        convert: Callable[[Transactions], Any] = PEERS[engine].convert if engine in PEERS else list
        tiny = tiny_data()
        return self._file(convert, lambda s: pickle.dump((convert(tiny), convert(self.data)), s))

    def close(self) -> None:
        for path, _ in self._files.values():
            path.unlink(missing_ok=True)

    def _file(self, form: object, write: Callable[[BinaryIO], None]) -> Path:
        """It is written anew if a miner has changed it."""
        path, stamp = self._files.get(form) or (Path(tempfile.mkdtemp(), "input.dat"), None)
        if stamp is None or stamp != _stamp(path):
            path.parent.mkdir(exist_ok=True)
            with path.open("wb") as stream:
                write(stream)
            self._files[form] = path, _stamp(path)
        return path

    def right(self, point: Point) -> tuple[Answer, str]:
        """Eclat's itemsets, and their digest."""
        question: dict[str, Any] = {"min_count": point.count_for(self.size), "kind": point.kind}
        question["max_len"] = point.max_len
        if self._right is None or self._right[0] != question:
            self._right = None
            result = api.mine(self.data, engine="eclat", threads=1, **question)
            self._right = question, Answer.of_result(result), digest(result)
        return self._right[1:]

    def judge(self, point: Point, answer: Answer) -> Findings:
        right, right_digest = self.right(point)
        own_digest = digest_answer(answer)
        faults = {} if own_digest == right_digest else find_faults(answer, right)
        return self._totals(point, answer.per_size) | {
            # Without faults, digests differ only over counts not given or the empty set.
            "digest": own_digest if faults else right_digest,
            "faults": faults,
            "gave": "counts" if answer.has_counts else "itemsets",
        }

    def judge_file(self, point: Point, path: Path) -> Findings:
        """What a program wrote."""
        if not path.is_file():
            raise InputError("The program wrote nothing: there is no output file.")
        content = path.read_bytes()
        if not content.strip() and len(self.right(point)[0].sizes):
            raise InputError("The program wrote nothing: its output is empty.")
        return self.judge(point, read_answer(content, self._label_of).renamed(self.label_of))

    def judge_output(self, point: Point, output: Any) -> Findings:
        """What a peer or a function returned."""
        if not (peer := PEERS.get(point.engine)):
            return self.judge(point, Answer.of(output))
        if peer.itemsets is None:
            return self._judge_totals(point, dict(output))
        kind = {} if point.kind == "all" else {"kind": point.kind}
        return self.judge(point, Answer.of(peer.itemsets(output, self.data, **kind)))

    def _judge_totals(self, point: Point, numbers: dict[tuple[int, int], float]) -> Findings:
        per_size = [0] * max((size for size, _ in numbers), default=0)
        for (size, _), number in numbers.items():
            per_size[size - 1] += int(number)
        findings = self._totals(point, per_size) | {"gave": "totals"}
        # A streamed file may be too large to mine again. Then only its rivals check the number.
        if isinstance(self.source, Path) or per_size == (right := self.right(point)[0].per_size):
            return findings
        wrong = Faults(abs(sum(per_size) - sum(right)), (f"{per_size} by size for {right}"[:500],))
        return findings | {"faults": {"miscounted": wrong}}

    def _totals(self, point: Point, per_size: list[int]) -> Findings:
        levels = (LevelCounts(k, None, None, n) for k, n in enumerate(per_size[:1000], 1))
        return {
            "transactions": self.size,
            "min_count": point.count_for(self.size),
            "itemsets": sum(per_size),
            "levels": tuple(levels),
        }


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None


class _Held:
    """What this worker holds between calls."""

    checksum = ""
    whole: Transactions | Path
    case: Case | None = None
    size: int | None = None


_held = _Held()


def holds(checksum: str) -> bool:
    return _held.checksum == checksum


def keep(checksum: str, data: Transactions | Path) -> None:
    _drop_case()
    _held.checksum, _held.whole = checksum, data


def case_of(point: Point) -> Case:
    if _held.case is None or _held.size != point.transactions:
        _drop_case()
        source = _held.whole
        if point.transactions and isinstance(source, Transactions):
            source = source.take(np.arange(point.transactions))
        _held.case, _held.size = Case(source), point.transactions
    return _held.case


def _drop_case() -> None:
    if _held.case:
        _held.case.close()
    _held.case = None
