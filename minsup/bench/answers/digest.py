"""64 bits that stand for an answer. Saved runs hold them, so their value must never change."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any

import numpy as np

from minsup.bench.answers.answer import NO_COUNT, Answer
from minsup.bench.outsiders.peers import Found
from minsup.model.result import BATCH_ITEMS, FrequentItemsets
from minsup_engines.runtime.compiled import Array

_BATCH = 1 << 16
_ODD = np.uint64(0x9E3779B97F4A7C15)


def digest(result: FrequentItemsets) -> str:
    """It depends on the labels and counts, and on no order of items or itemsets."""
    hashes = _hashes(result.labels)
    batches = result.store.batches(BATCH_ITEMS)
    return _total(_mixed(hashes[items].sum(axis=1), counts) for items, counts in batches)


def digest_answer(answer: Answer) -> str:
    """The same digest, from another miner's itemsets. A missing count is taken as 0."""
    return _total([_mixed_answer(answer)])


def digest_found(found: Found) -> str:
    """Like `digest_answer`, without holding all the itemsets."""
    batches = batched(found, _BATCH, strict=False)
    return _total(_mixed_answer(Answer.of(batch)) for batch in batches)


def keys(answer: Answer) -> Array:
    """64 bits for each itemset, whatever the order of its items."""
    running = np.zeros(len(answer.codes) + 1, np.uint64)
    np.cumsum(_hashes(answer.labels)[answer.codes], out=running[1:])
    ends = np.cumsum(answer.sizes)
    return np.asarray(running[ends] - running[ends - answer.sizes])


def _hashes(labels: Sequence[Any]) -> Array:
    texts = (str(label).encode(errors="surrogatepass") for label in labels)
    words = b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in texts)
    return np.frombuffer(words, "<u8")


def _mixed_answer(answer: Answer) -> int:
    return _mixed(keys(answer), np.where(answer.counts == NO_COUNT, 0, answer.counts))


def _mixed(sums: Array, counts: Array) -> int:
    """Scramble each itemset before adding up, or items could swap itemsets unnoticed."""
    words = sums + counts.astype(np.uint64) * _ODD
    for _ in range(3):
        words = (words ^ (words >> np.uint64(31))) * _ODD
    return int(words.sum())


def _total(parts: Iterable[int]) -> str:
    return f"{sum(parts) % 2**64:016x}"
