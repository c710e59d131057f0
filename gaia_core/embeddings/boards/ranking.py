"""Stored scores to standings: on a board, or on one task."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gaia_core.embeddings.boards import ratings
from gaia_core.embeddings.boards.catalog import OVERALL
from gaia_core.embeddings.boards.ratings import group_letters
from gaia_core.embeddings.fit.intervals import Estimate, alike, mean_of
from gaia_core.embeddings.submissions import names, scoring
from gaia_core.embeddings.submissions.store import StoredScore
from gaia_core.embeddings.suite.folder import Task
from gaia_core.text import phrases

_TIED = 1e-12


@dataclass(frozen=True, eq=False)
class BoardRow:
    """A model, or its "+ HVG" twin, with its current scores by task. `submitter` is the name without that suffix."""

    model: str
    submitter: str
    baseline: bool
    tasks: dict[str, StoredScore]

    @property
    def with_genes(self) -> bool:
        return self.model != self.submitter

    @property
    def label(self) -> str:
        return names.marked(self.model, self.baseline)


@dataclass(frozen=True, eq=False)
class RankedRow(BoardRow):
    """A ranked row. `columns` and `groups` are by family, and under OVERALL for the mean of the families.

    `rank` is the place by that mean. `estimates` are by task, and subtract to paired differences as `columns` do.
    """

    rank: int
    columns: dict[str, Estimate]
    estimates: dict[str, Estimate]
    groups: dict[str, tuple[str, ...]]
    elo: float
    mean_rank: float

    @property
    def score(self) -> float:
        return self.columns[OVERALL].value

    @property
    def tries(self) -> int:
        return max(score.tries for score in self.tasks.values())


@dataclass(frozen=True, eq=False)
class UnrankedRow(BoardRow):
    """A row that has scores here, but not a current one on every task."""

    missing: tuple[str, ...]
    outdated: tuple[str, ...]
    cause: str  # what changed under the outdated scores

    @property
    def reason(self) -> str:
        parts = [f"No score on {phrases.listing(self.missing)}."] if self.missing else []
        if self.outdated:
            parts.append(f"The {self.cause} of {phrases.listing(self.outdated)} changed since it was scored.")
        return " ".join(parts)


@dataclass(frozen=True, eq=False)
class Standings:
    """`ranked` is best first. `anchored` says whether Elo is counted from the gene baseline."""

    ranked: tuple[RankedRow, ...]
    unranked: tuple[UnrankedRow, ...]
    anchored: bool

    @property
    def models(self) -> list[BoardRow]:
        return [*self.ranked, *self.unranked]

    def entry(self, model: str | None) -> RankedRow | None:
        return next((entry for entry in self.ranked if entry.model == model), None)


def what_changed(score: StoredScore, task: Task) -> str:
    """Why a score is stale: "labels", "protocol" or "expression". It is "" for a current one."""
    if task.labels is None or score.labels_sha256 != task.labels.sha256:
        return "labels"
    # A model may bear the suffix from before it was reserved, and then has no genes joined to it.
    model = score.model if score.with_genes else score.model.removesuffix(names.HVG)
    if score.protocol != scoring.protocol(task, model):
        return "protocol"
    is_same = not score.expression_digest or scoring.expression_digest(task, model) in ("", score.expression_digest)
    return "" if is_same else "expression"


def rank(tasks: Sequence[Task], scores: Iterable[StoredScore], *, with_genes: bool = True) -> Standings:
    """Rank the rows that have a current score on every one of these tasks. Equal scores share a rank.

    Without `with_genes` the "+ HVG" rows are left out first, so they count in no rank, group or rating.
    """
    wanted = {task.id: task for task in tasks}
    stored: dict[str, dict[str, StoredScore]] = {}
    for score in scores:
        if score.task_id in wanted and (with_genes or not score.with_genes):
            stored.setdefault(score.model, {})[score.task_id] = score
    complete, unranked = [], []
    for model, by_task in stored.items():
        first = next(iter(by_task.values()))
        current = {
            name: by_task[name]
            for name, task in wanted.items()
            if name in by_task and not what_changed(by_task[name], task)
        }
        if len(current) == len(wanted):
            complete.append(BoardRow(model, first.submitter, first.baseline, current))
        else:
            missing = tuple(name for name in wanted if name not in by_task)
            outdated = tuple(name for name in by_task if name not in current)
            cause = " or ".join(sorted({what_changed(by_task[name], wanted[name]) for name in outdated}))
            unranked.append(UnrankedRow(model, first.submitter, first.baseline, current, missing, outdated, cause))
    genes = next((row for row in (*complete, *unranked) if row.model == names.GENES and row.tasks), None)
    return Standings(_ranked_rows(tasks, complete, genes) if complete else (), tuple(unranked), genes is not None)


def _ranked_rows(tasks: Sequence[Task], rows: list[BoardRow], genes: BoardRow | None) -> tuple[RankedRow, ...]:
    designs = {task.id: scoring.design(task) for task in tasks}
    estimates = {
        row: {name: Estimate.of(score.score, score.resampled, designs[name]) for name, score in row.tasks.items()}
        for row in rows
    }
    columns = {row: _columns(tasks, estimates[row]) for row in rows}
    rows = sorted(rows, key=lambda row: -columns[row][OVERALL].value)
    overall = np.array([columns[row][OVERALL].value for row in rows])
    groups = {column: _letters({row: columns[row][column] for row in rows}) for column in columns[rows[0]]}
    elo = _elo(rows, genes)
    mean_ranks = ratings.mean_ranks(np.array([[row.tasks[task.id].score for task in tasks] for row in rows]))
    return tuple(
        RankedRow(
            **vars(row),
            rank=1 + int((overall > overall[place] + _TIED).sum()),
            columns=columns[row],
            estimates=estimates[row],
            groups={column: letters[row] for column, letters in groups.items()},
            elo=float(elo[place]),
            mean_rank=float(mean_ranks[place]),
        )
        for place, row in enumerate(rows)
    )


def _columns(tasks: Sequence[Task], estimates: dict[str, Estimate]) -> dict[str, Estimate]:
    families = dict.fromkeys(task.family for task in tasks)
    means = {family: mean_of([estimates[task.id] for task in tasks if task.family == family]) for family in families}
    return means | {OVERALL: mean_of(list(means.values()))}


def _letters(column: dict[BoardRow, Estimate]) -> dict[BoardRow, tuple[str, ...]]:
    """A column's groups, lettered from its own best row down."""
    rows = sorted(column, key=lambda row: -column[row].value)
    return dict(zip(rows, group_letters(alike([column[row] for row in rows])), strict=True))


def _elo(rows: list[BoardRow], genes: BoardRow | None) -> np.ndarray:
    """The gene baseline plays even where it is not ranked, and then only its tasks count."""
    players = rows if genes is None or genes in rows else [*rows, genes]
    counted = (genes or rows[0]).tasks
    won = np.sum([ratings.wins([row.tasks[name].repeats for row in players]) for name in counted], axis=0)
    return ratings.elo(won, None if genes is None else players.index(genes))
