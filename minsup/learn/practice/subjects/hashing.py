"""The hash tables in an exercise on hashing, with one table or with several."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from minsup.learn.practice.question import Asked, Passage, PracticeQuestion
from minsup.learn.readers.buckets import BucketTable, hash_tables, tables_met
from minsup.learn.readers.levels import CandidateLevel
from minsup.learn.readers.recording import Itemset, Recording
from minsup.learn.words import braced, listed


def task(recording: Recording) -> Iterator[Passage]:
    known = ""
    for table in hash_tables(recording.trace):
        words = "The first pass hashes every pair of each transaction"
        if table.is_later_pass:
            words = (
                f"Pass {table.number} hashes each pair of frequent items whose bits so far are 1"
            )
        words = f"{table.suffix('Table', ': ')}{words} into bucket {table.expression}."
        keys = ", ".join(f"{item} = {table.numbers[item]}" for item in recording.item_counts)
        if keys != known:
            words += f" x stands for the earlier item of this list and y for the later: {keys}."
        known = keys
        yield Passage(paragraph=words)


def is_instructive(recording: Recording, pairs: CandidateLevel) -> bool:
    """Each table removes a pair that those before it let through."""
    left = [candidate.items for candidate in pairs.joined]
    for table in hash_tables(recording.trace):
        if all(map(table.passes, left)):
            return False
        left = list(filter(table.passes, left))
    return True


def ask(recording: Recording) -> Iterator[Asked]:
    """With one table, a wrong bit shows in C2. With several, it would be hard to find there."""
    tables = hash_tables(recording.trace)
    for table in tables if len(tables) > 1 else ():
        names = [str(bucket) for bucket in range(len(table.counts))]
        counts: dict[Itemset, int] = {
            (name,): count
            for name, count, bit in zip(names, table.counts, table.bits, strict=True)
            if bit
        }
        name = f"Frequent buckets of table {table.number}"
        prompt = f"Which buckets of table {table.number} are frequent, so that their bit is 1?"
        question = PracticeQuestion(name, prompt, list(counts), "members", 1, counts, labels=names)
        yield Asked(question, partial(_why_bucket, table))


def _why_bucket(table: BucketTable, entry: Itemset) -> str:
    bucket = int(entry[0])
    pairs = table.contents().get(bucket, Counter())
    got = listed((braced(pair) + f" {n} times" * (n > 1) for pair, n in pairs.items()), 8)
    return (
        f"It gets {got or 'no pair'}, so it counts {table.counts[bucket]} and its bit is "
        f"{table.bits[bucket]:d}."
    )


def why_pair(recording: Recording, pair: Itemset) -> str:
    reasons = []
    for table in tables_met(hash_tables(recording.trace), pair):
        bucket = table.bucket_of(pair)
        reasons.append(
            f"{table.suffix('in table', ', ')}{table.arithmetic(pair)}. That bucket counts "
            f"{table.counts[bucket]}, so its bit is {table.bits[bucket]:d}."
        )
    return "Both items are frequent, and " + " Then ".join(reasons)


def solution(recording: Recording) -> Iterator[Passage]:
    for table in hash_tables(recording.trace):
        rows = [
            (str(n), ", ".join(map(braced, pairs)), str(table.counts[n]), f"{table.bits[n]:d}")
            for n, pairs in table.contents().items()
        ]
        yield Passage(heading=f"Solution, hash table{table.suffix('')}")
        yield Passage(table=[("Bucket", "Pairs", "Count", "Bit"), *rows])
        if len(rows) < len(table.counts):
            yield Passage(paragraph="The other buckets are empty, and their bits are 0.")
