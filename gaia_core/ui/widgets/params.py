"""Widgets whose value lives in the URL, under stable ids.

Each run sets a widget from the URL, and a change writes the URL once. So reload, share and one Back all work, which
`bind="query-params"` does not give: it writes labels, and needs two Backs.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.widgets import show

Options = Mapping[str, str] | Iterable[str]  # id -> label, or ids that are their own labels
Value = str | Sequence[str] | None

MOST_REMEMBERED = 2000  # ids that a tab has shown
CLEARED = "none"  # in the URL, a number whose default the reader took away


def get(name: str) -> str:
    """A parameter of the URL, or an empty string."""
    return st.query_params.get(name, "")


def everything() -> dict[str, list[str]]:
    """The whole view: every parameter, with its values."""
    return {name: st.query_params.get_all(name) for name in st.query_params}


def get_all(name: str) -> list[str]:
    """Each distinct value of a repeated parameter."""
    return list(dict.fromkeys(filter(None, st.query_params.get_all(name))))


def changed(**changes: Value) -> dict[str, list[str]]:
    """The view with these changes. An empty value removes its parameter."""
    lists = {name: [value] if isinstance(value, str) else list(value or ()) for name, value in changes.items()}
    return {name: values for name, values in (everything() | lists).items() if any(values)}


def put(**changes: Value) -> None:
    """Change the URL in one step of the browser's history. An empty value removes its parameter."""
    if (after := changed(**changes)) != everything():
        st.query_params.from_dict(after)


def unknown(name: str, ids: Iterable[str]) -> None:
    """Say that the URL names something that is not here."""
    if ids := [f"“{id[:80]}”" for id in ids]:
        show.alert(f"There is no {name.replace('_', ' ')} {phrases.listing(ids, joiner='or')} here.", "warning")


def known(name: str, valid: Container[str], noun: str = "") -> list[str]:
    """The parameter's ids that are `valid`. One that a link got wrong says so.

    One that this tab has shown before was outdated by the reader's own choices, and leaves the URL without a word.
    """
    shown: dict[tuple[str, str], None] = st.session_state.setdefault("ids_shown", {})
    asked = get_all(name)
    good = [id for id in asked if id in valid]
    outdated = [id for id in asked if id not in valid and (name, id) in shown]
    if outdated:
        put(**{name: [id for id in asked if id not in outdated]})
    unknown(noun or name, [id for id in asked if id not in valid and id not in outdated])
    shown.update(dict.fromkeys((name, id) for id in good))
    for oldest in list(shown)[:-MOST_REMEMBERED]:
        del shown[oldest]
    return good


def one(name: str, valid: Container[str], default: str | None = None, noun: str = "") -> str | None:
    """The parameter's id if it is `known`, and otherwise the default. For a parameter that has no widget."""
    good = known(name, valid, noun)
    return good[-1] if good else default


def distinct(options: Options) -> dict[str, str]:
    """A label for each id. Streamlit knows a choice by its label, so two that are alike get their ids as well."""
    labels = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
    uses = Counter(labels.values())
    return {id: label if uses[label] == 1 else f"{label} ({id})" for id, label in labels.items()}


def _bound(
    name: str,
    value: Any,
    clears: Sequence[str],
    to_url: Callable[[Any], Value] = lambda v: v,
    keeps: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    key = f"url_{name}"
    st.session_state[key] = value
    others: dict[str, Value] = {**dict.fromkeys(clears), **(keeps or {})}
    return {"key": key, "on_change": lambda: put(**others | {name: to_url(st.session_state[key])})}


def select(
    label: str,
    name: str,
    options: Options,
    default: str | None = None,
    *,
    clears: Sequence[str] = (),
    keeps: Mapping[str, str] | None = None,
    noun: str = "",
    **rest: Any,
) -> str | None:
    """A drop-down list. `clears` names the parameters that a change makes meaningless, and `noun` an id.

    `keeps` holds defaults that would follow this choice, and so are written to the URL with it.
    """
    labels = distinct(options)
    bound = _bound(name, one(name, labels, default, noun), clears, keeps=keeps)
    return st.selectbox(label, list(labels), None if default is None else 0, labels.__getitem__, **bound, **rest)


def segments(
    label: str, name: str, options: Options, *, default: str = "", clears: Sequence[str] = (), **rest: Any
) -> str:
    """A row of buttons, of which one is always chosen: at first the default, or else the first."""
    labels = {id: markdown(text) for id, text in distinct(options).items()}
    bound = _bound(name, one(name, labels, default or next(iter(labels))), clears)
    rest = {"required": True, "wrap": True, **rest}
    return str(st.segmented_control(label, list(labels), format_func=labels.__getitem__, **bound, **rest))


def multi(
    label: str, name: str, options: Options, *, clears: Sequence[str] = (), checked: bool = False, **rest: Any
) -> list[str]:
    """A list from which any number are chosen. None chosen means all. `checked` ids have been through `known`."""
    labels = distinct(options)
    bound = _bound(name, [id for id in get_all(name) if id in labels] if checked else known(name, labels), clears)
    rest = {"placeholder": "All", "select_all": False, **rest}
    return st.multiselect(label, list(labels), format_func=labels.__getitem__, **bound, **rest)


def text(label: str, name: str, *, clears: Sequence[str] = (), **rest: Any) -> str:
    """A text box that is bound to a parameter."""
    return (st.text_input(label, **_bound(name, get(name)[:200], clears), **rest) or "").strip()


def _number_within(name: str, low: float, high: float, default: float | None) -> float | None:
    if not get(name):
        return default
    with suppress(ValueError):
        if low <= float(get(name)) <= high:
            return float(get(name))
    unknown(name, [get(name)])
    return default


def number(
    label: str, name: str, low: float, high: float, default: float | None = None, *, optional: bool = False, **rest: Any
) -> float | None:
    """A number from `low` to `high`. Clearing the box brings back the default or, if it is `optional`, gives None."""
    cleared = CLEARED if optional and default is not None else None
    value = None if get(name) == cleared else _number_within(name, low, high, default)
    bound = _bound(name, value, (), lambda chosen: cleared if chosen is None else f"{chosen:.10g}")
    st.number_input(label, float(low), float(high), None, **bound, **rest)
    return value


def slider(label: str, name: str, low: float, high: float, default: float, step: float, **rest: Any) -> float:
    """A number from `low` to `high`, by dragging. One in the URL need not be a whole number of steps."""
    asked = _number_within(name, low, high, default)
    value = float(default if asked is None else asked)
    bound = _bound(name, value, (), lambda chosen: f"{chosen:.10g}")
    st.slider(label, float(low), float(high), step=float(step), **bound, **rest)
    return value


def part(*own: str) -> Callable[[Callable[[], None]], None]:
    """Run the decorated function now, as a part of the page that runs alone when only its `own` parameters change."""

    def others() -> dict[str, list[str]]:
        return {name: values for name, values in everything().items() if name not in own}

    def run(draw: Callable[[], None]) -> None:
        before = others()

        @st.fragment
        @wraps(draw)
        def alone() -> None:
            if others() != before:
                st.rerun()
            try:
                draw()
            except InputError as error:  # the shell, which would show it, does not run with a part
                show.alert(str(error), "error")

        alone()

    return run
