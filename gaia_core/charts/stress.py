"""Nulls, influence and paired differences."""

from collections.abc import Sequence
from typing import Literal

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.charts import theme, vega
from gaia_core.claims.statistics import Statistic
from gaia_core.claims.stress.alternatives import Difference
from gaia_core.claims.stress.nulls import Null
from gaia_core.stats.weighted import Array

MOST_BARS = 60
MOST_INFLUENTIAL = 12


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
    text = at.mark_text(align=side, dx=-5 if side == "right" else 5, baseline="top", y=0, color=theme.CHOSEN)
    layers = alt.layer(drawn, at.mark_rule(color=theme.CHOSEN, size=2), text.encode(text=alt.value(titles[2])))
    return vega.spec(layers.properties(height=230), bars.assign(real=pd.Series([real])), mark)


def null(found: Null, mark: str = "") -> vega.Spec:
    share = "Share of draws" if found.shares is None else "Share of assignments"
    titles = found.statistic.label, share, f"real {found.statistic.text(found.real)}"
    return distribution(found.values, found.shares, found.real, titles, mark)


def influence(rows: pd.DataFrame, statistic: Statistic, value: float, mark: str = "") -> go.Figure:
    """The figure without each of the most influential rows or groups, as a step from its real value."""
    rows, scale = rows.head(MOST_INFLUENTIAL), 100 if statistic.unit == "%" else 1
    places = list(range(len(rows)))
    hover = [f"Without {theme.plain(row.name)}: {statistic.text(row.value)}" for row in rows.itertuples()]
    marker = {"color": theme.MODEL, "size": 11}
    dots = theme.points(scale * rows["value"], places, customdata=rows["id"].tolist(), text=hover, marker=marker)
    return theme.figure(
        [theme.stems(scale * value, scale * rows["value"]), dots],
        mark,
        height=110 + 24 * len(rows),
        showlegend=False,
        xaxis=theme.axis(f"{statistic.label} without it"),
        yaxis=theme.named_axis(rows["name"]),
        shapes=[theme.guide(scale * value, 0, scale * value, 1, yref="paper")],
    )


def against_others(found: Sequence[Difference], mark: str = "") -> vega.Spec:
    """A claim's paired differences with their intervals, against a line at zero."""
    ends = [item.interval or (np.nan, np.nan) for item in found]
    names = [f"{item.statistic.label.partition(' (')[0]}, against {item.id}" for item in found]
    frame = pd.DataFrame(ends, columns=["low", "high"]).assign(name=names, at=[item.difference for item in found])
    title = "Difference (points)" if found[0].statistic.unit else "Difference"
    base = alt.Chart().encode(
        y=alt.Y(
            "name:N",
            sort=None,
            title=None,
            axis=alt.Axis(labelLimit=300, labelExpr="split(datum.label, ', ')", labelOffset=-6),
        )
    )
    layers = alt.layer(
        base.mark_rule(color=theme.MODEL, size=2).encode(x=alt.X("low:Q", title=title), x2="high:Q"),
        base.mark_point(color=theme.MODEL, filled=True, size=90, opacity=1).encode(x="at:Q"),
        alt.Chart().mark_rule(color=theme.BASELINE, strokeDash=[4, 4]).encode(x=alt.datum(0)),
    )
    return vega.spec(layers.properties(height=80 + 38 * len(frame)), frame, mark)
