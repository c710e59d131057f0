"""A board as plain values, for `board --json`."""

from typing import Any

from gaia_core.embeddings.boards.catalog import OVERALL
from gaia_core.embeddings.boards.ranking import Entry, Row
from gaia_core.embeddings.boards.view import BoardView, difference
from gaia_core.embeddings.fit.intervals import Estimate
from gaia_core.embeddings.submissions.names import GENES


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
        "ranked": [_ranked(view, entry) for entry in view.entries],
        "unranked": [_row(row) | {"missing": row.missing, "outdated": row.outdated} for row in view.standings.unranked],
        "unsupported": [task.id for task in board.unsupported],
    }


def _row(row: Row) -> dict[str, Any]:
    scores = {task: score.score for task, score in row.tasks.items()}
    return {"model": row.model, "baseline": row.baseline, "hvg": row.with_genes, "tasks": scores}


def _ranked(view: BoardView, entry: Entry) -> dict[str, Any]:
    families = view.board.families
    return {
        "rank": entry.rank,
        **_row(entry),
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
