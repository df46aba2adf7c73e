"""Closed and maximal itemsets, and how the closed ones give every count back."""

from collections.abc import Iterator

from minsup.learn.narration import shared
from minsup.learn.narration.scene import Chip, Listing, Row, Step, chips
from minsup.learn.readers.condensed import Condensed, condensed
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.words import braced, listed, verb
from minsup.output.text import counted

# No engine works in this order: these lines are the definitions.
OUTLINE = """\
1 for each frequent itemset X:
2   compare it with its supersets of one more item
3   closed: none of them has the count of X
4   maximal: none of them is frequent
5 keep only the closed itemsets
6 count(X) = the highest count of a closed itemset that holds X
"""
LINES = ("itemset", "compare", "closed", "maximal", "keep", "recover")

_MOST_RECOVERED = 4


def narrate(recording: Recording) -> Iterator[Step]:
    found = condensed(recording)
    baskets = shared.basket_table(recording.baskets)
    text = (
        f"At count {recording.min_count} these transactions have "
        f"{counted(len(found.frequent), 'frequent itemset')}. An itemset can be left out if a "
        "superset, a larger itemset that holds it, tells us all about it."
    )
    yield Step("Start", "itemset", text, (baskets, shared.count_table("Frequent", found.frequent)))
    table = _verdicts(found)
    for place, itemset in enumerate(found.frequent):
        larger = found.larger(itemset)
        equal = [other for other, count in larger.items() if count == found.frequent[itemset]]
        line = "maximal" if itemset in found.maximal else "compare" if equal else "closed"
        supersets = shared.count_table("Frequent supersets", larger, equal)
        panels = (table.up_to(place, lists_rest=True), supersets)
        text = f"{braced(itemset)} has count {found.frequent[itemset]}. {reason(found, itemset)}"
        yield Step(f"Size {len(itemset)}", line, text, panels)
    closed = shared.count_table("Closed", found.closed)
    maximal = shared.count_table("Maximal", found.maximal)
    text = (
        f"Of {counted(len(found.frequent), 'frequent itemset')}, {len(found.closed)} "
        f"{verb(len(found.closed), 'is', 'are')} closed and {len(found.maximal)} maximal. Both "
        "lists tell which itemsets are frequent: the subsets of their members."
    )
    yield Step("Result", "keep", text, (closed, maximal))
    recovered: dict[Itemset, int] = {}
    for itemset in found.recoverable(_MOST_RECOVERED):
        recovered[itemset] = found.frequent[itemset]
        panels = (
            shared.count_table("Closed", found.closed, found.closed_over(itemset)),
            shared.count_table("Recovered", recovered, [itemset]),
        )
        text = f"A count that was left out comes back. {recovery(found, itemset)}"
        yield Step("Recover", "recover", text, panels)
    for itemset, count in found.frequent.items():
        above = {other: n for other, n in found.maximal.items() if {*itemset} <= {*other}}
        if max(above.values()) < count:
            text = (
                f"The maximal itemsets cannot give counts back. They show that {braced(itemset)} "
                f"is in at least {max(above.values())} transactions, but it is in {count}."
            )
            panels = (shared.count_table("Maximal", found.maximal, above), closed)
            yield Step("Recover", "recover", text, panels)
            break


def reason(found: Condensed, itemset: Itemset) -> str:
    """Why a frequent itemset is closed or maximal, or is not."""
    larger, count = found.larger(itemset), found.frequent[itemset]
    if itemset in found.maximal:
        return "No superset is frequent, so it is maximal, and closed too."
    if itemset in found.closed:
        highest = max(larger, key=larger.__getitem__)
        return (
            f"Its supersets reach only {larger[highest]}, so it is closed. "
            f"{braced(highest)} is frequent, so it is not maximal."
        )
    equal = next(other for other in larger if larger[other] == count)
    return f"Its superset {braced(equal)} also has count {count}, so it is not closed or maximal."


def recovery(found: Condensed, itemset: Itemset) -> str:
    above = found.closed_over(itemset)
    spelled = listed((f"{braced(other)}: {count}" for other, count in above.items()), 4)
    if len(above) == 1:
        return f"Only {spelled} is closed and holds {braced(itemset)}, so that is its count too."
    return (
        f"The closed itemsets that hold {braced(itemset)} are {spelled}. Its count is the highest "
        f"of these, {found.frequent[itemset]}."
    )


def _verdicts(found: Condensed) -> Listing:
    def kind(itemset: Itemset) -> Chip:
        if itemset in found.maximal:
            return Chip("★ maximal", "good")
        return Chip("● closed", "match") if itemset in found.closed else Chip("left out", "bare")

    rows = (Row((chips(s), str(count), (kind(s),))) for s, count in found.frequent.items())
    return Listing("Frequent", ("itemset", "count", ""), tuple(rows))
