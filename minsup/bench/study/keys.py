"""The keys of a study file with their types, and errors that say where in the file they are."""

import difflib
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from minsup.bench.plan import DEFAULT_SECONDS, MOST_REPEATS
from minsup.model.errors import InputError, LimitError
from minsup.model.options import Kind
from minsup.model.reading import ReadingOptions

Place = tuple[str | int, ...]  # such as ("miner", 0, "engine")

type Several[Item] = Annotated[
    list[Item],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
    Field(min_length=1),
]
Whole = Annotated[int, Field(ge=1, le=2**62)]
Words = Annotated[str, Field(min_length=1, max_length=2000)]
Name = Annotated[str, Field(min_length=1, max_length=300)]

READING_KEYS = tuple(option.name for option in fields(ReadingOptions))
_MOST_PROBLEMS = 10


class _Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class SharedKeys(_Keys):
    """At the top of the file they hold for every dataset that does not set its own."""

    repeats: Annotated[int, Field(ge=1, le=MOST_REPEATS)] = 3
    time_limit: Annotated[float, Field(gt=0)] = DEFAULT_SECONDS
    memory_limit: Any = None
    threads: Several[Whole] = [1]
    kind: Kind = "all"
    max_len: Whole | None = None
    skip_harder: bool = True
    curve: bool = False


_reading: dict[str, Any] = dict.fromkeys(READING_KEYS, (Any, None))  # `load` checks them
_ReadingKeys: Any = create_model("_ReadingKeys", __base__=_Keys, **_reading)


class DatasetKeys(SharedKeys, _ReadingKeys):  # type: ignore[misc]
    data: Words
    name: Name | None = None
    min_support: Several[Any] = Field(default=[])
    min_count: Several[Whole] = Field(default=[])
    transactions: Several[Whole] = Field(default=[])
    sweep: Annotated[dict[str, Several[Any]], Field(max_length=1)] = Field(default={})


class MinerKeys(_Keys):
    name: Name | None = None
    engine: Words | None = None
    command: Annotated[list[Any], Field(min_length=1, max_length=200)] | None = None
    parameters: dict[str, Any] = {}
    folder: Words | None = None
    each: Words | None = None


class StudyKeys(SharedKeys):
    title: Name | None = None
    dataset: Annotated[list[DatasetKeys], Field(min_length=1)]
    miner: Annotated[list[MinerKeys], Field(min_length=1)]


_TABLES: dict[object, type[BaseModel]] = {"dataset": DatasetKeys, "miner": MinerKeys}


class StudyFile:
    """Gathers every problem of a file, so that one attempt shows them all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._problems: list[str] = []
        try:
            self._text = path.read_bytes().decode("utf-8-sig")
            self.keys = StudyKeys.model_validate(tomllib.loads(self._text))
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text, as TOML must be.") from None
        except tomllib.TOMLDecodeError as error:
            hint = " Write paths with / between folders." if "\\" in self._text else ""
            raise InputError(f"{path} is not valid TOML: {error}.{hint}") from None
        except ValidationError as error:
            for problem in error.errors():
                self.complain(problem["loc"][:3], _explained(problem))
            self.refuse_if_faulty()

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """An error in the block is noted against this key, and ends only the block."""
        try:
            yield
        except (InputError, LimitError) as error:
            self.complain(place, str(error))

    def complain(self, place: Place, message: str) -> None:
        table = place[:2] if place[0] in _TABLES and len(place) > 1 else ()
        key = place[len(table) : len(table) + 1]
        where = [f"line {line}"] if (line := self._line_of(table, key)) else []
        where += [f"[[{table[0]}]] {int(table[1]) + 1}"] if table else []
        problem = f"{', '.join(map(str, [self.path, *where, *key]))}: {message}"
        self._problems += [problem] * (problem not in self._problems)

    def refuse_if_faulty(self) -> None:
        if self._problems:
            raise InputError("\n".join(self._problems[:_MOST_PROBLEMS]))

    def _line_of(self, table: Place, key: Place) -> int | None:
        """The line of the key, or else of its table's header. `tomllib` keeps no positions."""
        current: Place = ()
        seen = dict.fromkeys(_TABLES, -1)
        found = None
        sets_key = rf"""\s*\[*["']?{re.escape("".join(map(str, key)))}["']?\s*[=.\]]"""
        for number, line in enumerate(self._text.split("\n"), 1):
            if (header := re.match(r"\s*\[\[\s*(\w+)\s*\]\]", line)) and header[1] in seen:
                seen[header[1]] += 1
                current = header[1], seen[header[1]]
                found = number if current == table else found
            elif key and current == table and re.match(sets_key, line):
                return number
        return found


def _explained(problem: Any) -> str:
    place, kind = problem["loc"], problem["type"]
    if kind == "extra_forbidden":
        known = list((_TABLES[place[0]] if len(place) > 1 else StudyKeys).model_fields)
        if place[-1] in StudyKeys.model_fields:
            return "This key belongs at the top of the file, before the first table."
        close = difflib.get_close_matches(place[-1], known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The keys are {', '.join(known)}."
        return f"There is no such key. {hint}"
    if len(place) == 1 and place[0] in _TABLES:
        return f"A study needs at least one table headed [[{place[0]}]], in double brackets."
    if kind == "missing":
        return "This key is needed."
    if place[-1] == "command":
        return 'A command is a list, as no shell splits it: ["./miner", "{input}", "{count}"].'
    return f"{problem['msg'].replace('Input', 'It')}, not {str(problem['input'])[:80]!r}."
