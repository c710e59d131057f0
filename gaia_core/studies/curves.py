"""One score's curves, and what follows from a threshold that the reader may move."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.metrics import classification, curves
from gaia_core.metrics.calibration import calibration_sentence
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scores import call_text
from gaia_core.release.study import Score
from gaia_core.studies.estimates import Estimate, estimate_on
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import patients_of
from gaia_core.studies.reading import number_text
from gaia_core.studies.rows import estimand_rows
from gaia_core.studies.subgroups import best_first, claim_of
from gaia_core.text import phrases

MOST_PAIRS = 1000
FEWEST_TO_CHOOSE_FROM = 5  # distinct values of a score
OF_CALLS = ("sensitivity", "specificity", "ppv", "npv")
_BEST_SPLIT = " None separates these same patients better. If it was chosen on them, it flatters its figures."
Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Pairs:
    """The pairs of a responder and a non-responder. `wrong` lists the first that are tied or ranked the wrong way."""

    sentence: str
    wrong: pd.DataFrame
    is_cut_short: bool


def pairs_of(data: ClaimRows) -> Pairs:
    """The list starts from the responder with the lowest score."""
    order = np.argsort(data.columns[0], kind="stable")
    scores, labels, ids = data.columns[0][order], data.columns[1][order], data.ids.to_numpy()[order]
    yes, no = np.flatnonzero(labels == 1), np.flatnonzero(labels == 0)
    level, above = (np.searchsorted(scores[no], scores[yes], side) for side in ("left", "right"))
    every = ((first, other) for first, start in zip(yes, level, strict=True) for other in no[start:])
    listed = [(ids[first], scores[first], ids[other], scores[other]) for first, other in islice(every, MOST_PAIRS)]
    total, wrong, tied = len(yes) * len(no), int(np.sum(len(no) - above)), int(np.sum(above - level))
    sentence = (
        f"Of the {total:,} pairs of a responder and a non-responder, {total - wrong - tied:,} are ranked the right "
        f"way{f', {tied:,} tied' if tied else ''} and {wrong:,} the wrong way."
    )
    columns = ["Responder", "Responder's score", "Non-responder", "Non-responder's score"]
    return Pairs(sentence, pd.DataFrame(listed, columns=columns), wrong + tied > MOST_PAIRS)


def round_step(length: float, steps: int) -> float:
    """The least of 1, 2 or 5 times a power of ten that covers a length in so many steps.

    >>> round_step(23, 6)
    5.0
    """
    power = 10.0 ** math.floor(math.log10(length / steps))
    return next(power * times for times in (1, 2, 5, 10) if power * times * steps >= length)


@dataclass(frozen=True)
class Calls:
    """What one threshold gives against a response: sensitivity, specificity, PPV and NPV, and its place on curves."""

    estimates: tuple[Estimate, ...]
    sentence: str
    on_roc: Point
    on_precision: Point | None


class Curves:
    """One score in one subgroup, at any threshold. Each curve is worked out when it is first asked for.

    `against` names a score to draw beside it. `survival` and `benefit` have the curves that split the patients.
    """

    def __init__(self, ledger: Ledger, estimand: Estimand, against: str = "") -> None:
        self.ledger, self.estimand, self._against = ledger, estimand, against
        self.study, self.score = estimand.study, estimand.score
        values = patients_of(ledger.release, self.study).numbers(self.score.column)
        self.values = values[~np.isnan(values)]  # of all the study's patients

    def claim(self, statistic: str) -> Claim:
        """That statistic of this score in this subgroup."""
        return claim_of(self.ledger, replace(self.estimand, statistic=statistic))

    def at(self, threshold: float) -> Score:
        """The score with this threshold: the study's own, if it declares that one for the column."""
        alike = (score for score in (self.score, *self.study.scores) if score.column == self.score.column)
        return next(
            (score for score in alike if score.threshold == threshold), replace(self.score, threshold=threshold)
        )

    def rows(self, statistic: str, threshold: float) -> ClaimRows:
        return estimand_rows(self.ledger.release, replace(self.estimand, score=self.at(threshold), statistic=statistic))

    def estimate(self, statistic: str, threshold: float) -> Estimate:
        """A statistic of the calls that a threshold makes. It has a claim if the study declares that threshold."""
        if (score := self.at(threshold)) not in self.study.scores:
            return estimate_on(STATISTICS[statistic], self.rows(statistic, threshold))
        claim = claim_of(self.ledger, replace(self.estimand, score=score, statistic=statistic))
        return estimate_on(claim.statistic, claim.data, claim.id)

    @cached_property
    def rival(self) -> "Curves | None":
        """The score that it is set against or, if that is itself, the other with the highest AUC on these patients."""
        others = [score for score in self.study.scores if score.column != self.score.column]
        named = [score for score in others if score.name == self._against]
        estimands = [replace(self.estimand, score=score, statistic="auc") for score in named or others]
        best = min(estimands, key=lambda estimand: best_first(claim_of(self.ledger, estimand)), default=None)
        return Curves(self.ledger, best) if best and claim_of(self.ledger, best).value is not None else None

    @cached_property
    def start(self) -> float:
        """The study's threshold. Without one it is the median of all its patients, or the nearest that splits them."""
        if self.score.threshold is not None:
            return self.score.threshold
        oriented = self.score.sign * self.values
        above = oriented[oriented > oriented.min()]
        if len(above) and np.median(oriented) == oriented.min():
            return float(self.score.sign * above.min())
        median = float(np.median(self.values))
        rounded = (float(f"{median:.{digits}g}") for digits in range(3, 11))
        calls = oriented >= self.score.sign * median
        return next((short for short in rounded if np.all((oriented >= self.score.sign * short) == calls)), median)

    @cached_property
    def span(self) -> tuple[float, float, float] | None:
        """The ends and step of a threshold. None if there is nothing to call, or the score never varies."""
        if not (self.study.has_response or self.study.time) or not len(self.values) or np.ptp(self.values) == 0:
            return None
        low, high = min(float(self.values.min()), self.start), max(float(self.values.max()), self.start)
        step = round_step(high - low, 500)
        if np.all(np.r_[self.values, self.start] % 1 == 0):
            step = max(step, 1.0)
        return min(low, math.floor(low / step) * step), max(high, math.ceil(high / step) * step), step

    def origin(self, threshold: float) -> str:
        """Whose choice a threshold is, and whether these same patients may have decided it."""
        score = self.at(threshold)
        if score in self.study.scores:
            return f"{call_text(score)} is the study's own threshold.{_BEST_SPLIT if self._splits_best(score) else ''}"
        if threshold == self.start:
            where = "at their median" if len(np.unique(self.values)) > 2 else "between its two values"
            return f"The study gives no threshold, so {call_text(score)} splits its patients {where}."
        declared = "gives none" if self.score.threshold is None else f"has {call_text(self.score)}"
        return (
            f"{call_text(score)} is your own choice: the study {declared}. A threshold chosen on the same patients "
            "flatters its figures."
        )

    def _splits_best(self, score: Score) -> bool:
        """Whether no threshold has a higher Youden's index, among more than a few that could have been chosen."""
        if not self.study.has_response or self.no_response or len(np.unique(self.values)) < FEWEST_TO_CHOOSE_FROM:
            return False
        false_positive_rate, sensitivity = self.calls(score.threshold or 0).on_roc
        best = (self.roc["sensitivity"] - self.roc["false_positive_rate"]).max()
        return bool(best > 0 and sensitivity - false_positive_rate >= best - 1e-12)

    @property
    def no_response(self) -> str:
        """Why the score has no curve against the response, if it has none."""
        claim = self.claim("auc")
        return claim.detail if claim.value is None else ""

    @property
    def rate(self) -> float:
        return float(self.claim("auc").data.columns[1].mean())

    @cached_property
    def roc(self) -> pd.DataFrame:
        """`false_positive_rate` and `sensitivity` at each `threshold` of the score as typed, with its `call`."""
        return self._with_calls(curves.roc(*self.claim("auc").data.columns))

    @cached_property
    def precision(self) -> pd.DataFrame:
        """`recall` and `precision` at each `threshold`, as in `roc`."""
        return self._with_calls(curves.precision_recall(*self.claim("auc").data.columns))

    @cached_property
    def calibration(self) -> pd.DataFrame:
        """A row for each bin of patients: `predicted`, `observed`, `n`, and the interval from `low` to `high`."""
        claim = self.claim("brier")
        probabilities, labels = claim.data.columns
        return curves.calibration(probabilities, labels, bins=int(np.clip(claim.n // 15, 2, 10)))

    @property
    def calibration_sentence(self) -> str:
        """Whether a probability runs high or low. Empty for any other score."""
        return calibration_sentence(self.claim("brier").data) if self.score.probability else ""

    def _with_calls(self, curve: pd.DataFrame) -> pd.DataFrame:
        side = f"{self.score.label} {'≤' if self.score.lower_is_better else '≥'}"
        cuts = (self.score.sign * curve["threshold"]).where(np.isfinite)
        calls = ["Nobody" if np.isnan(cut) else f"{side} {number_text(cut)}" for cut in cuts]
        return curve.assign(threshold=cuts, call=calls)

    def calls(self, threshold: float) -> Calls:
        called, labels = self.rows("sensitivity", threshold).columns
        tp, fp, fn, tn = (int(n[0]) for n in classification.confusion(called, labels, np.ones((1, len(labels)))))
        sentence = (
            f"It calls {tp:,} of the {phrases.count(tp + fn, 'responder')}, and {fp:,} of the "
            f"{phrases.count(fp + tn, 'non-responder')}."
        )
        sensitivity = tp / (tp + fn)
        return Calls(
            tuple(self.estimate(statistic, threshold) for statistic in OF_CALLS),
            sentence,
            (fp / (fp + tn), sensitivity),
            (sensitivity, tp / (tp + fp)) if tp + fp else None,
        )
