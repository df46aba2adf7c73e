"""Rules against rusket and mlxtend, and the Explore page's redraw against the size of its result.

python -m benchmarks.rules [path/to/chess.dat.gz]
"""

import logging
import statistics
import sys
import warnings
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import pandas as pd
import rusket
from mlxtend import frequent_patterns
from streamlit.testing.v1 import AppTest

import minsup

MIN_COUNT, CONFIDENCE, EXPECTED_RULES = 2557, 0.9, 349_298
# The peers compare floats, and lose rules that lie exactly at the threshold.
PEER_CONFIDENCE = CONFIDENCE - 1e-9
MEASURES = {
    "coverage": "antecedent support",
    "consequent_support": "consequent support",
    "zhang": "zhangs_metric",
    **{name: name for name in ("support", "confidence", "lift", "leverage", "conviction")},
    **{name: name for name in ("jaccard", "certainty", "kulczynski")},
}
# For about a thousand and a million itemsets: the support mined at, then those it is raised to.
REDRAWS = (("88.5%", "88.6%", "88.7%", "88.8%"), ("51%", "51.1%", "51.2%", "51.3%"))
# These keep the rules of a million itemsets just within what the page holds.
RULE_FILTERS = {
    "bounds": ["consequent_len", "antecedent_len"],
    "max_consequent_len": 1,
    "max_antecedent_len": 6,
}


def timed(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        value = work()
        seconds.append(perf_counter() - start)
    return statistics.median(seconds), value


def comparable(frame: pd.DataFrame) -> pd.DataFrame:
    sides = zip(frame.iloc[:, 0].tolist(), frame.iloc[:, 1].tolist(), strict=True)
    keys = [f"{sorted(antecedent)} {sorted(consequent)}" for antecedent, consequent in sides]
    return frame.rename(columns=MEASURES)[list(MEASURES.values())].set_axis(keys).sort_index()


def compare_rules(data: minsup.Transactions) -> None:
    """Each starts from its own itemsets, and ends with a frame of the same eleven measures."""
    onehot = pd.DataFrame([dict.fromkeys(basket, True) for basket in data]).notna()
    support = (MIN_COUNT - 0.5) / len(data)
    result = minsup.mine(data, min_count=MIN_COUNT)
    result.rules(CONFIDENCE).to_frame()  # compiles
    ours, frame = timed(lambda: result.rules(CONFIDENCE).to_frame(MEASURES), 7)
    assert len(frame) == EXPECTED_RULES
    expected = comparable(frame)
    print("| Library | Rules | Seconds | Times minsup's |\n| --- | ---: | ---: | ---: |")
    print(f"| minsup | {len(frame):,} | {ours:.3f} | 1 |")
    options = {"min_threshold": PEER_CONFIDENCE, "return_metrics": list(MEASURES.values())}
    for name, peer, repeats in (("rusket", rusket, 5), ("mlxtend", frequent_patterns, 3)):
        itemsets = peer.fpgrowth(onehot, support, use_colnames=True)
        seconds, frame = timed(
            partial(peer.association_rules, itemsets, len(data), **options), repeats
        )
        pd.testing.assert_frame_equal(comparable(frame), expected, rtol=1e-6, atol=1e-9)
        print(f"| {name} | {len(frame):,} | {seconds:.3f} | {seconds / ours:.1f} |")


def explore_page() -> None:
    from minsup.ui.pages import explore

    explore.render()


def redraw(data: minsup.Transactions, tab: str, supports: tuple[str, ...]) -> tuple[float, str]:
    """The median time of the page's script when the support is raised, and what it then shows."""
    page = AppTest.from_function(explore_page, default_timeout=300)
    page.session_state["own_datasets"] = {"own:chess": data}
    page.session_state["dataset"] = "own:chess"
    page.query_params.update(support=supports[0], confidence="99")
    for name, value in RULE_FILTERS.items():
        page.session_state[f"explore_filter_{name}"] = value
    page.session_state["explore_tab"] = tab
    page.run()
    seconds = []
    for support in supports[1:] * 5:
        page.session_state["explore_tab"] = tab
        page.text_input("explore_exact").set_value(support)
        seconds.append(timed(page.run, 1)[0])
        assert (len(page.exception), len(page.warning), len(page.dataframe)) == (0, 0, 1)
    shown = next(each.value for each in page.caption if "whatever the search" in each.value)
    return statistics.median(seconds), shown.removeprefix("All ").partition(", whatever")[0]


def compare_redraws(data: minsup.Transactions) -> None:
    sizes = [minsup.count(data, supports[0], time_limit=None).total for supports in REDRAWS]
    print(f"| Tab | {sizes[0]:,} itemsets mined | {sizes[1]:,} itemsets mined | Ratio |")
    print("| --- | ---: | ---: | ---: |")
    for tab in ("Itemsets", "Rules"):
        (few, small), (many, large) = (redraw(data, tab, supports) for supports in REDRAWS)
        cells = f"{1000 * few:.0f} ms ({small}) | {1000 * many:.0f} ms ({large})"
        print(f"| {tab} | {cells} | {many / few:.2f} |")


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)  # Streamlit warns of each call from outside a page
    data = minsup.load(sys.argv[1] if len(sys.argv) > 1 else "chess")
    compare_rules(data)
    print()
    compare_redraws(data)


if __name__ == "__main__":
    main()
