"""Brute-force answers. Nothing here shares code with minsup."""

from collections import Counter
from itertools import combinations


def frequent(baskets, min_count, max_len=None):
    counts = Counter(
        frozenset(subset)
        for basket in map(set, baskets)
        for size in range(1, (max_len or len(basket)) + 1)
        for subset in combinations(basket, size)
    )
    return {itemset: count for itemset, count in counts.items() if count >= min_count}


def closed(itemsets):
    return {
        itemset: count
        for itemset, count in itemsets.items()
        if not any(itemset < other and itemsets[other] == count for other in itemsets)
    }


def maximal(itemsets):
    return {
        itemset: count
        for itemset, count in itemsets.items()
        if not any(itemset < other for other in itemsets)
    }


def mine(baskets, min_count, kind="all"):
    return {"all": dict, "closed": closed, "maximal": maximal}[kind](frequent(baskets, min_count))
