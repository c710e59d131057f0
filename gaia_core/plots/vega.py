"""What every Altair chart shares. Importing Altair is slow, so only the pages that draw with it import this."""

from typing import Any

import altair as alt
import pandas as pd

from gaia_core.plots.theme import MARK

Spec = dict[str, Any]

alt.utils.schemapi.disable_debug_mode()  # it would validate each object as it is made; the tests validate whole charts


def rows(frame: pd.DataFrame) -> dict[str, Any]:
    """A frame as a chart's inline data."""
    return {"values": frame.astype(object).where(frame.notna(), None).to_dict("records")}


def template(chart: Any) -> Spec:
    """A chart that was built without data, as Vega-Lite. This is the slow step: keep it if many frames will fill it."""
    built: Spec = chart.properties(data=alt.NamedData("rows")).to_dict(validate=False)
    whole = {"labelLimit": 320}  # pixels; Vega would shorten a label at half that
    return built | {"config": {"axisBand": {"labelFlush": False}, "axis": whole, "legend": whole}}


def filled(empty: Spec, frame: pd.DataFrame, mark: str = "") -> Spec:
    """A `template` on this frame, with `mark` (such as "Simulated") above it."""
    title = {"text": mark.upper(), "color": MARK, "fontSize": 12, "fontWeight": "normal", "anchor": "start"}
    return empty | {"data": rows(frame)} | ({"title": title} if mark else {})


def spec(chart: Any, frame: pd.DataFrame, mark: str = "") -> Spec:
    """Both steps at once."""
    return filled(template(chart), frame, mark)


def pick(*fields: str) -> Any:
    """The selection through which a click on a mark gives these fields."""
    return alt.selection_point("pick", fields=list(fields), toggle=False)


def top_axis() -> Any:
    """Column names above a heatmap, a word a line, so that they fit a phone."""
    return alt.Axis(
        orient="top", labelAngle=0, labelExpr="split(datum.label, ' ')", labelPadding=16, labelOverlap=False
    )
