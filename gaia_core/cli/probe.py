"""`probe`: check a file of embeddings and score it."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gaia_core.cli.bar import progress
from gaia_core.cli.common import JsonOption, SchedulerOption, VerboseOption, print_json, print_table, say, say_read
from gaia_core.cli.parsing import answers
from gaia_core.errors import InputError
from gaia_core.text import phrases

if TYPE_CHECKING:
    from gaia_core.embeddings.submissions.scorecard import Scorecard, TaskResult

SuiteOption = Annotated[str, typer.Option("--suite", metavar="DIR", help="A suite's folder, compass or example.")]
TasksOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The task list, if not the suite's tasks.yaml.")]
FoldJobsOption = Annotated[
    int | None, typer.Option(min=1, help="Processes to fit in. By default, up to 8 cores if the work is long.")
]
ResultsOption = Annotated[
    Path | None, typer.Option(metavar="DB", help="The results file. By default, one of your own for this suite.")
]


def command(
    submission: Annotated[Path, typer.Argument(help="Embeddings as CSV, TSV, Parquet or npz.")],
    suite: SuiteOption,
    tasks: TasksOption = None,
    model: Annotated[str | None, typer.Option(help="Its name on the boards. By default, the file's.")] = None,
    modality: Annotated[str | None, typer.Option(help="Refuse datasets of any other modality.")] = None,
    results: ResultsOption = None,
    store: Annotated[bool, typer.Option(help="Put the scores on the boards.")] = True,
    check: Annotated[bool, typer.Option("--check", help="Only check the file: score and store nothing.")] = False,
    hvg: Annotated[bool, typer.Option(help="Score it again as “MODEL + HVG”, with the top genes joined.")] = True,
    jobs: FoldJobsOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Check patient embeddings and score them with the linear probe."""
    from gaia_core.embeddings.benchmark import check_submission, score_submission
    from gaia_core.embeddings.submissions.names import model_name
    from gaia_core.files.source import Source

    name = Source(submission.name, b"").stem if model is None else model
    if check:
        if model is not None:
            model_name(model)
        card = check_submission(submission, suite, tasks=tasks, modality=modality, answers=answers())
    else:
        with progress("Fitting folds") as update:
            card = score_submission(
                submission,
                suite,
                tasks=tasks,
                modality=modality,
                model=name if store else None,
                results=results if store else None,
                jobs=jobs,
                scheduler=scheduler,
                progress=update,
                hvg=hvg,
                answers=answers(),
            )
    unused = ["--results was not used, since --no-store stores nothing."] if results and not store else []
    say_read([card.receipt] if card.receipt else [], verbose, [*unused, *_lacking_genes(card)])
    if as_json:
        print_json(_as_json(card, name))
    elif check:
        _print_check(card)
    else:
        _print_scores(card)
    for heading, problems in (("In the submission", card.problems), ("In the suite", card.suite_faults)):
        if problems:
            say(f"{heading}:\n{InputError(problems)}", error=True)
    if not (card.ready or card.scored):
        raise InputError("No task could be scored.")
    raise typer.Exit(1 if card.problems or card.suite_faults else 0)


def _as_json(card: "Scorecard", model: str) -> dict[str, object]:
    return {
        "tasks": card.to_frame().to_dict("records"),
        "problems": list(map(str, card.problems)),
        "suite_faults": list(map(str, card.suite_faults)),
        "model": model,
        "submission_sha256": card.submission_sha256,
        "simulated": card.simulated,
        "blind": card.blind,
        "with_genes": card.with_genes.to_frame().to_dict("records") if card.with_genes else [],
        "receipt": card.receipt.as_json() if card.receipt else None,
    }


def _lacking_genes(card: "Scorecard") -> list[str]:
    lacking = [task.task_id for task in card.with_genes.tasks if task.score is None] if card.with_genes else []
    if not lacking:
        return []
    return [f"No “+ HVG” score on {phrases.listing(lacking)}, for want of usable expression: see suite check."]


def _print_check(card: "Scorecard") -> None:
    rows = [(task.task_id, task.status, _why_not(task)) for task in card.tasks]
    print_table(("Task", "Status", "Why not"), rows)
    say(f"Ready for {len(card.ready)} of {phrases.count(len(card.tasks), 'task')}. Nothing was scored or stored.")


def _print_scores(card: "Scorecard") -> None:
    from gaia_core.embeddings.fit.task_types import metric_name

    joined = {task.task_id: task for task in card.with_genes.scored} if card.with_genes else {}
    headers = ["Task", "Status", "Metric", "Score", "95% interval"]
    headers += ["+ HVG"] if joined else []
    rows = []
    for task in card.tasks:
        row = [task.task_id, task.status, metric_name(task.metric), _score(task), task.interval]
        row += [_score(joined.get(task.task_id))] if joined else []
        rows.append([*row, _why_not(task) or " ".join(map(phrases.number, task.repeats))])
    print_table([*headers, "Repeats, or why not"], rows)
    if card.caveat:
        say(card.caveat)


def _why_not(task: "TaskResult") -> str:
    """What is wrong with the submission is cut short, since all of it follows the table."""
    first = task.detail.partition("\n")[0]
    return textwrap.shorten(first, 100, placeholder=" …") if task.status == "invalid" else first


def _score(task: "TaskResult | None") -> str:
    return "" if task is None or task.score is None else phrases.number(task.score)
