"""Checks of a study against itself."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from gaia_core.audit.check import Check, CheckRule, conclude, findings
from gaia_core.release.model import Release
from gaia_core.studies.patients import Patients, patients_of
from gaia_core.text import phrases

FEWEST_TELLING = 12  # digits that two rows must share for that to be no coincidence


def _patients_by_study(release: Release) -> list[Patients]:
    return [patients_of(release, study) for study in release.manifest.studies]


def complete_rows(release: Release) -> Check:
    """Every patient has every score, and an outcome that one of them can be judged on."""
    rows, total = [], 0
    for patients in _patients_by_study(release):
        study, total = patients.study, total + len(patients)
        lacking = {score.label: np.isnan(patients.numbers(score.column)) for score in study.scores}
        outcomes = [patients.outcome] if study.outcome else []
        outcomes += [patients.time + patients.event] if study.time else []
        lacking["outcome that can be used"] = np.logical_and.reduce(np.isnan(outcomes))
        gaps = pd.DataFrame(lacking)
        gaps = gaps[gaps.any(axis=1)]
        problems = (f"No {phrases.listing(gaps.columns[row], joiner='or')}." for row in gaps.to_numpy())
        rows.append(findings(release, study.table, "gap", patients.ids[gaps.index], problems))
    counted = "patients" if len(rows) == 1 else f"rows of the {phrases.spelled(len(rows))} studies"  # they may overlap
    summary = f"All {total:,} {counted} have every score and an outcome."
    if short := sum(map(len, rows)):
        summary = f"{short:,} of {total:,} {counted} lack a score or an outcome. Each figure uses those who have both."
    return conclude("study.complete_rows", rows, summary)


def distinct_rows(release: Release) -> Check:
    """No patient seems to be entered twice, and no score is a copy of another."""
    rows = []
    remarks: list[str] = []
    for patients in _patients_by_study(release):
        twins = _twins(patients)
        problems = "Has the very same scores and outcome as " + twins + ", and may be the same patient."
        rows.append(findings(release, patients.study.table, "gap", patients.ids[twins.index], problems))
        remarks += _copied_scores(patients)
    if twice := sum(map(len, rows)):
        remarks.insert(0, f"{phrases.count(twice, 'row repeats', 'rows repeat')} another's scores and outcome.")
    check = conclude("study.distinct_rows", rows, " ".join(remarks) or "No row and no score repeats another.")
    return Check(check.id, "gap", check.detail, check.rows) if remarks else check


def _twins(patients: Patients) -> pd.Series:
    """The earlier patient whose numbers a row repeats, where those have too many digits to agree by chance."""
    study = patients.study
    numbers = patients.frame[
        list(dict.fromkeys([*(score.column for score in study.scores), *filter(None, [study.time])]))
    ]
    varied = numbers.loc[:, numbers.nunique() > len(numbers) / 2]
    rows = numbers.assign(**{header: patients.frame[header] for header in (study.outcome, study.event) if header})
    keys = pd.util.hash_pandas_object(rows, index=False)
    repeats = varied[keys.duplicated()]
    digits = [sum(map(_digits, row[~np.isnan(row)])) for row in repeats.to_numpy()]
    first = patients.ids.groupby(keys).transform("first")
    return first[repeats.index[np.array(digits, int) >= FEWEST_TELLING]]


def _digits(value: float) -> int:
    return len(f"{abs(value):.7e}".partition("e")[0].replace(".", "").rstrip("0"))


def _copied_scores(patients: Patients) -> Iterator[str]:
    columns = {score.column: patients.numbers(score.column).tobytes() for score in patients.study.scores}
    for a, b in combinations(columns, 2):
        if columns[a] == columns[b]:
            yield f"{a} and {b} are equal for every patient."


RULES = (
    CheckRule(200, "study.complete_rows", "Every patient has each score and an outcome", complete_rows),
    CheckRule(210, "study.distinct_rows", "No patient and no score is there twice", distinct_rows),
)
