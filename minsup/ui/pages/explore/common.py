"""Pieces that several of Explore's tabs show."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import streamlit as st

from minsup.charts.data import commonest
from minsup.data.catalog import CATALOG
from minsup.explore import rescue
from minsup.explore.export import baskets_file
from minsup.explore.live import Inquiry
from minsup.model.errors import InputError, LimitError
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.ui import dataset, widgets, work
from minsup.ui.pages.explore.controls import Scene, adopt
from minsup.ui.settings import Text

ITEM_CHOICES = 2000
SEARCH = Text("explore", "search", "Search", example="milk", drawn_at="tab=itemsets")

mining = partial(work.cached, label="Mining")

_DOWNLOADS = {
    "csv": ("CSV", "text/csv"),
    "parquet": ("Parquet", "application/vnd.apache.parquet"),
}


def search_box() -> str:
    look = {"placeholder": "Search items", "icon": ":material/search:"}
    return SEARCH.draw(None, label_visibility="collapsed", **look)


def item_choices(data: Transactions) -> list[str]:
    """The commonest items, as the address spells them."""
    codes = commonest(data, ITEM_CHOICES)
    return list(dict.fromkeys(str(data.items[code]) for code in codes.tolist()))


def labels_named(data: Transactions, names: Iterable[str]) -> list[Any]:
    labels = {str(label): label for label in data.items} if names else {}
    if unknown := [name for name in names if name not in labels]:
        raise InputError(f"This dataset has no item “{unknown[0]}”. Remove it from the list.")
    return [labels[name] for name in names]


def source_of(key: str, data: Transactions) -> str:
    """What `minsup.load` is given: a catalog name, or the file that `export_menu` offers."""
    return key if key in CATALOG else f"{widgets.file_name(data.title, key[-4:])}.jsonl"


def export_menu(
    scene: Scene,
    noun: str,
    total: int,
    write: Callable[[Any], bytes],
    python: Callable[[str], str],
    others: dict[str, Transactions] | None = None,
) -> None:
    """`write(format)` runs only when its button is clicked. `python` gets the data's source."""
    with st.popover("Export", icon=":material/download:", disabled=total == 0):
        st.caption(f"All {text.counted(total, noun)}, whatever the search and the view show.")
        name = widgets.file_name(scene.data.title, f"{noun}s")
        with st.container(horizontal=True):
            for form, (title, mime) in _DOWNLOADS.items():
                data = partial(write, form)
                st.download_button(title, data, f"{name}.{form}", mime, on_click="ignore")
        st.caption("The same result in Python:")
        st.code(python(source_of(dataset.chosen_key(), scene.data)), "python")
        for key, own in ({dataset.chosen_key(): scene.data} | (others or {})).items():
            if key not in CATALOG:
                file = source_of(key, own)
                words = text.markdown(f"Baskets that it reads: {file}")
                st.download_button(words, partial(baskets_file, own), file, on_click="ignore")


def explain_empty(scene: Scene, found: rescue.Rescue) -> None:
    st.info(text.markdown(found.reason), icon=":material/info:")
    _offer(scene, found.offer)


def explain_too_many(scene: Scene, error: LimitError, with_rules: bool) -> None:
    st.warning(text.markdown(error), icon=":material/hourglass_disabled:")
    min_count = scene.explorer.min_count(scene.inquiry)
    _offer(scene, rescue.for_too_many(scene.landscape(), scene.inquiry, min_count, with_rules))
    more = " or fewer items in the consequent, under Filters," if with_rules else ""
    st.caption(f"“Most items in an itemset”, under Options,{more} allows a lower support.")


def _offer(scene: Scene, offer: Inquiry | None) -> None:
    if offer is None:
        return
    words = [f"support {offer.support}"]
    if offer.confidence != scene.inquiry.confidence:
        words.append(f"confidence {offer.confidence}%")
    if offer.max_len != scene.inquiry.max_len:
        words.append(f"at most {offer.max_len} items" if offer.max_len else "any number of items")
    st.button(f"Use {' and '.join(words)}", type="primary", on_click=adopt, args=(offer,))
