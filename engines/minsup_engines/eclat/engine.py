"""Eclat (Zaki 2000), with projection and perfect extensions as in Borgelt's (2003, 2012).

An item is a *perfect extension* of an itemset if every transaction that holds the itemset holds it
too. Adding it changes no count, there or deeper in the search.

Trace: `prepare`, `search_tree`, then `intersections` (log): the node, later sibling and count of
each pair of bitsets intersected, in order. Other extensions were counted while projecting, or are
perfect and needed no counting.
"""

from minsup_engines.common.itemsets import Itemsets
from minsup_engines.common.listing import find_itemsets
from minsup_engines.common.logs import new_log
from minsup_engines.common.prepare import prepare
from minsup_engines.common.rows import Baskets
from minsup_engines.eclat.search import INTERSECTION, new_search
from minsup_engines.runtime.job import Job

PSEUDOCODE = """\
1. Count the items; keep the frequent ones, rarest first
2. List the transactions that hold each item
3. For each item x
4.   Project: count the later items in x's transactions
5.   Give each frequent one a bitset of those transactions
6.   Extend({x}, those items)
7. Extend(P, items): for each item y, report P + y, and
8.   Intersect y's bitset with that of each later item
9.   A perfect extension keeps the count: add it for free
10.  Extend(P + y, the later items that stay frequent)
11. Return all that was reported"""


def mine(baskets: Baskets, job: Job) -> Itemsets:
    """All frequent itemsets. Here are the six transactions of Zaki's paper, with ACDTW as 0 to 4.

    >>> import numpy as np
    >>> from minsup_engines.runtime.budget import Budget
    >>> books = ["ACTW", "CDW", "ACTW", "ACDW", "ACDTW", "CDT"]
    >>> items = np.array(["ACDTW".index(item) for item in "".join(books)], np.int32)
    >>> baskets = Baskets(np.cumsum([0, *map(len, books)]), items, 5)
    >>> found = mine(baskets, Job(min_count=3, budget=Budget(10**7)))
    >>> found.per_size
    [5, 8, 5, 1]
    >>> sorted("ACDTW"[code] for code in found.codes[found.levels()[3].items[0]])
    ['A', 'C', 'T', 'W']
    """
    prepared = prepare(baskets, job, "rare").without_short_rows(job)  # 1
    prepared.refuse_if_hopeless(job, prunes=True)
    job.details["passes"] = 2
    log = new_log(INTERSECTION, job)
    search = new_search(prepared, job, log)  # 2
    itemsets = find_itemsets(search, prepared, job)  # 3 to 10, in `search`
    job.record("intersections", log=log.written())
    return itemsets  # 11
