"""Standings as rows of points: against the gene baseline, task by task, and repeat by repeat."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from gaia_core.charts import theme
from gaia_core.charts.theme import Trace, plain
from gaia_core.probe.boards.catalog import Board
from gaia_core.probe.boards.ranking import Entry, Standings, Unranked
from gaia_core.probe.boards.tables import MEAN
from gaia_core.probe.submissions.names import GENES, marked
from gaia_core.probe.suite.folder import CHANCE, METRIC_NAMES, Task
from gaia_core.text import phrases

MOST_MODELS = 15  # in a figure, besides the baselines and the chosen one; its table has all
_LONGEST_LABEL = 58
_GAP = 1.7  # rows between two panels, for an axis
_KINDS = {  # colour and symbol, so that neither has to be seen alone; a baseline is hollow, and hides no model
    "Model": (theme.MODEL, "circle", 11),
    "Gene baseline": (theme.BASELINE, "diamond-open", 13),
    "Other baseline": (theme.BASELINE, "square-open", 13),
}
_Point = tuple[Entry | Unranked, float, float, str, str]  # whose it is, x, y, its id, and what hovering shows


@dataclass(frozen=True)
class _Panel:
    """Labelled rows over one axis, with a dashed line at `guide`."""

    traces: list[Trace]
    labels: list[str]
    title: str
    guide: float | None


def against_genes(board: Board, standings: Standings, chosen: str = "", mark: str = "") -> go.Figure:
    """Each model's paired difference from the gene baseline with its interval; without that baseline, its score."""
    entries = _shown(standings, chosen)
    unit = MEAN if len(board.families) > 1 else METRIC_NAMES[board.tasks[0].metric]
    points: list[_Point] = []
    xs: list[float | None] = []
    ys: list[float | None] = []
    for row, entry in enumerate(entries):
        x, hover = (0.0 if standings.has_gene_baseline else entry.score), f"{unit} {phrases.number(entry.score)}"
        if difference := entry.versus_genes:
            x, hover = difference.value, f"{hover}<br>Against genes {difference}"
            xs += [difference.low, difference.high, None]
            ys += [row, row, None]
        points.append((entry, x, row, entry.model, hover))
    line = {"color": theme.BASELINE, "width": 2}
    bars = [theme.points(xs, ys, mode="lines", line=line, name="95% interval", hoverinfo="skip")] if xs else []
    labels = [f"{_label(entry)} · {phrases.number(entry.score)} · {' '.join(entry.groups)}" for entry in entries]
    title = f"Difference from the gene baseline in {unit}" if standings.has_gene_baseline else unit
    zero = 0 if standings.has_gene_baseline else None
    return _figure([_Panel([*bars, *_markers(points, chosen)], labels, title, zero)], mark)


def by_task(tasks: Sequence[Task], standings: Standings, chosen: str = "", mark: str = "") -> go.Figure:
    """One row a task, with a point for each model. Each metric has a panel and an axis of its own."""
    panels = [[task for task in tasks if task.metric == metric] for metric in dict.fromkeys(t.metric for t in tasks)]
    models: list[Entry | Unranked] = [*_shown(standings, chosen), *standings.unranked[:MOST_MODELS]]
    return _figure([_task_panel(own, models, chosen) for own in panels], mark)


def _task_panel(tasks: Sequence[Task], models: Sequence[Entry | Unranked], chosen: str) -> _Panel:
    points = [
        (model, score.score, float(row), task.id, f"{METRIC_NAMES[task.metric]} {phrases.number(score.score)}")
        for row, task in enumerate(tasks)
        for model in models
        if (score := model.tasks.get(task.id))
    ]
    labels = [plain(_short(f"{task.id}: {task.title}")) for task in tasks]
    return _Panel(_markers(points, chosen), labels, _metric_title(tasks[0]), CHANCE[tasks[0].metric])


def repeats(task: Task, standings: Standings, chosen: str = "", mark: str = "") -> go.Figure:
    """Each model's score on one task, with a tick for each repeat."""
    entries = _shown(standings, chosen)
    metric = METRIC_NAMES[task.metric]
    points: list[_Point] = [
        (entry, entry.score, row, entry.model, f"{metric} {phrases.number(entry.score)}")
        for row, entry in enumerate(entries)
    ]
    ticks = [(value, row) for row, entry in enumerate(entries) for value in entry.tasks[task.id].repeats]
    marker = {"symbol": "line-ns-open", "size": 12, "color": theme.BASELINE, "line": {"width": 2}}
    spread = theme.points(
        [x for x, _ in ticks], [y for _, y in ticks], marker=marker, name="One repeat", hoverinfo="skip"
    )
    traces = [spread] * (len(ticks) > len(entries)) + _markers(points, chosen)
    return _figure(
        [_Panel(traces, [_label(entry) for entry in entries], _metric_title(task), CHANCE[task.metric])], mark
    )


def _shown(standings: Standings, chosen: str) -> list[Entry]:
    ranked = enumerate(standings.ranked)
    return [entry for place, entry in ranked if place < MOST_MODELS or entry.baseline or entry.model == chosen]


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _label(entry: Entry) -> str:
    return plain(_short(f"{entry.rank}. {marked(entry.model, entry.baseline)}"))


def _metric_title(task: Task) -> str:
    return f"{METRIC_NAMES[task.metric]} (dashed: chance)"


def _kind(model: Entry | Unranked) -> str:
    return "Gene baseline" if model.model == GENES else "Other baseline" if model.baseline else "Model"


def _markers(points: Sequence[_Point], chosen: str) -> list[Trace]:
    traces = []
    for kind, (color, symbol, size) in _KINDS.items():
        if own := [point for point in points if _kind(point[0]) == kind]:
            models, xs, ys, ids, hovers = zip(*own, strict=True)
            text = [f"{plain(model.model)}<br>{hover}" for model, hover in zip(models, hovers, strict=True)]
            marker = {"color": color, "symbol": symbol, "size": size, "line": {"width": 2 * ("open" in symbol)}}
            steady = {"marker": {"opacity": 1}}
            traces.append(
                theme.points(xs, ys, name=kind, customdata=list(ids), text=text, marker=marker, unselected=steady)
            )
    if picked := [point[1:3] for point in points if point[0].model == chosen]:
        ring = {"symbol": "circle-open", "size": 22, "color": theme.CHOSEN, "line": {"width": 2.5}}
        traces.append(theme.points(*zip(*picked, strict=True), marker=ring, hoverinfo="skip", showlegend=False))
    return traces


def _span(panel: _Panel) -> list[float]:
    """The x range. Left to itself, Plotly would keep the points clear of the labels' whole width."""
    xs = [x for trace in panel.traces for x in trace["x"] if x is not None]
    xs += [] if panel.guide is None else [panel.guide]
    room = max(0.06 * (max(xs) - min(xs)), 0.01)
    return [min(xs) - room, max(xs) + room]


def _figure(panels: Sequence[_Panel], mark: str) -> go.Figure:
    """Panels, one under another. A label sits above its row, where it takes no width from the points on a phone."""
    top = total = sum(len(panel.labels) + _GAP for panel in panels) - _GAP
    traces: list[Trace] = []
    layout: dict[str, Any] = {"shapes": []}
    for panel, n in zip(panels, ("", "2"), strict=False):
        rows, named = range(len(panel.labels)), {trace.get("name") for trace in traces} | {None}
        place: dict[str, Any] = {
            "domain": [max(top - len(rows), 0) / total, top / total],
            "range": [len(rows) - 0.7, -0.7],
        }
        labels: dict[str, Any] = {"tickvals": list(rows), "ticktext": panel.labels, "ticklabelposition": "inside top"}
        place |= {"ticklabelshift": 7, "ticklabeloverflow": "allow", "automargin": False, "anchor": f"x{n}"}
        layout[f"xaxis{n}"] = theme.axis(panel.title, showgrid=False, anchor=f"y{n}", range=_span(panel))
        layout[f"yaxis{n}"] = theme.axis(**labels | place)
        if panel.guide is not None:
            layout["shapes"].append(theme.guide(panel.guide, 0, panel.guide, 1, xref=f"x{n}", yref=f"y{n} domain"))
        for trace in panel.traces:
            legend = {"showlegend": trace.get("name") not in named, "legendgroup": trace.get("name")}
            traces.append(trace | legend | {"xaxis": f"x{n}", "yaxis": f"y{n}"})
        top -= len(rows) + _GAP
    return theme.figure(traces, mark, height=round(135 + 46 * total), showlegend=True, **layout)
