"""Nulls, influence and paired differences."""

from collections.abc import Sequence
from typing import Literal

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.audit.stress.alternatives import Difference
from gaia_core.audit.stress.inputs import Inputs
from gaia_core.metrics.nulls import Null
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.metrics.weighted import Array
from gaia_core.plots import theme, vega
from gaia_core.text import phrases

MOST_BARS = 60
MOST_INFLUENTIAL = 12
_LONGEST_NAME = 52  # characters that fit a phone on one line


def distribution(
    values: Array, shares: Array | None, real: float, titles: tuple[str, str, str], mark: str
) -> vega.Spec:
    """A histogram with the real value marked. `titles` name the x axis, the y axis and that value."""
    if shares is not None and 1 < len(values) <= MOST_BARS:
        half = 0.42 * np.diff(values).min()
        bars = pd.DataFrame({"low": values - half, "high": values + half, "share": shares})
    else:
        counts, edges = np.histogram(values.round(12), MOST_BARS // 2, weights=shares)
        bars = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "share": counts / counts.sum()})
    x = alt.X("low:Q", title=titles[0], scale=alt.Scale(zero=False, nice=False, padding=14), axis=alt.Axis(tickCount=6))
    y = alt.Y("share:Q", title=titles[1], axis=alt.Axis(format="%", tickCount=4))
    drawn = alt.Chart().mark_rect(color=theme.BASELINE, opacity=0.7).encode(x=x, x2="high:Q", y=y, y2=alt.datum(0))
    at = alt.Chart().transform_filter("isValid(datum.real)").encode(x="real:Q")
    side: Literal["left", "right"] = "right" if real > (bars["low"].min() + bars["high"].max()) / 2 else "left"
    text = at.mark_text(align=side, baseline="bottom", y=-3, color=theme.CHOSEN)
    layers = alt.layer(drawn, at.mark_rule(color=theme.CHOSEN, size=2), text.encode(text=alt.value(titles[2])))
    return vega.spec(layers.properties(height=230), bars.assign(real=pd.Series([real])), mark)


def null(found: Null, mark: str = "") -> vega.Spec:
    """A null distribution, with the unshuffled value marked."""
    share = "Share of draws" if found.shares is None else "Share of assignments"
    titles = found.statistic.label, share, f"unshuffled {found.statistic.scale.text(found.real)}"
    return distribution(found.values, found.shares, found.real, titles, mark)


def influence(rows: pd.DataFrame, statistic: Statistic, value: float, mark: str = "") -> go.Figure:
    """The figure without each of the most influential rows or groups, as a step from its real value."""
    rows, scale = rows.head(MOST_INFLUENTIAL), 100 if statistic.scale.unit == "%" else 1
    places = list(range(len(rows)))
    hover = [f"Without {theme.plain(row.name)}: {statistic.text(row.value)}" for row in rows.itertuples()]
    marker = {"color": theme.MODEL, "size": 11}
    dots = theme.points(scale * rows["value"], places, customdata=rows["id"].tolist(), text=hover, marker=marker)
    names = [theme.wrapped(name, _LONGEST_NAME) for name in rows["name"]]
    row_height = 22 + 15 * max(name.count("<br>") + 1 for name in names)
    above = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "align": "left", "yshift": 5}
    return theme.figure(
        [theme.stems(scale * value, scale * rows["value"]), dots],
        mark,
        height=110 + row_height * len(rows),
        showlegend=False,
        xaxis=theme.axis(f"{statistic.label} without it"),
        yaxis=theme.axis(tickvals=places, showticklabels=False, showgrid=True, range=[len(rows) - 0.6, -1]),
        annotations=[{"text": name, "y": place, "showarrow": False, **above} for place, name in enumerate(names)],
        shapes=[theme.guide(scale * value, 0, scale * value, 1, yref="paper")],
    )


def against_others(found: Sequence[Difference], mark: str = "") -> vega.Spec:
    """A claim's paired differences with their intervals, against a line at zero."""
    ends = [item.interval or (np.nan, np.nan) for item in found]
    is_mixed = len({item.statistic for item in found}) > 1
    names = [_contest(item, with_statistic=is_mixed) for item in found]
    frame = pd.DataFrame(ends, columns=["low", "high"]).assign(name=names, at=[item.difference for item in found])
    title = "Difference" if is_mixed else f"Difference in {found[0].statistic.name}"
    if unit := found[0].statistic.scale.unit:
        title += f" ({unit})"
    base = alt.Chart().encode(y=_names("name"))
    layers = alt.layer(
        base.mark_rule(color=theme.MODEL, size=2).encode(
            x=alt.X("low:Q", title=title, axis=alt.Axis(tickCount=6)), x2="high:Q"
        ),
        base.mark_point(color=theme.MODEL, filled=True, size=90, opacity=1).encode(x="at:Q"),
        alt.Chart().mark_rule(color=theme.BASELINE, strokeDash=[4, 4]).encode(x=alt.datum(0)),
    )
    return vega.spec(layers.properties(height=80 + (38 if len(frame) < 10 else 22) * len(frame)), frame, mark)


def _contest(item: Difference, *, with_statistic: bool) -> str:
    statistic = item.statistic.label.partition(" (")[0]
    return f"{statistic}, against {item.id}" if with_statistic else f"Against {item.id}"


def _names(field: str) -> alt.Y:
    """An axis of names, each on as many lines as a phone needs."""
    wrapped = "split(replace(datum.label, /(.{14,26}) /g, '$1\\n'), '\\n')"
    axis = alt.Axis(labelLimit=0, labelExpr=f"length(datum.label) > 28 ? {wrapped} : datum.label")
    return alt.Y(f"{field}:N", sort=None, title=None, axis=axis)


def inputs(found: Inputs, data: ClaimRows, mark: str = "") -> vega.Spec:
    """Each input's own AUC, as a step from chance, against a line at that of the whole score."""
    frame = pd.DataFrame({"name": map(data.title, found.aucs), "auc": found.aucs.values()})
    frame = frame.assign(text=frame["auc"].map(phrases.number)).sort_values("auc", ascending=False, kind="stable")
    title = f"AUC alone (dashed: the whole score, {phrases.number(found.whole)})"
    x = alt.X("auc:Q", title=title, scale=alt.Scale(domain=[0, 1.1]), axis=alt.Axis(values=[0, 0.25, 0.5, 0.75, 1]))
    base = alt.Chart().encode(x=x, y=_names("name"))
    layers = alt.layer(
        base.mark_rule(color=theme.GUIDE).encode(x2=alt.datum(0.5)),
        alt.Chart().mark_rule(color=theme.BASELINE, strokeDash=[4, 4]).encode(x=alt.datum(found.whole)),
        base.mark_point(color=theme.MODEL, filled=True, size=90, opacity=1),
        base.mark_text(color=theme.MODEL, dy=-11).encode(text="text:N"),
    )
    return vega.spec(layers.properties(height=80 + 32 * len(frame)), frame, mark)
