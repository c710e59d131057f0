"""A submission against a suite: which tasks it can enter, and what it scores on them."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit import features
from gaia_core.embeddings.fit import protocol as fitting
from gaia_core.embeddings.fit.designs import Design
from gaia_core.embeddings.fit.intervals import Estimate, patient_counts
from gaia_core.embeddings.submissions import names
from gaia_core.embeddings.submissions.baselines import genes_by_task, joined_with_genes
from gaia_core.embeddings.submissions.scorecard import Scorecard, TaskResult
from gaia_core.embeddings.submissions.vectors import Submission
from gaia_core.embeddings.suite.folder import Suite, Task
from gaia_core.errors import InputError, Problem
from gaia_core.files.schema import fold
from gaia_core.parallel import run_all, run_where_it_pays
from gaia_core.progress import Progress
from gaia_core.text import phrases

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
    genes = "cell-logs" if names.holds_genes(model) and task.single_cell else ""
    return "/".join(filter(None, (fitting.PROTOCOL, task.kind.variant, design(task).variant, genes)))


def expression_digest(task: Task, model: str) -> str:
    """That of the expression which is in this row's vectors, or "" if none is."""
    return task.dataset.digest if task.dataset and names.holds_genes(model) else ""


def check(suite: Suite, submission: Submission, modality: str | None = None) -> Scorecard:
    """Find all that is wrong with a submission, and fit nothing. The tasks that it could enter are "ready".

    With a `modality`, its datasets of any other are refused.
    """
    modality = _known_modality(suite, modality)
    faults = _dataset_faults(suite, submission, modality)
    sent = {*submission.vectors, *submission.faults}
    tasks = [task for task in suite.tasks.values() if modality in (None, task.modality) or task.dataset_id in sent]
    problems = [problem for dataset_problems in faults.values() for problem in dataset_problems]
    results = []
    for task in tasks:
        if task.labels is None:
            results.append(TaskResult(task.id, "unsupported", task.metric, detail=task.reason))
        elif task.dataset_id not in sent:
            results.append(TaskResult(task.id, "missing", task.metric, detail="The file has no vectors for it."))
        elif dataset_problems := faults.get(task.dataset_id) or _missing_samples(suite, task, submission):
            results.append(TaskResult(task.id, "invalid", task.metric, detail=str(InputError(dataset_problems[:3]))))
            problems += dataset_problems
        else:
            results.append(TaskResult(task.id, "ready", task.metric))
    return Scorecard(
        tuple(results),
        tuple(dict.fromkeys([*problems, *_unknown_samples(suite, submission)])),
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
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Scorecard:
    """Check a submission, and score it on every task that it can enter. With `hvg`, again with the genes joined."""
    card = check(suite, submission, modality)
    tasks = [suite.tasks[result.task_id] for result in card.ready]
    hvg = hvg and suite.has_expression
    alone = {task.id: _ProbeInput(task, submission) for task in tasks}
    genes = genes_by_task(suite, tasks) if hvg else {}
    joined = {name: replace(alone[name], genes=task_genes) for name, task_genes in genes.items()}
    results = _probe([*alone.values(), *joined.values()], jobs, scheduler, progress)

    def outcome(entries: dict[str, _ProbeInput], otherwise: TaskResult) -> TaskResult:
        return results[entries[otherwise.task_id]] if otherwise.task_id in entries else otherwise

    card = replace(card, tasks=tuple(outcome(alone, result) for result in card.tasks))
    if not hvg:
        return card
    second = (outcome(joined, TaskResult(task.id, "unsupported", task.metric, detail=_NO_GENES)) for task in tasks)
    return replace(card, with_genes=replace(card, tasks=tuple(second)))


@dataclass(frozen=True, eq=False)
class _ProbeInput:
    """One set of vectors on one task."""

    task: Task
    submission: Submission
    genes: pd.DataFrame | None = field(default=None, repr=False)

    def folds(self) -> list[fitting.Fold]:
        assert self.task.kind and self.task.labels
        samples = list(self.task.labels.samples)
        vectors = np.ascontiguousarray(self.submission.vectors[self.task.dataset_id].loc[samples], dtype=float)
        if self.genes is not None:
            vectors = joined_with_genes(vectors, self.genes.loc[samples].to_numpy(float))
        elif not self.submission.keep_scale:
            vectors = features.unit_length(vectors)
        return self.task.kind.folds(vectors, design(self.task))

    def result(self, predictions: Iterator[Any]) -> TaskResult:
        """Takes one prediction for each of its folds."""
        task, held_out = self.task, design(self.task)
        assert task.kind and task.labels
        counts = patient_counts(task.dataset_id, task.labels.subjects)
        mean, repeats, resampled = held_out.scores(task.kind.metric.kernel.function, predictions, counts)
        low, high = Estimate.of(mean, resampled, held_out).bounds(task.kind.metric.scale.limits[0])
        return TaskResult(task.id, "scored", task.metric, mean, repeats, resampled=resampled, low=low, high=high)


def _probe(
    inputs: list[_ProbeInput], jobs: int | None, scheduler: str | None, progress: Progress | None
) -> dict[_ProbeInput, TaskResult]:
    """Fit every outer fold of every input, wherever `run_all` puts it, and score the predictions here."""
    total = sum(len(design(probed.task).splits) for probed in inputs)
    work = (fold for probed in inputs for fold in probed.folds())

    def counted(predictions: Iterator[Any]) -> Iterator[Any]:
        for done, predicted in enumerate(predictions, start=1):
            if progress:
                progress(done, total)
            yield predicted

    if progress and total:
        progress(0, total)
    if jobs is None and scheduler is None:
        running = run_where_it_pays(fitting.predict, work, total)
    else:
        running = run_all(fitting.predict, work, jobs=1 if jobs is None else jobs, scheduler=scheduler)
    with closing(running):
        predictions = counted(running)
        results = {probed: probed.result(predictions) for probed in inputs}
        next(running, None)  # lets the pool end, where closing it would abort it
    return results


def _known_modality(suite: Suite, modality: str | None) -> str | None:
    """The suite's own spelling of a modality. Raises InputError if it has no such one."""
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


def _missing_samples(suite: Suite, task: Task, submission: Submission) -> list[Problem]:
    """If a sample of this task has no vector, all that its dataset lacks.

    Every task of a dataset gets the same message, so that none tells which samples a task has.
    """
    assert task.labels
    name, sent = task.dataset_id, submission.vectors[task.dataset_id].index
    if set(task.labels.samples) <= set(sent):
        return []
    needed = suite.labelled(name)
    missing = sorted(set(needed).difference(sent))
    message = f"{name} has no vector for {phrases.count(len(missing), 'sample')}: "
    if len(missing) < len(needed):
        message += f"{phrases.listing(missing, 20)}."
    else:
        message += f"{phrases.listing(missing, 3)}. The file has other ids, such as {sent[0][:80]}."
    return [Problem(message, submission.name, column="sample_id")]


def _unknown_samples(suite: Suite, submission: Submission) -> Iterator[Problem]:
    """Samples that their dataset does not have. They cost no task, but often show why another is missing."""
    for name, vectors in submission.vectors.items():
        extra = set(vectors.index).difference(suite.labelled(name))
        if not extra or name not in suite.datasets:
            continue
        known = suite.datasets[name].samples  # scoring needs no expression file, and without one nobody can say
        if known and (extra := extra.difference(known)):
            listed = phrases.listing((sample[:80] for sample in sorted(extra)), 20)
            yield Problem(
                f"{name} has no such sample, so these were left out: {listed}.", submission.name, column="sample_id"
            )
