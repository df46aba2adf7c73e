import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from minsup.output.words import Words


@given(st.lists(st.tuples(st.integers(0, 2**31), st.floats()), min_size=1, max_size=20))
def test_numbers_read_back_exactly(rows):
    counts, values = map(np.array, zip(*rows, strict=True))
    text, starts, lengths = Words.of_numbers(
        ["nan", "inf", "-inf"], ["<", " and "], [counts, values]
    )
    for (count, value), start, length in zip(rows, starts, lengths, strict=True):
        first, second = text[start : start + length].tobytes().decode().split(" and ")
        assert first == f"<{count}"
        assert math.isnan(float(second)) if math.isnan(value) else float(second) == value
        assert not second.endswith(".0")
