"""Charts on a page, and what a click on one does."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from gaia_core.plots.theme import with_chosen
from gaia_core.ui.widgets import clicks


def _tools(key: str, *, zooms: bool, lassoes: bool) -> dict[str, Any]:
    """Plotly's bar of tools. A picture is saved at the size that it has on screen."""
    buttons = ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"] if zooms else []
    buttons += ["lasso2d"] if lassoes else []
    saved = {"filename": key, "width": None, "height": None, "scale": 2}
    shown = True if buttons else "hover"
    return {"displayModeBar": shown, "modeBarButtons": [[*buttons, "toImage"]], "toImageButtonOptions": saved}


@dataclass
class _OnScreen:
    """What the browser has. It marks a clicked point itself, so a click alone never makes it draw a figure anew."""

    base: go.Figure
    sent: go.Figure
    marked: frozenset[str]
    revision: int


def plot(
    figure: go.Figure,
    key: str,
    alt: str,
    on_click: Callable[[str], None] | None = None,
    on_lasso: Callable[[list[str]], None] | None = None,
    chosen: Iterable[str | None] | None = None,
    *,
    zoom: bool = False,
) -> None:
    """A Plotly figure, with the points whose ids are `chosen` marked.

    A click gives the id in the point's `customdata`, and a lasso the ids of all its points. `zoom` adds the tools
    for that, to a figure whose axes are not fixed.
    """
    screen: _OnScreen | None = st.session_state.get(f"{key}_on_screen")
    if chosen is not None:
        wanted = frozenset(filter(None, chosen))
        if not screen or screen.base is not figure or screen.marked != wanted or key not in st.session_state:
            revision = screen.revision + 1 if screen else 0
            screen = _OnScreen(figure, with_chosen(figure, wanted, revision), wanted, revision)
            st.session_state[f"{key}_on_screen"] = screen
        figure = screen.sent
    elif on_click and (revision := clicks.revision(key)):
        figure = with_chosen(figure, (), revision)

    def selected() -> None:
        selection = st.session_state[key]["selection"]
        attached = (point.get("customdata") for point in selection["points"])
        ids = [id[0] if isinstance(id, list) else id for id in attached if id]
        marked_before = screen.marked if screen else frozenset()
        if screen:
            screen.marked = frozenset(ids)
        if ids and on_lasso and selection.get("lasso"):
            on_lasso(list(dict.fromkeys(ids)))
        elif ids and on_click:
            on_click(([id for id in ids if id not in marked_before] or ids)[-1])  # with Shift, the last one stays
        clicks.record(key)

    modes = ("points", "lasso") if on_lasso else "points"
    selection: dict[str, Any] = {"on_select": selected, "selection_mode": modes} if on_click else {}
    st.plotly_chart(figure, key=key, alt=alt, config=_tools(key, zooms=zoom, lassoes=bool(on_lasso)), **selection)


def chart(spec: dict[str, Any], key: str, alt: str, on_click: Callable[[dict[str, Any]], None] | None = None) -> None:
    """An Altair chart, from `charts.vega.spec`. A click gives the fields of its selection parameter, named "pick"."""
    if not on_click:
        st.vega_lite_chart(spec=spec, key=key, alt=alt, width="stretch")
        return
    identity = st.session_state[f"{key}_identity"] = f"{key}_{clicks.revision(key)}_chart"

    def selected() -> None:
        if st.session_state[f"{key}_identity"] != identity:  # a busy browser still sends a replaced chart's click
            return
        if picked := st.session_state[identity]["selection"].get("pick"):
            on_click(picked[0])
            clicks.record(key)

    with st.container(key=key):
        st.vega_lite_chart(spec=spec, key=identity, alt=alt, width="stretch", on_select=selected)
