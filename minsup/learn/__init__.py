"""A trace in labels and sentences. Nothing here mines: it reads what an engine recorded."""

from minsup.learn.buckets import hash_table
from minsup.learn.handout import handout
from minsup.learn.intersections import extensions
from minsup.learn.lattice import lattice
from minsup.learn.levels import levels
from minsup.learn.narration import pseudocode, steps
from minsup.learn.practice import check, exercise, questions
from minsup.learn.trees import conditionals, fp_tree

__all__ = [
    "check",
    "conditionals",
    "exercise",
    "extensions",
    "fp_tree",
    "handout",
    "hash_table",
    "lattice",
    "levels",
    "pseudocode",
    "questions",
    "steps",
]
