"""A visitor's file: checked for nothing in return, or scored and stored under a name that is theirs."""

from dataclasses import dataclass

from gaia_core.embeddings.benchmark import Benchmark
from gaia_core.embeddings.submissions import names, scoring, store
from gaia_core.embeddings.submissions.scorecard import Scorecard
from gaia_core.embeddings.submissions.vectors import Submission, read_submission
from gaia_core.embeddings.suite.folder import Suite
from gaia_core.errors import Problem
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source
from gaia_core.progress import Progress


@dataclass(frozen=True)
class DatasetCheck:
    """What was read of one dataset. Its shape is None if the file has no usable rows of it."""

    id: str
    status: str
    shape: tuple[int, int] | None


@dataclass(frozen=True)
class CheckedUpload:
    """A check is free, so it speaks of datasets and never of single tasks: that would tell which cohort one is."""

    file: str
    datasets: tuple[DatasetCheck, ...]
    problems: tuple[Problem, ...]
    receipt: Receipt | None
    ready: int  # the number of tasks that the file would be scored on
    tasks: int


@dataclass(frozen=True)
class ScoredUpload:
    """`key` is the name's new secret, if this was its first upload. It is stored nowhere."""

    model: str
    card: Scorecard
    key: str

    @property
    def tasks(self) -> int:
        return _usable(self.card)


def check(suite: Suite, source: Source, modality: str | None = None) -> CheckedUpload:
    """Find what is wrong with a file. Nothing is fitted, stored or counted."""
    return _checked(suite, read_submission(source), modality)


def upload(
    benchmark: Benchmark,
    source: Source,
    model: str,
    *,
    key: str = "",
    modality: str | None = None,
    most: int | None = None,
    progress: Progress | None = None,
) -> ScoredUpload | CheckedUpload:
    """Score a file and store its scores. One that can enter no task is only checked. `most` is the host's cap.

    The name and the cap are checked before the work and again as it is stored. Whoever loses a race gets no scores.
    """
    name = names.visitors_name(model)
    store.check_upload(benchmark.results, name, key, most)
    submission = read_submission(source)
    card = scoring.score(benchmark.suite, submission, modality=modality, jobs=1, progress=progress)
    if not card.scored:
        return _checked(benchmark.suite, submission, modality)
    return ScoredUpload(name, card, store.record(benchmark.results, benchmark.suite, name, card, "upload", most, key))


def _checked(suite: Suite, submission: Submission, modality: str | None) -> CheckedUpload:
    card = scoring.check(suite, submission, modality)
    spoiled = {suite.tasks[result.task_id].dataset_id for result in card.tasks if result.status == "invalid"}
    datasets = []
    for name in filter(suite.labelled, suite.datasets):
        vectors = submission.vectors.get(name)
        if name in spoiled or name in submission.faults:
            status = "Has problems"
        else:
            status = "Not in the file" if vectors is None else "Ready"
        datasets.append(DatasetCheck(name, status, None if vectors is None else vectors.shape))
    return CheckedUpload(submission.name, tuple(datasets), card.problems, card.receipt, len(card.ready), _usable(card))


def _usable(card: Scorecard) -> int:
    """The number of tasks that a full and sound file would be scored on."""
    return sum(result.status != "unsupported" for result in card.tasks)
