"""Each experiment, declared once: the sweeps that it reads, what it shows, and its method."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from minsup.model.errors import InputError
from minsup.papers import hash_exhibits, vertical_exhibits
from minsup.papers.exhibits import Plot, Table
from minsup.papers.study import Study
from minsup.papers.sweeps import (
    ABLATIONS,
    APRIORI,
    BUCKETS,
    FPGROWTH,
    RACES,
    SAMPLES,
    SCALES,
    Sweep,
    declare,
)


class Paper(NamedTuple):
    name: str
    citation: str
    idea: str


class Experiment(NamedTuple):
    paper: Paper
    label: str
    title: str
    sweeps: tuple[str, ...]
    exhibits: Callable[[Study], list[Table | Plot]]
    method: str

    @property
    def heading(self) -> str:
        return f"{self.label}: {self.title}"


HASH_PAPER = Paper(
    "Hash-based Apriori",
    "Balaji & Vasavi, “Efficiently Identifying Frequent Item sets using Hash Based Apriori "
    "Algorithm”",
    "The first pass hashes pairs of items into buckets, and the candidate pairs, C2, are only "
    "those whose bucket is frequent.",
)
VERTICAL_PAPER = Paper(
    "Vertically sorted Apriori",
    "Lodhi, Arya & Vishwakarma, “Frequent Itemset Mining Technique in Data Mining”",
    "Items are sorted rarest first, so that candidates can be packed into super-candidates, kept "
    "in a file and counted without a prune step.",
)
PAPERS = (HASH_PAPER, VERTICAL_PAPER)

_RACE = (
    "The authors' data is not published, so this uses one sparse and one dense real dataset. Scan "
    "counting is the paper's method. Bitmap counting is ours, and counts in no verdict."
)

EXPERIMENTS = {
    "table1": Experiment(
        HASH_PAPER,
        "Table I",
        "candidate pairs with and without hashing",
        ("fitted", *SAMPLES),
        hash_exhibits.table1,
        "The engines run with the paper's 8 buckets, and hash a pair by the sum of its labels' "
        "character codes. The authors' 25 baskets are not published. table1-fitted was made up to "
        "fit the table: it shows that the numbers are attainable, and is no evidence for them. "
        "Each sample is 25 real baskets.",
    ),
    "hash-fig1": Experiment(
        HASH_PAPER,
        "Figure I",
        "candidate pairs against the minimum count",
        ("fitted", *SAMPLES),
        hash_exhibits.figure1,
        "Table I as a plot, with the published numbers in grey. Where the two measured lines "
        "coincide, every bucket reached the minimum count, and hashing removed nothing.",
    ),
    "buckets": Experiment(
        HASH_PAPER,
        "Buckets",
        "what makes hashing pay",
        BUCKETS,
        hash_exhibits.buckets,
        "This goes beyond the paper: the table grows from its 8 buckets, under four hash "
        "functions. A bucket prunes only while it stays below the minimum count, which takes many "
        "buckets and a function that spreads the pairs over them. The flat lines are Apriori, and "
        "the table that minsup chooses by itself.",
    ),
    "fig1": Experiment(
        VERTICAL_PAPER,
        "Figure 1",
        "how the problem grows as support falls",
        ("documents",),
        vertical_exhibits.figure1,
        "The data is webdocs where it has been downloaded, and otherwise the synthetic "
        "webdocs-like. Its size is four bytes for each occurrence of a frequent item.",
    ),
    "fig2": Experiment(
        VERTICAL_PAPER,
        "Figure 2",
        "running time on web documents",
        ("documents",),
        vertical_exhibits.figure2,
        "All engines get one thread and the same limits. A cross marks where an engine gave out; "
        "it is not tried at lower supports. Scan counting is the paper's method, and bitmap "
        "counting is ours.",
    ),
    "fig3": Experiment(
        VERTICAL_PAPER,
        "Figure 3",
        "memory on web documents",
        ("documents",),
        vertical_exhibits.figure3,
        "Peak memory above the loaded data, in MB where the paper has a share of its machine. The "
        "limit grows with the data. The vertical engine moves candidates and itemsets to files as "
        "it nears the limit, and the others keep theirs in memory.",
    ),
    "fig4": Experiment(
        VERTICAL_PAPER,
        "Figure 4",
        "against Apriori",
        RACES,
        partial(vertical_exhibits.race, APRIORI),
        f"The paper does not describe its “multilevel” Apriori, so classic Apriori with a trie "
        f"stands in. {_RACE}",
    ),
    "fig5": Experiment(
        VERTICAL_PAPER,
        "Figure 5",
        "against FP-growth",
        RACES,
        partial(vertical_exhibits.race, FPGROWTH),
        _RACE,
    ),
    "ablation": Experiment(
        VERTICAL_PAPER,
        "Ablation",
        "what each idea buys",
        ABLATIONS,
        vertical_exhibits.ablation,
        "This goes beyond the paper: the vertical engine with scan counting, with its item order "
        "reversed, and with Apriori's prune step put back. A plain candidate takes four bytes an "
        "item.",
    ),
}


def sweeps_for(names: Iterable[str], scale: str) -> dict[str, Sweep]:
    """The sweeps that these experiments read, each once."""
    declared = declare(SCALES[scale])
    return {key: declared[key] for name in names for key in experiment(name).sweeps}


def experiment(name: str) -> Experiment:
    if name not in EXPERIMENTS:
        raise InputError(f"There is no experiment {name!r}. Choose from {', '.join(EXPERIMENTS)}.")
    return EXPERIMENTS[name]
