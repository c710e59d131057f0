"""`export`: write a release as a plain folder."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.bar import progress
from gaia_core.cli.common import ReleaseArgument, VerboseOption, say, say_read
from gaia_core.cli.parsing import answers, pairs
from gaia_core.cli.releases import opened
from gaia_core.cli.tissue import CellsOption, ColumnOption, RegionsOption, TimepointOption, tissue_option
from gaia_core.files.destination import check_folder
from gaia_core.text import phrases


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    release: ReleaseArgument = "published",
    sample_sheet: Annotated[
        Path | None, tissue_option("FILE", "Each patient's specimens, slides, GSMs and FOVs.")
    ] = None,
    regions: RegionsOption = None,
    cells: CellsOption = None,
    measurement: Annotated[
        list[str] | None, tissue_option("COLUMN", "A column of the regions to keep. Repeat for each.")
    ] = None,
    column: ColumnOption = None,
    timepoint: TimepointOption = "",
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
