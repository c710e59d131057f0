"""Figures with their intervals, a row each: a study's scores ranked, and one score's forest plot."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.plots import theme
from gaia_core.studies.forest import Forest, with_interval
from gaia_core.studies.ranking import Ranked, Ranking
from gaia_core.text import phrases

MOST_ROWS = 60
WIDEST_RATIO = 1000  # an interval is drawn no further from 1 than this, unless a value lies beyond


def log_axis(title: str, numbers: Iterable[float], **options: Any) -> dict[str, Any]:
    """A log axis that holds these ratios and 1, with round ticks."""
    logs = np.log10([1.0, *numbers])
    margin = max(0.06 * np.ptp(logs), 0.03)
    low, high = float(logs.min() - margin), float(logs.max() + margin)
    steps = next(steps for widest, steps in _TICKS if high - low < widest)
    powers = range(math.floor(low), math.ceil(high) + 1)
    ticks = [step * 10.0**power for power in powers if power % math.ceil(len(powers) / 8) == 0 for step in steps]
    labels = {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks], "tickangle": 0}
    return theme.axis(title, type="log", range=[low, high], showgrid=True, **labels, **options)


_TICKS = ((0.45, (1, 1.2, 1.5, 2, 2.5, 4, 6, 8)), (1.1, (1, 1.5, 2, 3, 5, 7)), (2.2, (1, 2, 5)), (math.inf, (1,)))


def _value_axis(
    statistic: Statistic, title: str, figures: Sequence[tuple[float | None, Ends | None]], **options: Any
) -> dict[str, Any]:
    if statistic.scale.kind != "ratio":
        return theme.axis(title, showgrid=True, nticks=6, **options)
    ends = [float(np.clip(end, 1 / WIDEST_RATIO, WIDEST_RATIO)) for _, pair in figures for end in pair or ()]
    return log_axis(title, [*ends, *(value for value, _ in figures if value)], **options)


def _whiskers(ends: Sequence[Ends | None], colour: str, first: int = 0, **options: object) -> theme.Trace:
    """Each row's interval as a line. Markers at its ends make Plotly leave room for them."""
    known = [(place, pair) for place, pair in enumerate(ends, first) if pair]
    xs = [x for _, pair in known for x in (*pair, None)]
    ys = [y for place, _ in known for y in (place, place, None)]
    style = {"mode": "lines+markers", "line": {"color": colour, "width": 2}, "marker": {"color": colour, "size": 1}}
    return theme.points(xs, ys, hoverinfo="skip", **style, **options)


def _upright(x: float | None, axis: str = "x") -> list[dict[str, object]]:
    return [] if x is None else [theme.guide(x, 0, x, 1, xref=axis, yref="paper")]


def _no_effect(statistic: Statistic) -> list[dict[str, object]]:
    return _upright(statistic.scale.chance if statistic.scale.ideal is None else statistic.scale.ideal)


def _height(names: Sequence[str]) -> int:
    has_two_lines = any(len(name) > theme.LONGEST_NAME for name in names)
    return 100 + len(names) * (36 if len(names) < 7 else 28 if len(names) < 13 or has_two_lines else 19)


def best_rows(ranking: Ranking, most: int, also: str = "") -> list[Ranked]:
    """The best scores, and the one named if it is not among them. Scores that are one figure share a row."""
    rows: dict[str, Ranked] = {}
    for row in ranking.scores:
        if row.title not in rows or row.score == also:
            rows[row.title] = row
    return [row for place, row in enumerate(rows.values()) if place < most or row.score == also]


def ranking(ranking: Ranking, mark: str = "", most: int = MOST_ROWS, also: str = "") -> go.Figure:
    """Each of the `best_rows` with its interval and, beside it, its paired difference."""
    rows, statistic = best_rows(ranking, most, also), ranking.statistic
    places, ids, names = range(len(rows)), [row.score for row in rows], [row.title for row in rows]
    hover = [
        f"{theme.plain(row.title)}: {with_interval(statistic, row.value, row.interval)}<br>"
        f"{phrases.count(row.n, 'patient')}"
        for row in rows
    ]
    marker = {"color": theme.MODEL, "size": 10, "opacity": 1}
    traces = [
        _whiskers([row.interval for row in rows], theme.MODEL),
        theme.points([row.value for row in rows], places, customdata=ids, text=hover, marker=marker),
    ]
    figures = [(row.value, row.interval) for row in rows]
    absent = {"text": "no value", "xref": "paper", "x": 0.26, "showarrow": False, "font": {"color": theme.BASELINE}}
    layout: dict[str, Any] = {
        "xaxis": _value_axis(statistic, ranking.label, figures, domain=[0, 0.52 if ranking.is_paired else 1]),
        "yaxis": theme.named_axis(names, len(names)),
        "shapes": _no_effect(statistic),
        "annotations": [absent | {"y": place} for place, row in enumerate(rows) if row.value is None],
    }
    if len(rows) > most:
        layout["shapes"].append(theme.guide(0, most - 0.5, 1, most - 0.5, xref="paper"))
    if ranking.is_paired:
        traces += _differences(rows, statistic)
        layout["xaxis2"] = theme.axis("Difference", showgrid=True, domain=[0.58, 1], nticks=4)
        layout["shapes"] += _upright(0, "x2")
    return theme.figure(traces, mark, height=_height(names), showlegend=False, **layout)


def _differences(rows: Sequence[Ranked], statistic: Statistic) -> list[theme.Trace]:
    hover = [
        f"{theme.plain(row.title)}: "
        + with_interval(statistic, row.difference, row.difference_interval, sign=True)
        + ("" if row.p_adjusted is None else f"<br>adjusted p = {phrases.precise(row.p_adjusted)}")
        for row in rows
    ]
    symbols = ["square" if row.is_told_apart else "square-open" for row in rows]
    marker = {"color": theme.MEASURED, "size": 9, "symbol": symbols, "opacity": 1}
    differences, ids = [row.difference for row in rows], [row.score for row in rows]
    return [
        _whiskers([row.difference_interval for row in rows], theme.MEASURED, xaxis="x2"),
        theme.points(differences, range(len(rows)), customdata=ids, text=hover, marker=marker, xaxis="x2"),
    ]


def ranking_legend(ranking: Ranking, most: int = MOST_ROWS) -> list[str]:
    """How to read the `ranking`."""
    sentences = {
        f"These are the best {most} of {len(ranking.scores):,} scores.": len(ranking.scores) > most,
        "Lines are 95% intervals.": any(row.interval for row in ranking.scores),
        f"Differences are from {ranking.estimand.score_title}.": ranking.is_paired,
        "A filled square has Holm's p below 0.05.": any(row.difference_interval for row in ranking.scores),
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def forest(forest: Forest, mark: str = "") -> go.Figure:
    """A row for each subgroup, with an open mark if it is small, above the totals. Values are printed on the right."""
    rows, statistic, totals = forest.subgroups[:MOST_ROWS], forest.statistic, forest.totals
    every = [*rows, *totals]
    hover = [f"{theme.plain(row.name)}: {theme.plain(row.text)}<br>{theme.wrapped(row.remark, 60)}" for row in every]
    sizes = 7 + 9 * np.sqrt(np.array([row.n for row in rows]) / max([1, *(row.n for row in rows)]))
    symbols = ["square-open" if row.is_small else "square" for row in rows]
    traces = [
        _whiskers([row.interval for row in rows], theme.MODEL),
        _whiskers([row.interval for row in totals], theme.MEASURED, len(rows)),
        theme.points([None], [0], yaxis="y2", hoverinfo="skip"),  # an axis with no trace is not drawn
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
            customdata=[forest.pooled.claim] * len(totals),
            text=hover[len(rows) :],
            marker={"color": theme.MEASURED, "size": 14, "symbol": "diamond", "opacity": 1},
        ),
    ]
    names = [f"{row.name} ({row.n:,}{', small' if row.is_small else ''})" for row in rows]
    names += [row.name for row in totals]
    values = {"ticktext": [theme.plain(row.text) for row in every], "side": "right", "overlaying": "y"}
    return theme.figure(
        traces,
        mark,
        height=_height(names),
        showlegend=False,
        xaxis=_value_axis(statistic, statistic.label, [(row.value, row.interval) for row in every]),
        yaxis=theme.named_axis(names, len(every)),
        yaxis2=theme.named_axis(names, len(every)) | values,
        shapes=[theme.guide(0, len(rows) - 0.5, 1, len(rows) - 0.5, xref="paper"), *_no_effect(statistic)],
    )
