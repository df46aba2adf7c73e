"""Classic Apriori: every pair of frequent items is a candidate."""

from minsup_engines.apriori.candidates import join_and_prune
from minsup_engines.apriori.levels import mine_levels
from minsup_engines.itemsets import Itemsets
from minsup_engines.job import Job
from minsup_engines.prepare import prepare
from minsup_engines.rows import Baskets


def mine(baskets: Baskets, job: Job) -> Itemsets:
    return mine_levels(prepare(baskets, job, "label"), job, join_and_prune, trim=False)
