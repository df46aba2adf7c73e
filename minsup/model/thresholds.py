"""Thresholds, in exact arithmetic.

Text is the exact decimal that was typed. A float keeps what `count / n >= threshold` keeps, so a
computed 5 / 7 keeps 5 of 7 although the float lies a little above that fraction.
"""

import math
import numbers
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

lazy import numpy as np

from minsup.model.errors import InputError

Share = float | str | Decimal | Fraction

_RATIO = re.compile(r"\d{1,20}/[1-9]\d{0,19}")
# Exact arithmetic on 1e-999999999 would take minutes.
_MAX_EXPONENT = 400
_LONGEST_TYPED, _MAX_DENOMINATOR = 12, 10**8


def parse_share(value: Share, name: str, *, allow_zero: bool = False) -> Fraction:
    """Read 0.07, "0.07" or "7%" as exactly 7/100, and refuse anything outside (0, 1]."""
    share = _to_fraction(value, name)
    if 0 < share <= 1 or (share == 0 and allow_zero):
        return share
    message = f"{name} must be {'from 0 to' if allow_zero else 'above 0 and at most'} 1 (100%)"
    message += f", not {value}."
    if share > 1 and "%" not in str(value):
        if share <= 100:
            message += f' For a percentage, write "{value}%".'
        if name == "min_support" and share.denominator == 1:
            message += f" For a number of transactions, use min_count={share} (--min-count)."
    raise InputError(message)


def least_share(value: Share, name: str, *, allow_zero: bool = False) -> Fraction:
    """A ratio of counts meets the minimum `value` exactly if it is at least this fraction.

    >>> Fraction(5, 7) >= least_share(5 / 7, "min_support")
    True
    >>> Fraction(5, 7) >= least_share("0.7142857142857143", "min_support")
    False
    """
    return _edge(value, parse_share(value, name, allow_zero=allow_zero), towards=0)


def greatest_share(value: Share, name: str) -> Fraction:
    """A ratio of counts meets the maximum `value` exactly if it is at most this fraction."""
    return _edge(value, parse_share(value, name, allow_zero=True), towards=1)


def _edge(value: Any, share: Fraction, towards: int) -> Fraction:
    """A division rounds to a float from as far away as halfway to its neighbour."""
    if not isinstance(value, numbers.Real) or isinstance(value, numbers.Rational):
        return share
    number: Any = value  # NumPy's narrower floats have their own neighbours
    neighbour = np.nextafter(number, type(number)(towards))
    return (Fraction(*number.as_integer_ratio()) + Fraction(*neighbour.as_integer_ratio())) / 2


def share_text(value: Share) -> str:
    """Text for a plan or an address, which keeps what `value` keeps.

    >>> share_text(0.07), share_text(5 / 7)
    ('0.07', '5/7')
    """
    text = str(value).strip()
    if isinstance(value, float) and len(text) > _LONGEST_TYPED and math.isfinite(value):
        ratio = Fraction(value).limit_denominator(_MAX_DENOMINATOR)
        return str(ratio) if float(ratio) == value else text
    return text


def _to_fraction(value: Share, name: str) -> Fraction:
    if isinstance(value, Fraction):
        return value
    text = str(value).strip()
    if _RATIO.fullmatch(text):
        return Fraction(text)
    try:
        number = Decimal(text.removesuffix("%"))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite() or abs(number.adjusted()) > _MAX_EXPONENT:
        raise InputError(f'{name} must be a number such as 0.02 or "2%", not {value!r}.')
    return Fraction(number) / (100 if text.endswith("%") else 1)


def positive_integer(value: object, name: str) -> int:
    whole = isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0
    if not whole or (number := int(value)) < 1:  # type: ignore[call-overload]
        raise InputError(f"{name} must be a whole number of at least 1, not {value!r}.")
    return int(number)


def to_count(n_transactions: int, min_support: Share | None, min_count: int | None) -> int:
    """The least number of transactions that meets whichever threshold was given."""
    if min_support is not None and min_count is None:
        return max(math.ceil(least_share(min_support, "min_support") * n_transactions), 1)
    if min_count is not None and min_support is None:
        return positive_integer(min_count, "min_count")
    raise InputError(
        'Give exactly one threshold: min_support (--min-support), such as "2%", '
        "or min_count (--min-count), a number of transactions."
    )


def format_support(count: int, n_transactions: int) -> str:
    """A short percentage that, typed back in, still keeps an itemset of this count."""
    percent = Decimal(100 * count) / n_transactions
    rounded = percent.quantize(Decimal(1).scaleb(percent.adjusted() - 2), rounding="ROUND_DOWN")
    return f"{rounded.normalize():f}%"
