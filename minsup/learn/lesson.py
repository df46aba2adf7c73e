"""The settings of one lesson, and their way to a trace and its steps."""

from dataclasses import dataclass, replace
from typing import Any

from minsup.api import load, trace
from minsup.data.read.cutting import parts
from minsup.data.read.sources import Upload
from minsup.learn.examples import PRESETS
from minsup.learn.limits import MOST_BUCKETS, MOST_CHARACTERS, require_at_most, require_drawable
from minsup.learn.readers.recording import Focus
from minsup.learn.topics import topic_named
from minsup.learn.words import joined
from minsup.mining.tracing import Trace
from minsup.model.engines import EngineSpec
from minsup.model.errors import InputError
from minsup.model.transactions import Transactions

# By the number of items: few enough to fill in by hand, and enough that some stay infrequent.
_EXERCISE_BUCKETS = {4: (5, 4), 5: (7, 5), 6: (13, 7), 7: (17, 9)}


@dataclass(frozen=True)
class Lesson:
    baskets: str | list[list[Any]]  # as typed, or already read
    topic: str = "apriori"
    count: int = 2
    buckets: int = 7
    function: str = "order"
    buckets2: int = 9  # of the second hash table
    function2: str = "x+y"
    trim: str = "levels"
    ties: str = ""
    root: str = "frequent"  # the items nearest the root of the FP-tree
    order: str = "rare"  # the items that the vertical engine puts first
    prune: str = "off"
    parts: int = 2
    percent: int = 50  # of the baskets, in Toivonen's sample
    sample: int = 0  # its seed
    confidence: int = 70  # in percent

    @classmethod
    def of(cls, example: str = "", topic: str = "apriori") -> Lesson:
        """A book's example with the book's settings; by default the topic's own example."""
        preset = PRESETS[example or topic_named(topic).example]
        return cls(preset.baskets, topic, **preset.settings)

    @classmethod
    def for_exercises(cls, topic: str, n_items: int) -> Lesson:
        """The options that suit made-up baskets, which are yet to come."""
        buckets, buckets2 = _EXERCISE_BUCKETS[n_items]
        return cls([], topic, buckets=buckets, buckets2=buckets2)

    @property
    def focus(self) -> Focus:
        return topic_named(self.topic).focus or "engine"

    @property
    def min_confidence(self) -> str:
        return f"{self.confidence}%"

    @property
    def text(self) -> str:
        """The baskets as somebody would type them."""
        if isinstance(self.baskets, str):
            return self.baskets
        return "\n".join(joined(basket, quotes='""') for basket in self.baskets)

    @property
    def engine(self) -> EngineSpec:
        """A function that is typed with its `mod 11` sets the number of buckets."""
        options = vars(self).copy()
        for table in ("", "2"):
            if f"function{table}" in topic_named(self.topic).options:
                name, buckets = hash_function(options[f"function{table}"])
                options[f"function{table}"] = name
                options[f"buckets{table}"] = buckets or options[f"buckets{table}"]
        return EngineSpec.parse(topic_named(self.topic).engine.format(**options))

    def data(self) -> Transactions:
        if not isinstance(self.baskets, str):
            return replace(load(self.baskets), name="Baskets from Learn")
        if not self.baskets.strip():
            raise InputError("Type at least one basket, such as: bread, milk")
        return load(
            Upload("Baskets from Learn", self.baskets.encode(errors="replace")), layout="basket"
        )

    def trace(self, topic: str = "") -> Trace:
        """Of its own topic's engine, or of another's. Raises LimitError if it is too large."""
        if topic:
            return replace(self, topic=topic).trace()
        require_at_most(len(self.text), MOST_CHARACTERS, "characters")
        data = self.data()
        require_drawable(data)
        ties = _ties(self.ties, data) if "ties" in topic_named(self.topic).options else []
        return trace(data, min_count=self.count, engine=str(self.engine), ties=ties)


def hash_function(typed: str) -> tuple[str, int | None]:
    """The engine's spelling of a function such as `(2i + 3j + 4) mod 5`, and its modulus."""
    try:
        options = EngineSpec("hash").with_options(function=typed.replace(",", "?")).options
    except InputError:
        raise InputError(
            f"Cannot read the hash function {typed!r}. Write a linear formula such as "
            "2i + 3j + 4 mod 5, or i × j, or choose one from the list."
        ) from None
    if options["buckets"] == "auto":
        return options["function"], None
    require_at_most(int(options["buckets"]), MOST_BUCKETS, "buckets")
    return options["function"], int(options["buckets"])


def _ties(typed: str, data: Transactions) -> list[Any]:
    label_of = {str(label): label for label in data.items}
    names = parts(typed, "," if "," in typed or typed.strip() in label_of else " ")
    if unknown := [name for name in names if name not in label_of]:
        raise InputError(f"The order of ties names {unknown[0][:40]!r}, which is in no basket.")
    return [label_of[name] for name in names]
