"""The data of a study: loading it, and what the tables and the feedback say about it."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from minsup.bench.measuring.case import item_numbers
from minsup.data.loading import load
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions
from minsup_engines.common.rows import longest_of

PITFALLS = "pitfalls"

_MOST_SHOWN_TRANSACTIONS = 200
_MOST_SHOWN_CELLS = 2000


@cache
def pitfalls() -> dict[str, dict[str, Any]]:
    """The bundled inputs that catch the usual mistakes, by name."""
    tables = tomllib.loads(Path(__file__).with_name("pitfalls.toml").read_text(encoding="utf-8"))
    return {f"{PITFALLS}/{name}": table for name, table in tables.items()}


@dataclass(frozen=True, eq=False)
class StudyData:
    """It is loaded again when its turn comes, so that a study holds one dataset at a time."""

    name: str
    source: Path | str  # a file, or the name of a dataset or of a pitfall
    reading: dict[str, Any]
    checks: str  # the mistake that a pitfall catches
    synthetic: bool
    checksum: str
    transactions: int
    items: int
    cells: int  # the lengths of all transactions together
    longest: int
    baskets: tuple[tuple[str, ...], ...]  # empty unless they are few enough to read
    numbers: dict[str, str]  # for those, each label that has another number in a command's file

    @classmethod
    def read(cls, source: Path | str, name: str | None, reading: dict[str, Any]) -> StudyData:
        data = _load(source, reading)
        is_small = len(data) <= _MOST_SHOWN_TRANSACTIONS and len(data.codes) <= _MOST_SHOWN_CELLS
        numbers = zip(map(str, data.items), item_numbers(data), strict=True) if is_small else ()
        return cls(
            name or data.name,
            source,
            reading,
            pitfalls()[source]["checks"] if source in pitfalls() else "",
            data.synthetic,
            data.checksum,
            len(data),
            len(data.items),
            len(data.codes),
            longest_of(data.offsets),
            tuple(tuple(map(str, basket)) for basket in data) if is_small else (),
            {label: number for label, number in numbers if label != number},
        )

    def load(self) -> Transactions:
        data = _load(self.source, self.reading)
        if data.checksum != self.checksum:
            raise InputError(f"{self.name} has changed since the study began. Run it again.")
        return replace(data, name=self.name)

    @property
    def characteristics(self) -> dict[str, Any]:
        mean = self.cells / self.transactions
        return {
            "dataset": self.name,
            "transactions": self.transactions,
            "items": self.items,
            "mean_length": round(mean, 3),
            "longest": self.longest,
            "density": float(f"{mean / max(self.items, 1):.4g}"),
        }


def sources_of(data: str, home: Path) -> list[Path | str]:
    """What a dataset's `data` stands for. A file in the study's folder comes before a name."""
    path = home / Path(data).expanduser()
    if not path.is_file():
        if named := [name for name in pitfalls() if data in (PITFALLS, name)]:
            return list(named)
        if data.startswith(f"{PITFALLS}/") and not path.parent.is_dir():
            raise InputError(f"There is no {data}. Choose from {', '.join(pitfalls())}.")
        if re.fullmatch(r"\w[\w-]*", data):
            return [data]
    return [path]


def _load(source: Path | str, reading: dict[str, Any]) -> Transactions:
    if source not in pitfalls():
        return load(source, **reading)
    baskets = Counter(pitfalls()[str(source)]["baskets"]).elements()
    return replace(load([basket.split() for basket in baskets]), name=str(source))
