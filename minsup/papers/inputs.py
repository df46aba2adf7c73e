"""The data of the experiments. Each name states its seed, and so goes into the saved run."""

from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
lazy from xopen import xopen

from minsup.bench.records import Dataset
from minsup.data.catalog import CATALOG
from minsup.data.generators import quest, webdocs_like
from minsup.data.loading import load
from minsup.model.transactions import Transactions
from minsup.output.files import written_whole

SEED = 0
SAMPLE_SIZE = 25  # as in the hash paper
WEBDOCS = CATALOG["webdocs"]


def bundled(name: str) -> Transactions:
    """From the package, even if the current folder has a file of this name."""
    entry = CATALOG[name]
    return replace(load(entry.path(), **entry.options), name=name, synthetic=entry.synthetic)


def sample(seed: int) -> Transactions:
    data = bundled("supermarket")
    rows = np.random.default_rng(seed).choice(len(data), SAMPLE_SIZE, replace=False)
    return replace(data.take(rows), name=f"supermarket sample, seed {seed}")


def many_items(transactions: int) -> Transactions:
    generated = quest(transactions, SEED, items=transactions // 5, patterns=transactions // 10)
    return replace(generated.load(), name=f"{generated.name}, seed {SEED}")


class Documents(NamedTuple):
    """Every `stride`-th document of webdocs if it is here, or else as many synthetic ones."""

    stride: int

    def write(self, path: Path) -> Dataset:
        """As a FIMI file, since reading it is part of what is measured. Returns what it holds."""
        if not WEBDOCS.available:
            generated = webdocs_like(WEBDOCS.transactions // self.stride, SEED)
            generated.write(path)
            name = f"{generated.name}, seed {SEED}"
            return Dataset(name, "", generated.transactions, synthetic=True, streamed=True)
        with xopen(WEBDOCS.path(), "rb") as source, written_whole(path) as target:
            size = sum(bool(target.write(line)) for line in islice(source, 0, None, self.stride))
        name = "webdocs" if self.stride == 1 else f"webdocs, one document in {self.stride}"
        return Dataset(name, "", size, streamed=True)
