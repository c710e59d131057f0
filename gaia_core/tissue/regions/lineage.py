"""Regions as steps of a patient's lineage, and the way back from a slide, GSM or region to its patients."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.audit.level import Hit
from gaia_core.audit.lineage import TIMEPOINTS, Basis, Step
from gaia_core.files.schema import fold
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.text.links import reference_url
from gaia_core.tissue.regions.tables import REGIONS, region_name
from gaia_core.tissue.regions.values import quantity, regions_of, regions_of_patient, scores_by_region
from gaia_core.tissue.tables import SAMPLE_SHEET

_STAGES = {"sample_id": "Specimen", "slide_id": "Slide", "gsm": "GSM"}


def lane_of(timepoint: str) -> str:
    """A timepoint in the words of the sample sheet's, if it is one of those, and otherwise as it was typed."""
    usual = SAMPLE_SHEET.named["timepoint"].choices.get(fold(timepoint))
    return TIMEPOINTS[usual] if usual else timepoint


def region_steps(release: Release, cohort: str, patient: str) -> Iterator[Step]:
    """A step for each of a patient's regions, and for each of their specimens, slides and GSMs."""
    if (regions := regions_of_patient(release, cohort, patient)).empty:
        return
    inferred = {item.column for item in release.inferences(REGIONS)}
    is_timed = (regions["timepoint"] != "").any()
    lanes = [lane_of(timepoint) or (TIMEPOINTS[""] if is_timed else "") for timepoint in regions["timepoint"]]
    for column, stage in _STAGES.items():
        for lane, name in dict.fromkeys(zip(lanes, regions[column], strict=True)):
            basis: Basis = "inferred" if column in inferred else "stated"
            url = reference_url(name, simulated=release.simulated) if column == "gsm" else ""
            if name:
                yield Step(stage, name, basis, url=url, lane=lane)
            elif column != "sample_id":
                yield Step(stage, "Not reported", "missing", lane=lane)
    name = next(iter(scores_by_region(release, cohort).values()), "")
    scored = quantity(release, cohort, name) if name else None
    for lane, region in zip(lanes, regions.itertuples(), strict=True):
        facts = [
            f"Slide {region.slide_id}" if region.slide_id else "",
            region.gsm,
            phrases.count(region.cells, "cell") if region.cells else "",
            f"{scored.label} {scored.text(scored.regions['value'][region.Index])}" if scored else "",
        ]
        yield Step("FOV", region.fov or "Whole slide", "stated", "; ".join(filter(None, facts)), lane=lane)


@once
def _lower_case(release: Release) -> pd.DataFrame:
    return regions_of(release)[["id", "fov", *_STAGES]].apply(lambda names: names.astype(str).str.lower())


def regions_named(release: Release, name: str) -> pd.DataFrame:
    """The regions that have this id, FOV, specimen, slide or GSM, in any case.

    FOVs and patients are often both numbered, and a number that is a patient's then names no FOV.
    """
    regions, name = regions_of(release), name.strip().lower()
    if regions.empty or not name:
        return regions.head(0)
    names = _lower_case(release)
    if (regions["patient_id"].str.lower() == name).any():
        names = names.drop(columns="fov")
    return regions[(names == name).any(axis=1)]


def search_regions(release: Release) -> Iterator[Hit]:
    """Every region, and every specimen, slide and GSM of one."""
    regions = regions_of(release)
    for column, stage in _STAGES.items():
        for name in filter(None, regions[column].unique()):
            yield Hit(stage, name, name, "trace", {"find": name})
    for region in regions.itertuples():
        label = f"{phrases.capital(region_name(region.slide_id, region.fov))}, of patient {region.patient_id}"
        query = {"patient": region.patient_id, "cohort": region.cohort, "region": region.id}
        yield Hit("Region", region.fov or region.slide_id, label, "trace", query, region.id)
