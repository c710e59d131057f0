"""A submission against a suite: which tasks it can enter, and what it scores on them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.parallel import run_all
from gaia_core.probe.fit import features, resamples
from gaia_core.probe.fit import protocol as fitting
from gaia_core.probe.fit.designs import Design
from gaia_core.probe.fit.task_types import TaskType, find_task_type
from gaia_core.probe.submissions import matching
from gaia_core.probe.submissions.vectors import Submission
from gaia_core.probe.suite.folder import Suite, Task

Status = Literal["scored", "ready", "missing", "invalid", "unsupported"]
Progress = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class TaskResult:
    """How one task ended. It holds scores only: predictions are dropped as soon as they are scored."""

    task_id: str
    status: Status
    metric: str
    score: float | None = None
    repeats: tuple[float, ...] = ()
    detail: str = ""
    resampled: np.ndarray | None = field(default=None, repr=False)  # the score on each shared resample


@dataclass(frozen=True, eq=False)
class Scorecard:
    """Every task's result. `problems` are the submitter's to mend, and `suite_faults` the host's.

    `with_genes` holds the scores of the same vectors joined to the gene baseline's, where those were asked for.
    """

    tasks: tuple[TaskResult, ...]
    problems: tuple[Problem, ...]
    suite_faults: tuple[Problem, ...]
    submission_sha256: str
    simulated: bool
    with_genes: "Scorecard | None" = None

    def __getitem__(self, task_id: str) -> TaskResult:
        return {result.task_id: result for result in self.tasks}[task_id]

    @property
    def scored(self) -> list[TaskResult]:
        return [result for result in self.tasks if result.status == "scored"]

    @property
    def ready(self) -> list[TaskResult]:
        """After a check, the tasks that the file would be scored on."""
        return [result for result in self.tasks if result.status == "ready"]

    def to_frame(self) -> pd.DataFrame:
        """One row a task: task_id, status, metric, score, repeats and detail."""
        columns = ("task_id", "status", "metric", "score", "repeats", "detail")
        return pd.DataFrame({name: [getattr(result, name) for result in self.tasks] for name in columns})


def design(task: Task) -> Design:
    """What the probe holds out of a task that can be scored."""
    assert task.labels is not None
    return _kind(task).design(task.labels.y, task.labels.subjects, task.labels.repeats)


def protocol(task: Task, model: str) -> str:
    """The name of the protocol that now holds for this model on this task. A score stored under another is stale."""
    parts = (fitting.PROTOCOL, _kind(task).variant, design(task).variant)
    return "/".join(filter(None, parts))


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
        elif own := faults.get(task.dataset_id) or matching.missing_samples(task, task.labels, submission):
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
    )


def score(
    suite: Suite,
    submission: Submission,
    *,
    modality: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Scorecard:
    """Check a submission, and score it on every task that it can enter."""
    card = check(suite, submission, modality)
    entered = [(suite.tasks[result.task_id], submission) for result in card.ready]
    scored = {result.task_id: result for result in _probe(entered, jobs, scheduler, progress)}
    return replace(card, tasks=tuple(scored.get(result.task_id, result) for result in card.tasks))


def _kind(task: Task) -> TaskType:
    return find_task_type(task.task_type, task.metric)


def _probe(
    entered: list[tuple[Task, Submission]], jobs: int, scheduler: str | None, progress: Progress | None
) -> list[TaskResult]:
    """Fit every outer fold of every task, wherever `run_all` puts it, and score the predictions here."""
    total = sum(len(design(task).splits) for task, _ in entered)
    work = (fold for task, submission in entered for fold in _folds(task, submission))

    def counted(predictions: Iterator[Any]) -> Iterator[Any]:
        for done, predicted in enumerate(predictions, start=1):
            if progress:
                progress(done, total)
            yield predicted

    if progress and total:
        progress(0, total)
    with closing(run_all(fitting.predict, work, jobs=jobs, scheduler=scheduler)) as running:
        predictions = counted(running)
        results = [_scored(task, predictions) for task, _ in entered]
        next(running, None)  # lets the pool end, where closing it would abort it
    return results


def _folds(task: Task, submission: Submission) -> list[fitting.Fold]:
    assert task.labels is not None
    vectors = np.ascontiguousarray(submission.vectors[task.dataset_id].loc[list(task.labels.samples)], dtype=float)
    return _kind(task).folds(vectors if submission.keep_scale else features.unit_length(vectors), design(task))


def _scored(task: Task, predictions: Iterator[Any]) -> TaskResult:
    assert task.labels is not None
    counts = resamples.patient_counts(task.dataset_id, task.labels.subjects)
    scores = design(task).scores(_kind(task).metric.score, predictions, counts)
    return TaskResult(task.id, "scored", task.metric, scores.mean, scores.repeats, resampled=scores.resampled)
