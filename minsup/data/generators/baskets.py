"""The Quest generator of Agrawal & Srikant, "Fast Algorithms for Mining Association Rules", 1994.

Baskets are filled with damaged copies of *patterns*: sets of items that tend to be bought together.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from minsup.data.generators.generated import (
    CHUNK_IDS,
    CHUNK_ROWS,
    Generated,
    check_range,
    empty_chunk,
)
from minsup.data.read.fimi import Chunk, without_repeats
from minsup_engines.common.rows import longest_of
from minsup_engines.runtime.compiled import Array, allocating_kernel

MAX_ITEMS = 10_000_000
MAX_PATTERNS = 100_000
MAX_LENGTH = 1000
MAX_PATTERN_LENGTH = 100

_CORRELATION = 0.5
_CORRUPTION_MEAN, _CORRUPTION_VARIANCE = 0.5, 0.1
# A pattern that always lost all of its items could never fill a basket.
_MAX_CORRUPTION = 0.99
_LONGEST = 2 * MAX_LENGTH


class Patterns(NamedTuple):
    offsets: Array
    ids: Array
    shares: Array  # the chance of being picked, added up
    corruptions: Array  # the chance of losing one more item


def quest(
    transactions: int = 100_000,
    seed: int = 0,
    *,
    items: int = 1000,
    length: float = 10,
    pattern_length: float = 4,
    patterns: int = 2000,
) -> Generated:
    """Sparse shopping baskets, by default like the paper's T10.I4.D100K.

    Args:
        transactions: How many baskets to make; the paper's D.
        seed: The same seed gives the same baskets.
        items: The number of different items, N.
        length: The mean length of a basket, T.
        pattern_length: The mean length of a planted pattern, I.
        patterns: The number of such patterns, L.

    >>> len(quest(transactions=20, seed=1, patterns=10).load())
    20
    """
    check_range(items, "items", 1, MAX_ITEMS)
    check_range(patterns, "patterns", 1, MAX_PATTERNS)
    check_range(length, "length", 1, min(items, MAX_LENGTH), whole=False)
    check_range(pattern_length, "pattern_length", 1, min(items, MAX_PATTERN_LENGTH), whole=False)
    stream = partial(_baskets, items, float(length), pattern_length, patterns)
    return Generated(f"quest-T{length:g}I{pattern_length:g}N{items}", transactions, seed, stream)


def _baskets(
    n_items: int, length: float, pattern_length: float, n_patterns: int, random: np.random.Generator
) -> Iterator[Chunk]:
    patterns = _draw_patterns(random, n_items, pattern_length, n_patterns)
    while True:
        chunk = empty_chunk(_LONGEST + longest_of(patterns.offsets))
        n_rows = _fill(random, patterns, length, chunk)
        yield without_repeats(Chunk(chunk.offsets[: n_rows + 1], chunk.ids))


def _draw_patterns(
    random: np.random.Generator, n_items: int, pattern_length: float, n_patterns: int
) -> Patterns:
    """Each pattern takes a share of its items from the one before, and the rest at random."""
    sizes = random.poisson(pattern_length, n_patterns).clip(1, n_items)
    inherited = (random.exponential(_CORRELATION, n_patterns).clip(0, 1) * sizes).round()
    drawn: list[list[int]] = [[]]
    for size, n_inherited in zip(sizes.tolist(), inherited.astype(int).tolist(), strict=True):
        old = random.permutation(drawn[-1])[:n_inherited].tolist()
        new = random.choice(n_items, size, replace=False).tolist()
        drawn.append(list(dict.fromkeys(old + new))[:size])
    weights = random.exponential(1, n_patterns).cumsum()
    corruptions = random.normal(_CORRUPTION_MEAN, _CORRUPTION_VARIANCE**0.5, n_patterns)
    return Patterns(
        np.cumsum([len(pattern) for pattern in drawn]),
        np.concatenate(drawn[1:]),
        weights / weights[-1],
        corruptions.clip(0, _MAX_CORRUPTION),
    )


@allocating_kernel
def _fill(random: np.random.Generator, patterns: Patterns, length: float, chunk: Chunk) -> int:
    n_rows = end = 0
    waiting = patterns.ids[:0].copy()
    while n_rows < CHUNK_ROWS and end < CHUNK_IDS:
        start = end
        full = start + min(max(random.poisson(length), 1), _LONGEST)
        while end < full:
            if len(waiting) == 0:
                waiting = _damaged_pattern(random, patterns)
            # Half of the patterns that do not fit go in anyway, and half to the next basket.
            if end > start and end + len(waiting) > full and random.random() < 0.5:
                break
            chunk.ids[end : end + len(waiting)] = waiting
            end += len(waiting)
            waiting = waiting[:0]
        chunk.ids[start:end].sort()
        n_rows += 1
        chunk.offsets[n_rows] = end
    return n_rows


@allocating_kernel
def _damaged_pattern(random: np.random.Generator, patterns: Patterns) -> Array:
    pattern = np.searchsorted(patterns.shares, random.random())
    ids: Array = patterns.ids[patterns.offsets[pattern] : patterns.offsets[pattern + 1]].copy()
    size = len(ids)
    while size and random.random() < patterns.corruptions[pattern]:
        ids[int(random.random() * size)] = ids[size - 1]
        size -= 1
    return ids[:size]
