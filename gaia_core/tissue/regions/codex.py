"""`crc-codex`: colorectal cancer imaged by CODEX, from each patient's survival to their cells."""

import io
from contextlib import suppress
from functools import lru_cache

import pandas as pd
import pyarrow as pa

from gaia_core.files.asking import Answers
from gaia_core.files.atomic import atomic_path
from gaia_core.files.reader import TableData
from gaia_core.paths import cache_dir
from gaia_core.progress import Progress
from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Inference, Manifest
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study
from gaia_core.tissue.regions.cell_files import frame_cells
from gaia_core.tissue.regions.cell_reader import read_cell_frame
from gaia_core.tissue.regions.linking import link
from gaia_core.tissue.regions.tables import CELLS, REGIONS
from gaia_core.tissue.tables import SAMPLE_SHEET

NAME = "crc-codex"
_DOI = "10.1016/j.cell.2020.07.005"
_ID, _TIME, _EVENT, _PATTERN = "Patient", "Overall survival (months)", "Died", "Immune pattern"
_GROUPS = {_PATTERN: "Group", "Sex": "Sex", "Stage": "cp_TNM_Simple", "Site": "Simple_Tumor_Location", "MSI": "MSI_IHC"}
_TYPES = {  # as the file names them, and in words
    "b_cells": "B cells",
    "cd8_t_cells": "CD8 T cells",
    "cd4_t_cells": "CD4 T cells",
    "cd4_t_cells_cd45ro": "CD45RO+ CD4 T cells",
    "cd68_cd163_macrophages": "CD68+ CD163+ macrophages",
    "granulocytes": "Granulocytes",
    "tumor_cells": "Tumour cells",
    "stroma": "Stroma",
    "smooth_muscle": "Smooth muscle",
    "vasculature": "Vasculature",
    "Others": "Other cells",
}
_PLACED_BY_PATTERN = (
    "Cores were placed by immune pattern. As we read the cohort's table, every patient with a Crohn's-like reaction "
    "has a core on a lymphoid aggregate in both arrays, and one of the other patients has one. So a B-cell share "
    "partly records where the cores were taken."
)
_NOTES = {
    "study_codex": f"From Schürch et al., Cell 2020, doi:{_DOI}: CODEX imaging of the invasive front of colorectal "
    "cancers. These are not Gaia's patients. There is survival, but no response to treatment and no GEO record. The "
    "immune pattern is the pathologists': a Crohn's-like reaction (CLR) or diffuse infiltration (DII). No figure is "
    "marked as reported, since the paper's headline needs markers that these files lack.",
    CELLS.name: "Positions are in pixels. SpaceANOVA's author merged the paper's cell types into these.",
}
_SLIDES = Inference(
    REGIONS.name, "slide_id", "We take the A and B that end each core's name to be the paper's two tissue arrays."
)


def codex(progress: Progress | None = None) -> Release:
    """The release. Without the file of cells, its one score is the immune pattern."""
    upstream = Upstream(NAME, NAME, progress)
    if "patients" not in upstream:
        raise upstream.unavailable(NAME)
    spots = upstream.frame("patients", dtype=str, na_filter=False)
    number, slide = (spots["Spot"].str.split("_").str[part] for part in (0, 1))
    regions = pd.DataFrame(
        {"patient_id": spots["Patient"], "slide_id": slide, "fov": "reg" + number.str.zfill(3) + "_" + slide}
    )
    upstream.add(REGIONS, regions, "patients")
    if "cells" in upstream:
        rows = _cell_rows(upstream.files["cells"].sha256, upstream.contents["cells"])
        upstream.keep(read_cell_frame(frame_cells(rows, upstream.files["cells"].name), {}), "cells")

    study, first_spots = _study(has_cells="cells" in upstream), spots.drop_duplicates("Patient")
    patients = pd.DataFrame(
        {
            _ID: first_spots["Patient"],
            _TIME: first_spots["OS"].astype(float),
            _EVENT: first_spots["OS_Censor"].map({"1": "yes", "0": "no"}),
            **{group: first_spots[header].replace("nd", "") for group, header in _GROUPS.items()},
            **{score.column: float("nan") for score in study.scores},
            "clr": (first_spots["Group"] == "CLR").astype(float),
        }
    )
    places = pd.DataFrame({"file": upstream.files["patients"].name, "line": patients.index + 2})
    upstream.keep(TableData(study.table, patients.reset_index(drop=True), places), "patients", "cells")
    source = {
        "study": "Schürch et al., Cell 2020",
        "study_url": f"https://doi.org/{_DOI}",
        "study_note": "Not Gaia's patients.",
    }
    upstream.add(SAMPLE_SHEET, pd.DataFrame({"cohort": study.name, "patient_id": patients[_ID], **source}), "patients")
    manifest = Manifest(NAME, model="CODEX", notes=_NOTES, inferences=(_SLIDES,), studies=(study,))
    return link(upstream.release(manifest), Answers(), study)


def _study(*, has_cells: bool) -> Study:
    notes = {"b_cells": _PLACED_BY_PATTERN}
    shares = [Score(name, title=title, note=notes.get(name, "")) for name, title in _TYPES.items() if has_cells]
    pattern = Score("clr", threshold=1, title="Crohn's-like reaction")
    return Study(
        "codex",
        (*shares[:1], pattern, *shares[1:]),
        id=_ID,
        time=_TIME,
        event=_EVENT,
        events=("yes",),
        censored=("no",),
        groups=tuple(_GROUPS),
        adjust=(_PATTERN,),
        categories=(_PATTERN,),
        title="Colorectal cancer, imaged by CODEX",
    )


@lru_cache(1)
def _cell_rows(sha256: str, rda: bytes) -> pd.DataFrame:
    """R's file takes seconds to parse, so its rows are kept in the cache as Parquet, with checksums."""
    import pyarrow.parquet as pq

    kept = cache_dir() / "tables" / f"{sha256[:16]}.parquet"
    with suppress(OSError, pa.ArrowException):
        return pq.read_table(kept, page_checksum_verification=True).to_pandas()

    import rdata

    cells = rdata.read_rda(io.BytesIO(rda))["MIF_CRC"].reset_index(drop=True)
    names = {
        "patient_id": cells["ID"].astype(int).astype(str),
        "slide_id": cells["imageID"].str[-1],
        "fov": cells["imageID"],
        "cell_type": cells["cellType"],
    }
    rows = pd.DataFrame(names).astype(str).astype("category").assign(x=cells["x"], y=cells["y"])
    with suppress(OSError), atomic_path(kept) as draft:
        rows.to_parquet(draft, write_page_checksum=True)
    return rows
