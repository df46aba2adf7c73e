"""`vertical` on `webdocs-like`, from file to answer: beside PyFIM, by size, and by threads.

python -m benchmarks.vertical_scale [FULL_SIZE_FILE] [--only peers|size|threads]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import minsup
from benchmarks.documents import FULL_SIZE, TENTH, documents, timed
from minsup.bench.answers import digest, digest_found

SUPPORT = "10%"
LONG_RUN_SUPPORT = "7%"
PEERS = ("apriori", "fpgrowth", "eclat")
PEER_SECONDS = 60


def mine(path: Path, support: str, threads: int = 1) -> minsup.Result:
    return minsup.mine(path, support, engine="vertical", threads=threads)


def run_peer(miner: str, path: str, min_count: str) -> None:
    """In a process of its own, as a call into C cannot be stopped otherwise."""
    import fim

    def work() -> list[tuple[tuple[int, ...], int]]:
        with open(path, "rb") as lines:
            baskets = [list(map(int, line.split())) for line in lines]
        return list(getattr(fim, miner)(baskets, supp=-int(min_count)))

    seconds, found = timed(work)
    print(json.dumps([seconds, digest_found(found)]))


def beside_peers(tenth: Path) -> None:
    ours, result = timed(lambda: mine(tenth, SUPPORT), 3)
    print(f"\n| {TENTH:,} transactions at {SUPPORT}, one thread | Seconds | Times as long |")
    print(f"| --- | ---: | ---: |\n| vertical | {ours:.2f} | 1 |")
    for miner in PEERS:
        command = [sys.executable, "-m", "benchmarks.vertical_scale", "--peer", miner, str(tenth)]
        try:
            output = subprocess.check_output(
                [*command, str(result.min_count)], timeout=PEER_SECONDS
            )
        except subprocess.TimeoutExpired:
            print(f"| PyFIM {miner} | over {PEER_SECONDS} | over {PEER_SECONDS / ours:.0f} |")
            continue
        seconds, their_digest = json.loads(output)
        agree(digest(result), their_digest)
        print(f"| PyFIM {miner} | {seconds:.2f} | {seconds / ours:.1f} |", flush=True)


def by_size(tenth: Path, full: Path) -> None:
    print(f"\n| Transactions at {SUPPORT}, one thread | Itemsets | Seconds | Times as long |")
    print("| ---: | ---: | ---: | ---: |")
    runs = [timed(lambda path=path: mine(path, SUPPORT), 3) for path in (tenth, full)]
    for seconds, result in runs:
        figures = f"{len(result):,} | {seconds:.2f} | {seconds / runs[0][0]:.1f}"
        print(f"| {result.n_transactions:,} | {figures} |", flush=True)


def by_threads(full: Path) -> None:
    print(f"\n| Threads, full size at {LONG_RUN_SUPPORT} | Seconds | Speed-up |")
    print("| ---: | ---: | ---: |")
    seconds, digests = {}, []
    for threads in (1, 2):
        seconds[threads], result = timed(lambda n=threads: mine(full, LONG_RUN_SUPPORT, n))
        digests.append(digest(result))
        print(f"| {threads} | {seconds[threads]:.2f} | {seconds[1] / seconds[threads]:.2f} |")
    agree(*digests)


def agree(one: str, other: str) -> None:
    if one != other:
        sys.exit("The itemsets differ.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="by default, one is generated")
    parser.add_argument("--only", choices=("peers", "size", "threads"))
    parser.add_argument("--peer", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.peer:
        run_peer(*arguments.peer)
        return
    with documents(TENTH) as tenth:
        mine(tenth, "20%")  # compiles the kernels
        if arguments.only in (None, "peers"):
            beside_peers(tenth)
        if arguments.only != "peers":
            with documents(FULL_SIZE, arguments.file) as full:
                if arguments.only != "threads":
                    by_size(tenth, full)
                if arguments.only != "size":
                    by_threads(full)


if __name__ == "__main__":
    main()
