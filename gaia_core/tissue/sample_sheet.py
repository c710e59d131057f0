"""Whose patients the rows of a sample sheet are."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from gaia_core.errors import InputError, Problem
from gaia_core.files.columns import MOST_FAULTS
from gaia_core.files.reader import TableData
from gaia_core.release.study import Study
from gaia_core.text import phrases
from gaia_core.tissue.tables import COHORT_NAMES, cohort_id


def patient_ids(tables: Mapping[str, TableData], studies: Iterable[Study]) -> dict[str, set[str]]:
    """The patient ids of each cohort and study, by the name that a sample sheet calls it."""
    patients = {id: set(data.frame["patient_id"]) for name, data in tables.items() if (id := cohort_id(name))}
    for study in studies:
        rows = tables[study.table.name].frame
        ids = rows[study.id] if study.id else map(str, range(1, len(rows) + 1))
        patients.setdefault(study.name, set()).update(ids)
    return patients


def with_cohorts(sheet: TableData, patients: Mapping[str, set[str]]) -> TableData:
    """The sheet with a cohort in every row. A row that names none is of the one cohort or study that has its id."""
    frame = sheet.frame.copy()
    if "cohort" not in frame:
        frame.insert(0, "cohort", "")
    receipt, blank = sheet.receipt, frame["cohort"] == ""
    unknown = [name for name in frame.loc[~blank, "cohort"].unique() if name not in {*patients, *COHORT_NAMES}]
    if unknown and patients:
        receipt = receipt.noting(
            f"no cohort is called {phrases.listing(unknown, joiner='or')}. {_those_here(patients)}"
        )

    ids = frame.loc[blank, "patient_id"]
    owners = {id: [name for name, members in patients.items() if id in members] for id in ids.unique()}
    problems = []
    for row, id in ids[[len(owners[id]) != 1 for id in ids]].head(MOST_FAULTS).items():
        where = f"could be a patient of {phrases.listing(owners[id], joiner='or')}" if owners[id] else "is in no cohort"
        file, line = sheet.places.loc[row]
        problems.append(Problem(f"{id} {where}. Name its cohort in a column called cohort.", file, int(line)))
    if problems:
        raise InputError(problems)
    if blank.any():
        frame.loc[blank, "cohort"] = [owners[id][0] for id in ids]
        receipt = receipt.detailing(f"the cohort of {phrases.count(len(ids), 'row')} is known by the patient's id.")
    return replace(sheet, frame=frame, receipts=(receipt,))


def _those_here(patients: Mapping[str, set[str]]) -> str:
    return f"This release has {phrases.listing(patients)}."
