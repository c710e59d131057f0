"""A suite together with its results file: what the commands, the page and a notebook all go through."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from gaia_core.errors import Problem
from gaia_core.files import matrix
from gaia_core.files.source import Source
from gaia_core.probe.boards.ranking import is_current
from gaia_core.probe.submissions import names, scoring, store
from gaia_core.probe.submissions.scoring import Progress, Scorecard
from gaia_core.probe.submissions.vectors import Submission, read_submission
from gaia_core.probe.suite import example
from gaia_core.probe.suite.folder import Suite, read_suite

EXAMPLE = "example"


@dataclass(frozen=True, eq=False)
class Benchmark:
    suite: Suite
    results: Path
    is_example: bool = False


def suite_folder(suite: str | PathLike[str]) -> Path:
    """The folder that a user means. `example` is the simulated suite; a folder of that name is `./example`."""
    return example.example_suite() if suite == EXAMPLE else Path(suite)


def open_benchmark(suite: str | PathLike[str], tasks: Path | None = None, results: Path | None = None) -> Benchmark:
    folder = suite_folder(suite)
    return Benchmark(read_suite(folder, tasks), results or store.default_results(folder), suite == EXAMPLE)


def score_submission(
    submission: str | PathLike[str],
    suite: str | PathLike[str],
    *,
    tasks: str | PathLike[str] | None = None,
    modality: str | None = None,
    model: str | None = None,
    results: str | PathLike[str] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Scorecard:
    """Check a file of embeddings and score it with the linear probe on every task of a suite.

    `submission` is a CSV, TSV, Parquet or npz file, and `suite` a folder or "example". `tasks` is a task list kept
    outside the suite. With a `modality`, datasets of any other are refused. The scores go on the boards only if a
    `model` name or a `results` file is given; the name defaults to the file's. `jobs` is a number of processes,
    `scheduler` the address of a Dask cluster, and `progress` is called with the folds done and their total.

    Raises InputError if the file or the suite cannot be read at all. Lesser faults are in the scorecard.
    """
    benchmark = open_benchmark(suite, Path(tasks) if tasks else None, Path(results) if results else None)
    source = Source.from_path(Path(submission), matrix.MAX_BYTES)
    name = names.model_name(source.stem if model is None else model) if model is not None or results else None
    vectors = read_submission(source)
    if name:
        store.prepare(benchmark.results)
    card = scoring.score(benchmark.suite, vectors, modality=modality, jobs=jobs, scheduler=scheduler, progress=progress)
    if name:
        store.record(benchmark.results, benchmark.suite, name, card, "command")
    return card


def upload(
    benchmark: Benchmark,
    source: Source,
    model: str,
    modality: str | None,
    most: int | None,
    progress: Progress | None = None,
) -> Scorecard:
    """Score a visitor's file. The cap is checked again as the scores are stored, and past it none is returned."""
    name = names.model_name(model)
    store.prepare(benchmark.results)
    store.check_room(store.state(benchmark.results)[1], most)
    card = scoring.score(benchmark.suite, read_submission(source), modality=modality, progress=progress)
    store.record(benchmark.results, benchmark.suite, name, card, "upload", most)
    return card


def score_baselines(
    benchmark: Benchmark, *, jobs: int = 1, scheduler: str | None = None, progress: Progress | None = None
) -> tuple[dict[str, Scorecard], list[Problem]]:
    """Score and store the built-in baselines. Also returns what is wrong with the suite."""
    from gaia_core.probe.submissions.baselines import baseline_submissions

    submissions, problems = baseline_submissions(benchmark.suite)
    cards = _enter(benchmark, submissions, jobs, scheduler, progress)
    problems += [problem for card in cards.values() for problem in (*card.problems, *card.suite_faults)]
    return cards, list(dict.fromkeys(problems))


def unscored_examples(benchmark: Benchmark) -> list[str]:
    """The baselines and simulated models that the simulated suite's boards still lack."""
    tasks, scores = benchmark.suite.tasks, store.read_scores(benchmark.results)
    current = {score.model for score in scores if score.task_id in tasks and is_current(score, tasks[score.task_id])}
    return [name for name in (*names.BASELINES, *example.MODELS) if name not in current]


def score_example(benchmark: Benchmark, progress: Progress | None = None) -> None:
    """Fill the simulated suite's boards, by the same probe as any other."""
    if not (wanted := unscored_examples(benchmark)):
        return
    from gaia_core.probe.submissions.baselines import baseline_submissions

    folder = benchmark.suite.folder / "models"
    models = {name: read_submission(Source.from_path(folder / file)) for name, (file, *_) in example.MODELS.items()}
    models |= baseline_submissions(benchmark.suite)[0]
    _enter(benchmark, {name: models[name] for name in wanted}, 1, None, progress)


def _enter(
    benchmark: Benchmark,
    submissions: Mapping[str, Submission],
    jobs: int,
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
        card = scoring.score(benchmark.suite, submission, jobs=jobs, scheduler=scheduler, progress=overall)
        store.record(
            benchmark.results, benchmark.suite, name, card, "baseline" if name in names.BASELINES else "command"
        )
        cards[name] = card
    return cards
