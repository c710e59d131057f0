"""`suite`: what the host of an embedding benchmark does."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.common import JobsOption, SchedulerOption, print_table, progress, say
from gaia_core.cli.probe import ResultsOption, TasksOption
from gaia_core.errors import InputError
from gaia_core.text import phrases

group = typer.Typer(help="Make, check and share the tasks of an embedding benchmark.", no_args_is_help=True)
SuiteArgument = Annotated[str, typer.Argument(metavar="SUITE", help="A suite's folder, or example.")]


@group.command()
def add(
    suite: Annotated[Path, typer.Argument(help="The suite's folder, which is made if need be.")],
    expression: Annotated[Path, typer.Option(help="An h5ad file, or a table with samples as rows or as columns.")],
    labels: Annotated[Path, typer.Option(help="A table with a sample, a patient and a label column.")],
    title: Annotated[str, typer.Option(help="What is predicted. Public.")],
    family: Annotated[str, typer.Option(help="treatment_outcome, clinical_scores, endotype, or your own.")],
    area: Annotated[str, typer.Option(help="The therapeutic area. Public.")],
    modality: Annotated[str, typer.Option(help="Boards never cross modalities.")] = "bulk RNA",
    task_type: Annotated[str, typer.Option("--type", help="classification or regression, for a new family.")] = "",
    disease: Annotated[str, typer.Option(help="Public.")] = "",
    tissue: Annotated[str, typer.Option(help="Public.")] = "",
    source: Annotated[str, typer.Option(help="Accessions or other provenance. Private.")] = "",
    normalization: Annotated[str, typer.Option(help="raw counts, TPM or log. Whole numbers pass for counts.")] = "",
    label_column: Annotated[str, typer.Option(help="If it is not called label.")] = "",
    sample_column: Annotated[str, typer.Option(help="If it is not called sample_id.")] = "",
    subject_column: Annotated[str, typer.Option(help="If it is not called subject_id or patient_id.")] = "",
    one_per_patient: Annotated[bool, typer.Option("--one-per-patient", help="Each sample is another patient.")] = False,
    split_column: Annotated[str, typer.Option(help="Make a transfer task, split by this column.")] = "",
    test: Annotated[list[str] | None, typer.Option(help="A value of the split column to hold out. Repeatable.")] = None,
    folds: Annotated[int, typer.Option(min=2, max=20, help="Folds of patients.")] = 5,
    repeats: Annotated[int, typer.Option(min=1, max=50, help="Times that the folds are drawn.")] = 3,
    seed: Annotated[int, typer.Option(min=0, help="For the folds and the order of the opaque ids.")] = 0,
) -> None:
    """Turn an expression matrix and a label table into a task."""
    from gaia_core.probe.boards.tables import design
    from gaia_core.probe.suite.authoring import add_task
    from gaia_core.probe.suite.recipe import Recipe

    about = (title, family, area, modality, task_type, disease, tissue, source, normalization)
    columns = (label_column, sample_column, subject_column, split_column)
    added = add_task(
        suite, expression, labels, Recipe(*about, *columns, tuple(test or ()), folds, repeats, seed, one_per_patient)
    )
    size = f"{phrases.count(len(added.labels.samples), 'sample')} of {phrases.count(added.labels.patients, 'patient')}"
    say(f"Added {added.task_id} on dataset {added.dataset_id}: {size}. {design(added.labels)}.")
    if added.labels.classes:
        say(f"Its classes, whose names are public: {phrases.listing(added.labels.classes, 20)}.")
    for notice in added.notices:
        say(notice)


@group.command()
def check(suite: SuiteArgument, tasks: TasksOption = None) -> None:
    """List a suite's tasks, and whatever keeps one from being scored."""
    from gaia_core.probe.benchmark import open_benchmark
    from gaia_core.probe.boards.tables import design
    from gaia_core.probe.suite.checks import expression_faults

    opened = open_benchmark(suite, tasks).suite
    rows = [
        (task.id, task.title, *((task.labels.patients, design(task.labels)) if task.labels else ("", task.reason)))
        for task in opened.tasks.values()
    ]
    print_table(("Task", "Title", "Patients", "Design"), rows)
    if faults := [fault for task in opened.tasks.values() for fault in task.faults] + expression_faults(opened):
        say(str(InputError(faults)), error=True)
        raise typer.Exit(1)


@group.command()
def baselines(
    suite: SuiteArgument,
    tasks: TasksOption = None,
    results: ResultsOption = None,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
) -> None:
    """Score the built-in baselines and put them on the boards."""
    from gaia_core.probe.benchmark import open_benchmark, score_baselines
    from gaia_core.probe.boards.tables import SIMULATED_NOTE

    opened = open_benchmark(suite, tasks, results)
    with progress("Scoring the baselines") as update:
        cards, problems = score_baselines(opened, jobs=jobs, scheduler=scheduler, progress=update)
    rows = [
        (
            own[0].task_id,
            own[0].metric,
            *(one.status if one.score is None else phrases.number(one.score) for one in own),
        )
        for own in zip(*(card.tasks for card in cards.values()), strict=True)
    ]
    print_table(("Task", "Metric", *cards), rows)
    if opened.suite.simulated:
        say(SIMULATED_NOTE)
    if problems:
        say(f"In the suite:\n{InputError(problems)}", error=True)
        raise typer.Exit(1)


@group.command()
def export(suite: SuiteArgument, output: Annotated[Path, typer.Option(metavar="DIR", help="A new folder.")]) -> None:
    """Write the part that submitters may have: expression and opaque ids, with no labels, tasks or provenance."""
    from gaia_core.probe.suite.built_in import suite_folder
    from gaia_core.probe.suite.export import export_public
    from gaia_core.probe.suite.folder import read_suite

    sizes = export_public(read_suite(suite_folder(suite)), output)
    say(
        f"Wrote {phrases.count(len(sizes), 'dataset')} with {phrases.count(sum(sizes.values()), 'sample')} to {output}."
    )
