"""The curves of one score against a response: ROC, precision–recall and calibration."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.plots import theme
from gaia_core.studies.curves import Curves, Point
from gaia_core.text import phrases

MOST_VERTICES = 1500  # a longer curve is drawn through this many of its points, evenly spread
_LEGEND = {"orientation": "v", "y": -0.28, "yanchor": "top", "x": 1, "xanchor": "right"}


def share_axis(title: str) -> dict[str, Any]:
    """An axis from 0% to 100%."""
    return theme.axis(title, range=[-0.03, 1.03], tickformat=".0%", dtick=0.25, tickangle=0, showgrid=True)


def thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """At most `MOST_VERTICES` of a curve's points, with both its ends."""
    return curve.iloc[np.unique(np.linspace(0, len(curve) - 1, MOST_VERTICES).round().astype(int))]


def _square(traces: list[theme.Trace], titles: tuple[str, str], guide: dict[str, Any], mark: str) -> go.Figure:
    x_axis, y_axis = map(share_axis, titles)
    legend = _LEGEND | {"font": {"size": 11}, "traceorder": "reversed", "itemclick": False, "itemdoubleclick": False}
    layout = {"xaxis": x_axis, "yaxis": y_axis, "shapes": [guide], "margin": {"l": 8, "r": 8, "t": 20, "b": 104}}
    return theme.figure(traces, mark, height=340, showlegend=True, legend=legend, **layout)


def _line(curve: pd.DataFrame, x: str, y: str, shape: str, name: str) -> theme.Trace:
    curve = thinned(curve)
    hover = [
        f"{theme.plain(call)}<br>{phrases.label(y)} {up:.0%}; {phrases.spaced(x)} {across:.0%}"
        for call, across, up in zip(curve["call"], curve[x], curve[y], strict=True)
    ]
    line = {"color": theme.MODEL, "width": 2, "shape": shape}
    return theme.points(curve[x], curve[y], mode="lines", line=line, text=hover, name=theme.wrapped(name, 42))


def _lines(curves: Curves, line: Callable[[Curves], theme.Trace], point: Point | None) -> list[theme.Trace]:
    """The score's line over that of its rival, which is dotted, and a diamond at the threshold."""
    traces = [line(curves)]
    if curves.rival:
        rival = line(curves.rival)
        traces.insert(0, rival | {"line": rival["line"] | {"color": theme.BASELINE, "width": 1.5, "dash": "dot"}})
    if point:
        marker = {"color": theme.CHOSEN, "size": 13, "symbol": "diamond"}
        traces.append(theme.points([point[0]], [point[1]], marker=marker, text=["At the threshold"], showlegend=False))
    return traces


def roc(curves: Curves, point: Point | None = None, mark: str = "") -> go.Figure:
    """The ROC curve against chance's diagonal. The legend has each score's AUC."""

    def line(of: Curves) -> theme.Trace:
        name = f"{of.score.label}: AUC {of.claim('auc').value_text}"
        return _line(of.roc, "false_positive_rate", "sensitivity", "linear", name)

    return _square(_lines(curves, line, point), ("1 − specificity", "Sensitivity"), theme.guide(0, 0, 1, 1), mark)


def precision_recall(curves: Curves, point: Point | None = None, mark: str = "") -> go.Figure:
    """The steps that average precision sums, against the response rate, which chance would give."""

    def line(of: Curves) -> theme.Trace:
        name = f"{of.score.label}: AP {of.claim('average_precision').value_text}"
        return _line(of.precision, "recall", "precision", "vh", name)

    chance = theme.guide(0, curves.rate, 1, curves.rate)
    return _square(_lines(curves, line, point), ("Recall", "Precision"), chance, mark)


def calibration(curves: Curves, mark: str = "") -> go.Figure:
    """The response rate of each bin of probabilities, with Wilson's interval, against the diagonal."""
    bins = curves.calibration
    hover = [
        f"{phrases.count(row.n, 'patient')}: {row.predicted:.0%} predicted, {row.observed:.0%} responded"
        for row in bins.itertuples()
    ]
    style = {"mode": "lines+markers", "marker": {"color": theme.MODEL, "size": 8}, "line": {"width": 1}}
    name = theme.wrapped(f"{curves.score.label}: Brier {curves.claim('brier').value_text}", 42)
    bars = error_bars(bins["observed"], bins["low"], bins["high"], theme.MODEL)
    dots = theme.points(bins["predicted"], bins["observed"], error_y=bars, text=hover, name=name, **style)
    return _square([dots], ("Predicted probability", "Share that responded"), theme.guide(0, 0, 1, 1), mark)


def error_bars(values: pd.Series, lows: pd.Series, highs: pd.Series, colour: str) -> dict[str, Any]:
    """Intervals, as a trace's `error_y`."""
    return {
        "array": list(highs - values),
        "arrayminus": list(values - lows),
        "width": 0,
        "thickness": 1.5,
        "color": colour,
    }
