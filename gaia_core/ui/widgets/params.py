"""Widgets whose value lives in the URL, under stable ids.

Each run sets a widget from the URL, and a change writes the URL once. So reload, share and one Back all work, which
`bind="query-params"` does not give: it writes labels, and needs two Backs.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from itertools import islice
from typing import Any

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.state import background, polling
from gaia_core.ui.widgets import show

Options = Mapping[str, str] | Iterable[str]  # id -> label, or ids that are their own labels
Value = str | Sequence[str] | None

MOST_REMEMBERED = 2000  # ids that a tab has shown
MOST_OFFERED = 1000  # items of a list that go to the browser; typing finds the others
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
    if (after := changed(**changes)) != everything() and not polling.is_poll():
        st.query_params.from_dict(after)


def _named(noun: str, ids: Sequence[str]) -> str:
    quoted = [f"“{id[:80]}”" for id in ids]
    return f"{noun.replace('_', ' ')} {phrases.listing(quoted, joiner='or')}"


def unknown(noun: str, ids: Sequence[str]) -> None:
    """Say that the URL names something that is not here."""
    if ids:
        show.alert(f"There is no {_named(noun, ids)} here.", "warning")


def known(name: str, valid: Container[str], noun: str = "") -> list[str]:
    """The parameter's ids that are `valid`. One that a link got wrong says so.

    One that this tab has shown before was outdated by the reader's own choices, and leaves the URL. That goes without
    a word on one release, where the reader sees the cause, and is said if the release has changed.
    """
    shown_on: dict[tuple[str, str], str] = st.session_state.setdefault("ids_shown", {})
    release = st.session_state.get("release_shown", "")
    asked = get_all(name)
    good = [id for id in asked if id in valid]
    outdated = [id for id in asked if id not in valid and (name, id) in shown_on]
    if outdated:
        put(**{name: [id for id in asked if id not in outdated]})
    if dropped := [id for id in outdated if shown_on[name, id] != release]:
        sentence = f"This release has no {_named(noun or name, dropped)}, so that choice was dropped."
        st.toast(markdown(sentence), icon=":material/filter_alt_off:", duration="long")
    unknown(noun or name, [id for id in asked if id not in valid and id not in outdated])
    shown_on.update(dict.fromkeys(((name, id) for id in good), release))
    for oldest in list(shown_on)[:-MOST_REMEMBERED]:
        del shown_on[oldest]
    return good


def one(name: str, valid: Container[str], default: str | None = None, noun: str = "") -> str | None:
    """The parameter's id if it is `known`, and otherwise the default. For a parameter that has no widget."""
    good = known(name, valid, noun)
    return good[-1] if good else default


def _labels(options: Options) -> Mapping[str, str]:
    return options if isinstance(options, Mapping) else {option: option for option in options}


def distinct(options: Options) -> dict[str, str]:
    """A label for each id. Streamlit knows a choice by its label, so two that are alike get their ids as well."""
    labels = _labels(options)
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

    `keeps` holds defaults that would follow this choice, and so are written to the URL with it. Pass every option,
    however many there are.
    """
    labels = _labels(options)
    chosen = one(name, labels, default, noun)
    index = None if default is None else 0
    if len(labels) > MOST_OFFERED:
        _long_list(label, name, labels, chosen, {**dict.fromkeys(clears), **(keeps or {})}, index=index, **rest)
        return chosen
    labels = distinct(labels)
    bound = _bound(name, chosen, clears, keeps=keeps)

    def changed_to() -> None:
        if st.session_state[bound["key"]] in (None, *labels):  # a busy browser can send the last view's choice
            bound["on_change"]()

    return st.selectbox(label, list(labels), index, labels.__getitem__, bound["key"], on_change=changed_to, **rest)


def _matches(labels: Mapping[str, str], typed: str) -> list[str]:
    """The items that are named exactly so, or else all that contain the text. Case does not count."""
    text = typed.strip().casefold()
    holding = [id for id, label in labels.items() if text in id.casefold() or text in label.casefold()]
    return [id for id in holding if text in (id.casefold(), labels[id].casefold())] or holding


def _long_list(
    label: str, name: str, labels: Mapping[str, str], chosen: str | None, also: Mapping[str, Value], **rest: Any
) -> None:
    """A list too long to send. Typed text is looked for here: one match is chosen, and several become the list."""
    key, search = f"long_list_{name}", f"search_{name}"

    def changed_to() -> None:
        typed = st.session_state[key]
        matches = [typed] if typed is None or typed in labels else _matches(labels, typed)
        st.session_state[search] = "" if len(matches) == 1 else typed
        if len(matches) == 1:
            put(**{**also, name: matches[0]})

    typed = st.session_state.get(search, "")
    matches = _matches(labels, typed) if typed else []
    ids = [*islice(matches or labels, MOST_OFFERED), *([chosen] if chosen in labels else [])]
    offered = distinct({id: labels[id] for id in ids if id is not None})
    st.session_state[key] = chosen
    with st.container(gap="xxsmall", width=rest.pop("width", "stretch")):
        st.selectbox(
            label,
            list(offered),
            format_func=lambda id: offered.get(id, id),
            key=key,
            on_change=changed_to,
            accept_new_options=True,
            **rest,
        )
        if matches:
            show.note(f"{len(matches):,} of {len(labels):,} contain “{typed[:80]}”. Open the list to choose one.")
        elif typed:
            show.note(f"None of the {len(labels):,} contains “{typed[:80]}”.")
        else:
            show.note(f"Type to search all {len(labels):,}.")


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
    rest = {"placeholder": "All", "select_all": False, "wrap": True, **rest}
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


def part(*names: str) -> Callable[[Callable[[], None]], None]:
    """Run the decorated function now, as a part of the page that runs alone when only these parameters change."""

    def others() -> dict[str, list[str]]:
        return {name: values for name, values in everything().items() if name not in names}

    def run(draw: Callable[[], None]) -> None:
        before = others()

        @st.fragment
        @wraps(draw)
        def alone() -> None:
            if others() != before:
                st.rerun()
            try:
                with background.page_running():
                    draw()
            except InputError as error:  # the shell, which would show it, does not run with a part
                show.alert(str(error), "error")

        alone()

    return run
