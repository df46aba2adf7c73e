"""What cells and column names look like. Inference rests on these patterns alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import partial

_one_of = partial(re.compile, flags=re.IGNORECASE)

# Any other pair of words is offered both ways round, so these only save a question.
_YES = "1 true t yes y x ✓ ✔ ja wahr oui vrai si sí sì sim tak да 是 はい"
_NO = "0 false f no n - nein nee falsch non faux nao não nie нет 否 いいえ"
PRESENT, ABSENT = {*_YES.split()}, {"", *_NO.split()}
UNKNOWN = {"?", "na", "n/a", "#n/a", "nan", "null", "none"}

_SUFFIX = r"(?:id|no|nr|num|number|code|key|ref)?"
_BASKET = "tid|txn?|trans|transaction|order|invoice|basket|receipt|bill|cart|ticket|session|visit"
_OWNER = rf"(?:customer|cust|member|user|client|patient|student|person){_SUFFIX}"
_GOODS = r"(?:item|itemset|product|prod|article|goods|sku|stock)s?"
_DIGITS = re.compile(r"\d+")
_ANY_ID = re.compile(r".*(?:[\W_](?i:id|no|nr)|[a-z](?:Id|ID|No))\.?")
_ROLES = {
    "basket": _one_of(rf"(?:{_BASKET}|sale|purchase)s?{_SUFFIX}"),
    "id": _one_of(rf"{_OWNER}|id|no|nr|index|idx|row|rowid|sno|srno|unnamed0|level0"),
    "item": _one_of(rf"{_GOODS}(?:{_SUFFIX}|name|description|desc|list|purchased)|description"),
    "slot": _one_of(rf"{_GOODS}\d+"),  # such as "Item 3"
    "nothing": _one_of(r"(?:v|x|col|column|field|unnamed)?\d*"),  # as programs name columns
    "quantity": _one_of(r".*(?:quantit|qty|menge|cantidad|количество|数量).*|units|count"),
    "measure": _one_of(r".*(?:price|total|profit|discount|balance|points|rating|score|date)s?"),
}
_NUMBER = re.compile(r"[-+−]?(?:\d+(?:[.,]\d+)*\.?|[.,]\d+)(?:[eE][-+]?\d+)?")
_AMOUNT = re.compile(r"([-−(]?)[$€£¥]? ?(\d[\d.,\s]*?) ?(?:[$€£¥%]|kg|g|l|pcs|x)?([-)]?)")
_TIME = re.compile(
    r"\d{1,4}[-/.:年]\d{1,2}[-/.:月]\d{1,4}.{0,24}|\d\d?:\d\d.{0,3}"
    r"|(?:\d\d?\.?[- ][^\W\d]{3,9}\.?[- ]|[^\W\d]{3,9} \d\d?, )\d{2,4}(?: \d.{0,12})?"
)
_CODE = re.compile(r"[^\W\d]{0,12}[-_# ]?\d[\d\-_./]*[A-Za-z]?|[0-9a-fA-F-]{16,}")
_TITLE_WORDS = "report|export(?:ed)?|generated|confidential|dataset"
is_title = _one_of(rf"^(?:#|//|%) |:$|: |\b(?:{_TITLE_WORDS})\b").search
is_total = _one_of(r"(?:grand )?(?:totals?|totale|sum|summe|gesamt|итого|合計|合计):?").fullmatch
is_grouped = re.compile(r"[1-9]\d{0,2}(?:[.,\s]\d{3})+").fullmatch  # as a sheet shows id 1,001
is_time, is_code = _TIME.fullmatch, _CODE.fullmatch  # a code is such as "17", "T100" or a UUID


def folded(name: object) -> str:
    """A column name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(name)).casefold())


def role(name: str) -> str:
    """What a column's name says that it holds: a key of `_ROLES`, or "" if it is unknown."""
    word = folded(name)
    known = next((role for role, pattern in _ROLES.items() if pattern.fullmatch(word)), "")
    return known or ("id" if _ANY_ID.fullmatch(name) else "")


def names_id(name: str) -> bool:
    """Of a basket, of a buyer, of a row or of anything else but an item."""
    return role(name) in ("basket", "id")


def number(text: str) -> float | None:
    """The value of a number with a decimal point or comma. Other marks group its digits."""
    if not _NUMBER.fullmatch(text):
        return None
    *groups, last = text.replace("−", "-").replace(",", ".").split(".")
    return float(f"{''.join(groups)}.{last}" if groups else last)


def measure(text: str) -> float | None:
    """A number, also as accounts print it: with a unit, in brackets or with a minus behind."""
    if (value := number(text)) is not None or not (found := _AMOUNT.fullmatch(text)):
        return value
    value = number("".join(found[2].split()))
    return -value if value and (found[1] or found[3]) else value


def amount(text: str) -> float | None:
    """How much of an item a one-hot cell holds, or None if it cannot be such a cell."""
    word = text.lower()
    if word in PRESENT or word in ABSENT or word in UNKNOWN:
        return float(word in PRESENT)
    return number(text)


def is_measure(text: str) -> bool:
    return measure(text) is not None


def is_flag(text: str) -> bool:
    return amount(text) in (0, 1)


def is_plain_flag(text: str) -> bool:
    """A flag that could hardly be a category, as "t" or "n" could."""
    return is_flag(text) and text.lower() not in {*"tfyn-", *UNKNOWN}


def is_value(text: str) -> bool:
    """A number or a date, which few columns are named."""
    return bool(_NUMBER.fullmatch(text) or is_time(text))


def shapes(texts: Iterable[str]) -> set[str]:
    """The texts without their particular numbers: "T100" and "T7" have one shape."""
    return {_DIGITS.sub("9", text) for text in set(texts) if text}


def parts_recur(texts: Iterable[str], mark: str | None) -> bool:
    """A name such as "whole milk" is one item, unless most such words come in other company."""
    words = Counter(word for text in set(texts) for word in {*map(str.strip, text.split(mark))})
    return 2 * sum(n > 1 for n in words.values()) >= len(words)
