"""Standings as rows of points: against a reference, task by task, and repeat by repeat."""

import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, TypeVar

import plotly.graph_objects as go

from gaia_core.embeddings.boards import sentences
from gaia_core.embeddings.boards.catalog import OVERALL, metric
from gaia_core.embeddings.boards.ranking import BoardRow
from gaia_core.embeddings.boards.view import BoardView
from gaia_core.embeddings.submissions.names import GENES, PCA, RANDOM
from gaia_core.embeddings.suite.folder import Task
from gaia_core.metrics.statistic import Statistic
from gaia_core.plots import theme
from gaia_core.plots.theme import Trace, plain
from gaia_core.text import phrases

R = TypeVar("R", bound=BoardRow)

MOST_MODELS = 12  # in a figure, besides the baselines, the reference and the chosen one; its table has all
PHONE_LINE = 48  # characters of a label that fit across a phone
_ROW, _LINE = 26, 16  # pixels for a row of points, and for each line of the label above it
_SHAPES = {"circle": "●○", "square": "■□", "diamond": "◆◇", "triangle-up": "▲△", "triangle-down": "▼▽", "star": "★☆"}
_BASELINE_SHAPES = {GENES: "diamond", PCA: "triangle-down", RANDOM: "square"}


@dataclass(frozen=True)
class Marker:
    """A colour and a shape, so that neither has to be seen alone. A hollow one hides no point under it."""

    name: str
    colour: str
    shape: str
    hollow: bool = False

    @property
    def glyph(self) -> str:
        return _SHAPES[self.shape][self.hollow]


@dataclass(frozen=True)
class ChartOptions:
    """`chosen` is the model to circle, `mark` a word such as "simulated", and `line` where a label wraps."""

    chosen: str = ""
    mark: str = ""
    line: int = PHONE_LINE


@dataclass(frozen=True)
class _Point:
    row: BoardRow
    x: float
    place: int  # counted from the top
    id: str  # what a click gives
    hover: str


def differences(view: BoardView, column: str, look: ChartOptions) -> go.Figure:
    """Each row less the reference in one column, with the 95% interval; on a board of one row, its score."""
    heading = view.board.heading(column)
    points, labels, bars = [], [], []
    for place, entry in enumerate(shown(view, view.entries, look.chosen)):
        score, gap = entry.columns[column].value, view.difference(entry, column)
        x, hover = 0 if view.reference else score, f"{plain(heading)} {phrases.number(score)}"
        if gap:
            x, hover = gap.value, f"{hover}<br>Difference {sentences.span(gap)}"
            bars += [(gap.low, place), (gap.high, place), (None, None)]
        points.append(_Point(entry, x, place, entry.model, hover))
        number = f"{entry.rank}. " if column == OVERALL else ""
        labels.append(f"{number}{entry.label} · {phrases.number(score)} · {' '.join(entry.groups[column])}")
    traces = _markers(points, look.chosen)
    if view.reference is None:
        return _figure(traces, labels, heading, None, look)
    line = {"color": theme.BASELINE, "width": 2}
    xs, ys = zip(*bars, strict=True) if bars else ((), ())
    intervals = theme.points(xs, ys, mode="lines", line=line, name="95% interval", hoverinfo="skip")
    title = f"{heading}, less {sentences.called(view.reference)}"
    return _figure([intervals, *traces], labels, title, 0, look)


def by_task(view: BoardView, tasks: tuple[Task, ...], look: ChartOptions) -> go.Figure:
    """One row a task, with a point for each model. The tasks share one metric. Its legend is `board_tables.key`."""
    unit = metric(tasks[0])
    markers = own_markers(view, look.chosen)
    points = [
        _Point(row, score.score, place, task.id, f"{unit.name} {phrases.number(score.score)}")
        for place, task in enumerate(tasks)
        for row in markers
        if (score := row.tasks.get(task.id))
    ]
    sizes = (f"({sentences.task_card(task)['Patients']}\N{NO-BREAK SPACE}patients)" for task in tasks)
    labels = [f"{sentences.task_name(task)} {size}" for task, size in zip(tasks, sizes, strict=True)]
    traces = _markers(points, look.chosen, markers.__getitem__)
    return _figure(traces, labels, _with_chance(unit), unit.scale.chance, look, legend=False)


def repeats(view: BoardView, look: ChartOptions) -> go.Figure:
    """Each model's score on a board of one task, with a tick for each repeat."""
    (task,) = view.board.tasks
    unit, entries = metric(task), shown(view, view.entries, look.chosen)
    points = [
        _Point(entry, entry.score, place, entry.model, f"{unit.name} {phrases.number(entry.score)}")
        for place, entry in enumerate(entries)
    ]
    traces = _markers(points, look.chosen)
    ticks = [(value, place) for place, entry in enumerate(entries) for value in entry.tasks[task.id].repeats]
    if len(ticks) > len(entries):
        marker = {"symbol": "line-ns-open", "size": 9, "color": theme.MODEL, "opacity": 0.5, "line": {"width": 2}}
        traces.insert(0, theme.points(*zip(*ticks, strict=True), marker=marker, name="One repeat", hoverinfo="skip"))
    labels = [f"{entry.rank}. {entry.label} · {phrases.number(entry.score)}" for entry in entries]
    return _figure(traces, labels, _with_chance(unit), unit.scale.chance, look)


def shown(view: BoardView, rows: Sequence[R], chosen: str) -> list[R]:
    """The rows that a figure has room for."""
    return [
        row
        for place, row in enumerate(rows)
        if place < MOST_MODELS or row.baseline or row is view.reference or row.model == chosen
    ]


def subset_note(view: BoardView, rows: Sequence[BoardRow], chosen: str = "") -> str:
    """Says so if a figure leaves some of these rows out."""
    drawn = len(shown(view, rows, chosen))
    return f"The picture has {drawn} of the {len(rows):,} rows, and the table has all." if drawn < len(rows) else ""


def own_markers(view: BoardView, chosen: str = "") -> dict[BoardRow, Marker]:
    """A marker for each row of `by_task`, where no label names it. A "+ HVG" row has its model's, but hollow."""
    rows = shown(view, view.rows, chosen)
    models = list(dict.fromkeys(row.submitter for row in rows if not row.baseline))

    def marker(row: BoardRow) -> Marker:
        if row.baseline:
            return replace(_kind(row), name=row.label, shape=_BASELINE_SHAPES.get(row.model, "square"))
        place = models.index(row.submitter)
        colour, shape = theme.CATEGORIES[place % len(theme.CATEGORIES)], list(_SHAPES)[place % len(_SHAPES)]
        return Marker(row.label, colour, shape, hollow=row.with_genes)

    return {row: marker(row) for row in rows}


def _kind(row: BoardRow) -> Marker:
    if row.baseline:
        return Marker("Baseline", theme.BASELINE, "square", hollow=True)
    if row.with_genes:
        return Marker("Model + HVG", theme.MEASURED, "triangle-up")
    return Marker("Model", theme.MODEL, "circle")


def _markers(points: Sequence[_Point], chosen: str, marker_of: Callable[[BoardRow], Marker] = _kind) -> list[Trace]:
    by_marker: dict[Marker, list[_Point]] = {}
    for point in points:
        by_marker.setdefault(marker_of(point.row), []).append(point)
    traces = []
    for marker, marked in by_marker.items():
        symbol, outline = (f"{marker.shape}-open", 2) if marker.hollow else (marker.shape, 0)
        traces.append(
            theme.points(
                [point.x for point in marked],
                [point.place for point in marked],
                name=plain(marker.name),
                customdata=[point.id for point in marked],
                text=[f"{plain(point.row.model)}<br>{point.hover}" for point in marked],
                marker={"color": marker.colour, "symbol": symbol, "size": 11, "opacity": 1, "line": {"width": outline}},
                selected={"marker": {"opacity": 1}},
                unselected={"marker": {"opacity": 1}},
            )
        )
    if picked := [(point.x, point.place) for point in points if point.row.model == chosen]:
        ring = {"symbol": "circle-open", "size": 22, "color": theme.CHOSEN, "line": {"width": 2.5}}
        traces.append(theme.points(*zip(*picked, strict=True), marker=ring, hoverinfo="skip", showlegend=False))
    return traces


def _with_chance(unit: Statistic) -> str:
    return f"{unit.name} (chance is {unit.scale.chance:g})"


def _span(traces: Sequence[Trace], guide: float | None) -> list[float]:
    xs = [x for trace in traces for x in (*trace["x"], guide) if x is not None and math.isfinite(x)] or [guide or 0]
    room = max(0.06 * (max(xs) - min(xs)), 0.01)
    return [min(xs) - room, max(xs) + room]


def _wrapped(text: str, line: int) -> list[str]:
    """Capitals are about a third wider than other letters, so a text with many gets shorter lines."""
    wide = sum(letter.isupper() or not letter.isascii() for letter in text) / max(len(text), 1)
    return [plain(part) for part in textwrap.wrap(text, round(line / (1 + max(wide - 0.2, 0))))]


def _figure(
    traces: list[Trace],
    labels: Sequence[str],
    title: str,
    guide: float | None,
    look: ChartOptions,
    *,
    legend: bool = True,
) -> go.Figure:
    """A label sits above its row, where it takes no width from the points on a phone. The y axis is in pixels.

    The guide is drawn row by row, so that it crosses no label.
    """
    lines = [_wrapped(label, look.line) for label in labels]
    depths = list(accumulate(_ROW + _LINE * len(label_lines) for label_lines in lines))
    placed = [trace | {"y": [None if place is None else depths[place] for place in trace["y"]]} for trace in traces]
    above: dict[str, Any] = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "yshift": 9}
    above |= {"align": "left", "showarrow": False, "font": {"size": 13}, "borderpad": 0}
    title_lines = _wrapped(title, look.line)
    across = theme.axis(showgrid=False, range=_span(traces, guide)) | {"title": {"text": "<br>".join(title_lines)}}
    stroke = {"color": theme.BASELINE, "width": 1.5}
    guides = [] if guide is None else [theme.guide(guide, y - 9, guide, y + 14, line=stroke) for y in depths]
    return theme.figure(
        placed,
        look.mark,
        height=(125 if legend else 90) + depths[-1] + _LINE * len(title_lines),
        showlegend=legend,
        xaxis=across,
        yaxis=theme.axis(range=[depths[-1] + 16, 8], tickvals=depths, showticklabels=False, automargin=False),
        annotations=[
            above | {"y": depth, "text": "<br>".join(label_lines)}
            for label_lines, depth in zip(lines, depths, strict=True)
        ],
        shapes=guides,
    )
