"""What is measured: benchmark plans with their data. Several experiments may read one sweep."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from minsup.bench.plan import Plan, sweep
from minsup.model.transactions import Transactions
from minsup.papers import inputs

APRIORI, FPGROWTH = "apriori", "fpgrowth"
PAPER_HASH, SIZED_HASH = "hash:buckets=8,function=ascii", "hash"
SCAN, BITMAP = "vertical:counting=scan", "vertical:counting=bitmap"
PRUNED = f"{SCAN},prune=on"
FREQUENT_FIRST = f"{SCAN},order=frequent"
FREQUENT_FIRST_PRUNED = f"{FREQUENT_FIRST},prune=on"
HASH_FUNCTIONS = tuple(f"hash:function={name}" for name in ("mix", "ascii", "order", "product"))

TABLE1_COUNTS = range(1, 8)
WEBDOCS_SUPPORTS = ("21%", "14%", "11%", "7%", "6%")

SAMPLE_SEEDS = range(1, 6)
SAMPLES = tuple(f"sample-{seed}" for seed in SAMPLE_SEEDS)
BUCKETS = ("buckets-supermarket", "buckets-many-items")
RACES = ("sparse", "dense")
ABLATIONS = ("ablation-documents", "ablation-sparse")

# The limit on the documents. The fixed part is for candidates, which are as many at any size.
_BASE_BYTES, _BYTES_PER_DOCUMENT = 32 * 10**6, 2000


class Scale(NamedTuple):
    stride: int  # one document in so many
    baskets: int  # of the generated data with many items
    steps: int  # at most so many supports or table sizes in a sweep
    repeats: int
    seconds: float  # for one run


SCALES = {
    "smoke": Scale(stride=2000, baskets=2000, steps=2, repeats=1, seconds=20),
    "quick": Scale(stride=400, baskets=50_000, steps=5, repeats=3, seconds=45),
    "full": Scale(stride=1, baskets=100_000, steps=5, repeats=5, seconds=3 * 3600),
}


class Sweep(NamedTuple):
    data: Callable[[], Transactions]
    plan: Plan


def declare(scale: Scale) -> dict[str, Sweep]:
    def plan(engines: Sequence[str], supports: Sequence[str], **options: Any) -> Plan:
        return sweep(
            engines,
            supports[: scale.steps],
            time_limit=scale.seconds,
            repeats=scale.repeats,
            enough_seconds=scale.seconds / 20,
            curve=False,
            **options,
        )

    def buckets(support: str, sizes: Sequence[int]) -> Plan:
        swept = plan([APRIORI, *HASH_FUNCTIONS], [support], buckets=sizes[: scale.steps])
        return replace(swept, points=(*swept.points, replace(swept.points[0], engine=SIZED_HASH)))

    # At count 1, a real basket of 30 items has a billion itemsets, and the table needs only pairs.
    table = sweep(
        [APRIORI, PAPER_HASH], min_counts=TABLE1_COUNTS, max_len=2, repeats=1, curve=False
    )
    supermarket = partial(inputs.bundled, "supermarket")
    documents = partial(inputs.documents, scale.stride)
    limit = _BASE_BYTES + _BYTES_PER_DOCUMENT * (inputs.WEBDOCS.transactions // scale.stride)
    racers = [SCAN, BITMAP, APRIORI, FPGROWTH]
    variants = [SCAN, PRUNED, FREQUENT_FIRST, FREQUENT_FIRST_PRUNED]
    return {
        "fitted": Sweep(partial(inputs.bundled, "table1-fitted"), table),
        **{
            key: Sweep(partial(inputs.sample, seed), table)
            for key, seed in zip(SAMPLES, SAMPLE_SEEDS, strict=True)
        },
        "buckets-supermarket": Sweep(supermarket, buckets("1%", [8, 128, 2048, 32_768, 524_288])),
        "buckets-many-items": Sweep(
            partial(inputs.many_items, scale.baskets),
            buckets("0.1%", [8, 256, 8192, 262_144, 8_388_608]),
        ),
        "documents": Sweep(
            documents, plan([*racers, SIZED_HASH, "eclat"], WEBDOCS_SUPPORTS, memory_limit=limit)
        ),
        "sparse": Sweep(supermarket, plan(racers, ["4%", "2%", "1%", "0.5%", "0.25%"])),
        "dense": Sweep(
            partial(inputs.bundled, "households"), plan(racers, ["65%", "60%", "55%", "50%", "45%"])
        ),
        "ablation-documents": Sweep(documents, plan(variants, WEBDOCS_SUPPORTS[:3])),
        "ablation-sparse": Sweep(supermarket, plan(variants, ["2%", "1%", "0.5%"])),
    }
