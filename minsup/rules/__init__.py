"""Association rules: finding, measuring, filtering and writing them."""

from minsup.rules.finding import find_rules
from minsup.rules.measures import MEASURES
from minsup.rules.table import Rules

__all__ = ["MEASURES", "Rules", "find_rules"]
