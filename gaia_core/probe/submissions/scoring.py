"""A submission against a suite: which tasks it can enter, and what it scores on them."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.schema import fold
from gaia_core.parallel import run_all
from gaia_core.probe.fit import features, metrics, protocol, resamples
from gaia_core.probe.submissions.vectors import Submission
from gaia_core.probe.suite.folder import Suite, Task
from gaia_core.probe.suite.labels import Labels
from gaia_core.text import phrases

Status = Literal["scored", "missing", "invalid", "unsupported"]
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
    """Every task's result. `problems` are the submitter's to mend, and `suite_faults` the host's."""

    tasks: tuple[TaskResult, ...]
    problems: tuple[Problem, ...]
    suite_faults: tuple[Problem, ...]
    submission_sha256: str
    simulated: bool

    def __getitem__(self, task_id: str) -> TaskResult:
        return {result.task_id: result for result in self.tasks}[task_id]

    @property
    def scored(self) -> list[TaskResult]:
        return [result for result in self.tasks if result.status == "scored"]

    def to_frame(self) -> pd.DataFrame:
        """One row a task: task_id, status, metric, score, repeats and detail."""
        columns = ("task_id", "status", "metric", "score", "repeats", "detail")
        return pd.DataFrame({name: [getattr(result, name) for result in self.tasks] for name in columns})


def score(
    suite: Suite,
    submission: Submission,
    *,
    modality: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Scorecard:
    """Check and score a submission. With a `modality`, its datasets of any other are refused."""
    modality = _known_modality(suite, modality)
    faults = _dataset_faults(suite, submission, modality)
    sent = {*submission.vectors, *submission.faults}
    tasks = [task for task in suite.tasks.values() if modality in (None, task.modality) or task.dataset_id in sent]
    problems = [problem for own in faults.values() for problem in own]
    results, entered = {}, []
    for task in tasks:
        if task.labels is None:
            results[task.id] = TaskResult(task.id, "unsupported", task.metric, detail=task.reason)
        elif task.dataset_id not in sent:
            results[task.id] = TaskResult(task.id, "missing", task.metric, detail="The file has no vectors for it.")
        elif own := faults.get(task.dataset_id) or _missing_samples(task, task.labels, submission):
            results[task.id] = TaskResult(task.id, "invalid", task.metric, detail=str(InputError(own[:3])))
            problems += own
        else:
            entered.append((task, task.labels))
    results |= _probe(entered, submission, jobs, scheduler, progress)
    return Scorecard(
        tuple(results[task.id] for task in tasks),
        tuple(dict.fromkeys([*problems, *_unknown_samples(suite, submission)])),
        tuple(fault for task in tasks for fault in task.faults),
        submission.sha256,
        suite.simulated,
    )


def _known_modality(suite: Suite, modality: str | None) -> str | None:
    known = {fold(name): name for name in suite.modalities}
    if modality is not None and fold(modality) not in known:
        raise InputError(f"The suite has no modality {modality}. It has {phrases.listing(known.values())}.")
    return None if modality is None else known[fold(modality)]


def _dataset_faults(suite: Suite, submission: Submission, modality: str | None) -> dict[str, list[Problem]]:
    """What rules out whole datasets. One that a task names but datasets.yaml lacks is the suite's fault."""
    faults = dict(submission.faults)
    named = {"", *suite.datasets, *(task.dataset_id for task in suite.tasks.values())}
    for name in (*submission.vectors, *submission.faults):
        if name not in named:
            message = f"{name[:80]} is not a dataset of this suite, which has {phrases.listing(suite.datasets)}."
        elif name in suite.datasets and modality not in (None, suite.datasets[name].modality):
            message = f"{name} is {suite.datasets[name].modality}, and this submission is for {modality}."
        else:
            continue
        faults[name] = [Problem(message, submission.name, column="dataset_id")]
    return faults


def _missing_samples(task: Task, labels: Labels, submission: Submission) -> list[Problem]:
    sent = set(submission.vectors[task.dataset_id].index)
    if not (missing := [sample for sample in labels.samples if sample not in sent]):
        return []
    message = (
        f"{task.dataset_id} has no vector for {phrases.count(len(missing), 'sample')}: {phrases.listing(missing, 20)}."
    )
    return [Problem(message, submission.name, column="sample_id")]


def _unknown_samples(suite: Suite, submission: Submission) -> Iterator[Problem]:
    """Samples that their dataset does not have. They cost no task, but often show why another is missing."""
    for name, vectors in submission.vectors.items():
        labelled = (task.labels.samples for task in suite.tasks.values() if task.labels and task.dataset_id == name)
        extra = set(vectors.index).difference(*labelled)
        if not extra or name not in suite.datasets:
            continue
        from gaia_core.probe.suite.h5ad import sample_ids

        try:
            extra -= set(sample_ids(suite.datasets[name].path))
        except InputError:  # scoring needs no expression file, and without one nobody can say
            continue
        if extra:
            listed = phrases.listing((sample[:80] for sample in sorted(extra)), 20)
            yield Problem(
                f"{name} has no such sample, so these were left out: {listed}.", submission.name, column="sample_id"
            )


def _probe(
    entered: list[tuple[Task, Labels]],
    submission: Submission,
    jobs: int,
    scheduler: str | None,
    progress: Progress | None,
) -> dict[str, TaskResult]:
    """Fit every outer fold of every task, wherever `run_all` puts it, and score the predictions here."""
    total = sum(len(repeat) for _, labels in entered for repeat in labels.repeats)
    work = (one for task, labels in entered for one in _folds(task, labels, submission))

    def counted(predictions: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        for done, predicted in enumerate(predictions, start=1):
            if progress:
                progress(done, total)
            yield predicted

    if progress and total:
        progress(0, total)
    with closing(run_all(protocol.predict, work, jobs=jobs, scheduler=scheduler)) as running:
        predictions = counted(running)
        results = {task.id: _scored(task, labels, predictions) for task, labels in entered}
        next(running, None)  # lets the pool end, where closing it would abort it
    return results


def _folds(task: Task, labels: Labels, submission: Submission) -> Iterator[protocol.Fold]:
    vectors = np.ascontiguousarray(submission.vectors[task.dataset_id].loc[list(labels.samples)], dtype=float)
    vectors = vectors if submission.keep_scale else features.unit_length(vectors)
    subjects = np.unique(labels.subjects, return_inverse=True)[1]
    for repeat in labels.repeats:
        for held_out in repeat:
            yield protocol.Fold(vectors, labels.y, subjects, held_out, task.metric == "auroc")


def _scored(task: Task, labels: Labels, predictions: Iterator[np.ndarray]) -> TaskResult:
    """Average over folds and then repeats, for the samples as they are (column 0) and for each resample of them.

    A fold that a resample leaves without a score drops out of that resample's mean, for every model alike.
    """
    metric = metrics.auroc if task.metric == "auroc" else metrics.pearson
    counts = np.vstack([np.ones(len(labels.y), np.uint8), resamples.patient_counts(task.dataset_id, labels.subjects)])
    by_repeat = []
    for repeat in labels.repeats:
        by_fold = [metric(labels.y[out], next(predictions), counts[:, out].astype(float)) for out in repeat]
        by_repeat.append(resamples.mean_of_defined(np.array(by_fold)))
    overall = resamples.mean_of_defined(np.array(by_repeat))
    repeats = tuple(float(row[0]) for row in by_repeat)
    return TaskResult(task.id, "scored", task.metric, float(overall[0]), repeats, resampled=overall[1:])
