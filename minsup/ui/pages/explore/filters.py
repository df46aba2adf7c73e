"""The Rules tab's order and filter menu. They give the options of `Result.rules`."""

from typing import Any

import streamlit as st

from minsup.model.errors import InputError
from minsup.model.rule_options import RuleOptions
from minsup.model.transactions import Transactions
from minsup.rules.conditions import Conditions
from minsup.rules.measures import ALL_MEASURES
from minsup.ui import settings
from minsup.ui.pages.explore import common
from minsup.ui.pages.explore.table import SHARES
from minsup.ui.settings import Choice, Choices, Number, Picked, Toggle

_HERE: dict[str, Any] = {"drawn_at": "tab=rules"}
_SIDES = ("antecedent", "consequent")
_VERBS = {"require": "has all of", "require_any": "has any of", "exclude": "has none of"}
_SIZES = {
    "len": "Items in the rule",
    "antecedent_len": "Items in the antecedent",
    "consequent_len": "Items in the consequent",
}
_BOUNDABLE = _SIZES | {name: measure.title for name, measure in ALL_MEASURES.items()}
_ON_SLIDERS = ("min_support", "min_confidence")
_ENDS = {"min": "at least", "max": "at most"}
_RANKINGS = [
    name
    for name in dict.fromkeys(["lift", "lift_over_chance", "chance_z", *ALL_MEASURES])
    if name not in ("chance_lift", "log10_p")
]

ORDER = Choice(
    "explore",
    "order",
    "Order",
    {name: f"Best by {ALL_MEASURES[name].in_sentence}" for name in _RANKINGS},
    **_HERE,
)
ITEMS = {
    f"{verb}_{side}": Choices(
        "explore", f"{verb}_{side}", f"{side.title()} {words}", per_dataset=True, **_HERE
    )
    for side in _SIDES
    for verb, words in _VERBS.items()
}
BOUNDED = Choices("explore", "bounds", "Bounds", _BOUNDABLE, **_HERE)
# What was typed into the boxes of the chosen bounds, as in "max_confidence:60".
BOUNDS = Picked("explore", "bound", "Bound")
TOP = Number[int | None]("explore", "top", "Keep only the best", default=None, low=1, **_HERE)
DROP_REDUNDANT = Toggle(
    "explore",
    "drop_redundant",
    "Drop redundant rules",
    help="Drop a rule if it is no more confident than one with fewer antecedent items.",
    **_HERE,
)


def n_active() -> int:
    lists = sum(bool(setting.get()) for setting in ITEMS.values())
    return lists + len(_typed_bounds()) + (TOP.get() is not None) + DROP_REDUNDANT.get()


def rule_options(data: Transactions) -> tuple[tuple[str, Any], ...]:
    """Raises InputError, in the words of the menu."""
    options: dict[str, Any] = {
        name: common.labels_named(data, setting.get()) for name, setting in ITEMS.items()
    }
    options |= {option: _bound(option, typed) for option, typed in _typed_bounds().items()}
    options |= {"top": TOP.get(), "drop_redundant": DROP_REDUNDANT.get(), "sort_by": ORDER.get()}
    return tuple((name, value) for name, value in options.items() if value)


def render(data: Transactions) -> None:
    title = f"Filters ({n})" if (n := n_active()) else "Filters"
    with st.popover(title, icon=":material/filter_list:", key="explore_filter_menu"):
        choices = common.item_choices(data)
        for side, column in zip(_SIDES, st.columns(2), strict=True):
            with column:
                for verb in _VERBS:
                    ITEMS[f"{verb}_{side}"].draw(choices, placeholder="Choose items", width=260)
        if len(data.items) > common.ITEM_CHOICES:
            st.caption(
                f"The lists hold the {len(choices):,} commonest of {len(data.items):,} items."
            )
        for name in BOUNDED.draw(placeholder="Choose measures or lengths", on_change=_tidy):
            for end, column in zip(_ENDS, st.columns(2), strict=True):
                with column:
                    _bound_box(f"{end}_{name}")
        top, redundant = st.columns(2, vertical_alignment="bottom")
        with top:
            TOP.draw(placeholder="all")
        with redundant:
            DROP_REDUNDANT.draw()


def offer_any() -> None:
    """For an empty result: people often mean any of the items that they list."""
    for side in _SIDES:
        every, some = ITEMS[f"require_{side}"], ITEMS[f"require_any_{side}"]
        if len(every.get()) > 1:
            words = f"Ask for any of the {len(every.get())} {side} items, not all"
            st.button(words, on_click=_move, args=(every, some))


def _move(source: Choices, target: Choices) -> None:
    target.set(dict.fromkeys([*target.get(), *source.get()]))
    source.reset()


def _typed_bounds() -> dict[str, str]:
    options = {f"{end}_{name}" for name in BOUNDED.get() for end in _ENDS} - {*_ON_SLIDERS}
    pairs = (each.partition(":")[::2] for each in BOUNDS.get())
    return {option: typed[:30] for option, typed in pairs if option in options and typed}


def _tidy(**changed: str) -> None:
    BOUNDS.set(tuple(f"{k}:{typed}" for k, typed in (_typed_bounds() | changed).items() if typed))


def _title(option: str) -> str:
    end, _, name = option.partition("_")
    return f"{_BOUNDABLE[name]}, {_ENDS[end]}{' (%)' if name in SHARES else ''}"


def _bound_box(option: str) -> None:
    typed, measure = _typed_bounds().get(option, ""), ALL_MEASURES.get(option[4:])
    st.text_input(
        _title(option),
        typed,
        max_chars=30,
        **settings.bound(f"explore_{option}", typed, lambda new: _tidy(**{option: new.strip()})),
        disabled=option in _ON_SLIDERS,
        placeholder="set by the slider" if option in _ON_SLIDERS else "any",
        help=measure and measure.meaning,
    )


def _bound(option: str, typed: str) -> Any:
    name = option[4:]
    value: Any = f"{typed.removesuffix('%')}%" if name in SHARES else typed
    try:
        Conditions.parse(RuleOptions(**{option: value}))
    except InputError:
        if name in _SIZES:
            wanted = "a whole number from 1"
        else:
            wanted = f"a number from {'0 to 100' if name in SHARES else ALL_MEASURES[name].range}"
        raise InputError(
            f"Under Filters, “{_title(option)}” takes {wanted}, not {typed}."
        ) from None
    return value
