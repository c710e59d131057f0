"""A suite together with its results file: what the commands, the page and a notebook all go through."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from gaia_core.embeddings.boards.ranking import what_changed
from gaia_core.embeddings.built_in import BuiltInSuite, find_built_in, suite_folder
from gaia_core.embeddings.submissions import baselines, names, scoring, store
from gaia_core.embeddings.submissions.scorecard import Scorecard
from gaia_core.embeddings.submissions.vectors import Submission, read_submission
from gaia_core.embeddings.suite.folder import Suite, read_suite
from gaia_core.errors import Problem
from gaia_core.files import matrix
from gaia_core.files.source import Source
from gaia_core.progress import Progress


@dataclass(frozen=True, eq=False)
class Benchmark:
    """`built_in` is None for a host's own suite."""

    suite: Suite
    results: Path
    built_in: BuiltInSuite | None = None


def open_benchmark(
    suite: str | PathLike[str],
    tasks: str | PathLike[str] | None = None,
    results: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Benchmark:
    """Open a folder, or a built-in suite by its name. `progress` follows the download that one may need."""
    folder = suite_folder(suite, progress)
    opened = read_suite(folder, Path(tasks) if tasks else None)
    return Benchmark(opened, Path(results) if results else store.default_results(folder), find_built_in(suite))


def check_submission(
    submission: str | PathLike[str],
    suite: str | PathLike[str],
    *,
    tasks: str | PathLike[str] | None = None,
    modality: str | None = None,
    answers: Mapping[str, object] | None = None,
) -> Scorecard:
    """Find all that is wrong with a file of embeddings. Nothing is fitted, stored or counted as a submission.

    The arguments are those of `score_submission`. In the scorecard, the tasks that the file would be scored on have
    the status "ready", and `problems` lists what to mend::

        card = check_submission("embeddings.csv", "compass")
        print([task.task_id for task in card.ready], *card.problems)

    Raises InputError if the file or the suite cannot be read at all.
    """
    return scoring.check(open_benchmark(suite, tasks).suite, read_submission(_source(submission, answers)), modality)


def score_submission(
    submission: str | PathLike[str],
    suite: str | PathLike[str],
    *,
    tasks: str | PathLike[str] | None = None,
    modality: str | None = None,
    model: str | None = None,
    results: str | PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    hvg: bool = True,
    answers: Mapping[str, object] | None = None,
) -> Scorecard:
    """Check a file of embeddings and score it with the linear probe on every task of a suite.

    `submission` is a CSV, TSV, Parquet or npz file, and `suite` a folder, "compass" or "example". `tasks` is a task
    list kept outside the suite. With a `modality`, datasets of any other are refused. The scores go on the boards
    only if a `model` name or a `results` file is given; the name defaults to the file's. `jobs` is a number of
    processes; by default the machine's cores are used if the work is long enough to gain. `scheduler` is the address
    of a Dask cluster, and `progress` is called with the folds done and their total. `answers` settle any question
    about the file. With `hvg`, the vectors are scored again with the suite's most variable genes joined to them::

        card = score_submission("embeddings.csv", "my-suite")
        print(card["t001"].score, card.with_genes["t001"].score)

    Raises InputError if the file or the suite cannot be read at all. Lesser faults are in the scorecard.
    """
    benchmark = open_benchmark(suite, tasks, results)
    source = _source(submission, answers)
    name = names.model_name(source.stem if model is None else model) if model is not None or results else None
    vectors = read_submission(source)
    if name:
        store.prepare(benchmark.results)
    card = scoring.score(
        benchmark.suite, vectors, modality=modality, hvg=hvg, jobs=jobs, scheduler=scheduler, progress=progress
    )
    if name:
        store.record(benchmark.results, benchmark.suite, name, card, "command")
    return card


def score_baselines(
    benchmark: Benchmark, *, jobs: int | None = None, scheduler: str | None = None, progress: Progress | None = None
) -> tuple[dict[str, Scorecard], list[Problem]]:
    """Score and store the baselines, and a built-in suite's own entries. Also returns what is wrong with the suite."""
    submissions, problems = baselines.baseline_submissions(benchmark.suite)
    cards = _enter(benchmark, submissions | _entries(benchmark), jobs, scheduler, progress)
    problems += [problem for card in cards.values() for problem in (*card.problems, *card.suite_faults)]
    return cards, list(dict.fromkeys(problems))


def unscored(benchmark: Benchmark) -> list[str]:
    """The baselines and entries that a built-in suite's boards lack, or have a stale score of. A host's has none."""
    if benchmark.built_in is None:
        return []
    suite, entries = benchmark.suite, benchmark.built_in.entries
    tasks = {task.id: task for task in suite.tasks.values() if task.labels}
    scores = [score for score in store.read_scores(benchmark.results) if score.task_id in tasks]
    rows = {score.model for score in scores}
    stale = {score.submitter for score in scores if what_changed(score, tasks[score.task_id])}

    def is_whole(name: str) -> bool:
        needs_genes = name in entries and suite.has_expression
        return name in rows and name not in stale and (names.with_genes(name) in rows or not needs_genes)

    return [name for name in (*baselines.baseline_names(suite), *entries) if not is_whole(name)]


def score_built_in(benchmark: Benchmark, progress: Progress | None = None, *, jobs: int | None = None) -> None:
    """Fill a built-in suite's boards with whatever they lack, by the same probe as any other submission."""
    if wanted := unscored(benchmark):
        submissions = _entries(benchmark) | baselines.baseline_submissions(benchmark.suite)[0]
        _enter(benchmark, {name: submissions[name] for name in wanted}, jobs, None, progress)


def _source(submission: str | PathLike[str], answers: Mapping[str, object] | None = None) -> Source:
    return Source.from_path(Path(submission), matrix.MAX_BYTES, answers=answers)


def _entries(benchmark: Benchmark) -> dict[str, Submission]:
    files = benchmark.built_in.entries if benchmark.built_in else {}
    return {name: read_submission(_source(benchmark.suite.folder / file)) for name, file in files.items()}


def _enter(
    benchmark: Benchmark,
    submissions: Mapping[str, Submission],
    jobs: int | None,
    scheduler: str | None,
    progress: Progress | None,
) -> dict[str, Scorecard]:
    """Score and store several models, with one run of progress for them all."""
    store.prepare(benchmark.results)
    cards: dict[str, Scorecard] = {}

    def overall(done: int, total: int) -> None:
        if progress:
            progress(100 * len(cards) + 100 * done // total, 100 * len(submissions))

    for name, submission in submissions.items():
        is_baseline = name in names.BASELINES
        card = scoring.score(
            benchmark.suite, submission, hvg=not is_baseline, jobs=jobs, scheduler=scheduler, progress=overall
        )
        store.record(benchmark.results, benchmark.suite, name, card, "baseline" if is_baseline else "command")
        cards[name] = card
    return cards
