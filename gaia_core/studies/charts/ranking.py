"""A study's scores ranked, and each score by subgroup."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gaia_core.metrics.statistic import Statistic
from gaia_core.plots import theme
from gaia_core.studies.ranking import Ranking
from gaia_core.studies.subgroups import Forest
from gaia_core.text import phrases

MOST_ROWS = 60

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
        f"{theme.plain(row.title)}: {_with_interval(statistic, row.value, row.interval)}<br>"
        f"{phrases.count(row.n, 'patient')}"
        for row in rows
    ]
    marker = {"color": theme.MODEL, "size": 10, "opacity": 1}
    traces = [
        _whiskers([row.interval for row in rows], theme.MODEL),
        theme.points([row.value for row in rows], places, customdata=ids, text=hover, marker=marker),
    ]
    is_paired = found.is_paired
    layout: dict[str, Any] = {
        "xaxis": theme.axis(found.label, showgrid=True, domain=[0, 0.52 if is_paired else 1], nticks=5),
        "shapes": _upright(statistic.scale.chance),
        "annotations": [_remark("no value", at, 0.26) for at, row in enumerate(rows) if row.value is None],
    }
    if is_paired:
        hover = [
            f"{theme.plain(row.title)}: "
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
        title = theme.wrapped(f"Difference from {found.figure.score.label}", 24)
        layout["xaxis2"] = theme.axis(showgrid=True, domain=[0.58, 1], nticks=4) | {"title": {"text": title}}
        layout["shapes"] += _upright(0, "x2")
    y_axis = theme.named_axis([row.title for row in rows], MOST_ROWS)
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
        shapes=[rule, *_upright(statistic.scale.chance)],
        margin={"l": 8, "r": 56, "t": 28, "b": 8},
        annotations=[
            _remark(row.lack, at) if row.value is None else _remark(statistic.text(row.value), at, 1) | beside
            for at, row in enumerate(every)
        ],
    )
