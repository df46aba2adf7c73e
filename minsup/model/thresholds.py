"""Thresholds, in exact arithmetic on the decimal that the user typed."""

import math
import numbers
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from minsup.model.errors import InputError

Share = float | str | Decimal | Fraction

# Exact arithmetic on 1e-999999999 would take minutes.
_MAX_EXPONENT = 400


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


def _to_fraction(value: Share, name: str) -> Fraction:
    if isinstance(value, Fraction):
        return value
    text = str(value).strip()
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
        return max(math.ceil(parse_share(min_support, "min_support") * n_transactions), 1)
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
