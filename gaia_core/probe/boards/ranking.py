"""Stored scores to standings: on a board, or on one task."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from gaia_core.probe.boards import comparison
from gaia_core.probe.boards.comparison import Difference
from gaia_core.probe.fit.protocol import PROTOCOL
from gaia_core.probe.submissions.names import GENES
from gaia_core.probe.submissions.store import Score
from gaia_core.probe.suite.folder import Task
from gaia_core.text import phrases


@dataclass(frozen=True, eq=False)
class Entry:
    """A ranked model. `score` is the mean of `families`, each of which is the mean of its `tasks`."""

    rank: int
    model: str
    baseline: bool
    score: float
    families: dict[str, float]
    tasks: dict[str, Score]
    versus_genes: Difference | None
    groups: tuple[str, ...]

    @property
    def tries(self) -> int:
        return max(score.tries for score in self.tasks.values())


@dataclass(frozen=True, eq=False)
class Unranked:
    """A model that has scores here, but not a current one on every task."""

    model: str
    baseline: bool
    tasks: dict[str, Score]
    missing: tuple[str, ...]
    outdated: tuple[str, ...]

    @property
    def reason(self) -> str:
        parts = [f"No score on {phrases.listing(self.missing)}."] if self.missing else []
        if self.outdated:
            parts.append(f"The labels or protocol of {phrases.listing(self.outdated)} changed since it was scored.")
        return " ".join(parts)


@dataclass(frozen=True, eq=False)
class Standings:
    ranked: tuple[Entry, ...]
    unranked: tuple[Unranked, ...]

    @property
    def models(self) -> list[Entry | Unranked]:
        return [*self.ranked, *self.unranked]

    @property
    def has_gene_baseline(self) -> bool:
        return any(entry.model == GENES for entry in self.ranked)


def is_current(score: Score, task: Task) -> bool:
    """Whether a score was made on the labels and by the protocol that hold now."""
    return task.labels is not None and (score.labels_sha256, score.protocol) == (task.labels.sha256, PROTOCOL)


def rank(tasks: Sequence[Task], scores: Iterable[Score]) -> Standings:
    """Rank the models that have a current score on every one of these tasks. Equal scores share a rank."""
    wanted = {task.id: task for task in tasks}
    by_model: dict[str, dict[str, Score]] = {}
    for score in scores:
        if score.task_id in wanted:
            by_model.setdefault(score.model, {})[score.task_id] = score
    complete, unranked = [], []
    for model, own in by_model.items():
        current = {name: own[name] for name, task in wanted.items() if name in own and is_current(own[name], task)}
        if len(current) == len(wanted):
            complete.append(current)
        else:
            missing = tuple(name for name in wanted if name not in own)
            outdated = tuple(name for name in own if name not in current)
            unranked.append(Unranked(model, next(iter(own.values())).baseline, current, missing, outdated))
    return Standings(_entries(tasks, complete) if complete else (), tuple(unranked))


def _entries(tasks: Sequence[Task], models: list[dict[str, Score]]) -> tuple[Entry, ...]:
    families = list(dict.fromkeys(task.family for task in tasks))
    shares = np.array([[task.family == family for task in tasks] for family in families], float)
    shares /= shares.sum(axis=1, keepdims=True)  # (family, task)
    weights = shares.mean(axis=0)

    def row(own: dict[str, Score]) -> np.ndarray:
        return np.array([own[task.id].score for task in tasks])

    models = sorted(models, key=lambda own: -float(weights @ row(own)))
    overall = np.array([weights @ row(own) for own in models])
    resampled = np.array([weights @ np.array([own[task.id].resampled for task in tasks]) for own in models])
    firsts = [own[tasks[0].id] for own in models]
    genes = next((index for index, first in enumerate(firsts) if first.model == GENES), None)
    versus = [None] * len(models) if genes is None else comparison.from_reference(overall, resampled, genes)
    letters = comparison.group_letters(comparison.alike(resampled))
    return tuple(
        Entry(
            rank=1 + int((overall > overall[index] + 1e-12).sum()),
            model=firsts[index].model,
            baseline=firsts[index].baseline,
            score=float(overall[index]),
            families=dict(zip(families, (shares @ row(own)).tolist(), strict=True)),
            tasks=own,
            versus_genes=versus[index],
            groups=letters[index],
        )
        for index, own in enumerate(models)
    )
