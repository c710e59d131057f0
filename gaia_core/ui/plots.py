"""Charts on a page, and what a click on one does."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

_TOOLS = {"displaylogo": False, "modeBarButtons": [["pan2d", "lasso2d", "toImage"]], "displayModeBar": True}


def plot(
    figure: go.Figure,
    key: str,
    alt: str,
    on_click: Callable[[str], None] | None = None,
    on_lasso: Callable[[list[str]], None] | None = None,
) -> None:
    """A Plotly figure. A click gives the id in the point's `customdata`, and a lasso the ids of all its points."""

    def selected() -> None:
        selection = st.session_state[key]["selection"]
        found = (point.get("customdata") for point in selection["points"])
        ids = [id[0] if isinstance(id, list) else id for id in found if id is not None]
        if ids and on_lasso and selection.get("lasso"):
            on_lasso(list(dict.fromkeys(ids)))
        elif ids and on_click:
            on_click(ids[-1])

    modes = ("points", "lasso") if on_lasso else "points"
    selection: dict[str, Any] = {"on_select": selected, "selection_mode": modes} if on_click else {}
    st.plotly_chart(figure, key=key, alt=alt, config=_TOOLS if on_lasso else {"displayModeBar": False}, **selection)


def chart(spec: dict[str, Any], key: str, alt: str, on_click: Callable[[dict[str, Any]], None] | None = None) -> None:
    """An Altair chart, from `charts.vega.spec`. A click gives the fields of its selection parameter, named "pick"."""

    def selected() -> None:
        if on_click and (picked := st.session_state[key]["selection"].get("pick")):
            on_click(picked[0])

    selection: dict[str, Any] = {"on_select": selected} if on_click else {}
    st.vega_lite_chart(spec=spec, key=key, alt=alt, width="stretch", **selection)
