"""minsup beside PyFIM, rusket, efficient-apriori and mlxtend, in one run.

    python -m benchmarks.speed [--only fastest condensed engines small] [--case retail:20 ...]
                               [--engine fpgrowth ...]

Needs the `peers` extra, and the FIMI sets in MINSUP_DATA. Each ratio is the peer's figure over
ours. A run stops if the answers disagree. PyFIM can spend most of its time on building Python
objects, so its time for only counting the itemsets stands beside it.
"""

import argparse
import importlib
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

import minsup
from benchmarks.harness import TIME_LIMIT, Timing, print_table, race
from minsup.bench import answers
from minsup.bench.measuring.engines import as_loaded
from minsup.bench.outsiders.peers import PEERS, code_lists
from minsup.data.generators import webdocs_like
from minsup.model.engines import label_of
from minsup.model.limits import format_size
from minsup.model.thresholds import to_count
from minsup.workers import gauges

CASES = [
    *("chess:1918", "chess:1279", "mushroom:813", "connect:54046", "retail:45", "retail:5"),
    *("T10I4D100K:50", "T10I4D100K:5", "supermarket:0.1%", "households:50%", "webdocs-like:10%"),
]
ENGINE_CASES = [
    *("chess:1918", "mushroom:813", "retail:45", "retail:12", "T10I4D100K:50", "supermarket:0.5%")
]
BITMAPS = "vertical:counting=bitmap"
# Each engine, and the peer that runs the same algorithm or the nearest to it.
RIVALS = {
    "vertical:counting=scan": "pyfim-apriori",
    BITMAPS: "pyfim-apriori",
    "fpgrowth": "pyfim-fpgrowth",
    "apriori": "efficient-apriori",
    "hash": "efficient-apriori",
}
PYFIM = ["pyfim-eclat", "pyfim-fpgrowth", "pyfim-apriori"]
RUSKET = ["rusket-fpgrowth", "rusket-eclat"]
TINY = [[a, b + 4, (a + b) % 3 + 8] for a in range(4) for b in range(3)][:10]


class SpeedCase(NamedTuple):
    name: str
    data: minsup.Transactions
    min_count: int

    @classmethod
    def parse(cls, text: str) -> SpeedCase:
        name, _, threshold = text.rpartition(":")
        data = dataset(name)
        given = (threshold, None) if "%" in threshold else (None, int(threshold))
        return cls(f"{name} {threshold}", data, to_count(len(data), *given))

    def mine(self, data: Any, **options: Any) -> tuple[minsup.Result, Any]:
        result = minsup.mine(as_loaded(data), min_count=self.min_count, **options)
        return result, result.to_frame()

    def ours(self, setup: Callable[[], Any] | None = None, **options: Any) -> Timing:
        setup = setup or (lambda: self.data)
        run = partial(self.mine, **options)
        timing = race(setup, run, lambda both: len(both[0]), limit=120, warm=True)
        assert timing.peak is not None, f"{options} did not finish on {self.name}"
        return timing

    def peer(
        self, name: str, limit: float = TIME_LIMIT, warm: bool = False, **options: Any
    ) -> Timing:
        peer = PEERS[name]

        def setup() -> Any:
            importlib.import_module(peer.module)
            peer.mine(peer.convert(minsup.load(TINY)), 2)
            return peer.convert(self.data)

        size = len if peer.itemsets else lambda counts: round(sum(dict(counts).values()))
        return race(
            setup, lambda form: peer.mine(form, self.min_count, **options), size, limit, warm=warm
        )

    def check(self, name: str, *engines: str) -> None:
        """Compare every itemset and count with a peer's, by digest."""
        peer = PEERS[name]
        theirs = race(
            lambda: peer.convert(self.data),
            lambda form: peer.mine(form, self.min_count),
            lambda found: answers.digest_found(peer.itemsets(found, self.data)),
            limit=120,
        )
        for engine in engines:
            ours = answers.digest(self.mine(self.data, engine=engine)[0])
            assert theirs.answer == ours, f"{name} and {engine} disagree on {self.name}"


@cache
def dataset(name: str) -> minsup.Transactions:
    if name == "webdocs-like":
        return webdocs_like(transactions=170_000, seed=1).load()
    return minsup.load(name)


def fastest(timings: dict[str, Timing], names: list[str]) -> str:
    return min(names, key=lambda name: timings[name].seconds)


def from_baskets(name: str, baskets: list[list[Any]], min_count: int) -> Any:
    """PyFIM takes the lists as they are. rusket gets the quickest matrix that NumPy can make."""
    if name in RUSKET:
        offsets = np.cumsum([0, *map(len, baskets)])
        codes = np.fromiter(chain.from_iterable(baskets), np.int32, offsets[-1])
        baskets = csr_matrix((np.ones(len(codes), bool), codes, offsets))
        baskets.sort_indices()
    return PEERS[name].mine(baskets, min_count)


def from_file(name: str, path: Path, min_count: int) -> Any:
    with path.open("rb") as lines:
        return from_baskets(name, [list(map(int, line.split())) for line in lines], min_count)


def fastest_row(case: SpeedCase, folder: Path) -> list[Any]:
    peers: dict[str, Timing] = {}
    for name in [RUSKET[0], *PYFIM, RUSKET[1]]:
        # A peer that needs this long cannot be the fastest.
        hopeless = 2 + 4 * min((timing.seconds for timing in peers.values()), default=TIME_LIMIT)
        peers[name] = case.peer(name, min(round(hopeless), TIME_LIMIT))
    best, finalists = (
        fastest(peers, PYFIM + RUSKET),
        [fastest(peers, PYFIM), fastest(peers, RUSKET)],
    )
    finalists = [name for name in finalists if peers[name].seconds <= 2 * peers[best].seconds]
    case.check(fastest(peers, PYFIM), "eclat", BITMAPS)
    ours, vertical = case.ours(), case.ours(engine=BITMAPS, threads=2)

    baskets, path = code_lists(case.data), folder / "baskets.dat"
    path.write_text("".join(" ".join(map(str, basket)) + "\n" for basket in baskets))

    def ratio_from(source: Any, mine: Callable[..., Any]) -> float:
        runs = (partial(mine, name, min_count=case.min_count) for name in finalists)
        theirs = min(race(lambda: source, run).seconds for run in runs)
        return theirs / case.ours(lambda: source).seconds

    counting = case.peer(f"{fastest(peers, PYFIM)}-count")
    leanest = min(timing.peak for timing in peers.values() if timing.peak is not None)
    return [
        *(case.name, f"{ours.answer:,}", ours, f"{peers[best]} ({best})"),
        peers[best].seconds / ours.seconds,
        peers[best].seconds / case.ours(threads=1).seconds,
        counting,
        counting.seconds / ours.seconds,
        ratio_from(baskets, from_baskets),
        ratio_from(path, from_file),
        f"{format_size(ours.peak)} / {format_size(leanest)}",
        leanest / ours.peak,
        peers["pyfim-apriori"].seconds / vertical.seconds,
    ]


def condensed_row(case: SpeedCase) -> list[Any]:
    row: list[Any] = [case.name]
    # PyFIM does not report the itemset of the items that are in every transaction.
    omitted = int((case.data.item_counts == len(case.data)).any())
    for kind in ("closed", "maximal"):
        ours = case.ours(kind=kind)
        peer = min((case.peer(name, target=kind[0]) for name in PYFIM[:2]), key=lambda t: t.seconds)
        assert peer.answer in (None, ours.answer, ours.answer - omitted), (case.name, kind)
        row += [f"{ours.answer:,}", ours, peer, peer.seconds / ours.seconds]
    return row


def engine_rows(engine: str, cases: list[SpeedCase]) -> Iterator[list[Any]]:
    for case in cases:
        case.check("pyfim-eclat", engine)
        ours, rival = case.ours(engine=engine, threads=1), RIVALS[engine]
        row: list[Any] = [case.name, ours]
        for name in filter(PEERS.__contains__, [rival, f"{rival}-count"]):
            theirs = case.peer(name, limit=10)
            row += [theirs, theirs.seconds / ours.seconds]
        yield row


def small_rows() -> Iterator[list[Any]]:
    case = SpeedCase("ten baskets", minsup.load(TINY), 2)
    ours = case.ours(lambda: TINY)
    peer = min(map(case.peer, ["mlxtend-apriori", "mlxtend-fpgrowth"]), key=lambda t: t.seconds)
    assert peer.answer == ours.answer
    yield [case.name, ours, peer, peer.seconds / ours.seconds]


def main() -> None:
    tables = ["fastest", "condensed", "engines", "small"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables)
    parser.add_argument("--case", action="append", help="DATA:COUNT or DATA:PERCENT%%")
    parser.add_argument(
        "--engine", action="append", choices=RIVALS, help="for the table of engines"
    )
    arguments = parser.parse_args()
    print(", ".join(gauges.machine().values()), gauges.versions(["pyfim", "rusket", "mlxtend"]))

    def cases(default: list[str]) -> Iterator[SpeedCase]:
        return map(SpeedCase.parse, arguments.case or default)

    if "fastest" in arguments.only:
        header = ["Case", "Itemsets", "minsup", "Fastest peer", "In memory", "One thread"]
        header += ["PyFIM, counting only", "Ratio to that", "From lists", "From a file"]
        header += ["Peak: ours / leanest", "Memory", f"{label_of(BITMAPS)} to PyFIM's Apriori"]
        with tempfile.TemporaryDirectory() as folder:
            rows = (fastest_row(case, Path(folder)) for case in cases(CASES))
            print_table("All frequent itemsets", header, rows)
    if "condensed" in arguments.only:
        columns = ["minsup", "PyFIM", "Ratio"]
        header = ["Case", "Closed", *columns, "Maximal", *columns]
        print_table("Closed and maximal itemsets", header, map(condensed_row, cases(CASES)))
    if "engines" in arguments.only:
        for engine in arguments.engine or RIVALS:
            header = ["Case", "minsup"]
            for name in filter(PEERS.__contains__, [RIVALS[engine], f"{RIVALS[engine]}-count"]):
                header += [PEERS[name].title, "Ratio"]
            rows = engine_rows(engine, list(cases(ENGINE_CASES)))
            print_table(f"{label_of(engine)}, one thread", header, rows)
    if "small" in arguments.only:
        print_table("A tiny input", ["Case", "minsup", "mlxtend", "Ratio"], small_rows())


if __name__ == "__main__":
    main()
