"""The row of controls above the tabs, and the scene that they set for every tab."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple, cast, get_args

import streamlit as st

from minsup.data.catalog import CATALOG
from minsup.explore.landscape import Capacity, Landscape, recorded, recording_of, support_steps
from minsup.explore.live import Explorer, Inquiry
from minsup.explore.survey import suggest, survey
from minsup.model.errors import InputError, LimitError
from minsup.model.options import Kind
from minsup.model.thresholds import parse_share
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.rules.chance import shuffles
from minsup.ui import dataset, settings, work
from minsup.ui.host import LIMITS
from minsup.ui.settings import Choice, Number

CAPACITY = Capacity.within(LIMITS.visitor_bytes, LIMITS.memory)

_SMALLEST_SUPPORT = Decimal("1e-9")  # percent
# A survey's time, plus a second for so many items in the data.
_SURVEY_SECONDS, _ITEMS_A_SECOND = 6, 1_000_000


class SupportChoice(Choice):
    """A link may hold any share, such as 0.0125. The slider then gains a stop for it."""

    def parse(self, texts: list[str]) -> str:
        try:
            share = parse_share(texts[-1][:40], "support")
        except InputError:
            raise InputError("must be a share above 0 and at most 100%") from None
        percent = max(Decimal(100 * share.numerator) / share.denominator, _SMALLEST_SUPPORT)
        return f"{percent.normalize():f}%"


_TABS = {
    "thresholds": "Thresholds",
    "itemsets": "Itemsets",
    "pairs": "Item pairs",
    "rules": "Rules",
    "elsewhere": "Elsewhere",
    "recommend": "Recommend",
}
TAB = Choice("explore", "tab", "Tab", _TABS, look="tabs")
SUPPORT = SupportChoice(
    "explore",
    "support",
    "Minimum support",
    look="slider",
    per_dataset=True,
    help="The share of baskets that an itemset must be in. Options takes an exact value.",
)
CONFIDENCE = Number[int | None](
    "explore",
    "confidence",
    "Minimum confidence",
    default=None,
    low=0,
    high=100,
    look="slider",
    per_dataset=True,
    help="How often a rule must be right where it applies.",
)
KIND = Choice(
    "explore",
    "kind",
    "Itemsets",
    {kind: kind.title() for kind in get_args(Kind)},
    look="switch",
    help="Closed: no larger itemset is as frequent. Maximal: no larger itemset is frequent.",
)
MAX_LEN = Number[int | None]("explore", "longest", "Most items in an itemset", default=None, low=1)


class Scene(NamedTuple):
    explorer: Explorer
    inquiry: Inquiry  # without the options of rules
    suggestion: tuple[str, int]

    @property
    def data(self) -> Transactions:
        return self.explorer.data

    def landscape(self) -> Landscape:
        wanted = _SURVEY_SECONDS + len(self.data.codes) / _ITEMS_A_SECOND
        arguments = self.data, CAPACITY, min(wanted, LIMITS.seconds / 3)
        try:
            return recorded(self.data, CAPACITY) or _cached(
                "Counting what each threshold gives", survey, *arguments
            )
        except LimitError:  # the other tabs work without it
            return Landscape.uncounted(self.data, CAPACITY)

    def shuffles(self) -> Transactions:
        return _cached("Shuffling the baskets", shuffles, self.data)


def render() -> Scene:
    picker, support, confidence, more = st.columns(
        [3, 4, 3, 2], gap="medium", vertical_alignment="bottom"
    )
    with picker:
        data = dataset.picker()
    suggestion = _suggestion(data)
    supports = {SUPPORT.get(suggestion[0]), *(step.support for step in support_steps(data))}
    supports |= {"100%"} if len(supports) > 1 else {"50%", "100%"}
    with support:
        falling = sorted(supports, key=lambda each: -Decimal(each.removesuffix("%")))
        chosen = SUPPORT.draw(falling, suggestion[0])
    with confidence:
        percent = cast(int, CONFIDENCE.draw(suggestion[1], format="%d%%"))
    n_set = (KIND.get() != "all") + (MAX_LEN.get() is not None)
    title = f"Options ({n_set})" if n_set else "Options"
    with more.popover(title, icon=":material/tune:", width="stretch", key="explore_options"):
        _exact_support(chosen)
        kind, max_len = cast(Kind, KIND.draw()), MAX_LEN.draw(placeholder="any number")
    return Scene(_explorer(data), Inquiry(chosen, percent, kind, max_len), suggestion)


def choose(support: str, confidence: int | None = None) -> None:
    """Move the sliders, from a callback."""
    SUPPORT.set(support)
    if confidence is not None:
        CONFIDENCE.set(confidence)


def adopt(inquiry: Inquiry) -> None:
    choose(inquiry.support, inquiry.confidence)
    KIND.set(inquiry.kind)
    MAX_LEN.set(inquiry.max_len)


def _cached[Value](label: str, function: Callable[..., Value], *arguments: Any) -> Value:
    """What follows from a public dataset alone is computed once for all visitors."""
    cached = work.cached_for_all if dataset.chosen_key() in CATALOG else work.cached
    return cached(function, *arguments, label=label)


def _suggestion(data: Transactions) -> tuple[str, int]:
    if found := recording_of(data):
        support, confidence = found["suggestion"]
        return support, confidence
    try:
        return _cached("Choosing thresholds to start from", suggest, data, CAPACITY)
    except LimitError:
        return support_steps(data)[0].support, 50


def _explorer(data: Transactions) -> Explorer:
    """It holds no setting: it only spares this visitor from mining again."""
    held: Explorer | None = st.session_state.get("explorer")
    if held is None or (held.data.checksum, held.data.title) != (data.checksum, data.title):
        held = st.session_state["explorer"] = Explorer(data, CAPACITY)
    return held


def _exact_support(chosen: str) -> None:
    """The slider's value again, as a box. Like the slider, it is in percent."""

    def take(typed: str) -> None:
        typed = typed.strip()
        try:
            SUPPORT.set(SUPPORT.parse([f"{typed.removesuffix('%').replace(',', '.')}%"]))
        except InputError:
            st.toast(text.markdown(f"The support is a percentage such as 1.25, not “{typed}”."))

    shown = chosen.removesuffix("%")
    box = settings.bound("explore_exact", shown, take)
    st.text_input("Exact support (%)", shown, max_chars=20, **box)
