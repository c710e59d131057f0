"""`export`: write a release as a plain folder."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gaia_core.cli.common import ReleaseArgument, VerboseOption, progress, say, say_read
from gaia_core.cli.parsing import answers, pairs
from gaia_core.cli.releases import opened
from gaia_core.files.destination import check_folder
from gaia_core.text import phrases


def _tissue(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Tissue to add", show_default=False)


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    release: ReleaseArgument = "published",
    sample_sheet: Annotated[Path | None, _tissue("FILE", "Each patient's specimens, slides, GSMs and FOVs.")] = None,
    regions: Annotated[Path | None, _tissue("FILE", "A row a region: patient_id, slide_id and fov.")] = None,
    cells: Annotated[list[Path] | None, _tissue("FILE", "A row a cell, with x and y. Repeat for each file.")] = None,
    measurement: Annotated[
        list[str] | None, _tissue("COLUMN", "A column of the regions to keep. Repeat for each.")
    ] = None,
    column: Annotated[
        list[str] | None, _tissue("OURS=THEIRS", "The files' header for a column. Repeat for each.")
    ] = None,
    timepoint: Annotated[str, _tissue("NAME", "The timepoint whose regions are scored.")] = "",
    verbose: VerboseOption = False,
) -> None:
    """Write a release as a folder of plain tables that verifies the same, with any tissue that you add."""
    from gaia_core.files.source import Source
    from gaia_core.release.folder import read_sources
    from gaia_core.release.merge import renamed_after_adding
    from gaia_core.release.writer import write_release
    from gaia_core.tissue.regions.importing import add_tissue
    from gaia_core.tissue.tables import SAMPLE_SHEET

    check_folder(output)
    loaded = base = opened(release, verbose)
    if sample_sheet:
        sheet = Source.from_path(sample_sheet, answers=answers())
        loaded = read_sources([sheet], base.name, base=base, tables={sheet.place: SAMPLE_SHEET})
        loaded = renamed_after_adding(base, loaded)
    if regions or cells or measurement or column or timepoint:
        with progress("Reading cells") as update:
            loaded = add_tissue(
                loaded,
                regions=regions,
                cells=cells,
                measurements=measurement or (),
                columns=pairs("--column", column, "x=CentroidX"),
                timepoint=timepoint,
                answers=answers(),
                progress=update,
            )
    say_read([receipt for receipt in loaded.receipts if receipt not in base.receipts], verbose)
    write_release(loaded, output)
    place = "this folder" if output == Path() else output
    say(f"Wrote {phrases.count(len(loaded.data), 'table')} of {loaded.label} to {place}.")
