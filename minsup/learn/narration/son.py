"""SON: mine each part on its own, and then count all that they found in all the baskets."""

from collections.abc import Iterator

from minsup.learn.limits import require_few_candidates
from minsup.learn.narration import shared
from minsup.learn.narration.scene import Listing, Row, Step, chips
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.readers.samples import Partition, Portion, partition
from minsup.learn.words import braced, listed, transaction, verb
from minsup.output.text import counted

LINES = ("split", "loop", "mine", "union", "count", "return")

_MOST_EXPLAINED = 3


def narrate(recording: Recording) -> Iterator[Step]:
    found, baskets = partition(recording.trace), recording.baskets
    require_few_candidates(len(found.counts))
    least, n = recording.min_count, len(baskets)
    yield shared.task(recording, "Parts", "split", "SON reads them only twice, a part at a time.")
    rows = (
        Row((str(number), _stretch(part), str(part.min_count)))
        for number, part in enumerate(found.parts, 1)
    )
    text = (
        f"The transactions are cut into {counted(len(found.parts), 'part')}, each small enough for "
        f"memory. A part’s threshold is its share of {least}, rounded up."
    )
    parts = Listing("Parts", ("part", "transactions", "threshold"), tuple(rows))
    yield Step("Parts", "split", text, (shared.basket_table(baskets), parts))
    so_far: set[Itemset] = set()
    for number, part in enumerate(found.parts, 1):
        chapter = f"Part {number}"
        own = shared.basket_table({place: baskets[place] for place in part.places}, title=chapter)
        text = (
            f"Part {number} has {len(part.places)} of the {n} transactions, so its threshold is "
            f"{least} × {len(part.places)}/{n}, rounded up: {part.min_count}. Any engine can mine "
            f"it in memory, and finds {counted(len(part.frequent), 'itemset')}."
        )
        local = shared.count_table(f"Frequent in part {number}", part.frequent)
        yield Step(chapter, "mine", text, (own, local))
        new = [itemset for itemset in part.frequent if itemset not in so_far]
        so_far.update(new)
        text = (
            f"Each is a candidate, whatever the other parts say. {len(new)} "
            f"{verb(len(new), 'is', 'are')} new, which makes {len(so_far)} so far."
        )
        union = shared.itemset_table("Candidates", (s for s in found.counts if s in so_far), new)
        yield Step(chapter, "union", text, (local, union))
    most = " + ".join(str(part.min_count - 1) for part in found.parts)
    text = (
        f"Nothing is missed. An itemset that is frequent in no part counts at most {most}, which "
        f"is below {least}. A dash means below that part’s threshold."
    )
    table = _candidates(found, least)
    yield Step("Second pass", "union", text, (table.showing(map(Row.unfinished, table.rows)),))
    wrong = {itemset: found.counts[itemset] for itemset in found.false_positives}
    outcome = f"All reach {least}."
    if wrong:
        outcome = f"Those that stay below {least} are false positives: here {len(wrong)}."
    text = (
        f"The second pass counts the {counted(len(found.counts), 'candidate')} in all the "
        f"transactions. {outcome}"
    )
    yield Step("Second pass", "count", text, (table,))
    for itemset in found.false_positives[:_MOST_EXPLAINED]:
        text = f"{braced(itemset)} is a false positive. {origin(found, itemset)}"
        table = shared.verdict_table("False positives", wrong, least, itemset)
        yield Step("Second pass", "return", text, (shared.basket_table(baskets, itemset), table))


def origin(found: Partition, itemset: Itemset) -> str:
    numbers = [n for n, part in enumerate(found.parts, 1) if itemset in part.frequent]
    return (
        f"It is frequent in {verb(len(numbers), 'part', 'parts')} {listed(numbers, 10)}, and "
        f"counts {found.counts[itemset]} in all the transactions."
    )


def _stretch(part: Portion) -> str:
    return " to ".join(dict.fromkeys(map(transaction, (part.places[0], part.places[-1]))))


def _candidates(found: Partition, min_count: int) -> Listing:
    def row(itemset: Itemset) -> Row:
        local = (str(part.frequent.get(itemset, "–")) for part in found.parts)
        return Row((chips(itemset), *local, shared.verdict(found.counts[itemset], min_count)))

    numbers = range(1, len(found.parts) + 1)
    header = ("itemset", *(f"{'part ' * (len(numbers) < 4)}{n}" for n in numbers), "in all")
    return Listing("Candidates", header, tuple(map(row, found.counts)))
