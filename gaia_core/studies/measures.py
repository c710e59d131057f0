"""What each statistic of a study is computed from, and so which studies and scores have it."""

from collections.abc import Callable
from dataclasses import dataclass

from gaia_core.metrics.kernels.weighted import Array
from gaia_core.metrics.rows import ClaimRows, Holds, Remark
from gaia_core.release.study import Score, Study
from gaia_core.studies import references
from gaia_core.studies.patients import Patients, Words


@dataclass(frozen=True)
class Outcome:
    """One kind of thing that a score can be judged against."""

    needs: str
    headers: Callable[[Study], tuple[str, ...]]  # empty if the study has no such outcome
    values: Callable[[Patients], tuple[Array, ...]]
    classes: Callable[[Patients], Words] | None = None  # each patient's, if it sorts them into classes
    is_number: bool = True  # whether its first column can be an axis


@dataclass(frozen=True)
class Form:
    """One way in which a score enters a statistic."""

    needs: str
    applies: Callable[[Score], bool]
    header: Callable[[Score], str]  # of the column that holds it so
    values: Callable[[Patients, Score], Array]
    is_call: bool = False


RESPONSE = Outcome(
    "a yes-or-no outcome",
    lambda study: (study.outcome,) if study.has_response else (),
    lambda patients: (patients.outcome,),
    lambda patients: patients.responses,
    is_number=False,
)
SURVIVAL = Outcome(
    "a time with its event",
    lambda study: (study.time, study.event) if study.time else (),
    lambda patients: (patients.time, patients.event),
    lambda patients: patients.endings,
)
MEASUREMENT = Outcome(
    "a continuous outcome",
    lambda study: (study.outcome,) if study.is_continuous else (),
    lambda patients: (patients.outcome,),
)


def call_text(score: Score) -> str:
    """For example "TMB ≥ 10"."""
    return f"{score.column} {'≤' if score.lower_is_better else '≥'} {score.threshold or 0:.10g}".replace(" -", " −")


ORIENTED = Form(
    "a score",
    lambda score: True,
    lambda score: f"{score.column} (negated)" if score.lower_is_better else score.column,
    Patients.oriented,
)
AS_GIVEN = Form(
    "a score", lambda score: True, lambda score: score.column, lambda patients, score: patients.numbers(score.column)
)
PROBABILITY = Form(
    "a score that is declared a probability",
    lambda score: score.probability,
    lambda score: f"1 − {score.column}" if score.lower_is_better else score.column,
    Patients.probabilities,
)
CALLS = Form(
    "a score with a threshold", lambda score: score.threshold is not None, call_text, Patients.calls, is_call=True
)

_HOLDS: dict[tuple[Form, Outcome], Holds] = {
    (ORIENTED, RESPONSE): "labels",
    (PROBABILITY, RESPONSE): "probabilities",
    (CALLS, RESPONSE): "calls",
    (ORIENTED, SURVIVAL): "survival",
    (CALLS, SURVIVAL): "survival calls",
    (ORIENTED, MEASUREMENT): "amounts",
    (AS_GIVEN, MEASUREMENT): "amounts",
}


@dataclass(frozen=True)
class Measure:
    """A statistic as a study has it. `formula` is a sentence about `{score}`, `{outcome}` and `{call}`."""

    title: str
    form: Form
    outcome: Outcome
    formula: str
    headline: bool = False  # listed for every score that has it, reported or not
    reference: Callable[[ClaimRows], Remark] | None = None  # what no skill reaches, where the outcomes decide that

    @property
    def holds(self) -> Holds:
        return _HOLDS[self.form, self.outcome]

    def lacks(self, study: Study, score: Score) -> str:
        """What it needs and this score does not have, if anything."""
        if not self.outcome.headers(study):
            return self.outcome.needs
        return "" if self.form.applies(score) else self.form.needs

    def columns(self, patients: Patients, score: Score) -> tuple[Array, ...]:
        """The arguments of its kernel, for every patient."""
        return self.form.values(patients, score), *self.outcome.values(patients)


def _of_calls(title: str, formula: str, reference: Callable[[ClaimRows], Remark] | None = None) -> Measure:
    return Measure(title, CALLS, RESPONSE, formula + " {call} calls a responder.", reference=reference)


MEASURES = {
    "auc": Measure(
        "AUC",
        ORIENTED,
        RESPONSE,
        "The share of pairs of a responder and a non-responder in which {score} favours the responder. "
        "A tie counts a half.",
        headline=True,
    ),
    "pearson": Measure("Pearson", ORIENTED, MEASUREMENT, "Pearson's r of {score} and {outcome}.", headline=True),
    "spearman": Measure(
        "Spearman", ORIENTED, MEASUREMENT, "Pearson's r of the ranks of {score} and {outcome}.", headline=True
    ),
    "c_index": Measure(
        "C-index",
        ORIENTED,
        SURVIVAL,
        "Harrell's C: of the pairs in which one patient is known to have the longer {outcome}, the share in which "
        "{score} favours that one. A tie counts a half. A patient censored at another's event outlived them.",
        headline=True,
    ),
    "mae": Measure("MAE", AS_GIVEN, MEASUREMENT, "The mean distance between {score} and {outcome}."),
    "rmse": Measure("RMSE", AS_GIVEN, MEASUREMENT, "The root of the mean squared difference of {score} and {outcome}."),
    "average_precision": Measure(
        "Average precision",
        ORIENTED,
        RESPONSE,
        "The precision at each value of {score}, weighted by the share of responders that the value adds.",
        reference=references.response_rate,
    ),
    "pr_auc": Measure(
        "Precision–recall AUC",
        ORIENTED,
        RESPONSE,
        "The trapezoid area under the precision–recall curve of {score}.",
        reference=references.response_rate,
    ),
    "brier": Measure(
        "Brier score",
        PROBABILITY,
        RESPONSE,
        "The mean squared difference between the probability of response from {score} and the response, 1 or 0.",
        headline=True,
        reference=references.brier_of_rate,
    ),
    "sensitivity": _of_calls("Sensitivity", "The share of responders who are called."),
    "specificity": _of_calls("Specificity", "The share of non-responders who are not called."),
    "ppv": _of_calls(
        "Positive predictive value", "The share of called patients who responded.", references.response_rate
    ),
    "npv": _of_calls("Negative predictive value", "The share of patients not called who did not respond."),
    "accuracy": _of_calls("Accuracy", "The share of patients whose call is right.", references.commoner_outcome),
    "balanced_accuracy": _of_calls("Balanced accuracy", "The mean of sensitivity and specificity."),
    "f1": _of_calls("F1", "The harmonic mean of sensitivity and positive predictive value."),
    "mcc": _of_calls("MCC", "Matthews' correlation of call and response, which is 0 if either never varies."),
    "logrank_p": Measure(
        "Log-rank p",
        CALLS,
        SURVIVAL,
        "The two-sided log-rank test of {outcome}, between the patients with {call} and the rest.",
    ),
}


def measures_of(study: Study, score: Score | None = None) -> dict[str, Measure]:
    """The statistics that this score has, or that any score of the study has. The first is the study's main one."""
    scores = [score] if score else study.scores
    return {name: measure for name, measure in MEASURES.items() if not all(measure.lacks(study, s) for s in scores)}
