"""`sclc-geomx`: small-cell lung cancer profiled by GeoMx, from each patient's survival to their slides and GSMs."""

import re

import pandas as pd

from gaia_core.files.asking import Answers
from gaia_core.files.reader import TableData
from gaia_core.files.schema import fold
from gaia_core.progress import Progress
from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Inference, Manifest
from gaia_core.release.model import Release
from gaia_core.release.reported import Reported
from gaia_core.release.study import Score, Study
from gaia_core.tissue.regions.linking import link
from gaia_core.tissue.regions.tables import REGIONS
from gaia_core.tissue.tables import SAMPLE_SHEET

NAME = "sclc-geomx"
_ID, _TIME, _EVENT = "Patient", "Overall survival (months)", "Died"
_GROUPS = {"Drug": "treatment", "Sex": "sex"}
_SHOWN = {"RECIST": "RECIST", "Platinum agent": "platinum_agent"}
_POSTERIOR = " (Posterior)"
_FIRST = "MHC Class I Antigen Presentation"
_HAZARD_RATIOS = {  # for one unit, as reported
    _FIRST: "0.198471",
    "T cells": "0.745419",
    "EGFR Signaling": "0.227248",
    "Apoptosis": "0.097446",
    "Myeloid Inflammation": "0.142250",
    "Cytotoxicity": "0.766593",
    "B cells": "0.807127",
    "DNA Sensing": "0.281237",
}
_TRIALS = {"CAN": "CANTABRICO", "IMF": "IMfirst"}
_NOTES = {
    "study_sclc": "Pretreatment biopsies of the CANTABRICO and IMfirst trials of chemo-immunotherapy (PMID 38630755; "
    "GSE261345 and GSE261348), from the tables of Shirvaliloo, Data 2026, doi:10.3390/data11070152. These are not "
    "Gaia's patients. Each score is that author's posterior for a pathway, as stored.",
    REGIONS.name: "Each region of interest is its own GSM. The tables give no coordinates.",
}
_SLIDES = Inference(
    REGIONS.name,
    "slide_id",
    "A slide's name holds its patients' numbers, so we match a GSM to a slide by its patient and its ROI number.",
)


def geomx(progress: Progress | None = None) -> Release:
    """The release. It has regions only if their scores and their slides could both be had."""
    upstream = Upstream(NAME, NAME, progress)
    if "patients" not in upstream:
        raise upstream.unavailable(NAME)
    rows = upstream.frame("patients", engine="pyarrow")
    pathways = [header.removesuffix(_POSTERIOR) for header in rows if header.endswith(_POSTERIOR)]
    study = _study(sorted(pathways, key=lambda pathway: pathway != _FIRST))
    patients = pd.DataFrame(
        {
            _ID: rows["Patient_ID"],
            _TIME: rows["OS"],
            _EVENT: rows["OS_event"].map({1: "yes", 0: "no"}),
            **{ours: rows[theirs].fillna("") for ours, theirs in (_GROUPS | _SHOWN).items()},
            **{pathway: rows[pathway + _POSTERIOR] for pathway in pathways},
        }
    )
    places = pd.DataFrame({"file": upstream.files["patients"].name, "line": patients.index + 2})
    upstream.keep(TableData(study.table, patients, places), "patients")
    if "regions" in upstream and "slides" in upstream:
        _add_regions(upstream, study, pathways)
    reported = {f"{study.name}.{fold(pathway)}.hr": Reported(ratio) for pathway, ratio in _HAZARD_RATIOS.items()}
    manifest = Manifest(NAME, model="GeoMx", reported=reported, notes=_NOTES, inferences=(_SLIDES,), studies=(study,))
    return link(upstream.release(manifest), Answers(), study)


def _study(pathways: list[str]) -> Study:
    return Study(
        "sclc",
        tuple(map(Score, pathways)),
        id=_ID,
        time=_TIME,
        event=_EVENT,
        events=("yes",),
        censored=("no",),
        groups=tuple(_GROUPS),
        title="Small-cell lung cancer, profiled by GeoMx",
        reported_note="Reported in table D14 of the author's repository, Chromocyte/SCAPeSCLC, at commit 23cdd832.",
        pooled_note=f"This is one of {len(pathways)} pathways that were scored in the same patients. Series and drug "
        "are one: every CAN patient had durvalumab, and every IMF patient atezolizumab.",
    )


def _letters(name: str) -> str:
    """The two files punctuate a pathway's name differently."""
    return re.sub(r"[\W_]", "", name).lower()


def _add_regions(upstream: Upstream, study: Study, pathways: list[str]) -> None:
    rows = upstream.frame("regions", engine="pyarrow")
    patient, roi = rows["Patient ID"], rows["ROI ID"].str.split().str[-1].astype(int)
    segments, headers = _segments(upstream), {_letters(header): header for header in rows}
    located = segments.reindex(pd.MultiIndex.from_arrays([patient, roi])).set_axis(rows.index)
    regions = pd.DataFrame(
        {
            "patient_id": patient,
            "slide_id": located["slide"].fillna(""),
            "fov": roi.astype(str),
            "gsm": rows["GEO Accession"],
            "timepoint": "pre",
            "Biopsy site": rows["Biopsy Site"],
            **{pathway: rows[headers[_letters(pathway)]] for pathway in pathways},
            "Nuclei": located["nuclei"].astype(float),
        }
    )
    places = pd.DataFrame({"file": upstream.files["regions"].name, "line": rows.index + 2})
    upstream.keep(TableData(REGIONS, regions, places), "regions", "slides")

    first = rows.drop_duplicates("Patient ID")
    trial = first["Patient ID"].str[:3].map(_TRIALS)
    sheet = {
        "cohort": study.name,
        "patient_id": first["Patient ID"],
        "study": first["GSE Series"],
        "study_note": "The " + trial + " trial; not Gaia's patients. Biopsy site: " + first["Biopsy Site"] + ".",
    }
    upstream.add(SAMPLE_SHEET, pd.DataFrame(sheet), "regions")


def _segments(upstream: Upstream) -> pd.DataFrame:
    """The slide and nuclei of each ROI number, under each patient whom its slide is named for."""
    segments = upstream.frame("slides")
    patients = [[name[:3] + number for number in re.findall(r"\d{3}", name)] for name in segments["slide"]]
    segments = segments.assign(patient=patients, number=segments["roi"].str.split("|").str[1].astype(int))
    return segments.explode("patient").set_index(["patient", "number"])[["slide", "nuclei"]]
