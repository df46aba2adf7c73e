"""The one declaration of each engine, and the one spelling of a choice: `name:option=value,...`.

Commands import this to show their help, so it imports no engine until one is needed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from minsup.model.engine_options import (
    MOST_BUCKETS,
    Option,
    read_formula,
    read_percent,
    settle_hash_tables,
    settle_index,
)
from minsup.model.errors import InputError
from minsup_engines.hashing.formulas import NAMED

__all__ = ["COMPARED", "DEFAULT_ENGINE", "ENGINES", "Engine", "EngineSpec", "Option", "label_of"]

DEFAULT_ENGINE = "eclat"


class Engine(NamedTuple):
    """`minsup_engines.<folder>.engine` has its `PSEUDOCODE` and `mine(baskets, job, **options)`."""

    title: str
    summary: str
    folder: str
    colour: str  # distinct with any colour vision: Okabe and Ito's palette, then Tol's
    marker: str  # Plotly's name for it
    options: dict[str, Option]
    is_addition: bool = False  # true unless the two papers propose it or compare with it
    needs: tuple[str, ...] = ()  # further arguments of `mine`: see `minsup.mining.engines`
    advice: str = ""  # what else to try when a run meets a limit
    settle: Callable[[dict[str, str]], None] | None = None  # checks the given options together
    # As "module:function". One that takes (data, job, request) and calls `mine` itself,
    driver: str = ""
    # and one that takes (baskets, job, maximal) and finds closed or maximal itemsets directly.
    condensed: str = ""

    @property
    def module(self) -> ModuleType:
        return import_module(f"minsup_engines.{self.folder}.engine")

    @property
    def pseudocode(self) -> str:
        return str(self.module.PSEUDOCODE)


ENGINES = {
    "apriori": Engine(
        "Apriori",
        "Joins and prunes candidates, and counts them in a trie, one pass a level.",
        folder="apriori",
        colour="#E69F00",
        marker="circle",
        options={
            "counting": Option(
                "Where the candidates are kept while they are counted: in a trie, or in the hash "
                "tree of Agrawal and Srikant.",
                ("trie", "hashtree"),
                {"hashtree": "hash tree"},
            ),
        },
    ),
    "hash": Engine(
        "Hash-based Apriori",
        "Hashes pairs into buckets in the first pass to shrink C2, and trims transactions.",
        folder="hashing",
        colour="#56B4E9",
        marker="square",
        options={
            "scheme": Option(
                "single has one hash table; multistage has one for each pass; multihash has "
                "several in the first pass.",
                ("single", "multistage", "multihash"),
                {"single": "", "*": "{}"},
            ),
            "buckets": Option(
                "Size of the hash table; auto fits it to the data. 11/9 sizes two tables.",
                ("auto",),
                {"auto": "", "1": "1 bucket", "*": "{} buckets"},
                maximum=MOST_BUCKETS,
                per_table=True,
            ),
            "function": Option(
                "mix scrambles the items' places x < y; ascii adds the labels' character codes, "
                "as in the paper; order is 10x + y; product is x * y. Or a linear formula such as "
                "2x+3y+4. product/x+y is for two tables.",
                NAMED,
                {"mix": "", "*": "h = {}"},
                read=read_formula,
                also="a linear formula such as 2x+3y+4",
                per_table=True,
            ),
            "trim": Option(
                "levels trims the transactions after each count, as Park, Chen and Yu do; pairs "
                "trims once, straight after the bit vector, as the paper does.",
                ("levels", "pairs", "off"),
                {"levels": "trims each level", "off": "no trimming"},
            ),
        },
        needs=("original", "character_sums"),
        settle=settle_hash_tables,
    ),
    "vertical": Engine(
        "Vertically sorted Apriori",
        "Sorts items rarest first, and counts super-candidates block by block without pruning.",
        folder="vertical",
        colour="#009E73",
        marker="diamond",
        options={
            "counting": Option(
                "scan is the paper's counting, a transaction at a time; bitmap counts on bitmaps; "
                "auto chooses from the data.",
                ("auto", "scan", "bitmap"),
                {"auto": "bitmap or scan counting", "bitmap": "bitmap counting"},
                additions=("auto", "bitmap"),
            ),
            "order": Option(
                "Which items come first; the paper has rare.",
                ("rare", "frequent"),
                {"frequent": "frequent items first"},
            ),
            "prune": Option(
                "Apriori's prune step, which the paper leaves out.",
                ("off", "on"),
                {"on": "with pruning"},
            ),
            "index": Option(
                "How many leading items the index of the candidates covers. The paper has 1, and "
                "proposes more.",
                ("1", "2"),
                {"2": "index on 2 items"},
                additions=("2",),
            ),
        },
        settle=settle_index,
        driver="minsup.mining.large.vertical:mine_vertical",
    ),
    "fpgrowth": Engine(
        "FP-growth",
        "Compresses the data into a prefix tree and mines conditional trees, with no candidates.",
        folder="fpgrowth",
        colour="#CC79A7",
        marker="triangle-up",
        options={
            "order": Option(
                "Which items lie nearest the root.",
                ("frequent", "rare"),
                {"rare": "rare items first"},
            )
        },
        needs=("ties",),
    ),
    "eclat": Engine(
        "Eclat",
        "Searches depth first by intersecting bitsets. The fastest.",
        folder="eclat",
        colour="#0072B2",
        marker="star",
        options={},
        is_addition=True,
        condensed="minsup_engines.eclat.closed:mine",
    ),
    "son": Engine(
        "SON",
        "Mines each part of the data alone, then counts all that they found: two passes in all.",
        folder="son",
        colour="#AA4499",
        marker="hexagon",
        options={
            "parts": Option(
                "Into how many consecutive parts the transactions are split.",
                ("4",),
                {"1": "1 part", "*": "{} parts"},
                maximum=100_000,
            )
        },
        is_addition=True,
        needs=("original",),
        advice="fewer parts",
    ),
    "toivonen": Engine(
        "Toivonen",
        "Mines a sample, and checks in one pass that it missed nothing. If it did, samples again.",
        folder="toivonen",
        colour="#A6761D",
        marker="triangle-down",
        options={
            "percent": Option(
                "The share of the transactions in the first sample.",
                ("10",),
                "{}% sample",
                read=read_percent,
                also="a number above 0 and up to 100",
            ),
            "seed": Option(
                "Chooses the samples.",
                ("0",),
                {"0": "", "*": "seed {}"},
                maximum=2**32 - 1,
                minimum=0,
            ),
        },
        is_addition=True,
        needs=("original",),
    ),
}

# What Compare opens on: the four published algorithms, then the two additions.
COMPARED = (
    "apriori",
    "hash",
    "vertical:counting=scan",
    "fpgrowth",
    "vertical:counting=bitmap",
    "eclat",
)


@dataclass(frozen=True)
class EngineSpec:
    """An engine with the options that were spelled out. `str()` gives the spelling back.

    >>> EngineSpec.parse("vertical:counting=scan").label
    'Vertically sorted Apriori'
    >>> EngineSpec.parse("vertical").as_run({"counting": "bitmap"}).marked_label
    'Vertically sorted Apriori (bitmap counting, addition)'
    """

    name: str
    given: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> EngineSpec:
        name, _, settings = (part.strip() for part in str(text).lower().partition(":"))
        if name not in ENGINES:
            raise InputError(f"There is no engine {name!r}. Choose from {', '.join(ENGINES)}.")
        options = ENGINES[name].options
        given: dict[str, str] = {}
        for setting in filter(str.strip, settings.split(",")):
            option, _, value = (part.strip() for part in setting.partition("="))
            if option in given:
                raise InputError(f"The option {option} of {name} is given twice.")
            if option not in options:
                known = (
                    f"Its options are {', '.join(options)}." if options else "It has no options."
                )
                raise InputError(f"The engine {name} has no option {option!r}. {known}")
            given[option] = options[option].checked(value, f"The option {option} of {name}")
        if settle := ENGINES[name].settle:
            settle(given)
        return cls(name, tuple((key, given[key]) for key in options if key in given))

    @property
    def engine(self) -> Engine:
        return ENGINES[self.name]

    @property
    def options(self) -> dict[str, str]:
        """Every option of the engine, with defaults filled in."""
        defaults = {key: option.choices[0] for key, option in self.engine.options.items()}
        return defaults | dict(self.given)

    def with_options(self, **options: object) -> EngineSpec:
        settings = ",".join(f"{key}={value}" for key, value in (dict(self.given) | options).items())
        return self.parse(f"{self.name}:{settings}")

    def as_run(self, details: Mapping[str, object]) -> EngineSpec:
        """With `auto` replaced by the choice that a result's `details` report, if it was one."""
        chosen = {
            key: details[key]
            for key, value in self.options.items()
            if value == "auto" and details.get(key) in self.engine.options[key].choices
        }
        return self.with_options(**chosen)

    @property
    def is_addition(self) -> bool:
        """Whether this goes beyond the algorithms that the two papers propose and compare with."""
        options = self.engine.options
        beyond = (value in options[key].additions for key, value in self.options.items())
        return self.engine.is_addition or any(beyond)

    @property
    def label(self) -> str:
        """The name of what runs. Only the published algorithm has the bare title."""
        return self.labelled()

    @property
    def marked_label(self) -> str:
        """The label, which also says so if this is an addition."""
        return self.labelled(marked=True)

    def labelled(self, marked: bool = False, without: str = "") -> str:
        """`without` is an option to say nothing of, as on a line along which it varies."""
        options = self.engine.options
        notes = [options[key].note(value) for key, value in self.options.items() if key != without]
        listed = ", ".join(filter(None, [*notes, "addition" * (marked and self.is_addition)]))
        return f"{self.engine.title} ({listed})" if listed else self.engine.title

    def __str__(self) -> str:
        settings = ",".join(f"{option}={value}" for option, value in self.given)
        return f"{self.name}:{settings}" if settings else self.name


def label_of(
    miner: str, details: Mapping[str, object] | None = None, marked: bool = False, without: str = ""
) -> str:
    """The label of an engine's spelling. A peer or a user's own miner keeps its name.

    >>> label_of("apriori:counting=hashtree"), label_of("eclat", marked=True), label_of("my:miner")
    ('Apriori (hash tree)', 'Eclat (addition)', 'my:miner')
    >>> label_of("son:parts=8"), label_of("son:parts=8", without="parts")
    ('SON (8 parts)', 'SON')
    """
    try:
        spec = EngineSpec.parse(miner).as_run(details or {})
    except InputError:
        return miner
    return spec.labelled(marked, without)
