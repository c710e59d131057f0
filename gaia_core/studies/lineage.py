"""From a patient's line in the study's table, through any samples, to their scores and outcome."""

from collections.abc import Iterator

import numpy as np

from gaia_core.audit.lineage import Step
from gaia_core.metrics.scores import call_text
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study
from gaia_core.studies.patients import Patients, as_words, patients_of
from gaia_core.studies.reading import number_text
from gaia_core.text import phrases

MOST_BOXES = 6  # more scores than this share one step


def source_step(release: Release, study: Study, id: str) -> Iterator[Step]:
    """A patient's line in the study's table."""
    patients = patients_of(release, study)
    if (row := patients.position(id)) is not None:
        place = release.data[study.table.name].places.iloc[row]
        groups = "; ".join(
            f"{study.title_of(group)} {values[row] or phrases.MISSING}" for group, values in patients.groups.items()
        )
        yield Step("Table", f"{place['file']}, line {place['line']}", "stated", groups)


def patient_steps(release: Release, study: Study, id: str) -> Iterator[Step]:
    """A patient's scores and outcome."""
    patients = patients_of(release, study)
    if (row := patients.position(id)) is None:
        return
    firsts = {score.column: score for score in reversed(study.scores)}  # a column may have several thresholds
    values = {score: patients.numbers(score.column)[row] for score in reversed(firsts.values())}
    if len(values) > MOST_BOXES:
        each = "; ".join(f"{score.label} {number_text(value)}" for score, value in values.items())
        yield Step("Score", phrases.count(len(values), "score"), "stated", each)
    else:
        for score, value in values.items():
            label = f"{score.label} {number_text(value)}"
            yield Step("Score", label, "missing" if np.isnan(value) else "stated", standing(patients, score, row))
    yield from _outcomes(patients, row)


def _outcomes(patients: Patients, row: int) -> Iterator[Step]:
    study, typed = patients.study, columns_of(patients, row)
    if study.arm:
        yield Step(
            "Outcome", f"Arm: {typed[study.arm]}", "missing" if np.isnan(patients.treated[row]) else "stated", ""
        )
    if study.outcome:
        label, is_known = f"{study.title_of(study.outcome)} {typed[study.outcome]}", not np.isnan(patients.outcome[row])
        meaning = patients.responses[row] if is_known and study.has_response else ""
        yield Step("Outcome", label, "stated" if is_known else "missing", meaning if is_known else "Left out.")
    if study.time:
        label = f"{study.title_of(study.time)} {number_text(patients.time[row])}"
        label += f"; {study.title_of(study.event)} {typed[study.event]}"
        is_known = not np.isnan(patients.time[row] + patients.event[row])
        meaning = "The event was seen." if patients.event[row] == 1 else "Censored."
        yield Step("Outcome", label, "stated" if is_known else "missing", meaning if is_known else "Left out.")


def columns_of(patients: Patients, row: int) -> dict[str, str]:
    """One patient's value in each column of the table, in words."""
    line = patients.frame.iloc[[row]]
    return {header: as_words(line[header]).iloc[0] or phrases.MISSING for header in patients.headers}


def standing(patients: Patients, score: Score, row: int) -> str:
    """For example "Ranks 12 of 968. Meets TMB ≥ 10." The best score ranks 1."""
    values = patients.oriented(score)
    if np.isnan(values[row]):
        return ""
    ahead, tied = int(np.sum(values > values[row])), int(np.sum(values == values[row])) - 1
    rank = f"Ranks {ahead + 1:,} of {np.sum(~np.isnan(values)):,}{f', tied with {tied:,}' if tied else ''}."
    if score.threshold is None:
        return rank
    return f"{rank} {'Meets' if patients.calls(score)[row] else 'Does not meet'} {call_text(score)}."
