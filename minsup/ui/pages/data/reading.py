"""Controls that correct how a file or pasted text is read."""

from functools import partial
from typing import Any

import streamlit as st

from minsup.data.options import SEPARATORS, separator_name
from minsup.data.preview import Preview
from minsup.output import text
from minsup.ui import settings
from minsup.ui.pages.data.choosing import ask_for_shown
from minsup.ui.settings import Choice, Choices, Picked, Setting, Text

_AT = "source=paste&text=order,item,qty%0A1,tea,1%0A1,jam,2%0A2,tea,1"
_LAYOUTS = {"basket": "Baskets", "long": "Long", "onehot": "One-hot", "categorical": "Categorical"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255")
_ENCODINGS_OF_ASIA = ("cp1256", "cp874", "cp932", "cp949", "gb18030", "big5")
_MOST_COLUMNS = 2000


def _menu(name: str, label: str, options: dict[str, str], help: str | None = None) -> Choice:
    titles = {"": "Automatic", **options} if options else {}
    return Choice("data", name, label, titles, help=help, drawn_at=_AT)


def _columns(name: str, label: str, help: str) -> Choices:
    return Choices("data", name, label, help=help, most=_MOST_COLUMNS, drawn_at=_AT)


_LAYOUT = _menu("layout", "Layout", _LAYOUTS)
_HEADER = _menu("header", "Header row", {"yes": "Yes", "no": "No"})
_TRANSACTION = _columns(
    "transaction", "Transaction columns", "Rows that agree in all of these form one transaction."
)
_ITEM = _columns("item", "Item columns", "The columns that hold the items. Others are left out.")
_QUANTITY = _menu(
    "quantity",
    "Quantity column",
    {},
    "A row with a negative quantity is a return, and is left out.",
)
_PRESENT = Text(
    "data",
    "present",
    "Value that marks an item",
    help="In a one-hot table, such as sim in a table of sim and não.",
    example="1",
    drawn_at=_AT,
)
_BINS = _menu("bins", "Numeric columns", {f"{n}": f"Cut into {n} ranges" for n in range(2, 11)})
_ENCODING = _menu("encoding", "Encoding", {name: name for name in _ENCODINGS + _ENCODINGS_OF_ASIA})
_SEP = _menu("sep", "Separator", {})
_SHEET = Picked("data", "sheet", "Sheet")

_RARER: tuple[Setting[Any], ...] = (_QUANTITY, _PRESENT, _BINS, _ENCODING, _SEP)
_USUAL: tuple[Setting[Any], ...] = (_LAYOUT, _HEADER, _TRANSACTION, _ITEM, _SHEET)
_ALL = {each.name: each for each in _USUAL + _RARER}
_COLUMNS = (_TRANSACTION, _ITEM, _QUANTITY)
# The choices that a change to another makes meaningless.
_UNDOES: dict[Setting[Any], tuple[Setting[Any], ...]] = {
    _LAYOUT: (_ITEM, _PRESENT, _BINS),
    _PRESENT: (_LAYOUT, _BINS),
    _BINS: (_LAYOUT, _PRESENT),
    **dict.fromkeys((_HEADER, _ENCODING, _SEP, _SHEET), _COLUMNS),
}


def options() -> dict[str, Any]:
    """The options of `load` that the visitor has set."""
    given = {name: value for name, setting in _ALL.items() if (value := setting.get())}
    forms: dict[str, Any] = {"header": "yes".__eq__, "bins": int, "sheet": lambda names: names[0]}
    return given | {name: form(given[name]) for name, form in forms.items() if name in given}


def set_options(given: dict[str, Any]) -> None:
    """Set the controls to these options of `load`, and all others to automatic."""
    for name, setting in _ALL.items():
        value = given.get(name)
        if value is None:
            setting.reset()
        elif isinstance(setting, Choices | Picked):
            setting.set(tuple(map(str, value if isinstance(value, list | tuple) else [value])))
        else:
            setting.set(("yes" if value else "no") if name == "header" else str(value))


def _changed(setting: Setting[Any]) -> None:
    for other in _UNDOES.get(setting, ()):
        other.reset()
    ask_for_shown()


def controls(found: Preview) -> None:
    """A control that is left alone shows what was inferred for it."""
    inferred = {} if found.data is None else found.data.reading
    columns = {str(name): str(name) for name in found.columns}

    def menu(setting: Choice, automatic: object, titles: dict[str, str] | None = None) -> None:
        # The titles must stay the same: Streamlit takes a changed one for a new choice.
        offered = {"": "Automatic"} | (titles or setting.titles)
        offered.setdefault(setting.get(), setting.get())
        is_inferred = automatic is not None and not setting.is_set
        label = setting.label + f" :gray[· {text.markdown(automatic)}]" * is_inferred
        setting.draw(offered, label=label, on_change=partial(_changed, setting))

    if len(found.sheets) > 1:
        _sheet_menu(found.sheets, inferred.get("sheet"))
    left, right = st.columns(2)
    with left:
        menu(_LAYOUT, _LAYOUTS.get(inferred.get("layout", "")))
    with right:
        menu(_HEADER, {True: "Yes", False: "No", None: None}[inferred.get("header")])
    for setting in (_TRANSACTION, _ITEM):
        value = inferred.get(setting.name, [])
        names = text.itemset(value if isinstance(value, list) else [value])
        placeholder = f"Auto: {names}" if names else "Automatic"
        setting.draw(columns, placeholder=placeholder, on_change=partial(_changed, setting))
    with st.expander("More options", expanded=any(each.is_set for each in _RARER)):
        menu(_QUANTITY, inferred.get("quantity"), {"False": "None: keep every row", **columns})
        _PRESENT.draw(placeholder="Automatic", on_change=partial(_changed, _PRESENT))
        menu(_BINS, None)
        menu(_ENCODING, None)
        separator = separator_name(inferred["sep"]) if "sep" in inferred else None
        menu(_SEP, separator, {name: name.title() for name in SEPARATORS})


def _sheet_menu(sheets: list[str], inferred: str | None) -> None:
    def take(name: str) -> None:
        _SHEET.set((name,))
        _changed(_SHEET)

    shown = next((name for name in (*_SHEET.get(), inferred) if name in sheets), None)
    titles = {name: name for name in sheets}
    st.selectbox(_SHEET.label, **settings.bound_menu(_SHEET.key, shown, take, titles))


def ask(found: Preview) -> None:
    """Say why the file was not read, with a button for each plausible reading."""
    if not found.readings:
        st.error(text.markdown(found.problem), icon=":material/error:")
    else:
        question = f"{found.problem} Pick a reading. The likeliest comes first."
        st.info(text.markdown(question), icon=":material/help:")
    with st.container(horizontal=True):
        for number, (label, offer) in enumerate(found.readings.items()):
            st.button(
                text.markdown(label),
                key=f"data_reading_{number}",
                type="secondary" if number else "primary",
                on_click=_read_with,
                args=[options() | offer],
            )
        if options():
            st.button("Start again", key="data_again", on_click=_read_with, args=[{}])


def _read_with(given: dict[str, Any]) -> None:
    set_options(given)
    ask_for_shown()
