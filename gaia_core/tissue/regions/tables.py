"""The tables of regions and cells, and what a region is called."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from gaia_core.release.declaring import optional, required, table
from gaia_core.tissue.tables import SAMPLE_SHEET

KEY = ["slide_id", "fov"]  # what identifies a region
SAMPLE = ["patient_id", "timepoint", "sample_id", "gsm"]  # whose tissue it is
COSMX_X = "centerx_local_px"

_PATIENT = optional("patient_id", "Patient", "id", "The patient whose tissue it is.", "patient")
_SLIDE = optional("slide_id", "Slide", "id", "The slide or tissue array.", "slide")
_FOV = optional(
    "fov", "FOV", "id", "The field of view, region of interest or core. Empty for a whole slide.", "fov_id", "roi"
)
_OF_THE_SAMPLE = (
    optional("timepoint", "Timepoint", "group", "When the tissue was taken."),
    optional("sample_id", "Sample", "id", "The specimen."),
    optional("gsm", "GSM", "id", "Its GEO sample accession."),
)


def region_id(slide: str, fov: str) -> str:
    """What a link or a search calls a region, such as "S01/16"."""
    return f"{slide}/{fov}"


def region_name(slide: str, fov: str) -> str:
    """A region as it reads in a sentence."""
    if not fov:
        return f"slide {slide}"
    return f"FOV {fov} of slide {slide}" if slide else f"FOV {fov}"


def _regions_lack(columns: Collection[str]) -> dict[str, str]:
    return {
        name: "this column is missing. A region is known by its slide and FOV." for name in KEY if name not in columns
    }


def _by_region(old: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """A new row changes only what it states of the same patient's region."""
    old_keys, new_keys = (pd.MultiIndex.from_frame(rows[[*KEY, "patient_id"]]) for rows in (old, new))
    is_first = ~old_keys.duplicated()
    earlier = old[is_first].set_axis(old_keys[is_first]).reindex(new_keys).set_axis(new.index)
    is_same = earlier["cohort"].notna() & ((new["cohort"] == "") | (new["cohort"] == earlier["cohort"]))
    completed = earlier.where(is_same).assign(
        **{
            name: new[name].mask(is_same & (new[name].isna() | (new[name] == "")), earlier.get(name))
            if name in earlier
            else new[name]
            for name in new
        }
    )
    return completed, pd.Series(is_first & old_keys.isin(new_keys[is_same]), old.index)


REGIONS = table(
    "tissue_regions",
    "Regions",
    "cohort slide_id fov",
    "One row a field of view (FOV), region of interest or core. Any further column of numbers is a measurement.",
    replace(SAMPLE_SHEET.named["cohort"], normalise=None),
    replace(_PATIENT, required=True),
    _SLIDE,
    _FOV,
    *_OF_THE_SAMPLE,
    lacks=_regions_lack,
    completion=_by_region,
)

CELLS = table(
    "tissue_cells",
    "Cells",
    "",
    "One row a cell. It is stored as Parquet, and also read from CosMx, Xenium and `.h5ad` files.",
    replace(_SLIDE, help="The slide. Without this column, the file's name."),
    _FOV,
    required("x", "X", "number", "Position across the region.", COSMX_X, "x_centroid", "center_x", "centroid_x"),
    required(
        "y", "Y", "number", "Position down the region.", "centery_local_px", "y_centroid", "center_y", "centroid_y"
    ),
    optional("cell_type", "Cell type", "group", "The cell's type.", "celltype"),
    replace(_PATIENT, help="Needed unless the regions or a sample sheet give it."),
    *_OF_THE_SAMPLE,
    known_by=lambda columns: False,  # a position file has the same columns; `is_cell_file` tells them apart
    completion=lambda old, new: (new, pd.Series(False, old.index)),
)
