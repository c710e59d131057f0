"""Widgets whose value lives in the URL, under stable ids.

Each run sets a widget from the URL, and a change writes the URL once. So reload, share and one Back all work, which
`bind="query-params"` does not give: it writes labels, and needs two Backs.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.widgets import show

Options = Mapping[str, str] | Iterable[str]  # id -> label, or ids that are their own labels
Value = str | Sequence[str] | None


def get(name: str) -> str:
    return st.query_params.get(name, "")


def get_all(name: str) -> list[str]:
    return list(dict.fromkeys(filter(None, st.query_params.get_all(name))))


def put(**changes: Value) -> None:
    """Change the URL in one step of the browser's history. An empty value removes its parameter."""
    before = {name: st.query_params.get_all(name) for name in st.query_params}
    lists = {name: [value] if isinstance(value, str) else list(value or ()) for name, value in changes.items()}
    after = {name: values for name, values in (before | lists).items() if any(values)}
    if after != before:
        st.query_params.from_dict(after)


def unknown(name: str, ids: Iterable[str]) -> None:
    """Say that the URL names something that is not here."""
    if ids := [f"“{id[:80]}”" for id in ids]:
        show.alert(f"There is no {name.replace('_', ' ')} {phrases.listing(ids, joiner='or')} here.", "warning")


def _labels(options: Options) -> dict[str, str]:
    return dict(options) if isinstance(options, Mapping) else {option: option for option in options}


def _bound(
    name: str, value: Any, clears: Sequence[str], to_url: Callable[[Any], Value] = lambda v: v
) -> dict[str, Any]:
    key = f"url_{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: put(**dict.fromkeys(clears) | {name: to_url(st.session_state[key])})}


def _one(name: str, labels: Mapping[str, str], default: str | None, noun: str = "") -> str | None:
    if (value := get(name)) and value not in labels:
        unknown(noun or name, [value])
    return value if value in labels else default


def select(
    label: str,
    name: str,
    options: Options,
    default: str | None = None,
    *,
    clears: Sequence[str] = (),
    noun: str = "",
    **rest: Any,
) -> str | None:
    """A drop-down list. `clears` names the parameters that a change makes meaningless, and `noun` an id."""
    labels = _labels(options)
    bound = _bound(name, _one(name, labels, default, noun), clears)
    return st.selectbox(label, list(labels), None if default is None else 0, labels.__getitem__, **bound, **rest)


def segments(
    label: str, name: str, options: Options, *, default: str = "", clears: Sequence[str] = (), **rest: Any
) -> str:
    """A row of buttons, of which one is always chosen: at first the default, or else the first."""
    labels = {id: markdown(text) for id, text in _labels(options).items()}
    bound = _bound(name, _one(name, labels, default or next(iter(labels))), clears)
    return str(
        st.segmented_control(label, list(labels), required=True, format_func=labels.__getitem__, **bound, **rest)
    )


def multi(label: str, name: str, options: Options, *, clears: Sequence[str] = (), **rest: Any) -> list[str]:
    """A list from which any number are chosen. None chosen means all."""
    labels, asked = _labels(options), get_all(name)
    unknown(name, [id for id in asked if id not in labels])
    bound = _bound(name, [id for id in asked if id in labels], clears)
    rest = {"placeholder": "All", "select_all": False, **rest}
    return st.multiselect(label, list(labels), format_func=labels.__getitem__, **bound, **rest)


def text(label: str, name: str, *, clears: Sequence[str] = (), **rest: Any) -> str:
    return (st.text_input(label, **_bound(name, get(name)[:200], clears), **rest) or "").strip()


def number(label: str, name: str, low: float, high: float, default: float | None = None, **rest: Any) -> float | None:
    """A number from `low` to `high`."""
    try:
        value = float(get(name)) if get(name) else default
        if value is not None and not low <= value <= high:
            raise ValueError(value)
    except ValueError:
        unknown(name, [get(name)])
        value = default
    bound = _bound(name, value, (), lambda chosen: None if chosen is None else f"{chosen:g}")
    return st.number_input(label, float(low), float(high), None if default is None else "min", **bound, **rest)


def part(*own: str) -> Callable[[Callable[[], None]], None]:
    """Run the decorated function now, as a part of the page that runs alone when only its `own` parameters change."""

    def others() -> dict[str, list[str]]:
        return {name: st.query_params.get_all(name) for name in st.query_params if name not in own}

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
