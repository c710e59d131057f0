"""A study's scores ranked, and each score by subgroup."""

from collections.abc import Sequence
from functools import cache

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.charts import theme, vega
from gaia_core.claims.rank import Ranking
from gaia_core.claims.statistics import Statistic
from gaia_core.claims.subgroups import Forest
from gaia_core.text import phrases

MOST_ROWS = 60
MOST_COLUMNS = 20
SIGNS = {"reproduced": "✓", "consistent": "≈", "differs": "✕", "unavailable": "○"}

Ends = tuple[float, float] | None


def _whiskers(ends: Sequence[Ends], colour: str, first: int = 0, **options: object) -> theme.Trace:
    """Each row's interval as a line. Markers at its ends make Plotly leave room for them."""
    known = [(place, pair) for place, pair in enumerate(ends, first) if pair]
    xs = [x for _, pair in known for x in (*pair, None)]
    ys = [y for place, _ in known for y in (place, place, None)]
    style = {"mode": "lines+markers", "line": {"color": colour, "width": 2}, "marker": {"color": colour, "size": 1}}
    return theme.points(xs, ys, hoverinfo="skip", **style, **options)


def _upright(x: float | None, axis: str = "x") -> list[dict[str, object]]:
    return [] if x is None else [theme.guide(x, 0, x, 1, xref=axis, yref="paper")]


def _remark(text: str, row: int, x: float = 0.5) -> dict[str, object]:
    """Words on a row."""
    font = {"size": 11, "color": theme.BASELINE}
    return {
        "text": theme.plain(text),
        "xref": "paper",
        "x": x,
        "y": row,
        "xanchor": "center",
        "showarrow": False,
        "font": font,
    }


def _with_interval(statistic: Statistic, value: float | None, ends: Ends, *, sign: bool = False) -> str:
    return statistic.text(value, sign=sign) + (f" ({statistic.span(ends, sign=sign)})" if ends else "")


def ranking(found: Ranking, mark: str = "") -> go.Figure:
    """Each score with its interval and, beside it, its paired difference."""
    rows, statistic = found.scores[:MOST_ROWS], found.statistic
    places, ids = range(len(rows)), [row.score for row in rows]
    hover = [
        f"{theme.plain(row.column)}: {_with_interval(statistic, row.value, row.interval)}<br>"
        f"{phrases.count(row.n, 'patient')}"
        for row in rows
    ]
    marker = {"color": theme.MODEL, "size": 10, "opacity": 1}
    traces = [
        _whiskers([row.interval for row in rows], theme.MODEL),
        theme.points([row.value for row in rows], places, customdata=ids, text=hover, marker=marker),
    ]
    is_paired = found.is_paired
    layout = {
        "xaxis": theme.axis(found.label, showgrid=True, domain=[0, 0.52 if is_paired else 1], nticks=5),
        "shapes": _upright(statistic.chance),
        "annotations": [_remark("no value", at, 0.26) for at, row in enumerate(rows) if row.value is None],
    }
    if is_paired:
        hover = [
            f"{theme.plain(row.column)}: "
            + _with_interval(statistic, row.difference, row.difference_interval, sign=True)
            + ("" if row.p_adjusted is None else f"<br>adjusted p = {phrases.precise(row.p_adjusted)}")
            for row in rows
        ]
        symbols = ["square" if row.is_told_apart else "square-open" for row in rows]
        marker = {"color": theme.MEASURED, "size": 9, "symbol": symbols, "opacity": 1}
        differences = [row.difference for row in rows]
        traces += [
            _whiskers([row.difference_interval for row in rows], theme.MEASURED, xaxis="x2"),
            theme.points(differences, places, customdata=ids, text=hover, marker=marker, xaxis="x2"),
        ]
        title = theme.wrapped(f"Difference from {found.figure.score.column}", 24)
        layout["xaxis2"] = theme.axis(showgrid=True, domain=[0.58, 1], nticks=4) | {"title": {"text": title}}
        layout["shapes"] += _upright(0, "x2")
    y_axis = theme.named_axis([row.column for row in rows], MOST_ROWS)
    return theme.figure(traces, mark, height=_height(len(rows)), showlegend=False, yaxis=y_axis, **layout)


def ranking_legend(found: Ranking) -> list[str]:
    """How to read the `ranking`."""
    sentences = {
        "Lines are 95% intervals.": any(row.interval for row in found.scores),
        "A filled square has Holm's p below 0.05.": any(row.p is not None for row in found.scores),
        f"The best {MOST_ROWS} scores are drawn.": len(found.scores) > MOST_ROWS,
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _height(rows: int) -> int:
    return 100 + rows * (40 if rows < 7 else 28 if rows < 20 else 20)


def forest(found: Forest, mark: str = "") -> go.Figure:
    """A row for each subgroup, with an open mark if it is small, above the pooled and the within-group figure."""
    rows, statistic, totals = found.subgroups[:MOST_ROWS], found.statistic, found.totals
    every = [*rows, *totals]
    hover = [
        f"{theme.plain(row.name)}: {_with_interval(statistic, row.value, row.interval)}<br>{theme.plain(row.remark)}"
        for row in every
    ]
    sizes = 7 + 9 * np.sqrt(np.array([row.n for row in rows]) / max([1, *(row.n for row in rows)]))
    symbols = ["square-open" if row.is_small else "square" for row in rows]
    traces = [
        _whiskers([row.interval for row in rows], theme.MODEL),
        _whiskers([row.interval for row in totals], theme.MEASURED, len(rows)),
        theme.points(
            [row.value for row in rows],
            range(len(rows)),
            customdata=[row.claim for row in rows],
            text=hover[: len(rows)],
            marker={"color": theme.MODEL, "size": list(sizes), "symbol": symbols, "opacity": 1},
        ),
        theme.points(
            [row.value for row in totals],
            range(len(rows), len(every)),
            customdata=[found.pooled.claim] * len(totals),
            text=hover[len(rows) :],
            marker={"color": theme.MEASURED, "size": 14, "symbol": "diamond", "opacity": 1},
        ),
    ]
    names = [f"{row.name} ({row.n:,}{', small' if row.is_small else ''})" for row in rows]
    beside = {"xanchor": "left", "xshift": 8}
    rule = theme.guide(0, len(rows) - 0.5, 1, len(rows) - 0.5, xref="paper")
    return theme.figure(
        traces,
        mark,
        height=_height(len(every)),
        showlegend=False,
        xaxis=theme.axis(found.title, showgrid=True),
        yaxis=theme.named_axis([*names, *(row.name for row in totals)], len(every)),
        shapes=[rule, *_upright(statistic.chance)],
        margin={"l": 8, "r": 56, "t": 28, "b": 8},
        annotations=[
            _remark(row.lack, at) if row.value is None else _remark(statistic.text(row.value), at, 1) | beside
            for at, row in enumerate(every)
        ],
    )


def heatmap(cells: pd.DataFrame, statistic: Statistic, chosen: str = "", mark: str = "") -> vega.Spec:
    """Scores by subgroups, each cell with the sign of its status. A click picks a `score` and a `subgroup`.

    Blue is better and orange worse than chance. For a statistic that has no one value at chance, darker is better.
    """
    chance = statistic.chance
    shown = cells["subgroup"].isin(cells["subgroup"].unique()[: MOST_COLUMNS + 1])
    cells = cells[shown & cells["score"].isin(cells["score"].unique()[:MOST_ROWS])]
    value = cells["value"].astype(float)
    worst = value.min() if statistic.higher_is_better else value.max()
    lead = (value - (worst if chance is None else chance)) * (1 if statistic.higher_is_better else -1)
    frame = cells[["score", "column", "subgroup", "heading", "n", "reported", "status"]].assign(
        shade=(lead / (lead.abs().max() or 1)).round(3),
        brief=value.map(_brief),
        sign=cells["status"].map(SIGNS).where(cells["reported"] != "none", ""),
        text=cells["text"].where(value.notna(), cells["remark"]),
        chosen=cells["claim"] == chosen,
    )
    scores, subgroups = cells["score"].nunique(), cells["subgroup"].nunique()
    return vega.filled(_heatmap(scores, subgroups), frame, mark)


def legend(cells: pd.DataFrame, statistic: Statistic) -> str:
    """How to read the `heatmap` of these cells."""
    counts = cells["status"][cells["reported"] != "none"].value_counts()
    signs = phrases.listing(f"{SIGNS[status]} {status} ({n:,})" for status, n in counts.items())
    shades = f"Darker is {'higher' if statistic.higher_is_better else 'lower'}."
    if statistic.chance is not None:
        shades = f"Blue is above chance, {statistic.chance:g}, and orange below."
    sentences = [shades, f"Against the reported figure: {signs}." if signs else "No cell is a reported figure."]
    if cells["value"].isna().any():
        sentences.append("A grey cell has no value.")
    if cells["subgroup"].nunique() > MOST_COLUMNS + 1:
        sentences.append(f"The {MOST_COLUMNS} largest subgroups are drawn.")
    if cells["score"].nunique() > MOST_ROWS:
        sentences.append(f"The first {MOST_ROWS} scores are drawn.")
    return " ".join(sentences)


def _brief(value: float) -> str:
    if np.isnan(value):
        return "–"
    return phrases.number(value, 2 if abs(value) < 10 else 0)


@cache
def _heatmap(rows: int, columns: int) -> vega.Spec:
    """Where a cell is too narrow for its number, as on a phone, it keeps its sign."""
    is_crowded = columns > 5
    above = alt.Axis(orient="top", labelAngle=-40 if is_crowded else 0, labelOverlap=False, labelLimit=150)
    tips = {"column:N": "Score", "heading:N": "Subgroup", "n:Q": "Patients", "text:N": "Recomputed"}
    tips |= {"reported:N": "Reported", "status:N": "Status"}
    base = alt.Chart().encode(
        x=alt.X("heading:N", sort=None, title=None, axis=above),
        y=alt.Y("column:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False, labelLimit=160)),
        tooltip=[alt.Tooltip(field, title=title) for field, title in tips.items()],
    )
    scale = alt.Scale(domain=[-1, 0, 1], range=["#ec9a5f", "#f3f3f5", "#4fb0da"], interpolate="rgb")
    fill = alt.when("isValid(datum.shade)").then(alt.Color("shade:Q", scale=scale, legend=None))
    tiles = base.mark_rect(cursor="pointer", stroke="white", strokeWidth=0.5, invalid=None)
    words = f"width / {columns} < 38 ? datum.sign : trim(datum.brief + ' ' + datum.sign)"
    layers = alt.layer(
        tiles.encode(color=fill.otherwise(alt.value("#c9ccd2"))).add_params(vega.pick("score", "subgroup")),
        base.transform_calculate(words=words)
        .mark_text(cursor="pointer", color="#20202c", fontSize=11)
        .encode(text="words:N"),
        base.mark_rect(filled=False, color=theme.CHOSEN, strokeWidth=3).encode(
            opacity=alt.when("datum.chosen").then(alt.value(1)).otherwise(alt.value(0))
        ),
    )
    return vega.template(layers.properties(height=(120 if is_crowded else 50) + rows * (34 if rows < 10 else 19)))
