"""Joining a release's cells to their regions, its regions to their patients, and both to its studies' scores."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files.asking import Answers
from gaia_core.files.columns import MOST_FAULTS
from gaia_core.files.reader import TableData
from gaia_core.files.schema import fold
from gaia_core.release.manifest import FILE, RegionScoring
from gaia_core.release.model import Release
from gaia_core.release.study import Study
from gaia_core.text import phrases
from gaia_core.tissue.regions.cells import MOST_CELLS, Cells, cells_of
from gaia_core.tissue.regions.tables import CELLS, KEY, REGIONS, SAMPLE, region_name
from gaia_core.tissue.regions.values import quantity, regions_of, scores_by_region, sheet_index, spelled
from gaia_core.tissue.sample_sheet import patient_ids
from gaia_core.tissue.tables import SAMPLE_SHEET

TIMEPOINT, UNKNOWN_CELLS = "timepoint", "cells:unknown"  # the keys of its questions
_KEEP = "keep"


def link(release: Release, answers: Answers, study: Study | None = None) -> Release:
    """The release with its tissue checked and its scores worked out. New tissue is that of `study`, if one is named."""
    if not (release.has(REGIONS) or release.has(CELLS)):
        if release.manifest.regions:
            raise InputError(Problem(f"has regions, but there is no {REGIONS.file} or {CELLS.name}.parquet.", FILE))
        return release
    answers = replace(answers, is_stored=False)  # a stored release holds its answers, so whatever is asked is new
    if cells := cells_of(release):
        release = _with(release, _named_as_known(cells, release))
        release = _with_regions_that_cells_state(release, answers)
    if release.has(REGIONS):
        release = _with(release, _with_cohorts(release, study))
    if problems := list(_under_two_patients(release))[:MOST_FAULTS]:
        raise InputError(problems)
    if cells := cells_of(release):
        release = _with(release, _of_known_regions(cells, release, answers))
    return _scored(release, answers, study)


def _with(release: Release, data: TableData) -> Release:
    return replace(release, data={**release.data, data.table.name: data})


def _header(data: TableData, file: str, name: str) -> str:
    """What one of a table's files calls a column."""
    return next((receipt.columns.get(name, "") for receipt in data.receipts if receipt.place == file), name)


def _named_as_known(cells: Cells, release: Release) -> Cells:
    """Each new region under the slide's name in the regions or the sample sheet. It replaces one that was stored."""
    listed = release.rows(REGIONS).groupby("slide_id")["fov"].unique().to_dict()
    spellings, sheet = {slide.casefold(): slide for slide in listed}, sheet_index(release)

    def known_as(slide: str, fov: str, other_names: tuple[str, ...]) -> tuple[str, str]:
        names = (slide, *other_names)
        known = (name if name in listed else spellings.get(name.casefold()) or sheet.spelling(name) for name in names)
        slide = next(filter(None, known), slide)
        return slide, listed[slide][0] if not fov and len(listed.get(slide, ())) == 1 else fov

    regions = cells.regions.copy()
    if len(new := regions[regions["is_new"]]):
        regions.loc[new.index, KEY] = list(map(known_as, new["slide_id"], new["fov"], new["other_names"]))
    new = regions[regions["is_new"]]
    for row in new[new.duplicated(KEY)].itertuples():
        first = new[(new["slide_id"] == row.slide_id) & (new["fov"] == row.fov)].iloc[0]
        message = (
            f"the cells of {region_name(row.slide_id, row.fov)} are in {first['file']} too, from line {first['line']}. "
            "If these are two slides, name each file for its slide, or give each a slide_id."
        )
        raise InputError(Problem(message, row.file, row.line, _header(cells, row.file, "slide_id")))
    is_replaced = regions.sort_values("is_new", kind="stable").duplicated(KEY, keep="last").reindex(regions.index)
    if (total := regions.loc[~is_replaced, "cells"].sum()) > MOST_CELLS:
        raise InputError(f"The files hold {total:,} cells, which is more than the limit of {MOST_CELLS:,}.")
    return cells.with_regions(regions[~is_replaced], cells.receipts)


def _with_regions_that_cells_state(release: Release, answers: Answers) -> Release:
    """What a file of cells says of a region goes into the regions' table, where it must agree with what is there."""
    cells = cells_of(release)
    assert cells
    stated = cells.regions[cells.regions["is_new"] & (cells.regions[SAMPLE] != "").any(axis=1)]
    if stated.empty:
        return release
    before = release.data.get(REGIONS.name)
    frame, problems = release.rows(REGIONS).copy(), []
    pairs = frame[KEY].reset_index().merge(stated).set_index("index")
    for name in SAMPLE:
        listed = frame.loc[pairs.index, name]
        for index, row in pairs[(pairs[name] != "") & (listed != "") & (pairs[name] != listed)].iterrows():
            file, line = release.data[REGIONS.name].places.loc[index]
            message = (
                f"{region_name(*row[KEY])} is under {row[name]} here, and under {listed[index]} in {file}, line {line}."
            )
            problems.append(Problem(message, row["file"], row["line"], _header(cells, row["file"], name)))
        frame.loc[pairs.index, name] = listed.mask(listed == "", pairs[name])
    if problems:
        raise InputError(problems[:MOST_FAULTS])

    unlisted = stated[~_keys(stated).isin(_keys(frame))]
    if before and answers.by_key.get(UNKNOWN_CELLS) != _KEEP:
        unlisted = unlisted.head(0)  # the regions may be those that passed a quality control, so this is asked
    sheet = sheet_index(release)
    from_sheet = [next((row["patient_id"] for row in sheet.holding(*key)), "") for key in _keys(unlisted)]
    unlisted = unlisted.assign(patient_id=unlisted["patient_id"].mask(unlisted["patient_id"] == "", from_sheet))
    unlisted = unlisted[unlisted["patient_id"] != ""]
    frame = pd.concat([frame, unlisted[[*KEY, *SAMPLE]]], ignore_index=True)
    if frame.empty:
        return release
    frame = frame.fillna(dict.fromkeys(frame.select_dtypes(exclude="number"), ""))
    is_used = [
        name in KEY or (before and name in before.frame) or (name in SAMPLE and any(frame[name])) for name in frame
    ]
    places = pd.concat([*([before.places] if before else []), unlisted[["file", "line"]]], ignore_index=True)
    frame = frame.loc[:, list(map(bool, is_used))]
    return _with(release, TableData(REGIONS, frame, places, receipts=before.receipts if before else ()))


def _keys(regions: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(regions[KEY])


def _with_cohorts(release: Release, study: Study | None) -> TableData:
    """The regions, each with the cohort or study that its patient is of."""
    data, rows = release.data[REGIONS.name], release.rows(REGIONS)
    members = patient_ids(release.data, release.manifest.studies)
    for row in release.rows(SAMPLE_SHEET).itertuples():
        members.setdefault(row.cohort, set()).add(row.patient_id)
    cohorts = rows["cohort"].map(fold)
    cohorts = cohorts.where(cohorts.isin(members), "")
    owners = {id: [name for name in members if id in members[name]] for id in rows.loc[cohorts == "", "patient_id"]}
    if study:
        owners = {id: [study.name] for id in owners}
    named = {names[0] for names in owners.values() if len(names) == 1}
    problems = []
    for index, id in rows.loc[cohorts == "", "patient_id"].items():
        if len(names := owners[id] or sorted(named)) == 1:  # a stranger goes with the others, and is named in a check
            cohorts[index] = names[0]
            continue
        whose = f"could be a patient of {phrases.listing(names, joiner='or')}" if names else "is in no cohort or study"
        file, line = data.places.loc[index]
        message = f"{id} {whose}. Name it in a column called cohort."
        problems.append(Problem(message, file, int(line), _header(data, file, "patient_id") or "patient_id"))
    if problems:
        raise InputError(problems[:MOST_FAULTS])
    frame = data.frame.assign(cohort=cohorts)
    return replace(data, frame=frame[["cohort", *frame.columns.drop("cohort")]])


def _under_two_patients(release: Release) -> Iterator[Problem]:
    """Regions that the regions' table and the sample sheet, between them, give to more than one patient."""
    claims: dict[tuple[str, str], list[tuple[str, TableData, int]]] = {}
    for row in release.rows(REGIONS)[[*KEY, "patient_id"]].itertuples():
        claims.setdefault((row.slide_id, row.fov), []).append((row.patient_id, release.data[REGIONS.name], row.Index))
    for key in _keys(regions_of(release)).unique() if release.has(SAMPLE_SHEET) else ():
        for sample in sheet_index(release).holding(*key):
            claims.setdefault(key, []).append((sample["patient_id"], release.data[SAMPLE_SHEET.name], sample["index"]))
    for key, ((first, first_data, first_index), *others) in claims.items():
        for patient, data, index in (other for other in others if other[0] != first):
            (file, line), (first_file, first_line) = data.places.loc[index], first_data.places.loc[first_index]
            where = f"on line {first_line}" if file == first_file else f"in {first_file}, line {first_line}"
            message = (
                f"{region_name(*key)} is under {patient} here, and under {first} {where}. A region has one patient."
            )
            yield Problem(message, file, int(line), _header(data, file, "patient_id") or "patient_id")


def _of_known_regions(cells: Cells, release: Release, answers: Answers) -> Cells:
    """The cells, all of which now have a patient."""
    regions = regions_of(release)
    known = regions[regions["patient_id"] != ""]
    unknown = cells.regions[~_keys(cells.regions).isin(_keys(known))]
    receipts = cells.receipts
    if len(unknown):
        first = unknown.iloc[0]
        on_slide = known.loc[known["slide_id"] == first["slide_id"], "fov"]
        cause = _unknown_region(first, len(unknown), on_slide, known["slide_id"].unique())
        problem = Problem(
            cause,
            first["file"],
            int(first["line"]),
            _header(cells, first["file"], "fov" if len(on_slide) else "slide_id"),
        )
        names = phrases.listing(region_name(*key) for key in _keys(unknown))
        those = f"the {phrases.count(unknown['cells'].sum(), 'cell')} of {names}"
        options = [Option("leave-out", f"Leave out {those}.")] if len(unknown) < len(cells.regions) else []
        if (unknown["patient_id"] != "").all():
            options.append(Option(_KEEP, f"Keep {those}, under the patients that the cells name."))
        if not options:
            raise InputError(problem)
        _, receipt = answers.settle(Question(problem, UNKNOWN_CELLS, options), receipts[-1])
        receipts = (*receipts[:-1], receipt)
    return cells.with_regions(cells.regions.drop(unknown.index).assign(is_new=False), receipts)


def _unknown_region(region: pd.Series, count: int, fovs_on_slide: pd.Series, slides: np.ndarray) -> str:
    others = f", nor are those of {phrases.count(count - 1, 'other region')}" if count > 1 else ""
    cause = f"the cells of {region_name(*region[KEY])} are of no known region{others}."
    if len(fovs_on_slide):
        lack = "" if region["fov"] else ", and the cells have no fov"
        return f"{cause} That slide's known FOVs are {phrases.listing(fovs_on_slide)}{lack}."
    if len(slides):
        return f"{cause} The known slides are {phrases.listing(slides)}."
    return f"{cause} Give the cells a patient_id column, or give the regions or a sample sheet."


def _scored(release: Release, answers: Answers, new_study: Study | None) -> Release:
    """The release with a record for each cohort that has regions, and every computed score worked out from them."""
    stored = release.manifest.regions
    scorings = {
        cohort: stored.get(cohort, RegionScoring()) for cohort in [*regions_of(release)["cohort"].unique(), *stored]
    }
    release = _with_scorings(release, scorings)
    studies = [study for study in release.manifest.studies if study.name in scorings]
    for study in studies:
        rows, by_region = release.rows(study.table), scores_by_region(release, study.name)
        computed = scorings[study.name].computed
        if study == new_study:
            computed = tuple(score.column for score in by_region if rows[score.column].isna().all())
        if lost := [name for name in computed if name not in {score.column for score in by_region}]:
            message = f"{phrases.listing(lost)} of {study.name} is worked out from regions or cells that are not here."
            raise InputError(Problem(message, FILE, column="regions"))
        timepoint = _timepoint(release, study, answers, is_new=study == new_study) if by_region else ""
        scorings[study.name] = RegionScoring(computed, timepoint)
    release = _with_scorings(release, scorings)
    filled = {study.table.name: _with_means(release, study) for study in studies if scorings[study.name].computed}
    return replace(release, data={**release.data, **filled})


def _with_scorings(release: Release, scorings: Mapping[str, RegionScoring]) -> Release:
    return replace(release, manifest=replace(release.manifest, regions=dict(scorings)))


def _timepoint(release: Release, study: Study, answers: Answers, *, is_new: bool) -> str:
    """The timepoint whose regions are scored, or nothing if there is only one."""
    regions = regions_of(release)
    timepoints = regions.loc[regions["cohort"] == study.name, "timepoint"]
    sizes = timepoints[timepoints != ""].value_counts(sort=False)
    key = TIMEPOINT if is_new or len(release.manifest.studies) == 1 else f"{study.name}:{TIMEPOINT}"
    chosen = answers.by_key.get(key) or release.manifest.regions[study.name].timepoint
    if named := spelled(chosen, sizes.index):
        return named
    if timepoints.nunique() == 1 and not chosen:
        return ""
    if sizes.empty:
        raise InputError(f"The regions have no timepoint, so none is {chosen}.")
    differing = timepoints.index[np.argmax(timepoints != timepoints.iloc[0])]
    listed = release.data.get(REGIONS.name)
    file, line = (
        listed.places.loc[differing] if listed and differing in listed.places.index else (SAMPLE_SHEET.file, None)
    )
    start = f"no region is at {chosen}" if chosen else f"the regions of {study.name} are not all of one timepoint"
    cause = Problem(f"{start}, and one timepoint is scored.", file, line and int(line), "timepoint")
    options = [
        Option(name, f"Score the {phrases.count(size, 'region')} at {name}.", setting(key, name) if is_new else "")
        for name, size in sizes.items()
    ]
    raise Question(cause, key, options)


def _with_means(release: Release, study: Study) -> TableData:
    data = release.data[study.table.name]
    means = {}
    for score, name in scores_by_region(release, study.name).items():
        values = quantity(release, study.name, name)
        if values.is_computed:
            means[score.column] = data.frame[study.id].map(values.means).astype(float)
            for row in values.scored[~values.scored["value"].between(0, 1) & score.probability].head(1).itertuples():
                file, line = release.data[REGIONS.name].places.loc[row.Index]
                raise InputError(Problem(f"{row.value:g} is not a probability, from 0 to 1.", file, int(line), name))
    return replace(data, frame=data.frame.assign(**means))
