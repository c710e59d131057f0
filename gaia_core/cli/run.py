"""`run`: score a model on one level, through its adapter."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gaia_core.cli.bar import progress
from gaia_core.cli.common import JobsOption, SchedulerOption, VerboseOption, say, say_read
from gaia_core.cli.parsing import answers
from gaia_core.errors import MOST_SHOWN
from gaia_core.text import phrases

if TYPE_CHECKING:
    from gaia_core.runner.levels import LevelName

group = typer.Typer(
    help="Score your own model. Exits with 1 if any case failed; the same command again goes on where it stopped.",
    no_args_is_help=True,
)

Adapter = Annotated[str, typer.Option(metavar="MODULE:FACTORY", help="What makes your model, or released-replay.")]
Cases = Annotated[Path, typer.Option(metavar="FILE", help="A table, such as one of an exported release.")]
Output = Annotated[Path, typer.Option(metavar="FILE.csv", help="The level's table, with your model's results.")]
Withhold = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Keep this from the adapter. Repeatable.")]
Allow = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Pass on a column that only looks like an outcome, or with --folds the prior."),
]
Folds = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Hold out each value in turn, and fit a fresh model to the rest.")
]
Restart = Annotated[bool, typer.Option("--restart", help="Discard the finished cases of an earlier run.")]


@group.command()
def cohort(
    adapter: Adapter,
    cases: Cases,
    output: Output,
    withhold: Withhold = None,
    allow: Allow = None,
    folds: Folds = None,
    restart: Restart = False,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Predict an objective response rate for each drug and disease."""
    _run("cohort", **locals())


@group.command()
def patient(
    adapter: Adapter,
    cases: Cases,
    output: Output,
    cohort: Annotated[
        str | None, typer.Option(metavar="ID", help="Such as crc. Needed if neither the cases nor the file names say.")
    ] = None,
    withhold: Withhold = None,
    allow: Allow = None,
    folds: Folds = None,
    restart: Restart = False,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Predict each patient's gates or module changes."""
    _run("patient", **locals())


@group.command()
def biology(
    adapter: Adapter,
    cases: Cases,
    output: Output,
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Weights for per-gene deltas, if not those beside the cases.")
    ] = None,
    withhold: Withhold = None,
    allow: Allow = None,
    folds: Folds = None,
    restart: Restart = False,
    jobs: JobsOption = 1,
    scheduler: SchedulerOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Predict each BiologyBench row's change on knock-out and over-expression."""
    _run("biology", **locals())


def _run(level: "LevelName", output: Path, verbose: bool, **options: Any) -> None:
    from gaia_core.runner import replay
    from gaia_core.runner.cases import ERROR
    from gaia_core.runner.run import run_model

    arguments = {name: value for name, value in options.items() if value is not None}
    try:
        with progress("Cases") as update:
            on_read = partial(say_read, verbose=verbose)
            run = run_model(
                level, output=output, progress=update, log=say, on_read=on_read, answers=answers(), **arguments
            )
    except KeyboardInterrupt:
        say("Stopped. The same command goes on from the finished cases.", error=True)
        raise typer.Exit(130) from None
    said = {notice for receipt in run.receipts for notice in receipt.notices}
    for notice in run.notices:
        if notice not in said:
            say(notice)
    say(f"Wrote {phrases.count(len(run.table), 'row')} to {output}.")
    if run.folds:
        say(f"Out of fold: each prediction is from a model that was fitted without its {run.folds}.")
    if run.replay:
        say(replay.NOTICE)
    if run.simulated:
        say("Simulated: the cases are made up, and so are these results.")
    if run.failures:
        for case, error in list(run.failures.items())[:MOST_SHOWN]:
            say(f"Failed {case}: {error}", error=True)
        failed = f"{len(run.failures):,} of {phrases.count(len(run.table), 'case')} failed"
        say(f"{failed}; the output's {ERROR} column has each cause. The same command tries them again.", error=True)
        raise typer.Exit(1)
