"""`probe`: check a file of embeddings and score it."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.common import JobsOption, JsonOption, SchedulerOption, print_json, print_table, progress, say
from gaia_core.errors import InputError
from gaia_core.text import phrases

SuiteOption = Annotated[str, typer.Option("--suite", metavar="DIR", help="A suite's folder, or example.")]
TasksOption = Annotated[Path | None, typer.Option(metavar="FILE", help="The task list, if not the suite's tasks.yaml.")]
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
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check patient embeddings and score them with the linear probe."""
    from gaia_core.files.source import Source
    from gaia_core.probe.benchmark import score_submission
    from gaia_core.probe.boards.tables import SIMULATED_NOTE
    from gaia_core.probe.suite.folder import METRIC_NAMES

    name = Source(submission.name, b"").stem if model is None else model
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
        )
    if as_json:
        faults = {"problems": list(map(str, card.problems)), "suite_faults": list(map(str, card.suite_faults))}
        about = {"model": name, "submission_sha256": card.submission_sha256, "simulated": card.simulated}
        print_json({"tasks": card.to_frame().to_dict("records")} | faults | about)
    else:
        rows = [
            (
                task.task_id,
                task.status,
                METRIC_NAMES.get(task.metric, task.metric),
                "" if task.score is None else phrases.number(task.score),
                task.detail.partition("\n")[0] or " ".join(map(phrases.number, task.repeats)),
            )
            for task in card.tasks
        ]
        print_table(("Task", "Status", "Metric", "Score", "Repeats, or why not"), rows)
        if card.simulated:
            say(SIMULATED_NOTE)
    for heading, problems in (("In the submission", card.problems), ("In the suite", card.suite_faults)):
        if problems:
            say(f"{heading}:\n{InputError(problems)}", error=True)
    if not card.scored:
        raise InputError("No task could be scored.")
    raise typer.Exit(1 if card.problems or card.suite_faults else 0)
