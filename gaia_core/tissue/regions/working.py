"""From a patient's cells, through each region's value, to their score and their place in the cohort."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.release.model import Release, once
from gaia_core.studies.patients import patients_of
from gaia_core.studies.reading import number_text
from gaia_core.text import phrases
from gaia_core.tissue.regions.values import Quantity, quantity

_MOST_TERMS = 8  # of a mean that is written out
_ENDINGS = ("censored", "with the event")
_NO_OUTCOME = "Outcome not reported"


@dataclass(frozen=True, eq=False)
class Standing:
    """A cohort's patients by one quantity: their `scores`, best first, and each one's outcome in words.

    `class_names` has the better outcome first, then the worse, and then none.
    """

    quantity: Quantity
    scores: pd.Series
    classes: pd.Series
    class_names: tuple[str, ...]
    outcomes: pd.Series

    @property
    def is_mean(self) -> bool:
        """Whether the scores are the regions' means, and not values that were stored."""
        return self.quantity.is_computed or not self.quantity.score

    def rank(self, patient: str) -> str:
        """For example "rank 12 of 35, from the highest"."""
        score = self.quantity.score
        sign, end = (-1, "lowest") if score and score.lower_is_better else (1, "highest")
        ahead, tied = (
            int(np.sum(is_so))
            for is_so in (sign * self.scores > sign * self.scores[patient], self.scores == self.scores[patient])
        )
        return f"{'joint ' if tied > 1 else ''}rank {ahead + 1:,} of {len(self.scores):,} from the {end}"

    def summary(self, patient: str) -> str:
        """A patient's score, rank and outcome."""
        name, outcome = self.quantity.label, self.outcomes.get(patient, "")
        if patient not in self.scores:
            return f"Patient {patient} has no value of {name}, and is left out of its figures. {outcome}".strip()
        regions = phrases.count(len(self._terms(patient)), "region")
        how = f"over {regions}" if self.is_mean else "as stored"
        value = self.quantity.text(self.scores[patient]) if self.is_mean else number_text(self.scores[patient])
        return f"Patient {patient}: {name} {value} {how}, {self.rank(patient)}. {outcome}".strip()

    def _terms(self, patient: str) -> pd.DataFrame:
        return self.quantity.scored[self.quantity.scored["patient_id"] == patient]

    def steps(self, patient: str) -> list[tuple[str, str]]:
        """Each step of the working, with its name."""
        regions, text = self._terms(patient), self.quantity.text
        steps = []
        if len(regions):
            shown, more = regions.head(_MOST_TERMS), ["…"] * (len(regions) > _MOST_TERMS)
            if self.quantity.is_share:
                shares = (
                    f"{count:,.0f} / {cells:,} = {text(count / cells)}"
                    for count, cells in zip(shown["count"], shown["cells"], strict=True)
                )
                steps.append(("Each region's share of its cells", "; ".join([*shares, *more])))
            terms = " + ".join([*map(text, shown["value"]), *more]).replace("+ −", "− ")
            mean = f"({terms}) / {len(regions):,} = {text(self.quantity.means[patient])}"
            steps.append(("The mean, with each region counted once", mean))
        if patient in self.scores:
            if not self.is_mean:
                steps.append(("The score, which the study's table stores", number_text(self.scores[patient])))
            steps.append(("Their place", phrases.capital(self.rank(patient))))
        return steps


@once
def standing(release: Release, cohort: str, name: str) -> Standing:
    """A cohort's patients by one of its `quantity_names`."""
    values = quantity(release, cohort, name)
    scores, study = values.means, values.study
    classes, names, outcomes = pd.Series("Patient", scores.index), ("Patient",), pd.Series(dtype=object)
    if not study:
        return Standing(values, scores.sort_values(ascending=False, kind="stable"), classes, names, outcomes)
    patients = patients_of(release, study)
    ids = pd.Index(patients.ids)
    scores = (
        pd.Series(patients.numbers(values.score.column), ids).dropna()
        if values.score
        else scores[scores.index.isin(ids)]
    )
    scores = scores.sort_values(ascending=bool(values.score and values.score.lower_is_better), kind="stable")
    did_well, class_names, sentences = np.ones(len(ids)), ("Patient", "", _NO_OUTCOME), [""] * len(ids)
    if study.has_response:
        did_well, class_names = patients.outcome, ("Responder", "Non-responder", _NO_OUTCOME)
        sentences = [f"{class_names[int(1 - code)]}." if code == code else "" for code in did_well]
    elif study.outcome:
        sentences = [
            f"{phrases.capital(study.title_of(study.outcome))}: {number_text(value)}." for value in patients.outcome
        ]
    if study.time:
        if not study.has_response:
            did_well, class_names = 1 - patients.event, ("Censored", "Event", _NO_OUTCOME)
        title = phrases.capital(study.title_of(study.time))
        endings = (
            "" if np.isnan(time + event) else f" {title}: {number_text(time)}, {_ENDINGS[int(event)]}."
            for time, event in zip(patients.time, patients.event, strict=True)
        )
        sentences = [(start + end).strip() for start, end in zip(sentences, endings, strict=True)]
    classes = pd.Series(did_well, ids).map({1: class_names[0], 0: class_names[1]}).fillna(_NO_OUTCOME)
    return Standing(values, scores, classes, class_names, pd.Series(sentences, ids))
