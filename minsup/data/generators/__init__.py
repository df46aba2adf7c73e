"""Seeded generators of synthetic data."""

from minsup.data.generators.baskets import quest
from minsup.data.generators.documents import webdocs_like
from minsup.data.generators.generated import Generated

__all__ = ["Generated", "quest", "webdocs_like"]
