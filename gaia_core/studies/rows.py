"""A study's patients as the rows of a claim."""

from functools import lru_cache

import numpy as np
import pandas as pd

from gaia_core.metrics import weighted
from gaia_core.metrics.outcomes import Outcome
from gaia_core.metrics.rows import ClaimRows, Rival, TrivialAnswer
from gaia_core.metrics.scores import ScoreForm
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study
from gaia_core.studies.computed import ComputedStudy
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import NUMBER, Patients, patients_of
from gaia_core.text import phrases

_TRIVIAL = (TrivialAnswer("the other patients' median", lambda data: weighted.others_median(data.columns[1])),)


def figure_rows(release: Release, figure: Figure) -> ClaimRows:
    """The patients of the figure's subgroup who have its score and its outcome."""
    statistic, patients = figure.definition, patients_of(release, figure.study)
    rows = patients.memo(_Sheet, patients, statistic.form, statistic.outcome).rows(figure)
    return figure.study.described(release, figure.score, rows) if isinstance(figure.study, ComputedStudy) else rows


def header_of(study: Study, form: ScoreForm, score: Score) -> str:
    """The column of a claim's rows that holds a score."""
    header = form.header(score)
    return f"{header} (score)" if header in (*study.groups, "name") else header  # "name" would name the rows


class _Sheet:
    """Every score in one form, beside one outcome. Thousands of claims are cut from a few of these."""

    def __init__(self, patients: Patients, form: ScoreForm, outcome: Outcome) -> None:
        study = patients.study
        self.patients = patients
        self.headers = {score.name: header_of(study, form, score) for score in study.scores if form.applies(score)}
        titles = {
            self.headers[score.name]: score.title for score in study.scores if score.title and form.applies(score)
        }
        self.rivals = {header: Rival(header, titles.get(header, header)) for header in self.headers.values()}
        self.observed = patients.observed(outcome)
        self.scores = {
            self.headers[score.name]: form.values(score, patients.numbers(score.column))
            for score in study.scores
            if form.applies(score)
        }
        self.frame = pd.DataFrame({study.id or NUMBER: patients.ids} | self.observed | self.scores | patients.groups)
        self.nobody = pd.DataFrame(columns=[self.frame.columns[0], "reason"], dtype=object)
        self.titles = {name: name for name in self.frame} | titles
        self._cut = lru_cache(256)(self._rows_at)

    def _rows_at(self, mask: bytes) -> pd.DataFrame:
        """Scores that the same patients have share one frame."""
        places = np.flatnonzero(np.unpackbits(np.frombuffer(mask, np.uint8)))
        return self.frame.take(places).reset_index(drop=True)

    def rows(self, figure: Figure) -> ClaimRows:
        study, score, group, value = figure.study, figure.score, figure.group, figure.value
        x = self.headers[score.name]
        members = self.patients.members(group, value)
        lacking = np.isnan([self.scores[x], *self.observed.values()])
        enters = members & ~lacking.any(axis=0)
        y, *event = self.observed
        groups = tuple(other for other in study.groups if other != group)
        return ClaimRows(
            (study.table,),
            "patient",
            figure.definition.outcome,
            self._cut(np.packbits(enters).tobytes()),
            x,
            y,
            "".join(event),
            left_out=self._left_out(np.flatnonzero(members & ~enters), lacking, score),
            needs=phrases.listing([*([f"the {group} {value}"] if group else []), score.column, *self.observed]),
            groups=groups,
            strata=groups,
            subgroups=groups,
            rivals=tuple(rival for header, rival in self.rivals.items() if header != x),
            trivial=_TRIVIAL,
            may_be_reversed=not group,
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


def _reason(header: str, cell: object) -> str:
    if cell and isinstance(cell, str):
        return f"{header} is {cell}, which is in neither class."
    return f"{header} is not reported."
