"""FP-growth (Han, Pei & Yin 2000), which finds frequent itemsets without candidates.

Trace: `prepare`, `tree` (nodes; tips, the last node of each prepared row), `search_tree`, then one
`conditional_tree` for each, in order: its `nodes`, the `item` that it adds to the suffix, that
suffix's `count`, its `depth` (the length of the suffix before) and `is_single_path`.
Items are ranks.
"""

from minsup_engines.common.itemsets import Itemsets, in_canonical_order
from minsup_engines.common.listing import find_itemsets
from minsup_engines.common.prepare import Order, prepare
from minsup_engines.common.rows import Baskets
from minsup_engines.fpgrowth.search import TreeLog, new_search
from minsup_engines.fpgrowth.tree import build_tree
from minsup_engines.runtime.compiled import Array
from minsup_engines.runtime.job import Job

PSEUDOCODE = """\
1. Count the items, and keep the frequent ones
2. Sort each transaction, most frequent item first
3. Insert each into the FP-tree, sharing prefixes
4. Mine(the FP-tree, {})
5. Mine(tree, suffix): for each item x, from the leaves up
6.   Report x + suffix; its base is the paths above x
7.   Build the conditional tree of the base's frequent items
8.   If it is a single path, report every combination
9.   Else Mine(the conditional tree, x + suffix)
10. Return all that was reported"""


def mine(
    baskets: Baskets, job: Job, order: str = "frequent", ties: Array | None = None
) -> Itemsets:
    """All frequent itemsets, from a tree with the `order` "frequent" or "rare" items at the root.

    Among items of equal count, those lowest in `ties` lie nearest the root.
    Here are the five transactions of the paper's Table 1, with the letters as 0 to 25.

    >>> import numpy as np
    >>> from minsup_engines.runtime.budget import Budget
    >>> bought = ["facdgimp", "abcflmo", "bfhjo", "bcksp", "afcelpmn"]
    >>> items = np.array([ord(item) - ord("a") for item in "".join(bought)], np.int32)
    >>> baskets = Baskets(np.cumsum([0, *map(len, bought)]), items, 26)
    >>> found = mine(baskets, Job(min_count=3, budget=Budget(10**7)))
    >>> found.per_size
    [6, 7, 4, 1]
    >>> sorted(chr(ord("a") + code) for code in found.codes[found.levels()[3].items[0]])
    ['a', 'c', 'f', 'm']
    """
    # The highest ranks lie nearest the root.
    lowest: Order = "rare" if order == "frequent" else "frequent"
    prepared = prepare(baskets, job, lowest, None if ties is None else -ties)  # 1 and 2
    long_enough = prepared.without_short_rows(job)
    long_enough.refuse_if_hopeless(job, prunes=True)
    job.details["passes"] = 2
    tree = build_tree(long_enough, job)  # 3
    log = TreeLog.of(job)
    search = new_search(tree, long_enough, job, log)
    itemsets = find_itemsets(search, long_enough, job)  # 4 to 9, in `search`
    log.record(job)
    with job.phase("collect"):
        return in_canonical_order(itemsets, prepared.counts, job)  # 10
