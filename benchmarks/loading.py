"""How fast `minsup.load` is beside pandas and PyFIM, and how it grows with the rows.

python -m benchmarks.loading
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import minsup
from minsup.data.generators import quest

ROWS = 500_000
_REPEATS = 21
_COLUMNS = {"transaction": "order", "item": "product"}
_PEAK = """
import sys, minsup
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
minsup.load("order,product\\n1,p\\n1,q\\n")
before = peak()
minsup.load(sys.argv[1], transaction="order", item="product")
print(peak() - before)
"""


def seconds(*calls: Callable[[], Any]) -> list[float]:
    """The median time of each call. They take turns, after one round to warm up."""
    rounds = []
    for _ in range(_REPEATS + 1):
        marks = [time.perf_counter()]
        for call in calls:
            call()
            marks.append(time.perf_counter())
        rounds.append(np.diff(marks))
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def sales(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    products = (4000 * random.random(rows) ** 2).astype(int)
    orders = 500_000 + np.sort(random.integers(0, rows // 10, rows))
    return pd.DataFrame(
        {
            "order": orders,
            "product": products,
            "name": [f"PRODUCT {product}, BOXED" for product in products],
            "quantity": random.integers(1, 25, rows),
            "date": pd.to_datetime(orders * 600, unit="s"),
            "price": products / 100,
        }
    )


def beside_pandas(folder: Path) -> None:
    table = sales(ROWS)
    shapes = {
        "2 columns of numbers": table[["order", "product"]],
        "2 columns of numbers, shuffled": table[["order", "product"]].sample(
            frac=1, random_state=0
        ),
        "2 columns, quoted names": table[["order", "name"]].rename(columns={"name": "product"}),
        "6 columns": table,
    }
    print(f"| Long CSV, {ROWS:,} rows | minsup.load | pandas.read_csv | Ratio |")
    print("| --- | ---: | ---: | ---: |")
    for name, frame in shapes.items():
        frame.to_csv(path := folder / "long.csv", index=False)
        data = minsup.load(path, **_COLUMNS)
        assert len(data) == frame["order"].nunique()
        assert len(data.codes) == len(frame.drop_duplicates(["order", "product"]))
        ours, theirs = seconds(partial(minsup.load, path, **_COLUMNS), partial(pd.read_csv, path))
        print(f"| {name} | {ours * 1e3:.0f} ms | {theirs * 1e3:.0f} ms | {ours / theirs:.2f} |")


def growth(folder: Path) -> None:
    paths = [folder / "small.csv", folder / "large.csv"]
    for path, rows in zip(paths, (ROWS, 10 * ROWS), strict=True):
        sales(rows)[["order", "product", "quantity"]].to_csv(path, index=False)
    small, large = seconds(*(partial(minsup.load, path, **_COLUMNS) for path in paths))
    print(
        f"\n| Growth | {ROWS:,} rows | {10 * ROWS:,} rows | Ratio |\n| --- | ---: | ---: | ---: |"
    )
    print(f"| Time | {small * 1e3:.0f} ms | {large * 1e3:.0f} ms | {large / small:.1f} |")
    if sys.platform == "linux":
        small, large = (
            int(subprocess.check_output([sys.executable, "-c", _PEAK, path])) / 1024
            for path in paths
        )
        print(f"| Added peak memory | {small:.0f} MiB | {large:.0f} MiB | {large / small:.1f} |")


def beside_pyfim(folder: Path) -> None:
    """At a support that nothing reaches, PyFIM only reads and counts."""
    import fim

    quest().write(path := folder / "quest.dat")
    strings = list(minsup.load(path))
    integers = [list(map(int, basket)) for basket in strings]
    cases = {
        "100,000 lists of ints": (integers, lambda: integers),
        "100,000 lists of strs": (strings, lambda: strings),
        "A FIMI file, split in Python for PyFIM": (
            path,
            lambda: [line.split() for line in path.read_text().splitlines()],
        ),
        "10 lists of strs": (strings[:10], lambda: strings[:10]),
    }
    print("\n| Baskets | minsup.load | PyFIM's reading | Ratio |\n| --- | ---: | ---: | ---: |")
    for name, (source, baskets) in cases.items():
        assert list(minsup.load(source)) == list(baskets())
        ours, theirs = seconds(
            partial(minsup.load, source), lambda baskets=baskets: fim.eclat(baskets(), supp=100)
        )
        print(f"| {name} | {ours * 1e3:.2f} ms | {theirs * 1e3:.2f} ms | {ours / theirs:.2f} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for table in (beside_pandas, growth, beside_pyfim):
            table(Path(folder))


if __name__ == "__main__":
    main()
