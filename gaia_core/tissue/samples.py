"""Specimens, slides, GSMs and fields of view: what the sample sheet says, set against the files that complete it."""

import pandas as pd

from gaia_core.audit.check import findings, gather
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.tissue.fovs import fov_numbers, fov_ranges, fov_text
from gaia_core.tissue.tables import FOV_POSITIONS, GEO_SAMPLES, SAMPLE_SHEET, cohort_tables

LINKS = {"sample_id": "specimen", "slide_id": "slide", "gsm": "GSM", "fovs": "FOVs"}
NAMED_BY = {"sample_id": "specimen", "slide_id": "slide", "gsm": "GSM", "study": "study"}  # can be traced back from


@once
def samples(release: Release) -> pd.DataFrame:
    """The sample sheet, with each GSM's `series`, `title` and `characteristics` where a GEO file gives them."""
    sheet = release.rows(SAMPLE_SHEET)[list(SAMPLE_SHEET.named)]
    geo = release.rows(GEO_SAMPLES)[["gsm", "series", "title", "characteristics"]]
    headers = geo.set_index(geo.pop("gsm").str.upper())
    headers = headers[~headers.index.duplicated()].reindex(sheet["gsm"].str.upper(), fill_value="")
    return sheet.join(headers.set_axis(sheet.index))


def samples_of(release: Release, cohort: str, patient: str) -> pd.DataFrame:
    """One patient's rows of `samples`."""
    sheet = samples(release)
    return sheet[(sheet["cohort"] == cohort) & (sheet["patient_id"] == patient)]


def slide_names(release: Release) -> dict[str, str]:
    """The mapped slide that each name means, by lower-case name. A name that two slides share means neither."""
    slides = release.rows(FOV_POSITIONS).drop_duplicates("slide_id")
    others = slides.assign(name=slides["other_names"].str.lower().str.split(";")).explode("name")
    others = others[others["name"] != ""].drop_duplicates("name", keep=False)
    return dict(zip(others["name"], others["slide_id"], strict=True)) | {id.lower(): id for id in slides["slide_id"]}


def slide_map(release: Release, slide: str) -> pd.DataFrame:
    """The positions of a slide's FOVs, each with the `cohort`, `patient_id` and `timepoint` that it is given to."""
    names, positions, sheet = slide_names(release), release.rows(FOV_POSITIONS), release.rows(SAMPLE_SHEET)
    mapped = names.get(slide.lower())
    held = sheet[sheet["slide_id"].str.lower().map(names) == mapped]
    owners = held.assign(fov=held["fovs"].map(fov_numbers)).explode("fov").dropna(subset="fov").astype({"fov": float})
    columns = ["cohort", "patient_id", "timepoint", "sample_id"]
    fields = positions.loc[positions["slide_id"] == mapped, ["fov", "x", "y", "unit"]].dropna(subset=["x", "y"])
    return fields.merge(owners[["fov", *columns]], how="left").fillna(dict.fromkeys(columns, ""))


def shared_fovs(release: Release) -> pd.DataFrame:
    """Findings for FOVs of one slide that the sheet gives to two samples."""
    sheet, names = release.rows(SAMPLE_SHEET), slide_names(release)
    spans = sorted(
        (names.get(row.slide_id.lower(), row.slide_id.lower()), first, last, row.Index)
        for row in sheet[sheet["slide_id"] != ""].itertuples()
        for first, last in fov_ranges(row.fovs)
    )
    clashes: dict[int, str] = {}
    slide, reach, holder = "", 0, 0
    for name, first, last, index in spans:
        if name == slide and first <= reach:
            other, line = sheet.loc[holder], release.data[SAMPLE_SHEET.name].places["line"][holder]
            clashes[index] = (
                f"FOV {fov_text([(first, min(last, reach))])} of slide {other['slide_id']} is also given to "
                f"{other['sample_id'] or other['patient_id']}, on line {line}."
            )
        if name != slide or last > reach:
            slide, reach, holder = name, last, index
    return findings(release, SAMPLE_SHEET, "fail", sheet.loc[list(clashes), "patient_id"], clashes.values())


def unmatched(release: Release) -> pd.DataFrame:
    """Findings for what the sheet names and the patient tables, GEO series or position files lack."""
    sheet, gaps = samples(release), []
    for cohort, table in cohort_tables(release).items():
        ids = sheet.loc[sheet["cohort"] == cohort, "patient_id"]
        strangers = ids[~ids.isin(release.rows(table)["patient_id"])]
        gaps.append(findings(release, SAMPLE_SHEET, "gap", strangers, f"This patient is not in {table.file}."))
    if release.has(GEO_SAMPLES):
        series = phrases.listing(release.rows(GEO_SAMPLES)["series"].unique(), joiner="or")
        rows = sheet[(sheet["gsm"] != "") & (sheet["series"] == "")]
        gaps.append(findings(release, SAMPLE_SHEET, "gap", rows["patient_id"], rows["gsm"] + f" is not in {series}."))
    if release.has(FOV_POSITIONS):
        names, placed = slide_names(release), release.rows(FOV_POSITIONS).groupby("slide_id")["fov"].agg(set).to_dict()
        rows = sheet[sheet["slide_id"] != ""]
        problems = pd.Series([_unplaced(row, names, placed) for row in rows.itertuples()], rows.index, dtype=object)
        gaps.append(
            findings(release, SAMPLE_SHEET, "gap", rows["patient_id"][problems != ""], problems[problems != ""])
        )
    return gather(gaps)


def _unplaced(row: pd.Series, names: dict[str, str], placed: dict[str, set[float]]) -> str:
    if row.slide_id.lower() not in names:
        return f"No position file has slide {row.slide_id}. The mapped slides are {phrases.listing(placed)}."
    lacking = [fov for fov in fov_numbers(row.fovs) if fov not in placed[names[row.slide_id.lower()]]]
    return f"The map of slide {row.slide_id} has no FOV {phrases.listing(lacking)}." if lacking else ""


def holding(release: Release, name: str) -> pd.DataFrame:
    """The sheet's rows that have a specimen, slide, GSM or study of this name, in any case."""
    sheet = release.rows(SAMPLE_SHEET)
    is_named = pd.Series(False, sheet.index)
    for column in NAMED_BY:
        is_named |= sheet[column].str.lower() == (name.lower() or None)
    return sheet[is_named]


def studies_listing(release: Release, gsm: str) -> list[str]:
    """The studies that list this GSM among their samples."""
    sheet = release.rows(SAMPLE_SHEET).drop_duplicates(["study", "study_samples"])
    return [row.study for row in sheet.itertuples() if gsm and gsm.upper() in row.study_samples.upper().split(";")]


def problems(release: Release) -> pd.DataFrame:
    """Every finding about the sample sheet's rows, apart from links that are simply missing."""
    return gather([shared_fovs(release), unmatched(release)])
