"""A way for kernels to share a helper that returns a slice of an array."""

from typing import cast

import numba

from minsup_engines.compiled import Function


def view(function: Function) -> Function:
    """A kernel may not return a view, so Numba pastes this function into its callers instead."""
    return cast(Function, numba.njit(inline="always")(function))
