"""Other people's miners, each behind the same three steps.

`convert` puts the data into the form that the miner prefers, `mine` calls it and returns its own
output, and `itemsets` reads that output. Only `mine` is timed.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import chain, combinations, pairwise
from typing import Any, NamedTuple

# Each repeat imports this module in a new process, so it imports no library until one is needed.
lazy import fim
lazy import numpy as np
lazy import pandas as pd
lazy import rusket
lazy from efficient_apriori import itemsets_from_transactions
lazy from mlxtend import frequent_patterns
lazy from scipy.sparse import csr_matrix

lazy from minsup.model.transactions import Transactions

# Labels, with their count if the miner gave one.
Found = Iterable[tuple[Iterable[Any], int | None]]
type Converter = Callable[[Transactions], Any]

# mlxtend is quicker on a dense frame, as long as that fits.
_MOST_DENSE_CELLS = 200_000_000


class Peer(NamedTuple):
    title: str
    package: str  # on PyPI
    module: str
    convert: Converter
    mine: Callable[..., Any]  # (converted data, minimum count), and kind= unless it is all
    # (what `mine` returned, the data), and kind= likewise. None for a peer that only counts: its
    # `mine` takes baskets one by one, and returns {(size, count): number of itemsets}.
    itemsets: Callable[..., Found] | None
    kinds: tuple[str, ...] = ("all",)
    counts_for: str | None = None  # if it only counts: the peer that lists the same itemsets
    holds_only_data: bool = False  # it has neither candidates nor results to fill memory with

    @property
    def installed(self) -> bool:
        return find_spec(self.module) is not None


def code_lists(data: Transactions) -> list[list[int]]:
    return [data.codes[start:end].tolist() for start, end in pairwise(data.offsets.tolist())]


def _labelled(found: Iterable[tuple[Iterable[Any], int]], data: Transactions) -> Found:
    return (([data.items[int(code)] for code in codes], count) for codes, count in found)


def _share(min_count: int, n_transactions: int) -> float:
    """Half a transaction under the count, since rounding loses itemsets that just reach it."""
    return (min_count - 0.5) / n_transactions


def _pyfim(
    algorithm: str,
    baskets: Iterable[Iterable[Any]],
    min_count: int,
    target: str = "s",
    *,
    kind: str = "all",
    report: str = "a",
) -> Any:
    if kind != "all" or report == "#":
        # PyFIM leaves out what is in every transaction. With an empty one, nothing is.
        baskets, target = chain(baskets, [()]), {"all": "s", "closed": "c", "maximal": "m"}[kind]
    # A negative support is a count.
    return getattr(fim, algorithm)(baskets, target=target, supp=-min_count, zmin=1, report=report)


def _pyfim_itemsets(found: Any, data: Transactions, kind: str = "all") -> Found:
    """PyFIM leaves out the itemsets made only of items that are in every transaction."""
    yield from _labelled(found, data)
    everywhere = (data.item_counts == len(data)).nonzero()[0].tolist() if kind == "all" else []
    listed = {frozenset(codes) for codes, count in found if count == len(data)}
    for size in range(1, len(everywhere) + 1):
        omitted = (codes for codes in combinations(everywhere, size) if {*codes} not in listed)
        yield from _labelled(((codes, len(data)) for codes in omitted), data)


def _sparse_matrix(data: Transactions) -> Any:
    ones = np.ones(len(data.codes), bool)
    matrix = csr_matrix((ones, data.codes, data.offsets), (len(data), len(data.items)), copy=True)
    matrix.sort_indices()
    return matrix


def _rusket(algorithm: str, matrix: Any, min_count: int) -> Any:
    share = _share(min_count, matrix.shape[0])
    return getattr(rusket, algorithm)(matrix, min_support=share, use_colnames=False)


def _one_hot_frame(data: Transactions) -> Any:
    matrix = _sparse_matrix(data)
    if len(data) * len(data.items) <= _MOST_DENSE_CELLS:
        return pd.DataFrame(matrix.toarray())
    return pd.DataFrame.sparse.from_spmatrix(matrix)  # type: ignore[attr-defined]


def _mlxtend(algorithm: str, frame: Any, min_count: int) -> Any:
    return getattr(frequent_patterns, algorithm)(frame, min_support=_share(min_count, len(frame)))


def _frame_itemsets(frame: Any, data: Transactions) -> Found:
    counts = (round(support * len(data)) for support in frame["support"])
    return _labelled(zip(frame["itemsets"], counts, strict=True), data)


def _efficient_apriori(baskets: list[list[int]], min_count: int) -> Any:
    # By default it stops at 8 items.
    longest = max(map(len, baskets))
    return itemsets_from_transactions(baskets, _share(min_count, len(baskets)), longest + 1)[0]


def _levels_itemsets(levels: Any, data: Transactions) -> Found:
    return _labelled((entry for level in levels.values() for entry in level.items()), data)


def _peers() -> Iterator[tuple[str, Peer]]:
    titles = {"apriori": "Apriori", "fpgrowth": "FP-growth", "eclat": "Eclat"}
    kinds = "all", "closed", "maximal"
    for name, title in titles.items():
        mine, title = partial(_pyfim, name), f"PyFIM's {title}"
        peer = Peer(title, "pyfim", "fim", code_lists, mine, _pyfim_itemsets, kinds)
        yield f"pyfim-{name}", peer
        count, title = partial(mine, report="#"), f"{title} (counting only)"
        peer = peer._replace(title=title, mine=count, itemsets=None, counts_for=f"pyfim-{name}")
        yield f"pyfim-{name}-count", peer._replace(holds_only_data=name != "apriori")
    for package, convert, call, names in (
        ("rusket", _sparse_matrix, _rusket, ("fpgrowth", "eclat")),
        ("mlxtend", _one_hot_frame, _mlxtend, ("apriori", "fpgrowth")),
    ):
        for name in names:
            title, mine = f"{package}'s {titles[name]}", partial(call, name)
            yield f"{package}-{name}", Peer(title, package, package, convert, mine, _frame_itemsets)
    name, module = "efficient-apriori", "efficient_apriori"
    yield name, Peer(name, name, module, code_lists, _efficient_apriori, _levels_itemsets)


PEERS = dict(_peers())


def installed_peers() -> list[str]:
    return [name for name, peer in PEERS.items() if peer.installed]
