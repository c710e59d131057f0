"""A study's patients as the rows of a claim."""

from functools import lru_cache

import numpy as np
import pandas as pd

from gaia_core.metrics import weighted
from gaia_core.metrics.outcomes import SURVIVAL, Outcome
from gaia_core.metrics.rows import ClaimRows, Rival, TrivialAnswer
from gaia_core.metrics.scores import AS_GIVEN, ScoreForm, call_text
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import NUMBER, ComputedStudy, Patients, patients_of

_TRIVIAL = (TrivialAnswer("the other patients' median", lambda data: weighted.others_median(data.columns[1])),)


def estimand_rows(release: Release, estimand: Estimand) -> ClaimRows:
    """The patients of its subgroup who have its score and its outcome. The score may be at any threshold."""
    study, statistic, patients = estimand.study, estimand.definition, patients_of(release, estimand.study)
    rows = statistic.select(patients.memo(_Sheet, patients, statistic.form, statistic.outcome).rows(estimand))
    return study.described(release, estimand.score, rows) if isinstance(study, ComputedStudy) else rows


def header_of(study: Study, form: ScoreForm, score: Score) -> str:
    """The column of a claim's rows that holds a score."""
    header = form.header(score)
    return f"{header} (score)" if header in (*study.groups, "name") else header  # "name" would name the rows


class _Sheet:
    """Every score in one form, beside one outcome. Thousands of claims are cut from a few of these."""

    def __init__(self, patients: Patients, form: ScoreForm, outcome: Outcome) -> None:
        study = patients.study
        self.patients, self.form = patients, form
        self.scores = {header_of(study, form, score): score for score in study.scores if form.applies(score)}
        self.observed = patients.observed(outcome)
        self.arm = f"In the {study.treated} arm" if study.arm else ""
        columns = {study.id or NUMBER: patients.ids} | self.observed
        columns |= {self.arm: patients.treated} if study.arm else {}
        columns |= {header: self._values(form, score) for header, score in self.scores.items()} | patients.groups
        self.covariates = {name: self._covariate_header(name) for name in study.adjust}
        columns |= {header: patients.frame[name] for name, header in self.covariates.items()}
        self.frame = pd.DataFrame(columns)
        self.nobody = pd.DataFrame(columns=[self.frame.columns[0], "reason"], dtype=object)
        self.titles = {name: study.title_of(name) for name in (*self.frame, *study.adjust)}
        self.titles |= {
            header: score.title for header, score in self.scores.items() if score.title and not form.calls(score)
        }
        self.rivals = [(score.column, Rival(header, self.titles[header])) for header, score in self.scores.items()]
        self._cut = lru_cache(256)(self._rows_at)

    def _values(self, form: ScoreForm, score: Score) -> np.ndarray:
        return form.values(score, self.patients.numbers(score.column))

    def _covariate_header(self, name: str) -> str:
        """A group column holds text, so a number that is also a group is held twice."""
        study = self.patients.study
        return (
            f"{name} (covariate)" if name == "name" or (name in study.groups and name not in study.categories) else name
        )

    def _rows_at(self, mask: bytes) -> pd.DataFrame:
        """Scores that the same patients have share one frame."""
        places = np.flatnonzero(np.unpackbits(np.frombuffer(mask, np.uint8)))
        return self.frame.take(places).reset_index(drop=True)

    def rows(self, estimand: Estimand) -> ClaimRows:
        study, score, statistic = estimand.study, estimand.score, estimand.definition
        members = self.patients.members(estimand.group, estimand.value)
        lacking = np.isnan([self.patients.numbers(score.column), *self.observed.values()])
        enters = members & ~lacking.any(axis=0)
        rows = self._cut(np.packbits(enters).tobytes())
        x, typed = header_of(study, self.form, score), header_of(study, AS_GIVEN, score) if study.adjust else ""
        for header, form in ((x, self.form), (typed, AS_GIVEN)):
            if header and header not in rows:
                rows = rows.assign(**{header: self._values(form, score)[enters]})
        y, *event = self.observed
        fixed = (estimand.group, study.arm if statistic.compares_arms else "")
        groups = tuple(group for group in study.groups if group not in fixed)
        covariates = {name: header for name, header in self.covariates.items() if name != score.column}
        return ClaimRows(
            (study.table,),
            "patient",
            statistic.outcome,
            rows,
            x,
            y,
            "".join(event),
            left_out=self._left_out(np.flatnonzero(members & ~enters), lacking, score),
            absence=_absence(estimand, lacking[:, members]),
            groups=groups,
            strata=groups,
            subgroups=groups,
            rivals=tuple(rival for column, rival in self.rivals if column != score.column),
            trivial=_TRIVIAL,
            may_be_reversed=not estimand.group,
            score=score,
            typed=typed,
            arm=self.arm,
            arms=(study.control, study.treated) if study.arm else (),
            covariates=covariates,
            owner=score.label,
            titles=self.titles,
            cohort=study.name,
        )

    def _left_out(self, gone: np.ndarray, lacking: np.ndarray, score: Score) -> pd.DataFrame:
        """Each patient is listed under the first column that they lack."""
        if not len(gone):
            return self.nobody
        reasons = np.empty(len(gone), object)
        for place, header in reversed(list(enumerate([score.column, *self.observed]))):
            typed, lacks_it = self.patients.frame[header].to_numpy()[gone], lacking[place, gone]
            reasons[lacks_it] = [_reason(self.titles.get(header, header), cell) for cell in typed[lacks_it]]
        key = self.frame.columns[0]
        return pd.DataFrame({key: self.frame[key].to_numpy()[gone], "reason": reasons})


def _absence(estimand: Estimand, lacking: np.ndarray) -> str:
    """What to say if no patient enters. `lacking` has a line for the score, and one for each column of the outcome."""
    study, score, statistic = estimand.study, estimand.score, estimand.definition
    if not lacking.size:
        return f"No patient has the {estimand.subgroup}." if estimand.group else "The study has no patients."
    if lacking[0].all():
        return f"These patients have no value of {score.label}."
    outcome = "survival data" if statistic.outcome is SURVIVAL else study.title_of(study.outcome)
    if lacking[1:].any(axis=0).all():
        return f"These patients have no {outcome}."
    if lacking.any(axis=0).all():
        return f"No patient has both {score.label} and {outcome}."
    if statistic.form.is_call:
        return f"No patient of either arm is on this side of {call_text(score)}."
    return "These patients are in neither arm."


def _reason(header: str, cell: object) -> str:
    if cell and isinstance(cell, str):
        return f"{header} is {cell}, which is in neither class."
    return f"{header} is not reported."
