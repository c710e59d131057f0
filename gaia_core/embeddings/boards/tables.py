"""Standings as frames, for downloads and the terminal, and as plain values for `board --json`.

Each frame is indexed by the models' plain names.
"""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from gaia_core.embeddings.boards import sentences
from gaia_core.embeddings.boards.catalog import OVERALL, metric
from gaia_core.embeddings.boards.ranking import BoardRow, RankedRow
from gaia_core.embeddings.boards.view import BoardView, difference
from gaia_core.embeddings.fit.intervals import Estimate
from gaia_core.embeddings.submissions.names import GENES
from gaia_core.text import phrases

_PARTS = {"": "value", " low": "low", " high": "high"}
_DIGITS = {"Elo": 0, "Mean rank": 2}

Columns = dict[str, Sequence[object]]


def board_table(view: BoardView) -> pd.DataFrame:
    """One row a ranked model: a column a family, the Mean if there are several, and the ratings."""
    entries = view.entries
    scores = {
        heading: [entry.columns[column].value for entry in entries] for column, heading in view.board.columns.items()
    }
    columns: Columns = {
        "Rank": [entry.rank for entry in entries],
        "Model": [entry.label for entry in entries],
        **scores,
        "Group": [" ".join(entry.groups[OVERALL]) for entry in entries],
        "Elo": [entry.elo for entry in entries],
        "Mean rank": [entry.mean_rank for entry in entries],
        "Submissions": [entry.tries for entry in entries],
    }
    return pd.DataFrame(columns, [entry.model for entry in entries])


def differences_table(view: BoardView) -> pd.DataFrame:
    """One row a ranked model: in each column its difference from the reference, with the interval and its letters."""
    columns: Columns = {"Model": [entry.label for entry in view.entries]}
    for column, heading in view.board.columns.items():
        cells = [(view.difference(entry, column), " ".join(entry.groups[column])) for entry in view.entries]
        columns[heading] = [f"{sentences.span(gap) if gap else 'reference'} {letters}" for gap, letters in cells]
    return pd.DataFrame(columns, [entry.model for entry in view.entries])


def whole_table(view: BoardView) -> pd.DataFrame:
    """`board_table` with every difference and bound as a number. "Difference" alone is always from the genes."""
    entries = view.entries
    added: Columns = {}
    if genes := view.standings.entry(GENES):
        gaps = [difference(entry, genes) for entry in entries]
        added["Against genes (95%)"] = [sentences.span(gap) if gap else "reference" for gap in gaps]
        for ending, part in _PARTS.items():
            added[f"Difference{ending}"] = [getattr(gap, part, math.nan) for gap in gaps]
    if view.reference:
        added["Reference"] = [view.reference.label] * len(entries)
        for column, heading in view.board.columns.items():
            gaps = [view.difference(entry, column) for entry in entries]
            added[f"{heading}: group"] = [" ".join(entry.groups[column]) for entry in entries]
            for ending, part in _PARTS.items():
                added[f"{heading}: difference{ending}"] = [getattr(gap, part, math.nan) for gap in gaps]
    return board_table(view).assign(**added)


def task_table(view: BoardView) -> pd.DataFrame:
    """`whole_table` for a board of one task, with each score's own interval and the range of its repeats."""
    (task,) = view.board.tasks
    table = whole_table(view).rename(columns={view.board.heading(OVERALL): metric(task).name})
    repeats = [entry.tasks[task.id].repeats for entry in view.entries]
    if any(len(scores) > 1 for scores in repeats):
        table.insert(3, "Lowest repeat", list(map(min, repeats)))
        table.insert(4, "Highest repeat", list(map(max, repeats)))
    bounds = [entry.estimates[task.id].bounds(metric(task).scale.limits[0]) for entry in view.entries]
    table.insert(3, "95% low", [low for low, _ in bounds])
    table.insert(4, "95% high", [high for _, high in bounds])
    return table.drop(columns=["Elo", "Mean rank"])


def per_task_table(view: BoardView) -> pd.DataFrame:
    """One row a model, ranked or not, and one column a task."""
    rows = view.rows
    columns: Columns = {"Model": [row.label for row in rows]}
    for task in view.board.tasks:
        scores = [row.tasks[task.id].score if task.id in row.tasks else math.nan for row in rows]
        columns[f"{task.id} ({metric(task).name})"] = scores
    return pd.DataFrame(columns, [row.model for row in rows])


def written(table: pd.DataFrame) -> tuple[list[str], list[list[str]]]:
    """One of these tables as headings and rows of text."""
    return list(table.columns), [list(map(_cell, table.columns, row)) for row in table.itertuples(index=False)]


def _cell(heading: str, value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return "–" if math.isnan(value) else phrases.number(value, _DIGITS.get(heading, 3)).replace(",", "")


def board_record(view: BoardView) -> dict[str, Any]:
    """`ranked` is in the view's order, and each row's `rank` is its place by score whatever that order is."""
    board = view.board
    families = [
        {"id": family, "metric": tasks[0].metric, "tasks": [task.id for task in tasks]}
        for family, tasks in board.families.items()
    ]
    return {
        "board": board.id,
        "title": board.title,
        "modality": board.modality,
        "families": families,
        "order": view.order,
        "reference": view.reference.model if view.reference else None,
        "ranked": [_ranked_record(view, entry) for entry in view.entries],
        "unranked": [
            _row_record(row) | {"missing": row.missing, "outdated": row.outdated} for row in view.standings.unranked
        ],
        "unsupported": [task.id for task in board.unsupported],
    }


def _row_record(row: BoardRow) -> dict[str, Any]:
    scores = {task: score.score for task, score in row.tasks.items()}
    return {"model": row.model, "baseline": row.baseline, "hvg": row.with_genes, "tasks": scores}


def _ranked_record(view: BoardView, entry: RankedRow) -> dict[str, Any]:
    families = view.board.families
    return {
        "rank": entry.rank,
        **_row_record(entry),
        "families": {family: entry.columns[family].value for family in families},
        "mean": entry.score if len(families) > 1 else None,
        "elo": entry.elo,
        "mean_rank": entry.mean_rank,
        "versus_genes": _interval(difference(entry, view.standings.entry(GENES))),
        "versus": _interval(view.difference(entry)),
        "groups": entry.groups[OVERALL],
        "family_versus": {family: _interval(view.difference(entry, family)) for family in families},
        "family_groups": {family: entry.groups[family] for family in families},
        "submissions": entry.tries,
    }


def _interval(gap: Estimate | None) -> dict[str, float] | None:
    return None if gap is None else {"value": gap.value, "low": gap.low, "high": gap.high}
