"""A page's controls, each declared once. Its value lives in the address and nowhere else.

    ORDER = Choice("explore", "order", "Order", {"lift": "Best by lift", "support": "Commonest"})

    ORDER.draw(width=190)   # the widget; returns the value
    ORDER.get()             # the value, whether or not the widget is drawn
    ORDER.set("support")    # from a button or a click on a chart

Streamlit forgets a widget that is not drawn, and a value that the server sets never reaches a
widget in a closed popover. So no widget is trusted with a value. Each is drawn with the address's
value as its default, and is replaced by a new widget whenever the two differ.
"""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, cast, overload

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from minsup.model.errors import InputError
from minsup.output import text
from minsup.ui import address, visitors

# Values as the address spells them, alone or with the titles that the page shows.
Options = Mapping[str, str] | Iterable[str]

DECLARED: defaultdict[str, dict[str, Setting[Any]]] = defaultdict(dict)

_LARGEST_NUMBER = 2**53 - 1  # that a browser holds exactly


@dataclass(eq=False)
class Setting[Value]:
    """`name` is its word in the address. `per_dataset` resets it when another dataset is chosen.

    `drawn_at` is a query under which the page draws it, such as "tab=rules", for the browser test.
    """

    page: str
    name: str
    label: str
    _: KW_ONLY
    default: Value
    help: str | None = None
    per_dataset: bool = False
    drawn_at: str = ""

    def __post_init__(self) -> None:
        DECLARED[self.page][self.name] = self
        if self.per_dataset:
            address.PER_DATASET[self.page].add(self.name)

    @overload
    def get(self) -> Value: ...
    @overload
    def get[Default](self, default: Default) -> Default: ...
    def get(self, default: Any = None) -> Any:
        """The value. Pass a `default` that depends on the data, if none was declared."""
        if texts := self._texts:
            with suppress(InputError):  # `complaints` tells the visitor
                return self.parse(texts)
        return self.default if default is None else default

    def set(self, value: Value) -> None:
        """Call it in a callback, or before the widget is drawn."""
        address.write(self.page, self.name, [] if value == self.default else self.spell(value))

    def reset(self) -> None:
        address.write(self.page, self.name, [])

    @property
    def is_set(self) -> bool:
        return bool(self._texts)

    @property
    def key(self) -> str:
        """Its widget's key is this, two hyphens and a number."""
        return f"{self.page}_{self.name}"

    def parse(self, texts: list[str]) -> Value:
        """Raises InputError with what the value must be."""
        raise NotImplementedError

    def spell(self, value: Value) -> list[str]:
        return [str(value)]

    @property
    def _texts(self) -> list[str]:
        return address.query(self.page).get(self.name, [])

    def _bound(
        self,
        shown: Any,
        more: dict[str, Any],
        take: Callable[[Any], None] | None = None,
        titles: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """A widget's arguments. An `on_change` among `more` is called once the value is set."""

        def changed(value: Any) -> None:
            (take or self.set)(value)
            if after := more.get("on_change"):
                after()

        own = {"label": self.label, "help": self.help}
        return own | more | bound(self.key, shown, changed, titles)


@dataclass(eq=False)
class Choice(Setting[str]):
    """One of `options`, by default the first. Options that depend on the data go to `draw`."""

    options: Options = ()
    _: KW_ONLY
    default: str = ""
    look: Literal["menu", "switch", "slider", "tabs"] = "menu"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.titles = _titled(self.options)
        self.default = self.default or next(iter(self.titles), "")

    def parse(self, texts: list[str]) -> str:
        if self.titles and texts[-1] not in self.titles:
            raise InputError(f"must be one of {', '.join(self.titles)}")
        return texts[-1]

    def draw(self, options: Options | None = None, default: str | None = None, **more: Any) -> str:
        """`more` goes to Streamlit's widget. A value that is not on offer shows as the default."""
        titles = self.titles if options is None else _titled(options)
        values = list(titles)
        value = next(each for each in (self.get(default), default, *values) if each in values)
        assert value is not None
        given = self._bound(value, more, titles=titles)
        if self.look == "menu":
            st.selectbox(index=values.index(value), **given)
        elif self.look == "slider":
            st.select_slider(value=value, **given)
        else:
            given.setdefault("wrap", True)  # or a narrow window would cut the last ones off
            st.segmented_control(default=value, required=True, **given)
        return value

    def tabs(self) -> tuple[str, DeltaGenerator]:
        """Draw it as tabs. Returns the value and the open tab, which alone needs filling."""
        value, values = self.get(), {title: each for each, title in self.titles.items()}
        key = _widget_key(self.key, self.titles[value])
        # Tabs with another default would be other tabs, and lose the keyboard's focus.
        if key not in st.session_state:
            st.session_state[f"{self.key} first"] = self.titles[value]
        tabs = st.tabs(
            list(values),
            default=st.session_state[f"{self.key} first"],
            key=key,
            on_change=lambda: self.set(values[st.session_state[key]]),
        )
        return value, tabs[list(self.titles).index(value)]


@dataclass(eq=False)
class Choices(Setting[tuple[str, ...]]):
    """Any number of `options`. Options that depend on the data go to `draw`."""

    options: Options = ()
    _: KW_ONLY
    default: tuple[str, ...] = ()
    most: int = 100

    def parse(self, texts: list[str]) -> tuple[str, ...]:
        values, known = tuple(dict.fromkeys(filter(None, texts))), _titled(self.options)
        if len(values) > self.most:
            raise InputError(f"can have at most {self.most} values")
        if known and not known.keys() >= {*values}:
            raise InputError(f"must be among {', '.join(known)}")
        return values

    def spell(self, value: tuple[str, ...]) -> list[str]:
        return list(value) or [""]

    def set(self, value: Iterable[str]) -> None:
        super().set(tuple(value))

    def draw(self, options: Options | None = None, **more: Any) -> tuple[str, ...]:
        """`more` goes to Streamlit's widget. A value that is not on offer stays chosen."""
        values = self.get()
        titles = _titled(self.options if options is None else options)
        titles |= {value: value for value in values if value not in titles}
        given = self._bound(list(values), {"select_all": False} | more, titles=titles)
        st.multiselect(default=values, max_selections=self.most, **given)
        return values


@dataclass(eq=False, kw_only=True)
class Number[Numeric: float | None](Setting[Numeric]):
    """A number, which a link cannot put out of bounds. With `default=None` its box may be empty."""

    low: float | None = None
    high: float | None = None
    whole: bool = True
    look: Literal["box", "slider"] = "box"

    def parse(self, texts: list[str]) -> Numeric:
        try:
            number = int(texts[-1]) if self.whole else float(texts[-1])
        except ValueError:
            number = math.nan
        if number != number:
            raise InputError(f"must be a {'whole ' if self.whole else ''}number")
        low = -_LARGEST_NUMBER if self.low is None else self.low
        high = _LARGEST_NUMBER if self.high is None else self.high
        return cast(Numeric, self._typed(min(max(number, low), high)))

    def set(self, value: Numeric) -> None:
        super().set(self.default if value is None else cast(Numeric, self._typed(value)))

    def draw(self, default: float | None = None, **more: Any) -> Numeric:
        """`more` goes to Streamlit's widget."""
        value = self._typed(self.get(default))
        if self.default is None and default is None:
            # Streamlit's number box cannot be emptied once it has been drawn with a value.
            typed = "".join(self._texts[-1:]).removesuffix(".0")
            st.text_input(value=typed, max_chars=30, **self._bound(typed, more, self._take))
            return cast(Numeric, value)
        widget: Callable[..., Any] = st.slider if self.look == "slider" else st.number_input
        steps = {"step": 1} if self.whole else {"step": 0.1, "format": "%g"}
        bounds = {"min_value": self._typed(self.low), "max_value": self._typed(self.high)}
        widget(value=value, **bounds, **self._bound(value, steps | more))
        return cast(Numeric, value)

    def _take(self, typed: str) -> None:
        """What is no number stays in the box, and `complaints` says so."""
        texts = [typed.strip()] if typed.strip() else []
        with suppress(InputError):
            texts = texts and self.spell(self.parse(texts))
        address.write(self.page, self.name, texts)

    def _typed(self, number: float | None) -> float | None:
        return None if number is None else int(number) if self.whole else float(number)


@dataclass(eq=False, kw_only=True)
class Toggle(Setting[bool]):
    default: bool = False

    def parse(self, texts: list[str]) -> bool:
        if texts[-1] not in ("on", "off"):
            raise InputError("must be on or off")
        return texts[-1] == "on"

    def spell(self, value: bool) -> list[str]:
        return ["on" if value else "off"]

    def draw(self, **more: Any) -> bool:
        """`more` goes to Streamlit's widget."""
        st.toggle(value=self.get(), **self._bound(self.get(), more))
        return self.get()


@dataclass(eq=False, kw_only=True)
class Text(Setting[str]):
    """Typed text. `example` is something valid to type, which the browser test uses."""

    default: str = ""
    example: str = "a"
    most: int = 200  # characters
    look: Literal["line", "area"] = "line"

    def parse(self, texts: list[str]) -> str:
        if len(texts[-1]) > self.most:
            raise InputError(f"can have at most {self.most:,} characters")
        return texts[-1]

    def draw(self, default: str | None = None, **more: Any) -> str:
        """`more` goes to Streamlit's widget. Emptying the box brings back a `default`."""
        value = self.get(self.default if default is None else default)
        if self.look == "line":
            st.text_input(value=value, max_chars=self.most, **self._bound(value, more))
        else:  # with `max_chars`, the browser would drop a long paste without a word
            st.text_area(value=value, **self._bound(value, more))
        return value


class PrivateText(Text):
    """Text that stays in the visitor's store. The address holds only its digest."""

    def parse(self, texts: list[str]) -> str:
        if (typed := visitors.store().get(f"text:{texts[-1]}")) is None:
            raise InputError("is text that somebody typed, and a link does not carry it")
        return super().parse([typed])

    def spell(self, value: str) -> list[str]:
        kept = value[: self.most + 1]  # enough for `parse` to refuse it
        digest = hashlib.sha256(kept.encode(errors="replace")).hexdigest()[:12]
        visitors.store().keep(f"text:{digest}", kept)
        return [digest]


@dataclass(eq=False, kw_only=True)
class Picked(Setting[tuple[str, ...]]):
    """A setting with no widget, such as the selected rule. Name the thing, never its row."""

    default: tuple[str, ...] = ()

    def parse(self, texts: list[str]) -> tuple[str, ...]:
        return tuple(texts)

    def spell(self, value: tuple[str, ...]) -> list[str]:
        return list(value)


def bound(
    name: str, shown: Any, take: Callable[[Any], object], titles: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """Arguments for a widget that shows `shown` and offers `titles`. `take` gets each change."""
    key = _widget_key(name, shown, titles)

    def changed() -> None:
        # Streamlit also reports as changed a widget that the last run no longer drew.
        nonlocal shown
        if st.session_state[key] != shown:
            take(shown := st.session_state[key])

    offered = {} if titles is None else {"options": list(titles), "format_func": titles.__getitem__}
    return {"key": key, "on_change": changed, **offered}


def bound_menu(
    name: str, shown: str | None, take: Callable[[Any], object], titles: Mapping[str, str]
) -> dict[str, Any]:
    """Like `bound`, for a select box or radio buttons. They are empty unless `shown` is offered."""
    if shown is None or shown not in titles:
        return {"index": None} | bound(name, None, take, titles)
    return {"index": list(titles).index(shown)} | bound(name, shown, take, titles)


def _widget_key(name: str, shown: Any, titles: Mapping[str, str] | None = None) -> str:
    """The key of a widget that must show `shown`: a new one, unless the last one holds that.

    The browser knows an option by its title, so other `titles` need a new widget too.
    """
    # One entry for all, as Streamlit goes through the whole session for each text box.
    latest = st.session_state.setdefault("widgets", {})
    number, before = latest.get(name, (0, {}))
    key, titles = f"{name}--{number}", titles or {}
    is_retitled = any(before.get(value, title) != title for value, title in titles.items())
    if is_retitled or key not in st.session_state or st.session_state[key] != shown:
        number += 1
    latest[name] = number, titles
    return f"{name}--{number}"


def complaints(page: str) -> None:
    """Say which of the address's settings cannot be used."""
    for name, texts in address.query(page).items():
        try:
            if setting := DECLARED[page].get(name):
                setting.parse(texts)
        except InputError as error:
            words = f"The setting “{name}” {error}, so it is left out."
            st.warning(text.markdown(words), icon=":material/link_off:")


def _titled(options: Options) -> dict[str, str]:
    return dict(options) if isinstance(options, Mapping) else {value: value for value in options}
