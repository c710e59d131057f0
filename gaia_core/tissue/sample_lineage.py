"""The start of any patient's lineage: their study, specimens, slides, GSMs and fields of view."""

from collections.abc import Collection, Iterator

import pandas as pd

from gaia_core.audit.lineage import TIMEPOINTS, Step
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.links import reference_url, web_address
from gaia_core.tissue.fovs import fov_numbers
from gaia_core.tissue.samples import LINKS, samples_of
from gaia_core.tissue.tables import GEO_SAMPLES

_STAGES = {column: phrases.capital(noun) for column, noun in LINKS.items()}


def located(sheet: pd.DataFrame) -> pd.DataFrame:
    """The rows of a sample sheet that name a specimen, slide, GSM or FOV."""
    return sheet[(sheet[list(LINKS)] != "").any(axis=1)]


def tissue_steps(
    release: Release, cohort: str, patient: str, expected: Collection[str] = (), *, has_regions: bool = False
) -> Iterator[Step]:
    """What the sample sheet says of a patient. A timepoint that is `expected` and has no sample shows as a gap."""
    sheet = samples_of(release, cohort, patient)
    yield from _studies(release, sheet)
    specimens = located(sheet)
    if specimens.empty and not expected and not has_regions:
        detail = "The trail stops at the study: no specimen, slide, GSM or FOV."
        yield Step("Specimen", "Not reported", "missing", detail)
    for timepoint, lane in TIMEPOINTS.items():
        rows = specimens[specimens["timepoint"] == timepoint]
        for _, sample in rows.iterrows():
            yield from _sample(release, sample, lane)
        if rows.empty and timepoint in expected:
            yield from (Step(stage, "Not reported", "missing", lane=lane) for stage in _STAGES.values())


def candidates(release: Release, cohort: str, patient: str) -> dict[str, str]:
    """The link of each GSM of a patient's study, for a patient who has none. None is known to hold their tissue."""
    sheet = samples_of(release, cohort, patient)
    listed = {} if (sheet["gsm"] != "").any() else dict.fromkeys(";".join(sheet["study_samples"]).split(";"))
    return {gsm: reference_url(gsm, simulated=release.simulated) for gsm in listed if gsm}


def _studies(release: Release, sheet: pd.DataFrame) -> Iterator[Step]:
    named = sheet[sheet["study"] != ""].drop_duplicates("study")
    if named.empty:
        yield Step("Study", "Not reported", "missing")
    for row in named.itertuples():
        url = web_address(row.study_url) or reference_url(row.study, simulated=release.simulated)
        yield Step("Study", row.study, "inferred" if row.study_basis == "inferred" else "stated", row.study_note, url)


def _sample(release: Release, sample: pd.Series, lane: str) -> Iterator[Step]:
    in_series = f"{sample['title']}. {sample['characteristics']}".strip(". ")
    details = {
        "gsm": in_series if sample["series"] or not release.has(GEO_SAMPLES) else "Not in the loaded GEO series.",
        "fovs": phrases.count(len(fov_numbers(sample["fovs"])), "field") + " of view",
    }
    for column, stage in _STAGES.items():
        if not sample[column]:
            yield Step(stage, "Not reported", "missing", lane=lane)
            continue
        url = reference_url(sample[column], simulated=release.simulated) if column == "gsm" else ""
        yield Step(stage, sample[column], "stated", details.get(column, ""), url, lane)
