"""`suite`: what the host of an embedding benchmark does."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.bar import progress
from gaia_core.cli.common import SchedulerOption, VerboseOption, print_table, say, say_read
from gaia_core.cli.parsing import answers
from gaia_core.cli.probe import FoldJobsOption, ResultsOption, TasksOption
from gaia_core.errors import InputError
from gaia_core.text import phrases

group = typer.Typer(help="Make, check and share the tasks of an embedding benchmark.", no_args_is_help=True)
SuiteArgument = Annotated[str, typer.Argument(metavar="SUITE", help="A suite's folder, example or compass.")]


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
    folds: Annotated[int | None, typer.Option(min=2, max=20, help="Folds of patients. By default, 5.")] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, max=50, help="Times that they are drawn. By default, 3.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the folds and the order of the opaque ids.")] = 0,
    missing: Annotated[
        list[str] | None, typer.Option(help="A label that means no value, such as NE. Repeatable.")
    ] = None,
    layer: Annotated[str, typer.Option(help="The matrix of an h5ad file, if not X: raw/X or a layer's name.")] = "",
    obs_column: Annotated[str, typer.Option(help="The obs column of an h5ad file's samples, if not sample_id.")] = "",
    genes: Annotated[
        tuple[str, str] | None, typer.Option(metavar="FIRST LAST", help="Take only these genes and those between them.")
    ] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A feature to leave out. Repeatable.")] = None,
    verbose: VerboseOption = False,
) -> None:
    """Turn an expression matrix and a label table into a task."""
    from gaia_core.embeddings.authoring.add import add_task
    from gaia_core.embeddings.authoring.options import TaskOptions
    from gaia_core.embeddings.built_in import find_built_in

    options = TaskOptions(
        *(title, family, area, modality, task_type, disease, tissue, source, normalization),
        *(label_column, sample_column, subject_column, split_column),
        test_values=tuple(test or ()),
        folds=folds,
        repeats=repeats,
        seed=seed,
        one_per_patient=one_per_patient,
        missing=tuple(missing or ()),
        layer=layer,
        obs_column=obs_column,
        genes=genes,
        drop=tuple(drop or ()),
        answers=answers(),
    )
    with progress("Making the task") as update:
        added = add_task(suite, expression, labels, options, update)
    say_read(added.receipts, verbose)
    size = f"{phrases.count(len(added.labels.samples), 'sample')} of {phrases.count(added.labels.patients, 'patient')}"
    say(f"Added {added.task_id} on dataset {added.dataset_id}: {size}. {added.design.words}.")
    say(f"Submitters get {added.matrix}.")
    if added.labels.classes:
        say(f"Its classes, whose names are public: {phrases.listing(added.labels.classes, 20)}.")
    for notice in added.notices:
        say(notice)
    if find_built_in(str(suite)):
        say(f"{suite} is also a built-in suite. To other commands, yours is ./{suite}.")


@group.command()
def check(suite: SuiteArgument, tasks: TasksOption = None, verbose: VerboseOption = False) -> None:
    """List a suite's tasks, whatever keeps one from being scored, and any gene that repeats a label."""
    from gaia_core.embeddings.benchmark import open_benchmark
    from gaia_core.embeddings.boards.sentences import caveat
    from gaia_core.embeddings.submissions.scoring import design
    from gaia_core.embeddings.suite.checks import check_suite, readable_by_others

    with progress("Downloading") as update:
        opened = open_benchmark(suite, tasks, progress=update)
    with progress("Checking the expression"):
        findings = check_suite(opened.suite)
    rows = [
        (task.id, task.title, *((task.labels.patients, design(task).words) if task.labels else ("", task.reason)))
        for task in opened.suite.tasks.values()
    ]
    print_table(("Task", "Title", "Patients", "Design"), rows)
    say_read([*opened.suite.receipts, *findings.receipts], verbose, findings.doubts)
    if exposed := readable_by_others(opened.suite):
        remedy = shlex.join(["chmod", "-R", "o-rwx", str(opened.suite.folder)])
        say(f"Other accounts can read the labels of {phrases.listing(exposed)}. To stop that, run: {remedy}")
    if note := caveat(opened):
        say(note)
    if findings.faults:
        say(str(InputError(findings.faults)), error=True)
        raise typer.Exit(1)


@group.command()
def baselines(
    suite: SuiteArgument,
    tasks: TasksOption = None,
    results: ResultsOption = None,
    jobs: FoldJobsOption = None,
    scheduler: SchedulerOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Score the baselines, and a built-in suite's own entries, and put them on the boards."""
    from gaia_core.embeddings.benchmark import open_benchmark, score_baselines
    from gaia_core.embeddings.boards.sentences import caveat
    from gaia_core.embeddings.fit.task_types import metric_name

    with progress("Downloading") as update:
        opened = open_benchmark(suite, tasks, results, update)
    say_read(opened.suite.receipts, verbose)
    with progress("Scoring the baselines") as update:
        cards, problems = score_baselines(opened, jobs=jobs, scheduler=scheduler, progress=update)
    rows = [
        (
            task_results[0].task_id,
            metric_name(task_results[0].metric),
            *(one.status if one.score is None else phrases.number(one.score) for one in task_results),
        )
        for task_results in zip(*(card.tasks for card in cards.values()), strict=True)
    ]
    print_table(("Task", "Metric", *cards), rows)
    if note := caveat(opened):
        say(note)
    if problems:
        say(f"In the suite:\n{InputError(problems)}", error=True)
        raise typer.Exit(1)


@group.command()
def export(
    suite: SuiteArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new folder.")],
    tasks: TasksOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Write the part that submitters may have: expression and opaque ids, with no labels, tasks or provenance."""
    from gaia_core.embeddings.built_in import suite_folder
    from gaia_core.embeddings.suite.export import export_public
    from gaia_core.embeddings.suite.folder import read_suite

    with progress("Downloading") as update:
        opened = read_suite(suite_folder(suite, update), tasks, needs_tasks=False)
    with progress("Exporting"):
        sizes = export_public(opened, output, answers())
    say_read(opened.receipts, verbose)
    datasets, samples = phrases.count(len(sizes), "dataset"), phrases.count(sum(sizes.values()), "sample")
    say(f"Wrote {datasets} with {samples} to {output}.")
    if without := [name for name, dataset in opened.datasets.items() if not dataset.has_expression]:
        say(f"The suite has no expression for {phrases.listing(without)}.")
    if not opened.tasks:
        say("There is no task list, so no gene was checked against the labels. Name one with --tasks.")
