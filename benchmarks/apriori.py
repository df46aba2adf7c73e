"""`apriori` and `hash` beside PyFIM's Apriori, on one thread and with the same candidates.

    python -m benchmarks.apriori [--case retail:20 ...] [--documents 20000]

PyFIM only counts, and its perfect-extension pruning is off. Needs the `peers` extra, and the FIMI
sets in MINSUP_DATA. Each ratio is PyFIM's time over ours. A run stops if the counts disagree.
"""

import argparse
import importlib
from typing import Any

import minsup
from benchmarks.harness import Timing, print_table, race
from minsup.bench.measuring.engines import as_loaded
from minsup.bench.outsiders.peers import code_lists
from minsup.data.generators import webdocs_like
from minsup.model.thresholds import to_count

CASES = [
    *("chess:1918", "mushroom:813", "connect:57423", "retail:45", "retail:10"),
    *("T10I4D100K:50", "T10I4D100K:10", "supermarket:0.5%"),
    *("webdocs-like:21%", "webdocs-like:14%", "webdocs-like:11%"),
]


def ours(data: minsup.Transactions, min_count: int, engine: str) -> Timing:
    def mine(data: minsup.Transactions) -> minsup.Result:
        return minsup.mine(as_loaded(data), min_count=min_count, engine=engine, threads=1)

    return race(lambda: data, mine, len, limit=120, warm=True)


def theirs(data: minsup.Transactions, min_count: int) -> Timing:
    def setup() -> tuple[Any, list[list[int]]]:
        # PyFIM leaves out what is in every transaction. With an empty one, nothing is.
        return importlib.import_module("fim"), [*code_lists(data), []]

    def count(given: tuple[Any, list[list[int]]]) -> dict[Any, float]:
        fim, baskets = given
        return dict(fim.apriori(baskets, supp=-min_count, zmin=1, report="#", mode="x"))

    return race(setup, count, lambda spectrum: int(sum(spectrum.values())), limit=120)


def row(case: str, n_documents: int) -> list[Any]:
    name, _, threshold = case.rpartition(":")
    if name == "webdocs-like":
        data = webdocs_like(transactions=n_documents, seed=1).load()
    else:
        data = minsup.load(name)
    given = (threshold, None) if "%" in threshold else (None, int(threshold))
    min_count = to_count(len(data), *given)
    peer = theirs(data, min_count)
    cells: list[Any] = [f"{name} {threshold}", f"{peer.answer or 0:,}", peer]
    for engine in ("apriori", "hash"):
        timing = ours(data, min_count, engine)
        assert peer.answer in (None, timing.answer), f"{engine} and PyFIM disagree on {case}"
        cells += [timing, peer.seconds / timing.seconds]
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", action="append", help="DATA:COUNT or DATA:PERCENT%%")
    parser.add_argument("--documents", type=int, default=20_000, help="the size of webdocs-like")
    arguments = parser.parse_args()
    header = ["Case", "Itemsets", "PyFIM's Apriori", "apriori", "Ratio", "hash", "Ratio"]
    rows = (row(case, arguments.documents) for case in arguments.case or CASES)
    print_table("Apriori, on one thread", header, rows)


if __name__ == "__main__":
    main()
