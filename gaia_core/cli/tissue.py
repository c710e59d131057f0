"""The flags with which `study` and `export` take regions and cells."""

from pathlib import Path
from typing import Annotated, Any

import typer


def tissue_option(metavar: str, text: str) -> Any:
    """A flag in the help's panel on tissue."""
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Tissue", show_default=False)


RegionsOption = Annotated[
    Path | None, tissue_option("FILE", "A row a region: patient_id, slide_id, fov and any measurements.")
]
CellsOption = Annotated[
    list[Path] | None, tissue_option("FILE", "A row a cell, with x, y and any cell_type. Repeat for each file.")
]
ColumnOption = Annotated[
    list[str] | None, tissue_option("OURS=THEIRS", "Those files' header for a column. Repeat for each.")
]
TimepointOption = Annotated[str, tissue_option("NAME", "The timepoint whose regions are scored.")]
