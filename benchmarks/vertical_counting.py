"""The paper's counting beside its index on two items, our bitmaps, and another version of minsup.

python -m benchmarks.vertical_counting [--against CHECKOUT] [--documents N | FILE] [--threads 1]

Dense data is timed from memory, and the documents from their file. A ratio is the time of the
paper's counting here divided by that of the column, or for the checkout the other way round.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import minsup
from benchmarks.documents import TENTH, documents
from benchmarks.harness import Timing, print_table, race
from minsup.bench.answers import digest
from minsup.bench.measuring.engines import as_loaded

PAPER = "vertical:counting=scan"
OTHERS = {"Index on 2": f"{PAPER},index=2", "Bitmaps": "vertical:counting=bitmap"}
DENSE = [("mushroom", "10%"), ("chess", "60%"), ("connect", "85%")]
SUPPORTS = ["21%", "14%", "11%"]
# The checkout need not have our harness, so it times itself, after a run that loads its kernels.
IN_CHECKOUT = f"""
import sys, timeit, minsup
source, support, threads = sys.argv[1:]
data = source if source.endswith(".dat") else minsup.load(source)
mine = lambda support: minsup.mine(data, support, engine="{PAPER}", threads=int(threads))
mine("40%" if data is source else "90%")
print(timeit.timeit(lambda: mine(support), number=1))
"""


def here(source: str | Path, support: str, engine: str, threads: int) -> Timing:
    return race(
        lambda: source if isinstance(source, Path) else minsup.load(source),
        lambda data: minsup.mine(as_loaded(data), support, engine=engine, threads=threads),
        lambda result: (digest(result), result.details["comparisons"]),
        limit=600,
        warm=True,
    )


def in_checkout(checkout: Path, source: str | Path, support: str, threads: int) -> float:
    paths = [str(checkout), str(checkout / "engines"), os.environ.get("PYTHONPATH", "")]
    command = [sys.executable, "-c", IN_CHECKOUT, str(source), support, str(threads)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    return float(subprocess.check_output(command, cwd=checkout, env=environment))


def rows(path: Path, checkout: Path | None, threads: int) -> Iterator[list[Any]]:
    for source, support in [*DENSE, *((path, support) for support in SUPPORTS)]:
        paper = here(source, support, PAPER, threads)
        others = [here(source, support, engine, threads) for engine in OTHERS.values()]
        if any(other.answer[0] != paper.answer[0] for other in others):
            sys.exit("The itemsets differ.")
        row = [f"{Path(source).stem} at {support}", paper]
        row += [paper.seconds / other.seconds for other in others]
        row.append(paper.answer[1] / others[0].answer[1])
        if checkout:
            row.append(in_checkout(checkout, source, support, threads) / paper.seconds)
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="by default, one is generated")
    parser.add_argument("--documents", type=int, default=TENTH)
    parser.add_argument("--against", type=Path, help="the folder of another version")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    header = ["Case", "The paper's counting", *OTHERS, "Comparisons, index on 1 to index on 2"]
    checkout = arguments.against and arguments.against.resolve()
    with documents(arguments.documents, arguments.file) as path:
        found = rows(path.resolve(), checkout, arguments.threads)
        print_table("Counting in vertical", header + ["Checkout"] * bool(checkout), found)


if __name__ == "__main__":
    main()
