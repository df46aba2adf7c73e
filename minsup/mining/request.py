"""What to mine, checked once."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from minsup.model.engines import EngineSpec
from minsup.model.errors import InputError
from minsup.model.options import Kind, MiningOptions, labels_in
from minsup.model.thresholds import positive_integer, to_count
from minsup_engines.runtime.job import ANY_LENGTH

# Kernels compare counts in 64 bits. No dataset has this many transactions.
_HIGHEST_COUNT = 2**62


@dataclass(frozen=True, kw_only=True)
class Request(MiningOptions):
    """The options of `minsup.mine`. Those that users may give in several forms have one here."""

    engine: EngineSpec
    max_len: int
    require: tuple[Hashable, ...]
    exclude: tuple[Hashable, ...]
    work_dir: Path | None

    @classmethod
    def checked(cls, **given: Any) -> Request:
        """Called before any data is read, so that a mistyped option fails at once."""
        values = vars(MiningOptions(**given))
        for name in ("min_len", "max_len", "top_k", "threads"):
            if values[name] is not None:
                values[name] = min(positive_integer(values[name], name), ANY_LENGTH)
        values.update(
            engine=EngineSpec.parse(str(values["engine"])),
            min_len=values["min_len"] or 1,
            max_len=values["max_len"] or ANY_LENGTH,
            require=labels_in(values["require"]),
            exclude=labels_in(values["exclude"]),
            work_dir=None if values["work_dir"] is None else Path(values["work_dir"]),
        )
        return cls(**values)

    def __post_init__(self) -> None:
        self.count_for(n_transactions=1)
        if self.kind not in get_args(Kind):
            raise InputError(f"kind must be all, closed or maximal, not {self.kind!r}.")
        if self.min_len > self.max_len:
            raise InputError(f"min_len ({self.min_len}) is above max_len ({self.max_len}).")
        if (self.work_dir or self.client) is not None and self.engine.name != "vertical":
            raise InputError("A work directory or a cluster needs the engine vertical.")

    def count_for(self, n_transactions: int) -> int:
        if self.top_k is not None and self.min_support is None and self.min_count is None:
            return 1
        count = to_count(n_transactions, self.min_support, self.min_count)
        return min(count, _HIGHEST_COUNT)
