"""`load`: one reader for every source."""

import io
import os
from dataclasses import replace
from typing import Any

from minsup.data.assembly import assemble
from minsup.data.iterables import from_baskets, listed
from minsup.data.sources import read_path
from minsup.data.splitting import split
from minsup.model.transactions import Transactions


def load(source: Any, **options: Any) -> Transactions:
    if isinstance(source, Transactions):
        return source
    if not isinstance(source, str | os.PathLike):
        return from_baskets(listed(source))
    from minsup.data.catalog import CATALOG
    from minsup.data.fimi import NotFimiError, read_fimi

    if source in CATALOG and not os.path.isfile(source):
        entry = CATALOG[str(source)]
        return replace(load(entry.path()), name=entry.name, synthetic=entry.synthetic)
    content, name = read_path(source), os.path.basename(source)
    try:
        return read_fimi(io.BytesIO(content), name)
    except NotFimiError:
        grid = split(content, "," if b"," in content else " ")
    return replace(assemble(grid.offsets, grid.codes, grid.code_count, grid.labels_at), name=name)
