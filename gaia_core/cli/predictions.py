"""A file of ids and predictions, for the commands that take one in place of a release."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gaia_core.built_in import BUILT_IN
from gaia_core.cli.bar import progress
from gaia_core.cli.common import say, say_read
from gaia_core.cli.parsing import answers
from gaia_core.cli.releases import opened
from gaia_core.errors import InputError

if TYPE_CHECKING:
    from gaia_core.release.model import Release
    from gaia_core.runner.predictions.columns import Settings

USUAL = "published"

AgainstOption = Annotated[
    str | None,
    typer.Option(
        metavar="RELEASE", help=f"For a file of predictions: whose observed values to use. [default: {USUAL}]"
    ),
]
IdColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="The column of ids in a file of predictions.")]
PredictionColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="And the column of its predictions.")]
LowerIsBetterOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="That column again, if its scores are lower for responders.")
]
EarlierOption = Annotated[str | None, typer.Option(metavar="RELEASE", help="Also show what changed since this one.")]


def _is_file(name: str) -> bool:
    from gaia_core.files.source import split_part

    return name not in BUILT_IN and split_part(Path(name).expanduser())[0].is_file()


def beside(first: "Release", name: str, verbose: bool, settings: "Settings") -> "Release":
    """A release, or a file of predictions for the rows of `first`, by its path or address."""
    from gaia_core.files.asking import Answers
    from gaia_core.files.source import Source
    from gaia_core.release.address import file_at
    from gaia_core.release.downloads.web import is_address
    from gaia_core.runner.predictions.opening import read_predictions

    if is_address(name):
        with progress("Downloading") as update:
            download = file_at(name, update)
        source = replace(download.source, answers=Answers(answers()))
        second = download.recorded_in(read_predictions(source, first, settings))
    elif _is_file(name):
        second = read_predictions(Source.from_path(Path(name).expanduser(), answers=answers()), first, settings)
    elif not settings.are_default:
        raise InputError(f"{name} is not a file of predictions, so the flags for one do not apply.")
    else:
        return opened(name, verbose)
    say_read(second.receipts if verbose else (), verbose, second.notices)
    return second


def _holds_no_table(name: str) -> bool:
    from gaia_core.files.source import Source
    from gaia_core.files.tree import is_zip
    from gaia_core.release.identify import find_tables
    from gaia_core.release.manifest import FILE, Manifest

    if not _is_file(name) or is_zip(name) or Path(name).name == FILE:
        return False
    return not any(
        file.table for file in find_tables(Source.from_path(Path(name).expanduser(), answers=answers()), Manifest())
    )


def audited(
    name: str,
    against: str | None,
    verbose: bool,
    id_column: str | None,
    prediction_column: str | None,
    lower_is_better: str | None = None,
    missing: list[str] | None = None,
) -> "Release":
    """The release of that name or, for a file of predictions, those with another's observed values and baselines."""
    from gaia_core.audit.compare import pairing
    from gaia_core.audit.compare.baselines import with_baselines
    from gaia_core.runner.predictions.columns import Settings

    settings = Settings(id_column, prediction_column, lower_is_better, missing or ())
    if settings.are_default and not (against or _holds_no_table(name)):
        return opened(name, verbose)
    first = opened(against or USUAL, verbose)
    say(f"{name} is read as predictions, against the observed values of {first.label}.", error=True)
    second = beside(first, name, verbose, settings)
    pairing.require_alike(first, second)
    return with_baselines(pairing.with_observed(first, pairing.under_ids_of(first, second)), first)
