"""A submission against a suite: which tasks it can enter, and what it scores on them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit import features, resamples
from gaia_core.embeddings.fit import protocol as fitting
from gaia_core.embeddings.fit.designs import Design
from gaia_core.embeddings.fit.intervals import Estimate
from gaia_core.embeddings.submissions import hvg as joining
from gaia_core.embeddings.submissions import matching, names
from gaia_core.embeddings.submissions.scorecard import Scorecard, TaskResult
from gaia_core.embeddings.submissions.vectors import Submission
from gaia_core.embeddings.suite.folder import Suite, Task
from gaia_core.errors import InputError
from gaia_core.parallel import run_all

__all__ = ["Progress", "Scorecard", "check", "design", "protocol", "score"]

Progress = Callable[[int, int], None]

_NO_GENES = "The suite has no usable expression for its samples."


def design(task: Task) -> Design:
    """What the probe holds out of a task that can be scored."""
    assert task.kind and task.labels
    return task.kind.design(task.labels.y, task.labels.subjects, task.labels.repeats)


def protocol(task: Task, model: str) -> str:
    """The name of the protocol that now holds for this row on this task. A score stored under another is stale.

    Each part names only what applies here, so a change to one design or baseline leaves all other scores current.
    """
    assert task.kind
    uses_genes = model in (names.GENES, names.PCA) or model.endswith(names.HVG)
    genes = "cell-logs" if uses_genes and task.single_cell else ""
    return "/".join(filter(None, (fitting.PROTOCOL, task.kind.variant, design(task).variant, genes)))


def check(suite: Suite, submission: Submission, modality: str | None = None) -> Scorecard:
    """Find all that is wrong with a submission, and fit nothing. The tasks that it could enter are "ready".

    With a `modality`, its datasets of any other are refused.
    """
    modality = matching.known_modality(suite, modality)
    faults = matching.dataset_faults(suite, submission, modality)
    sent = {*submission.vectors, *submission.faults}
    tasks = [task for task in suite.tasks.values() if modality in (None, task.modality) or task.dataset_id in sent]
    problems = [problem for own in faults.values() for problem in own]
    results = []
    for task in tasks:
        if task.labels is None:
            results.append(TaskResult(task.id, "unsupported", task.metric, detail=task.reason))
        elif task.dataset_id not in sent:
            results.append(TaskResult(task.id, "missing", task.metric, detail="The file has no vectors for it."))
        elif own := faults.get(task.dataset_id) or matching.missing_samples(suite, task, submission):
            results.append(TaskResult(task.id, "invalid", task.metric, detail=str(InputError(own[:3]))))
            problems += own
        else:
            results.append(TaskResult(task.id, "ready", task.metric))
    return Scorecard(
        tuple(results),
        tuple(dict.fromkeys([*problems, *matching.unknown_samples(suite, submission)])),
        tuple(fault for task in tasks for fault in task.faults),
        submission.sha256,
        suite.simulated,
        receipt=submission.receipt,
        blind=suite.blind,
    )


def score(
    suite: Suite,
    submission: Submission,
    *,
    modality: str | None = None,
    hvg: bool = True,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Scorecard:
    """Check a submission, and score it on every task that it can enter. With `hvg`, again with the genes joined."""
    card = check(suite, submission, modality)
    tasks = [suite.tasks[result.task_id] for result in card.ready]
    hvg = hvg and suite.has_expression
    alone = {task.id: _Entry(task, submission) for task in tasks}
    genes = joining.genes_by_task(suite, tasks) if hvg else {}
    joined = {name: replace(alone[name], genes=own) for name, own in genes.items()}
    results = _probe([*alone.values(), *joined.values()], jobs, scheduler, progress)

    def outcome(entries: dict[str, _Entry], otherwise: TaskResult) -> TaskResult:
        return results[entries[otherwise.task_id]] if otherwise.task_id in entries else otherwise

    card = replace(card, tasks=tuple(outcome(alone, result) for result in card.tasks))
    if not hvg:
        return card
    second = (outcome(joined, TaskResult(task.id, "unsupported", task.metric, detail=_NO_GENES)) for task in tasks)
    return replace(card, with_genes=replace(card, tasks=tuple(second)))


@dataclass(frozen=True, eq=False)
class _Entry:
    """One set of vectors on one task."""

    task: Task
    submission: Submission
    genes: pd.DataFrame | None = field(default=None, repr=False)

    def folds(self) -> list[fitting.Fold]:
        assert self.task.kind and self.task.labels
        samples = list(self.task.labels.samples)
        vectors = np.ascontiguousarray(self.submission.vectors[self.task.dataset_id].loc[samples], dtype=float)
        if self.genes is not None:
            vectors = joining.joined(vectors, self.genes.loc[samples].to_numpy(float))
        elif not self.submission.keep_scale:
            vectors = features.unit_length(vectors)
        return self.task.kind.folds(vectors, design(self.task))

    def result(self, predictions: Iterator[Any]) -> TaskResult:
        """Takes one prediction for each of its folds."""
        task, held_out = self.task, design(self.task)
        assert task.kind and task.labels
        counts = resamples.patient_counts(task.dataset_id, task.labels.subjects)
        mean, repeats, resampled = held_out.scores(task.kind.metric.score, predictions, counts)
        low, high = Estimate.of(mean, resampled, held_out).bounds(task.kind.metric.lowest)
        return TaskResult(task.id, "scored", task.metric, mean, repeats, resampled=resampled, low=low, high=high)


def _probe(
    entries: list[_Entry], jobs: int, scheduler: str | None, progress: Progress | None
) -> dict[_Entry, TaskResult]:
    """Fit every outer fold of every entry, wherever `run_all` puts it, and score the predictions here."""
    total = sum(len(design(entry.task).splits) for entry in entries)
    work = (fold for entry in entries for fold in entry.folds())

    def counted(predictions: Iterator[Any]) -> Iterator[Any]:
        for done, predicted in enumerate(predictions, start=1):
            if progress:
                progress(done, total)
            yield predicted

    if progress and total:
        progress(0, total)
    with closing(run_all(fitting.predict, work, jobs=jobs, scheduler=scheduler)) as running:
        predictions = counted(running)
        results = {entry: entry.result(predictions) for entry in entries}
        next(running, None)  # lets the pool end, where closing it would abort it
    return results
