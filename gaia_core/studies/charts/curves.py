"""The curves of one score: ROC, precision–recall, calibration and Kaplan–Meier."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.plots import theme
from gaia_core.studies.curves import Arms, Curves, Point
from gaia_core.text import phrases

MOST_VERTICES = 1500  # a longer curve is drawn through this many of its points, evenly spread
_ARMS = {True: (theme.YES, "solid"), False: (theme.NO, "dash")}
_ABOVE_THE_NUMBERS = {"xref": "paper", "yref": "paper", "x": 0, "y": 0.13, "xanchor": "left", "yanchor": "bottom"}


def _share_axis(title: str) -> dict[str, Any]:
    return theme.axis(title, range=[-0.03, 1.03], tickformat=".0%", dtick=0.25, tickangle=0, showgrid=True)


def _square(traces: list[theme.Trace], titles: tuple[str, str], guide: dict[str, Any], mark: str) -> go.Figure:
    x_axis, y_axis = map(_share_axis, titles)
    return theme.figure(traces, mark, height=320, showlegend=False, xaxis=x_axis, yaxis=y_axis, shapes=[guide])


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    return curve.iloc[np.unique(np.linspace(0, len(curve) - 1, MOST_VERTICES).round().astype(int))]


def _line(curve: pd.DataFrame, x: str, y: str, shape: str) -> theme.Trace:
    """`call` says which scores are called at each point."""
    curve = _thinned(curve)
    hover = [
        f"{theme.plain(call)}<br>{phrases.label(y)} {up:.0%}; {phrases.spaced(x)} {across:.0%}"
        for call, across, up in zip(curve["call"], curve[x], curve[y], strict=True)
    ]
    line = {"color": theme.MODEL, "width": 2, "shape": shape}
    return theme.points(curve[x], curve[y], mode="lines", line=line, text=hover)


def _at_threshold(point: Point | None) -> list[theme.Trace]:
    marker = {"color": theme.CHOSEN, "size": 13, "symbol": "diamond"}
    return [theme.points([point[0]], [point[1]], marker=marker, text=["At the threshold"])] if point else []


def _with_rival(curves: Curves, line: Callable[[Curves], theme.Trace]) -> list[theme.Trace]:
    """The score's line over that of its rival, which is dotted."""
    if not curves.rival:
        return [line(curves)]
    other = line(curves.rival)
    return [other | {"line": other["line"] | {"color": theme.BASELINE, "width": 1.5, "dash": "dot"}}, line(curves)]


def roc(curves: Curves, point: Point | None = None, mark: str = "") -> go.Figure:
    """The ROC curve against chance's diagonal, with a threshold's point marked."""
    lines = _with_rival(curves, lambda own: _line(own.roc, "false_positive_rate", "sensitivity", "linear"))
    return _square([*lines, *_at_threshold(point)], ("1 − specificity", "Sensitivity"), theme.guide(0, 0, 1, 1), mark)


def precision_recall(curves: Curves, point: Point | None = None, mark: str = "") -> go.Figure:
    """The steps that average precision sums, against the response rate, which chance would give."""
    lines = _with_rival(curves, lambda own: _line(own.precision, "recall", "precision", "vh"))
    chance = theme.guide(0, curves.rate, 1, curves.rate)
    return _square([*lines, *_at_threshold(point)], ("Recall", "Precision"), chance, mark)


def calibration(bins: pd.DataFrame, mark: str = "") -> go.Figure:
    """The response rate of each bin of probabilities, with Wilson's interval, against the diagonal."""
    hover = [
        f"{phrases.count(row.n, 'patient')}: {row.predicted:.0%} predicted, {row.observed:.0%} responded"
        for row in bins.itertuples()
    ]
    above, below = bins["high"] - bins["observed"], bins["observed"] - bins["low"]
    bars = {"array": list(above), "arrayminus": list(below), "width": 0, "thickness": 1.5, "color": theme.MODEL}
    style = {"mode": "lines+markers", "marker": {"color": theme.MODEL, "size": 8}, "line": {"width": 1}}
    dots = theme.points(bins["predicted"], bins["observed"], error_y=bars, text=hover, **style)
    return _square([dots], ("Predicted probability", "Share that responded"), theme.guide(0, 0, 1, 1), mark)


def of_response(curves: Curves, threshold: float, mark: str = "") -> dict[str, tuple[str, go.Figure]]:
    """The title and picture of each curve that a score has against the response, by the keys of its captions."""
    calls = curves.calls(threshold)
    drawn = {
        "roc": ("ROC curve", roc(curves, calls.on_roc, mark)),
        "precision": ("Precision–recall", precision_recall(curves, calls.on_precision, mark)),
    }
    if curves.score.probability:
        drawn["calibration"] = "Calibration", calibration(curves.calibration, mark)
    return drawn


def kaplan_meier(arms: Arms, mark: str = "") -> go.Figure:
    """Each arm's curve with its 95% band and a tick for each censoring, above its numbers at risk."""
    traces: list[theme.Trace] = []
    for place, arm in enumerate(arms.curves):
        name, (colour, dash) = arm.name, _ARMS[arm.is_called]
        curve = _thinned(arm.curve)
        band, ticks = curve.dropna(subset=["low", "high"]), curve[curve["censored"] > 0]
        quiet = {"hoverinfo": "skip", "showlegend": False, "legendgroup": str(place)}
        edge = {"mode": "lines", "line": {"width": 0, "shape": "hv"}, **quiet}
        hover = [f"{theme.plain(name)}<br>{row.survival:.0%} at {row.time:.4g}" for row in curve.itertuples()]
        line = {"mode": "lines", "line": {"color": colour, "shape": "hv", "dash": dash}, "legendgroup": str(place)}
        tick = {"symbol": "line-ns-open", "color": colour, "size": 7}
        counts = {"mode": "text", "text": [f"{n:,}" for n in arm.at_risk], "yaxis": "y2", "cliponaxis": False}
        traces += [
            theme.points(band["time"], band["high"], **edge),
            theme.points(band["time"], band["low"], fill="tonexty", fillcolor=_faint(colour), **edge),
            theme.points(curve["time"], curve["survival"], name=theme.plain(name), text=hover, **line),
            theme.points(ticks["time"], ticks["survival"], marker=tick, **quiet),
            theme.points(
                list(arms.moments), [place] * len(arms.moments), textfont={"color": colour}, **counts, **quiet
            ),
        ]
    end = max(arm.curve["time"].max() for arm in arms.curves) or 1
    risks = theme.named_axis([arm.short_name for arm in arms.curves])
    return theme.figure(
        traces,
        mark,
        height=440,
        showlegend=True,
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        xaxis=theme.axis(arms.time, range=[-0.04 * end, 1.04 * end], tickvals=list(arms.moments), anchor="y2"),
        yaxis=_share_axis("Without the event") | {"domain": [0.22, 1]},
        yaxis2=risks | {"domain": [0, 0.13]},
        annotations=[{"text": "Patients at risk", "showarrow": False, **_ABOVE_THE_NUMBERS}],
    )


def _faint(colour: str) -> str:
    return f"rgba({','.join(str(byte) for byte in bytes.fromhex(colour[1:]))},0.15)"
