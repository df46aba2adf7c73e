"""FP-growth: the tree grows a transaction at a time, and is mined a suffix at a time."""

from collections import Counter
from collections.abc import Iterator

from minsup.learn.narration import shared
from minsup.learn.narration.scene import Listing, Row, Step, Tone, Tree, chips
from minsup.learn.readers.recording import Baskets, Itemset, Recording
from minsup.learn.readers.trees import (
    Conditional,
    LabelledTree,
    basket_paths,
    conditionals,
    fp_tree,
    prefixes_of,
)
from minsup.learn.words import braced, listed, transaction, verb
from minsup.output.text import counted

LINES = ("items", "sort", "insert", "start", "mine", "base", "tree", "path", "recurse", "return")


def narrate(recording: Recording) -> Iterator[Step]:
    yield from shared.opening(recording, "Items", "FP-growth packs them into a tree first.")
    if not recording.ranked:
        return
    tree, paths = fp_tree(recording.trace), dict(enumerate(basket_paths(recording)))
    text = (
        f"Each transaction keeps its frequent items, {recording.leading} first: "
        f"{listed(tree.header, 8)}. Transactions that begin alike will share a path."
    )
    panels = (
        shared.basket_table(recording.baskets, out=recording.infrequent),
        shared.count_table("Order", shared.singles(tree.header)),
        shared.basket_table(paths, title="Sorted"),
    )
    yield Step("Items", "sort", text, panels)
    yield from _growing(tree, paths)
    for conditional in conditionals(recording.trace):
        yield _base(conditional)
        if conditional.base:
            yield _conditional_tree(conditional, recording)


def _growing(tree: LabelledTree, paths: Baskets) -> Iterator[Step]:
    counts: Counter[Itemset] = Counter()
    for place, path in paths.items():
        tones: dict[Itemset, Tone] = {
            node: "match" if node in counts else "focus" for node in prefixes_of(path)
        }
        text = _insertion(transaction(place), path, sum(node in counts for node in tones))
        counts.update(tones.keys())
        listing = shared.basket_table(paths, places=[place], title="Sorted")
        yield Step("Tree", "insert", text, (listing, Tree("FP-tree", tree, dict(counts), tones)))
    text = (
        f"The tree holds {counted(sum(map(len, paths.values())), 'item')} in "
        f"{counted(len(tree.nodes), 'node')} below the root. Dashed node links lead from the "
        "header table through all nodes of an item."
    )
    whole = Tree("FP-tree", tree, tree.nodes, {}, tuple(tree.header))
    yield Step("Tree", "start", text, (shared.basket_table(paths, title="Sorted"), whole))


def _insertion(name: str, path: Itemset, n_shared: int) -> str:
    if not path:
        return f"{name} has no frequent item, so the tree stays as it is."
    old, new = listed(path[:n_shared]), listed(path[n_shared:])
    nodes = verb(len(path) - n_shared, "a new node", "new nodes")
    if not old:
        return (
            f"No path begins with {path[0]} yet, so {name} starts a branch, with {nodes} for {new}."
        )
    text = f"{name} follows the existing path through {old}, and adds 1 to each count on it."
    return text + (f" Then it needs {nodes} for {new}." if new else " It needs no new node.")


def _chapter(conditional: Conditional) -> str:
    return str(conditional.suffix[-1])


def _tree_title(suffix: Itemset) -> str:
    return f"Conditional tree of {braced(suffix)}" if suffix else "FP-tree"


def _base_table(conditional: Conditional, out: list[object]) -> Listing:
    rows = (Row((chips(path, out=out), str(count))) for path, count in conditional.base.items())
    return Listing(f"Base of {braced(conditional.suffix)}", ("path", "count"), tuple(rows))


def _base(conditional: Conditional) -> Step:
    source, item, base = conditional.source, conditional.suffix[0], conditional.base
    tones: dict[Itemset, Tone] = {node: "match" for path in base for node in prefixes_of(path)}
    tones |= dict.fromkeys(source.links(item), "focus")
    text = f"{braced(conditional.suffix)} is frequent, with count {conditional.support}. "
    if base:
        spelled = listed((f"{braced(path)}: {count}" for path, count in base.items()), 3)
        text += f"The paths above the nodes of {item} are its conditional base: {spelled}."
    else:
        text += f"Only the root lies above {item}, so its base is empty and it grows no further."
    tree = Tree(_tree_title(conditional.suffix[1:]), source, source.nodes, tones, (item,))
    return Step(_chapter(conditional), "base", text, (tree, _base_table(conditional, [])))


def _conditional_tree(conditional: Conditional, recording: Recording) -> Step:
    tree, suffix, counts = conditional.tree, conditional.suffix, conditional.item_counts
    rare = [item for item in counts if item not in tree.header]
    base, least = _base_table(conditional, rare), recording.min_count
    if not tree.nodes:
        text = f"No item reaches {least} in this base, so {braced(suffix)} grows no further."
        tally = shared.verdict_table("Items in the base", shared.singles(counts), least)
        return Step(_chapter(conditional), "tree", text, (base, tally))
    text = f"Every item in the base reaches {least}. "
    if rare:
        dropped = listed((f"{item} ({counts[item]})" for item in rare), 3)
        text = f"{dropped} {verb(len(rare), 'stays', 'stay')} below {least} in the base. "
    drawn = Tree(_tree_title(suffix), tree, tree.nodes, {})
    if not conditional.is_single_path:
        text += "The conditional tree branches, so it is mined in the same way, item by item."
        return Step(_chapter(conditional), "recurse", text, (base, drawn))
    found = {s[::-1]: count for s, count in recording.beginning_with(suffix[::-1]).items()}
    text += (
        f"The tree is a single path, so each combination of its items is frequent with "
        f"{braced(suffix)}: {counted(len(found), 'itemset')}."
    )
    panels = (base, drawn, shared.count_table("Reported", found))
    return Step(_chapter(conditional), "path", text, panels)
