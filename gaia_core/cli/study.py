"""`study`: make a release from a table of patients."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from gaia_core.cli.bar import BAR
from gaia_core.cli.common import (
    JsonOption,
    MissingOption,
    SheetOption,
    VerboseOption,
    print_json,
    print_table,
    say,
    say_read,
)
from gaia_core.cli.parsing import answers, pairs
from gaia_core.cli.releases import facts, opened
from gaia_core.cli.tissue import CellsOption, ColumnOption, RegionsOption, TimepointOption
from gaia_core.errors import InputError


def _column(text: str, panel: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar="COLUMN", help=text, rich_help_panel=panel, show_default=False)


def _value(text: str) -> Any:
    return typer.Option(metavar="VALUE", help=f"{text} Repeat for each.", rich_help_panel="Outcome")


Several = list[str] | None


def command(
    table: Annotated[Path, typer.Argument(help="A row a patient: CSV, TSV, xlsx, Parquet or JSONL.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="DIR", help="A new or empty folder, or the unchanged output of an earlier run."
        ),
    ],
    name: Annotated[str, typer.Option(help="Starts the study's claim ids. By default, the file's name.")] = "",
    id: Annotated[str, _column("The patient's id. Without one, patients are numbered.", "Options", "--id")] = "",
    group: Annotated[Several, _column("Splits the patients into subgroups. Repeat for each.", "Options")] = None,
    reported: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The paper's figures: claim, value and optionally n.")
    ] = None,
    score: Annotated[Several, _column("Claims to predict the outcome. Repeat for each.", "Scores")] = None,
    lower_is_better: Annotated[Several, _column("A score that is lower for responders.", "Scores")] = None,
    probability: Annotated[Several, _column("A score that is a probability of response.", "Scores")] = None,
    threshold: Annotated[
        Several,
        typer.Option(
            metavar="COLUMN=X",
            help="A score at or beyond X calls a responder. Each X for one column makes a score.",
            rich_help_panel="Scores",
        ),
    ] = None,
    title: Annotated[
        Several, typer.Option(metavar="COLUMN=TEXT", help="What to call a column on screen.", rich_help_panel="Scores")
    ] = None,
    outcome: Annotated[str, _column("Yes or no, classes that you name, or a measurement.", "Outcome")] = "",
    responder: Annotated[Several, _value("An outcome that is a response.")] = None,
    non_responder: Annotated[Several, _value("An outcome that is not. Any others are left out.")] = None,
    time: Annotated[str, _column("The time to an event, or to the end of follow-up.", "Outcome")] = "",
    event: Annotated[str, _column("Whether the event was seen: 1 or 0, yes or no, dead or alive.", "Outcome")] = "",
    event_value: Annotated[Several, _value("Another value that means the event.")] = None,
    censored_value: Annotated[Several, _value("Another value that means it was not seen.")] = None,
    follow_up: Annotated[
        str, _column("The time of patients who have none in --time, as in GDC's tables.", "Outcome")
    ] = "",
    adjust: Annotated[
        Several, _column("A covariate to adjust for. Text is a category. Repeat for each.", "Effects")
    ] = None,
    arm: Annotated[str, _column("The treatment that each patient was given.", "Effects")] = "",
    control: Annotated[str, typer.Option(metavar="VALUE", help="The control arm.", rich_help_panel="Effects")] = "",
    treated: Annotated[
        str,
        typer.Option(metavar="VALUE", help="The treated arm, if there are more than two.", rich_help_panel="Effects"),
    ] = "",
    regions: RegionsOption = None,
    cells: CellsOption = None,
    column: ColumnOption = None,
    timepoint: TimepointOption = "",
    keep: Annotated[
        Several, _column("Store a column that has no role. No others are. Repeat for each.", "Options")
    ] = None,
    missing: MissingOption = None,
    sheet: SheetOption = None,
    add_to: Annotated[str, typer.Option(metavar="RELEASE", help="Put this release's tables in the folder too.")] = "",
    simulated: Annotated[bool, typer.Option("--simulated", help="Mark the rows as made up.")] = False,
    json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Make a release from your own table of patients, to audit the scores that claim to predict their outcome."""
    from gaia_core.new_study import study
    from gaia_core.studies import reading
    from gaia_core.studies.patients import patients_of
    from gaia_core.tissue.regions.tables import CELLS, REGIONS

    release = study(
        table,
        scores=score or (),
        outcome=outcome,
        responders=responder or (),
        non_responders=non_responder or (),
        id=id,
        name=name,
        lower_is_better=lower_is_better or (),
        thresholds=_thresholds(threshold or [], score or []),
        probabilities=probability or (),
        groups=group or (),
        time=time,
        event=event,
        events=event_value or (),
        censored=censored_value or (),
        follow_up=follow_up,
        adjust=adjust or (),
        arm=arm,
        control=control,
        treated=treated,
        regions=regions,
        cells=cells,
        columns=pairs("--column", column, "x=CentroidX"),
        timepoint=timepoint,
        keep=keep or (),
        titles=pairs("--title", title, "'tmb=Mutational burden'"),
        missing=missing or (),
        answers=answers(),
        reported=reported,
        sheet=sheet or "",
        simulated=simulated,
        add_to=opened(add_to) if add_to else None,
        output=output,
        progress=BAR.update,
    )
    record = release.manifest.studies[-1]
    patients, receipt = patients_of(release, record), release.data[record.table.name].receipt
    of_tissue = [
        item for table in (REGIONS, CELLS) if table.name in release.data for item in release.data[table.name].receipts
    ]
    say_read([receipt, *of_tissue], verbose, release.notices)
    roles = reading.roles(patients)
    if json:
        columns = [dict(zip(("column", "role", "reading"), role, strict=True)) for role in roles]
        print_json(
            facts(release) | {"study": record.name, "n": len(patients), "columns": columns, "read": receipt.as_json()}
        )
        return
    say(f"Wrote the study {record.name} to {output}. {patients.summary()}.\n")
    say(receipt.headline + "\n")
    print_table(reading.HEADERS, roles)
    folder = shlex.quote(str(output))
    say(f"\nNext: gaia-explorer rank {folder}, then verify, report or serve.")


def _thresholds(texts: list[str], scores: list[str]) -> dict[str, list[str]]:
    """With only one score, its name may be left out."""
    thresholds: dict[str, list[str]] = {}
    for text in texts:
        column, _, number = text.rpartition("=")
        if not (column := column.strip() or (scores[0] if len(scores) == 1 else "")):
            raise InputError(f"--threshold {text} is not a score and a number, such as TMB=7.5.")
        thresholds.setdefault(column, []).append(number)
    return thresholds
