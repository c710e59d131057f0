"""Survival curves, response by arm, and the treatment's effect across thresholds."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from gaia_core.metrics.scores import call_text
from gaia_core.plots import theme
from gaia_core.release.study import Score
from gaia_core.studies.benefit import Side
from gaia_core.studies.charts.curves import error_bars, share_axis, thinned
from gaia_core.studies.charts.ranking import log_axis
from gaia_core.studies.estimates import Estimate
from gaia_core.studies.survival import Survival, SurvivalCurve
from gaia_core.text import phrases

_STYLES = {False: (theme.YES, "solid"), True: (theme.NO, "dash")}  # by whether it is the reference
_ON_PAPER = {"xref": "paper", "yref": "paper", "showarrow": False}


def _faint(colour: str) -> str:
    return f"rgba{(*hex_to_rgb(colour), 0.15)}"


def _band(x: pd.Series, lows: pd.Series, highs: pd.Series, colour: str, shape: str) -> list[theme.Trace]:
    edge = {"mode": "lines", "line": {"width": 0, "shape": shape}, "hoverinfo": "skip", "showlegend": False}
    return [theme.points(x, highs, **edge), theme.points(x, lows, fill="tonexty", fillcolor=_faint(colour), **edge)]


def _ratio_note(name: str, ratio: Estimate) -> dict[str, Any]:
    text = f"No {name.lower()}" if ratio.value is None else f"<b>{name} {ratio.value_text}</b><br>{ratio.uncertainty}"
    return {"text": text, "x": 1, "y": 1, "xanchor": "right", "yanchor": "top", "align": "right", **_ON_PAPER}


def _steps(curve: SurvivalCurve) -> list[theme.Trace]:
    (colour, dash), steps, name = _STYLES[curve.is_reference], thinned(curve.steps), theme.plain(curve.name)
    band, ticks = steps.dropna(subset=["low", "high"]), steps[steps["censored"] > 0]
    hover = [f"{name}<br>{row.survival:.0%} at {row.time:.4g}" for row in steps.itertuples()]
    line, tick = {"color": colour, "shape": "hv", "dash": dash}, {"symbol": "line-ns-open", "color": colour, "size": 7}
    return [
        *_band(band["time"], band["low"], band["high"], colour, "hv"),
        theme.points(steps["time"], steps["survival"], mode="lines", line=line, name=name, text=hover),
        theme.points(ticks["time"], ticks["survival"], marker=tick, hoverinfo="skip", showlegend=False),
    ]


def kaplan_meier(survival: Survival, mark: str = "") -> go.Figure:
    """Each group's curve with its 95% band and a tick for each censoring, above its numbers at risk."""
    moments, traces = list(survival.moments), []
    for place, curve in enumerate(survival.curves):
        counts = {"text": [f"{n:,}" for n in curve.at_risk], "textfont": {"color": _STYLES[curve.is_reference][0]}}
        quiet = {"hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
        traces += [
            *_steps(curve),
            theme.points(moments, [place] * len(moments), mode="text", yaxis="y2", **counts, **quiet),
        ]
    end = max(*(curve.steps["time"].max() for curve in survival.curves), moments[-1]) or 1
    at_risk = {"text": "Patients at risk", "x": 0, "y": 0.14, "xanchor": "left", "yanchor": "bottom", **_ON_PAPER}
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return theme.figure(
        traces,
        mark,
        height=350,
        showlegend=True,
        legend=legend | {"itemclick": False, "itemdoubleclick": False},
        xaxis=theme.axis(survival.time_title, range=[-0.05 * end, 1.04 * end], tickvals=moments, anchor="y2"),
        yaxis=share_axis("Without the event") | {"domain": [0.24, 1]},
        yaxis2=theme.named_axis([curve.short_name for curve in survival.curves]) | {"domain": [0, 0.14]},
        annotations=[at_risk, _ratio_note("Hazard ratio", survival.ratio)],
    )


def _response_rates(rates: pd.DataFrame, ratio: Estimate, mark: str) -> go.Figure:
    names = [f"{theme.wrapped(row.arm, 24)}<br>{row.responders:,} of {row.n:,}" for row in rates.itertuples()]
    hover = [f"{row.rate:.1%} ({row.low:.1%} to {row.high:.1%})" for row in rates.itertuples()]
    bars = error_bars(rates["rate"], rates["low"], rates["high"], theme.MODEL)
    dots = theme.points(
        range(len(rates)), rates["rate"], error_y=bars, text=hover, marker={"color": theme.MODEL, "size": 12}
    )
    return theme.figure(
        [dots],
        mark,
        height=300,
        showlegend=False,
        xaxis=theme.axis(tickvals=list(range(len(names))), ticktext=names, range=[-0.6, len(names) + 0.2]),
        yaxis=share_axis("Share that responded"),
        annotations=[_ratio_note("Odds ratio", ratio)],
    )


def by_arm(side: Side, mark: str = "") -> go.Figure:
    """The outcome in each arm, on one side of a threshold that has patients."""
    return kaplan_meier(side.survival, mark) if side.survival else _response_rates(side.rates, side.effect, mark)


def across_thresholds(effects: pd.DataFrame, score: Score, title: str, chosen: float, mark: str = "") -> go.Figure:
    """A line for the patients who meet each threshold, and one for the rest. A point's id is its threshold."""
    traces = []
    for is_met in (False, True):
        rows, (colour, dash) = effects[effects["meet"] == is_met], _STYLES[not is_met]
        name = theme.plain(f"{call_text(score, is_met=is_met).rpartition(' ')[0]} the threshold")
        hover = [
            f"{row.threshold:.4g}: {phrases.number(row.value)} ({phrases.span((row.low, row.high))})<br>"
            f"{phrases.count(row.n, 'patient')}"
            for row in rows.itertuples()
        ]
        marker = {
            "color": colour,
            "size": [11 if is_declared else 6 for is_declared in rows["is_declared"]],
            "symbol": "circle" if is_met else "diamond",
            "opacity": 1,
        }
        style = {"mode": "lines+markers", "line": {"color": colour, "dash": dash}, "marker": marker}
        ids = [repr(float(threshold)) for threshold in rows["threshold"]]
        traces += _band(rows["threshold"], rows["low"], rows["high"], colour, "linear")
        traces.append(theme.points(rows["threshold"], rows["value"], name=name, text=hover, customdata=ids, **style))
    picked = theme.guide(chosen, 0, chosen, 1, yref="paper", line={"color": theme.CHOSEN, "width": 1.5, "dash": "dash"})
    corner = {"text": "EXPLORATORY", "x": 1, "y": 1, "xanchor": "right", "yanchor": "bottom", **_ON_PAPER}
    return theme.figure(
        traces,
        mark,
        height=310,
        xaxis=theme.axis(f"Threshold of {score.label}"),
        yaxis=log_axis("", [*effects["low"], *effects["high"]]) | {"title": {"text": theme.wrapped(title, 28)}},
        shapes=[theme.guide(0, 1, 1, 1, xref="paper"), picked],
        annotations=[corner | {"font": {"color": theme.MARK, "size": 12}}],
    )
