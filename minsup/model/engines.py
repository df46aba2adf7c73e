"""The engines, their options, and the one spelling for both: `name:option=value,...`."""

from dataclasses import dataclass
from typing import NamedTuple

from minsup.model.errors import InputError

DEFAULT_ENGINE = "eclat"


class Option(NamedTuple):
    """The first choice is the default. With a `maximum`, whole numbers up to it are valid too."""

    help: str
    choices: tuple[str, ...]
    maximum: int = 0


class Engine(NamedTuple):
    title: str
    summary: str
    options: dict[str, Option]


ENGINES = {
    "apriori": Engine(
        "Apriori", "Joins and prunes candidates, and counts them in a trie, one pass a level.", {}
    ),
    "hash": Engine(
        "Hash-based Apriori",
        "Hashes pairs into buckets in the first pass to shrink C2, and trims transactions.",
        {
            "buckets": Option(
                "Size of the hash table; auto fits it to the data.", ("auto",), 2**31
            ),
            "function": Option(
                "mix scrambles the item positions; ascii adds the labels' character codes, as in "
                "the paper; order is 10x + y and product is x * y, on item positions.",
                ("mix", "ascii", "order", "product"),
            ),
        },
    ),
    "vertical": Engine(
        "Vertically sorted Apriori",
        "Sorts items rarest first, and counts super-candidates block by block without pruning.",
        {
            "counting": Option(
                "scan is the paper's counting, a transaction at a time; bitmap counts on bitmaps; "
                "auto chooses from the data.",
                ("auto", "scan", "bitmap"),
            ),
            "order": Option("Which items come first; the paper has rare.", ("rare", "frequent")),
            "prune": Option("Apriori's prune step, which the paper leaves out.", ("off", "on")),
        },
    ),
    "fpgrowth": Engine(
        "FP-growth",
        "Compresses the data into a prefix tree and mines conditional trees, with no candidates.",
        {"order": Option("Which items lie nearest the root.", ("frequent", "rare"))},
    ),
    "eclat": Engine("Eclat", "Searches depth first by intersecting bitsets. The fastest.", {}),
}

_SWITCH_WORDS = {"true": "on", "yes": "on", "1": "on", "false": "off", "no": "off", "0": "off"}


@dataclass(frozen=True)
class EngineSpec:
    """An engine with the options that were spelled out. `str()` gives the spelling back."""

    name: str
    given: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "EngineSpec":
        name, _, settings = (part.strip() for part in str(text).lower().partition(":"))
        if name not in ENGINES:
            raise InputError(f"There is no engine {name!r}. Choose from {', '.join(ENGINES)}.")
        given: dict[str, str] = {}
        for setting in filter(str.strip, settings.split(",")):
            option, _, value = (part.strip() for part in setting.partition("="))
            if option in given:
                raise InputError(f"The option {option} of {name} is given twice.")
            given[option] = _checked(name, option, value)
        return cls(name, tuple((key, given[key]) for key in ENGINES[name].options if key in given))

    @property
    def options(self) -> dict[str, str]:
        """Every option of the engine, with defaults filled in."""
        defaults = {key: option.choices[0] for key, option in ENGINES[self.name].options.items()}
        return defaults | dict(self.given)

    def __str__(self) -> str:
        settings = ",".join(f"{option}={value}" for option, value in self.given)
        return f"{self.name}:{settings}" if settings else self.name


def _checked(engine: str, name: str, value: str) -> str:
    options = ENGINES[engine].options
    if name not in options:
        known = f"Its options are {', '.join(options)}." if options else "It has no options."
        raise InputError(f"The engine {engine} has no option {name!r}. {known}")
    option = options[name]
    if "on" in option.choices:
        value = _SWITCH_WORDS.get(value, value)
    if value in option.choices:
        return value
    if value.isdecimal() and len(value) < 20 and 1 <= int(value) <= option.maximum:
        return str(int(value))
    numbers = [f"a whole number from 1 to {option.maximum:,}"] if option.maximum else []
    allowed = " or ".join([*option.choices, *numbers])
    raise InputError(f"The option {name} of {engine} must be {allowed}, not {value!r}.")
