"""Where a submission's datasets and samples do not match the suite's. Nothing here looks at a label's value."""

from collections.abc import Iterator

from gaia_core.embeddings.submissions.vectors import Submission
from gaia_core.embeddings.suite.folder import Suite, Task
from gaia_core.errors import InputError, Problem
from gaia_core.files.schema import fold
from gaia_core.text import phrases


def known_modality(suite: Suite, modality: str | None) -> str | None:
    """The suite's own spelling of a modality. Raises InputError if it has no such one."""
    known = {fold(name): name for name in suite.modalities}
    if modality is not None and fold(modality) not in known:
        raise InputError(f"The suite has no modality {modality}. It has {phrases.listing(known.values())}.")
    return None if modality is None else known[fold(modality)]


def dataset_faults(suite: Suite, submission: Submission, modality: str | None) -> dict[str, list[Problem]]:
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


def missing_samples(suite: Suite, task: Task, submission: Submission) -> list[Problem]:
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


def unknown_samples(suite: Suite, submission: Submission) -> Iterator[Problem]:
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
