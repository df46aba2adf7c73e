"""A dataset that is made a chunk at a time, the same every time."""

import numbers
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from minsup.data.read.fimi import Chunk, collect, to_text
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup.output.files import opened_file

MAX_TRANSACTIONS = 10**9
MAX_SEED = 2**64 - 1
CHUNK_ROWS = 1 << 14
CHUNK_IDS = 1 << 18


@dataclass(frozen=True)
class Generated:
    """The first `transactions` of an endless stream, so a smaller set begins a larger one."""

    name: str
    transactions: int
    seed: int
    stream: Callable[[np.random.Generator], Iterator[Chunk]]

    def __post_init__(self) -> None:
        check_range(self.transactions, "transactions", 1, MAX_TRANSACTIONS)
        check_range(self.seed, "seed", 0, MAX_SEED)

    def chunks(self) -> Iterator[Chunk]:
        left = self.transactions
        for offsets, ids in self.stream(np.random.default_rng(self.seed)):
            offsets = offsets[: left + 1]
            yield Chunk(offsets, ids[: offsets[-1]])
            left -= len(offsets) - 1
            if left == 0:
                return

    def write_to(self, stream: BinaryIO) -> None:
        for chunk in self.chunks():
            stream.write(to_text(chunk))

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write a FIMI file, compressed if the name ends in .gz, .bz2 or .xz."""
        with opened_file(path) as stream:
            self.write_to(stream)

    def load(self) -> Transactions:
        return Transactions(*collect(self.chunks(), self.name), self.name, synthetic=True)


def empty_chunk(longest: int) -> Chunk:
    """Room for `CHUNK_ROWS` rows, or for `CHUNK_IDS` ids and one more row of `longest`."""
    return Chunk(np.zeros(CHUNK_ROWS + 1, np.int64), np.empty(CHUNK_IDS + longest, np.int64))


def check_range(value: object, name: str, low: int, high: int, *, whole: bool = True) -> None:
    kind = numbers.Integral if whole else numbers.Real
    if not (isinstance(value, kind) and value >= low and value <= high):  # type: ignore[operator]
        noun = "a whole number" if whole else "a number"
        raise InputError(f"{name} must be {noun} from {low:,} to {high:,}, not {value!r}.")
