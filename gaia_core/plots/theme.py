"""One colour for each meaning, and what every Plotly figure shares. The colours hold on light and dark grounds."""

import html
import math
import textwrap
from collections.abc import Collection, Sequence
from typing import Any

import plotly.graph_objects as go

YES = "#1f8fc0"  # a responder, a pass
NO = "#e0702a"  # a non-responder, a fail
MODEL = "#7c6be0"  # the model under test
MEASURED = "#23a07a"
BASELINE = "#8a919c"  # a baseline, a null, a gap
CHOSEN = "#e0409a"  # what the reader picked, and the real value on a null
MARK = "#c98a00"  # simulated or replayed
GUIDE = "rgba(138,145,156,0.6)"

CATEGORIES = ("#7c6be0", "#23a07a", "#c9a227", "#c75b7a", "#5c7f99", "#9a6b4a", "#7fae3a", "#b865cf", "#3cb6b6")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x", "pentagon", "star")
RESPONSES = {  # colour and symbol, so that neither has to be seen alone
    "Responder": (YES, "circle"),
    "Non-responder": (NO, "diamond"),
    "Outcome not reported": (BASELINE, "square"),
}
LONGEST_TITLE = 42  # characters in a line of an axis title
LONGEST_NAME = 30  # and in a line of a row's name
MOST_LARGE = 500  # points; past this they are drawn small
MOST_POINTS = 5000  # past this a trace is drawn with WebGL
MOST_TO_CHOOSE_FROM = 1000  # and past this a whole figure that marks a click, since SVG restyles every point for it

Trace = dict[str, Any]


def plain(text: object) -> str:
    """Text for a Plotly label, which would otherwise read it as HTML."""
    return html.escape(str(text), quote=False)


def wrapped(text: object, width: int) -> str:
    """`plain` text in lines of at most `width` characters, since Plotly would cut a long label at the chart's edge."""
    return "<br>".join(map(plain, textwrap.wrap(str(text), width)))


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """An axis that makes room for its labels, and whose title fits a phone."""
    text = wrapped(title, LONGEST_TITLE)
    return {
        "title": {"text": text},
        "zeroline": False,
        "fixedrange": True,
        "automargin": True,
        **options,
    }


def guide(x0: float, y0: float, x1: float, y1: float, **options: Any) -> dict[str, Any]:
    """A dashed reference line, as a layout shape."""
    line = {"color": GUIDE, "width": 1, "dash": "dash"}
    return {"type": "line", "x0": x0, "y0": y0, "x1": x1, "y1": y1, "line": line, "layer": "below", **options}


def points(x: Sequence[Any], y: Sequence[Any], **options: Any) -> Trace:
    """A scatter trace. One that is to be clicked has `customdata`, a list of ids; `text` is what hovering shows."""
    kind = "scattergl" if len(x) > MOST_POINTS else "scatter"
    return {"type": kind, "mode": "markers", "x": list(x), "y": list(y), "hoverinfo": "text", **options}


def marker(colour: str, symbol: str, count: int) -> dict[str, Any]:
    """The marker of one of `count` points that can be clicked.

    Within a marker's own radius Plotly takes the topmost point and not the nearest, so its bulk is in its outline.
    """
    if count >= MOST_LARGE:
        return {"color": colour, "symbol": symbol, "size": 4}
    return {"color": colour, "symbol": symbol, "size": 6, "line": {"color": colour, "width": 2.5}}


def height_around(side: int, legend_entries: int) -> int:
    """The height of a figure whose plot is `side` pixels high, above an axis title and a legend of two columns."""
    return side + 92 + 21 * math.ceil(legend_entries / 2)


def figure(traces: list[Trace], mark: str = "", **layout: Any) -> go.Figure:
    """A figure from plain dicts, with `mark` (such as "Simulated") written inside it.

    Plotly's validation takes longer than all the rest of a click, so it is left to the tests.
    """
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
    marks = [{**corner, "text": plain(mark.upper()), "showarrow": False, "font": {"color": MARK, "size": 12}}]
    shared = {
        "height": 380,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
        "hovermode": "closest",
        "annotations": [*layout.pop("annotations", []), *(marks if mark else [])],
    }
    return go.Figure({"data": traces, "layout": shared | layout}, _validate=False)


def stems(start: float, ends: Sequence[float]) -> Trace:
    """A line from `start` to each end, on the rows of a `named_axis`."""
    xs, ys = [x for end in ends for x in (start, end, None)], [y for at in range(len(ends)) for y in (at, at, None)]
    return points(xs, ys, mode="lines", line={"color": GUIDE, "width": 1}, hoverinfo="skip", showlegend=False)


def two_lines(name: str) -> str:
    """A row's name on one line or two, in smaller type if it takes two. Past 120 characters it is shortened."""
    if len(name) <= LONGEST_NAME:
        return plain(name)
    lines = textwrap.wrap(name, min(60, max(LONGEST_NAME, len(name) // 2 + 8)), max_lines=2, placeholder="…")
    return f'<span style="font-size:10px">{"<br>".join(map(plain, lines))}</span>'


def named_axis(names: Sequence[str], most: int = 40) -> dict[str, Any]:
    """A y axis with a row for each name, from the top down. Past `most` rows the names are left to the tooltips."""
    shown = [two_lines(name) for name in names] if len(names) <= most else []
    return axis(tickvals=list(range(len(shown))), ticktext=shown, range=[len(names) - 0.3, -0.7], showgrid=False)


class _Finished(go.Figure):  # type: ignore[misc]
    """A figure that will not change, and so need not be copied whole each time that Streamlit sends it."""

    def __init__(self, finished: dict[str, Any]) -> None:
        super().__init__()
        self._finished = finished

    def to_dict(self) -> dict[str, Any]:
        return self._finished


def with_chosen(drawn: go.Figure, ids: Collection[str], revision: int) -> go.Figure:
    """The figure with these points marked as a click marks one. A new `revision` makes the browser draw it anew."""
    copy = drawn.to_dict()
    is_dense = sum(len(trace.get("customdata", ())) for trace in copy["data"]) > MOST_TO_CHOOSE_FROM
    for trace in copy["data"]:
        if is_dense and trace["type"] == "scatter":
            trace["type"] = "scattergl"
        marker = trace.get("marker", {})  # without its size here, a point that was drawn as chosen would stay large
        usual = {"opacity": marker.get("opacity", 0.8), "size": marker.get("size", 6)}
        alike = {name: value for name, value in usual.items() if isinstance(value, int | float)}  # Plotly takes no list
        trace["unselected"] = {"marker": alike}
        outline = marker.get("line", {}).get("width", 0)
        trace["selected"] = {"marker": {"color": CHOSEN, "size": 18 - 2 * outline, "opacity": 1}}
        if ids:
            trace["selectedpoints"] = [at for at, id in enumerate(trace.get("customdata", ())) if id in ids]
    copy["layout"]["meta"] = revision
    return _Finished(copy)
