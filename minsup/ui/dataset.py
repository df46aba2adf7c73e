"""The dataset that a visitor has chosen. It is the same on every page, and only they change it."""

from collections import Counter

import streamlit as st

from minsup.data.catalog import CATALOG
from minsup.data.loading import load
from minsup.data.read.room import TEXT_SHARE
from minsup.data.read.sources import Upload
from minsup.model.transactions import Transactions
from minsup.output import text
from minsup.ui import address, settings, visitors, widgets, work
from minsup.ui.host import LIMITS

_OWN = "own-"
_LABEL_BYTES = 80


class MissingDatasetError(Exception):
    """The address names data that this visitor lacks. The shell then calls `ask_for_missing`."""


def picker() -> Transactions:
    """A box with the visitor's own datasets and those of the catalog that are on this machine."""
    name = chosen_key()
    st.selectbox(
        "Dataset",
        **settings.bound_menu("dataset", name, lambda key: choose(key or name), titles()),
        placeholder="Choose a dataset",
        help=text.markdown(CATALOG[name].description) if name in CATALOG else None,
    )
    if (data := chosen()) is None:
        raise MissingDatasetError
    return data


def chosen() -> Transactions | None:
    """The chosen dataset, or None if the address names one that this visitor lacks."""
    return named(chosen_key())


def named(key: str) -> Transactions | None:
    if (entry := CATALOG.get(key)) and entry.available:
        return work.cached_for_all(load, key, label=f"Reading {entry.title}")
    return visitors.store().get(key) if key.startswith(_OWN) else None


def chosen_key() -> str:
    """A catalog name, or the key of somebody's own dataset, which is never in the catalog."""
    return address.dataset()


def choose(data: Transactions | str) -> None:
    """Make a key, or new data of the visitor's, the choice. Only in answer to their action."""
    address.choose_dataset(data if isinstance(data, str) else keep(data))


def keep(data: Transactions) -> str:
    """Add to the visitor's own datasets, without choosing. Returns its key."""
    size = int(data.offsets.nbytes + data.codes.nbytes + _LABEL_BYTES * len(data.items))
    visitors.store().keep(key_of(data), data, size, data.title)
    return key_of(data)


def key_of(data: Transactions) -> str:
    """It follows from the baskets, so a link works for anybody who brings the same file."""
    return _OWN + data.checksum[-12:]


def own() -> dict[str, Transactions]:
    """The visitor's own datasets, by key."""
    return visitors.store().under(_OWN)


def remove(key: str) -> None:
    """Forget one of the visitor's own datasets. If it was the choice, the default takes over."""
    visitors.store().drop(key)
    if key == chosen_key():
        choose(address.DEFAULT_DATASET)


def ask_for_missing() -> None:
    key = chosen_key()
    if not key.startswith(_OWN):
        how = f" Its host can add it with `minsup datasets {key}`." if key in CATALOG else ""
        words = f"The dataset “{text.markdown(key[:60])}” is not on this server.{how}"
        st.warning(f"{words} Choose another to go on.", icon=":material/link_off:")
        return
    st.info(
        "This link is to somebody's own data, which a link does not carry, or to data of yours "
        "that the server no longer keeps. Upload the same file to see the same view.",
        icon=":material/lock:",
    )
    if (file := st.file_uploader("The file", key=f"missing-{key}")) is None:
        return
    with widgets.alerts():
        upload = Upload(file.name, file.getvalue(), LIMITS.memory // TEXT_SHARE)
        data = work.cached(load, upload, label=f"Reading {file.name}")
        if key_of(data) == key:
            keep(data)
            st.rerun()
        st.warning(
            "This file gives other baskets than the link's. If the link's were read with other "
            "options, pasted or generated, do the same on the Data page, and then come back.",
            icon=":material/difference:",
        )


def titles() -> dict[str, str]:
    """What this visitor can choose, by key."""
    mine = dict(sorted(own().items(), key=lambda each: (each[1].title, each[0])))
    uses = Counter(data.title for data in mine.values())
    own_titles = {
        key: f"{data.title} (yours{f', {key[-4:]}' if uses[data.title] > 1 else ''})"
        for key, data in mine.items()
    }
    return own_titles | {name: entry.title for name, entry in CATALOG.items() if entry.available}
