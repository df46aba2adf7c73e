"""Searches that the listed cases of `benchmarks.speed` leave out, beside PyFIM and rusket.

    python -m benchmarks.search [--only thresholds wide long]

Needs the `peers` extra, and the FIMI sets in MINSUP_DATA. Each ratio is the peer's time over ours.
A run stops if the numbers of itemsets disagree.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from typing import Any

import fim
import numpy as np

import minsup
from benchmarks.harness import Timing, median_seconds, print_table, race
from benchmarks.speed import SpeedCase
from minsup.bench.outsiders.peers import code_lists

THRESHOLDS = {
    "chess": ["90%", "2400", "55%"],
    "mushroom": ["45%", "2000", "7%"],
    "connect": ["96%", "85%", "50000"],
    "retail": ["2%", "0.3%", "20"],
    "T10I4D100K": ["2%", "0.4%", "200", "0.02%"],
    "supermarket": ["3%", "0.3%"],
    "households": ["45%"],
}
# Rows, items, density, and the minimum count.
WIDE = [(6, 4000, 0.7, 1), (30, 5000, 0.2, 2), (36, 5000, 0.2, 5), (40, 5000, 0.3, 10)]
LONG = [("connect:50%", 21), ("chess:30%", 19), ("mushroom:1%", 19), ("retail:3", 12)]
_PEER_SECONDS = 3.0


def ours(case: SpeedCase, **options: Any) -> Timing:
    n_found = len(case.mine(case.data, **options)[0])
    return Timing(median_seconds(lambda: case.mine(case.data, **options)), 0, n_found)


def threshold_row(case: SpeedCase) -> list[Any]:
    own, peers = ours(case), {}
    for name in ("rusket-fpgrowth", "pyfim-fpgrowth", "pyfim-eclat", "rusket-eclat"):
        # A peer that needs this long cannot be the fastest.
        limit = min([_PEER_SECONDS, *(0.5 + 2 * each.seconds for each in peers.values())])
        peers[name] = case.peer(name, limit, warm=True)
    best = min(peers, key=lambda name: (peers[name].peak is None, peers[name].seconds))
    # PyFIM does not report an item that is in every transaction, as one of mushroom's is.
    assert peers[best].answer in (None, own.answer, own.answer - 1), case.name
    fastest = peers[best]
    return [case.name, f"{own.answer:,}", own, f"{fastest} ({best})", fastest.seconds / own.seconds]


def beside_pyfim(case: SpeedCase, own: Timing, miners: list[str], **options: Any) -> list[Any]:
    """The row for the best of these miners, and for the best when they only count."""

    def timing(miner: str, report: str) -> Timing:
        mine = partial(getattr(fim, miner), supp=-case.min_count, report=report, **options)
        # With an empty transaction, no itemset is left out for being in all of them.
        return race(lambda: [*code_lists(case.data), []], mine, len, _PEER_SECONDS, warm=True)

    counting = {miner: timing(miner, "#") for miner in miners}
    best = min(counting, key=lambda miner: counting[miner].seconds)
    listing = timing(best, "a")
    assert listing.answer in (None, own.answer), case.name
    return [
        *(case.name, f"{own.answer:,}", own, f"{listing} ({best})", listing.seconds / own.seconds),
        *(counting[best], counting[best].seconds / own.seconds),
    ]


def wide_rows() -> Iterator[list[Any]]:
    for n_rows, n_items, density, min_count in WIDE:
        data = minsup.load(np.random.default_rng(0).random((n_rows, n_items)) < density)
        case = SpeedCase(
            f"{n_rows} × {n_items:,} at {density:.0%}, count {min_count}", data, min_count
        )
        miners = ["ista", "carpenter", "eclat", "fpgrowth"]
        yield beside_pyfim(case, ours(case, kind="closed"), miners, target="c")


def long_rows() -> Iterator[list[Any]]:
    for text, min_len in LONG:
        case = SpeedCase.parse(text)
        case = case._replace(name=f"{case.name}, min_len={min_len}")
        yield beside_pyfim(case, ours(case, min_len=min_len), ["eclat", "fpgrowth"], zmin=min_len)


def main() -> None:
    tables = ["thresholds", "wide", "long"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    wanted = parser.parse_args().only
    header = ["Case", "Itemsets", "minsup", "Fastest peer", "Ratio"]
    if "thresholds" in wanted:
        cases = (f"{name}:{each}" for name, supports in THRESHOLDS.items() for each in supports)
        print_table("Other thresholds", header, (threshold_row(SpeedCase.parse(c)) for c in cases))
    header += ["PyFIM, counting only", "Ratio to that"]
    if "wide" in wanted:
        print_table("Closed itemsets of few rows and many items", header, wide_rows())
    if "long" in wanted:
        print_table("Only long itemsets", header, long_rows())


if __name__ == "__main__":
    main()
