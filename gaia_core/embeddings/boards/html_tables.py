"""Standings as HTML tables whose headings and names wrap, for the page and the report.

A cell leads somewhere through `link(text, **changes)`, which is given the URL parameters that the cell sets.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from importlib.resources import files

from markupsafe import Markup, escape

from gaia_core.embeddings.boards import sentences
from gaia_core.embeddings.boards.catalog import OVERALL, metric
from gaia_core.embeddings.boards.charts import own_markers
from gaia_core.embeddings.boards.ranking import RankedRow
from gaia_core.embeddings.boards.view import BoardView
from gaia_core.embeddings.fit.intervals import Estimate
from gaia_core.text import phrases
from gaia_core.text.markup import prose

Link = Callable[..., Markup]

_SIGNS = {"ahead": "▲ ", "behind": "▼ "}


@cache
def style() -> str:
    """The CSS of a board's tables."""
    return (files("gaia_core.embeddings.boards") / "boards.css").read_text("utf-8")


def unlinked(text: str, **_changes: str) -> Markup:
    """A cell's text with no link, for the offline report."""
    return escape(text)


def legend(view: BoardView) -> str:
    """What the second line of a cell is."""
    if view.reference is None:
        return ""
    return (
        f"Under each score is its difference from {sentences.called(view.reference)}, with the 95% interval; "
        "▲ and ▼ mark those that exclude 0."
    )


def key(view: BoardView, chosen: str = "") -> Markup:
    """Whose each marker is in the pictures of tasks. Plotly's own legend would take their room on a phone."""
    item = Markup('<li><i style="color: {}">{}</i> {}</li>')
    items = (item.format(marker.colour, marker.glyph, marker.name) for marker in own_markers(view, chosen).values())
    return Markup('<ul class="gx-key">{}</ul>').format(Markup("").join(items))


def ranking(view: BoardView, chosen: str = "", link: Link = unlinked) -> Markup:
    """One row a ranked model. Each column has the score, its letters, and its difference from the reference."""
    headings = ["Rank", "Model", *map(_unbroken, view.board.columns.values()), "Elo", "Mean rank"]
    rows = []
    for entry in view.entries:
        cells = [escape(entry.rank), _name(entry, link)]
        for column in view.board.columns:
            cells.append(_score(view, entry, column, partial(link, view="tasks", family=column, model=entry.model)))
        cells += [escape(f"{entry.elo:.0f}"), escape(phrases.number(entry.mean_rank, 2))]
        rows.append((entry.model == chosen, cells))
    return _table(headings, rows, name_at=1)


def one_task(view: BoardView, chosen: str, link: Link) -> Markup:
    """`ranking` for a board of one task, with each score's own interval and its repeats in place of the ratings."""
    (task,) = view.board.tasks
    is_repeated = any(len(entry.tasks[task.id].repeats) > 1 for entry in view.entries)
    headings = ["Rank", "Model", metric(task).name, "Its 95% interval"] + (["Repeats"] if is_repeated else [])
    rows = []
    for entry in view.entries:
        cells = [escape(entry.rank), _name(entry, link), _score(view, entry, OVERALL, unlinked)]
        repeats = entry.tasks[task.id].repeats
        cells.append(_range(*entry.estimates[task.id].bounds(metric(task).scale.limits[0])))
        cells += [_range(min(repeats), max(repeats))] if is_repeated else []
        rows.append((entry.model == chosen, cells))
    return _table(headings, rows, name_at=1)


def per_task(view: BoardView, chosen: str = "", link: Link = unlinked) -> Markup:
    """One row a model, ranked or not, and one column a task."""
    tasks = view.board.tasks
    headings = [Markup("{}<small>{}</small>").format(task.id, prose(metric(task).name)) for task in tasks]
    rows = []
    for row in view.rows:
        cells = [link(row.label, model=row.model)]
        for task in tasks:
            if score := row.tasks.get(task.id):
                cells.append(link(phrases.number(score.score), task=task.id, model=row.model))
            else:
                cells.append(Markup("<small>no score</small>"))
        rows.append((row.model == chosen, cells))
    return _table(["Model", *headings], rows, name_at=0)


def head_to_head(view: BoardView, entry: RankedRow, column: str, link: Link) -> Markup:
    """One row less the reference in a column, and then in each family or task that the column is the mean of."""
    other, board = view.reference, view.board
    assert other is not None
    tasks = board.tasks_of(column)
    parts = [(escape(board.heading(column)), entry.columns[column], other.columns[column])] if len(tasks) > 1 else []
    if column == OVERALL and len(board.families) > 1:
        for family in board.families:
            parts.append((link(board.heading(family), family=family), entry.columns[family], other.columns[family]))
    else:
        for task in tasks:
            heading = link(sentences.task_name(task), task=task.id, model=entry.model)
            parts.append((heading, entry.estimates[task.id], other.estimates[task.id]))
    rows = []
    for heading, estimate, reference in parts:
        scores = Markup("<small>{} against {}</small>").format(
            phrases.number(estimate.value), phrases.number(reference.value)
        )
        gap = Markup("{}<small>{}</small>").format(_gap(estimate - reference), sentences.verdict(estimate - reference))
        rows.append((False, [heading + scores, gap]))
    return _table(["Score", "Difference (95%)"], rows, name_at=0)


def _range(low: float, high: float) -> Markup:
    return Markup("<span>{} to {}</span>").format(phrases.number(low), phrases.number(high))


def _unbroken(heading: str) -> Markup:
    """A column's heading, which wraps before the metric and not within it."""
    name, _, unit = heading.rpartition(" (")
    return Markup("{} <span>({}</span>").format(name, prose(unit))


def _name(entry: RankedRow, link: Link) -> Markup:
    name = link(entry.label, model=entry.model)
    if entry.baseline or entry.tries == 1:
        return name
    return Markup("{}<small>{}</small>").format(name, phrases.count(entry.tries, "submission"))


def _score(view: BoardView, entry: RankedRow, column: str, link: Link) -> Markup:
    score = link(phrases.number(entry.columns[column].value))
    gap = view.difference(entry, column)
    beneath = _gap(gap) if gap else "reference" if view.reference else ""
    return Markup("<b>{}</b> {}<small>{}</small>").format(score, " ".join(entry.groups[column]), beneath)


def _gap(gap: Estimate) -> Markup:
    value, _, interval = sentences.span(gap).partition(" ")
    return Markup("<span>{}{}</span> <span>{}</span>").format(_SIGNS.get(sentences.verdict(gap), ""), value, interval)


def _table(headings: Sequence[str], rows: Iterable[tuple[bool, list[Markup]]], name_at: int) -> Markup:
    """Each row says whether it is the chosen one. The column `name_at` holds names, which may break anywhere."""

    def line(tag: str, cells: Iterable[Markup]) -> Markup:
        marked = (' class="gx-name"' if place == name_at else "" for place in range(len(headings)))
        return Markup("").join(Markup(f"<{tag}{m}>{{}}</{tag}>").format(c) for m, c in zip(marked, cells, strict=True))

    head = line("th", (heading if isinstance(heading, Markup) else prose(heading) for heading in headings))
    body = Markup("").join(
        Markup('<tr aria-current="{}">{}</tr>').format(str(is_chosen).lower(), line("td", cells))
        for is_chosen, cells in rows
    )
    table = Markup('<table class="gx-table gx-board"><thead><tr>{}</tr></thead><tbody>{}</tbody></table>')
    return Markup('<div class="gx-scroll">{}</div>').format(table.format(head, body))
