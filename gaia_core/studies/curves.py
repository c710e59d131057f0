"""One score's curves, and what follows from a threshold that the reader may move."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.errors import Undefined
from gaia_core.metrics import classification, curves
from gaia_core.metrics.calibration import BRIER
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scores import call_text
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of
from gaia_core.studies.reading import number_text
from gaia_core.studies.subgroups import best_first, claim_of
from gaia_core.text import phrases

MOST_PAIRS = 1000
Point = tuple[float, float]
_OF_CALLS = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}


@dataclass(frozen=True)
class Calls:
    """What one threshold gives. `figures` has a title, a value and its interval as text, by statistic."""

    figures: dict[str, tuple[str, str, str]]
    sentence: str
    on_roc: Point
    on_precision: Point | None


@dataclass(frozen=True, eq=False)
class Arm:
    """The patients on one side of a threshold."""

    name: str
    short_name: str
    is_called: bool
    curve: pd.DataFrame
    at_risk: Codes


@dataclass(frozen=True, eq=False)
class Arms:
    """Kaplan–Meier curves, with the `moments` at which the patients at risk are counted."""

    curves: tuple[Arm, ...]
    time: str
    moments: Array
    sentence: str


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


class Curves:
    """The curves of a figure's score in its subgroup. Each is worked out when it is first asked for.

    `against` names a score to draw beside it.
    """

    def __init__(self, ledger: Ledger, figure: Figure, against: str = "") -> None:
        self._ledger, self._figure, self._against, self.score = ledger, figure, against, figure.score
        values = patients_of(ledger.release, figure.study).numbers(figure.score.column)
        self._values = values[~np.isnan(values)]

    def claim(self, statistic: str) -> Claim:
        """That statistic of this score in this subgroup."""
        return claim_of(self._ledger, replace(self._figure, statistic=statistic))

    @cached_property
    def rival(self) -> "Curves | None":
        """The score that it is set against or, if that is itself, the other with the highest AUC on these patients."""
        others = [score for score in self._figure.study.scores if score != self.score]
        named = [score for score in others if score.name == self._against]
        figures = [replace(self._figure, score=score, statistic="auc") for score in named or others]
        best = min(figures, key=lambda figure: best_first(claim_of(self._ledger, figure)), default=None)
        return Curves(self._ledger, best) if best and claim_of(self._ledger, best).value is not None else None

    @cached_property
    def start(self) -> float:
        """The study's threshold, or else the median of all its patients."""
        if self.score.threshold is not None:
            return self.score.threshold
        return float(f"{np.median(self._values):.6g}")

    @cached_property
    def span(self) -> tuple[float, float, float] | None:
        """The ends and step of a threshold. None if there is nothing to call, or the score never varies."""
        study = self._figure.study
        if not (study.has_response or study.time) or not len(self._values) or np.ptp(self._values) == 0:
            return None
        low, high = min(float(self._values.min()), self.start), max(float(self._values.max()), self.start)
        step = round_step(high - low, 500)
        return min(low, math.floor(low / step) * step), max(high, math.ceil(high / step) * step), step

    def origin(self, threshold: float) -> str:
        """Whose choice a threshold is."""
        call = call_text(replace(self.score, threshold=threshold))
        if threshold == self.score.threshold:
            return f"{call} is the study's own threshold."
        if threshold == self.start:
            return f"The study gives no threshold, so {call} splits its patients at their median."
        study = "gives none" if self.score.threshold is None else f"has {call_text(self.score)}"
        return f"{call} is your own choice: the study {study}. One chosen on these patients flatters its figures."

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
        return self._with_calls(curves.roc(*self.claim("auc").data.columns))

    @cached_property
    def precision(self) -> pd.DataFrame:
        return self._with_calls(curves.precision_recall(*self.claim("auc").data.columns))

    @cached_property
    def calibration(self) -> pd.DataFrame:
        claim = self.claim("brier")
        probabilities, labels = claim.data.columns
        return curves.calibration(probabilities, labels, bins=int(np.clip(claim.n // 15, 2, 10)))

    def _with_calls(self, curve: pd.DataFrame) -> pd.DataFrame:
        side = f"{self.score.label} {'≤' if self.score.lower_is_better else '≥'}"
        cuts = self.score.sign * curve["threshold"]
        return curve.assign(call=[f"{side} {number_text(cut)}" if np.isfinite(cut) else "Nobody" for cut in cuts])

    @cached_property
    def captions(self) -> dict[str, tuple[str, str, str]]:
        """By curve: the id of the claim that it stands for, that figure in words, and what else there is to say."""
        auc, precision = self.claim("auc"), self.claim("average_precision")
        beside = ""
        if self.rival:
            other = self.rival.claim("auc")
            beside = f" The dotted curve is {self.rival.score.label}: {other.value_text} on {other.n_text}."
        found = {
            "roc": (auc.id, f"AUC {auc.value_text}", f"on {auc.n_text}.{beside} The diamond is the threshold."),
            "precision": (
                precision.id,
                f"Average precision {precision.value_text}",
                f"beside a response rate of {self.rate:.3f}.",
            ),
        }
        if self.score.probability:
            brier = self.claim("brier")
            rest = f"on {brier.n_text}. {BRIER.no_skill(brier.data).sentence}"
            found["calibration"] = brier.id, f"Brier score {brier.value_text}", rest
        return found

    def thresholds(self) -> pd.DataFrame:
        """The corners of the ROC curve, each with the threshold that gives it."""
        roc = self.roc.iloc[1:]
        found = {"threshold": self.score.sign * roc["threshold"], "call": roc["call"]}
        return pd.DataFrame(found | {"sensitivity": roc["sensitivity"], "specificity": 1 - roc["false_positive_rate"]})

    def _called(self, data: ClaimRows, threshold: float) -> ClaimRows:
        calls = (data.rows[data.x] >= self.score.sign * threshold).astype(float)
        return replace(data, rows=data.rows.assign(**{data.x: calls}))

    def calls(self, threshold: float) -> Calls:
        data = self._called(self.claim("auc").data, threshold)
        figures = {}
        for name, title in _OF_CALLS.items():
            statistic, value, span = STATISTICS[name], "no value", ""
            with suppress(Undefined):
                share = statistic.value(data)
                value, span = statistic.text(share), statistic.span(statistic.interval(data).ends)
            figures[name] = title, value, f"95%: {span}" if span else ""
        called, labels = data.columns
        tp, fp, fn, tn = (int(n[0]) for n in classification.confusion(called, labels, np.ones((1, len(data.rows)))))
        sentence = (
            f"It calls {tp:,} of the {phrases.count(tp + fn, 'responder')}, and {fp:,} of the "
            f"{phrases.count(fp + tn, 'non-responder')}."
        )
        found = tp / (tp + fn)
        return Calls(figures, sentence, (fp / (fp + tn), found), (found, tp / (tp + fp)) if tp + fp else None)

    def arms(self, threshold: float) -> Arms:
        claim = self.claim("c_index")
        data = self._called(claim.data, threshold)
        calls, times, events = data.columns
        if not claim.n:
            return Arms((), data.y, times, claim.detail)
        moments = np.arange(0, times.max() * 1.001, round_step(times.max(), 8)) if times.max() else np.zeros(1)
        sides = "≤>" if self.score.lower_is_better else "≥<"
        arms, sentences = [], []
        for is_called, side in zip((True, False), sides, strict=True):
            if (own := calls == is_called).any():
                cut, curve = f"{side} {number_text(threshold)}", curves.kaplan_meier(times[own], events[own])
                name = f"{self.score.label} {cut}"
                arms.append(Arm(name, cut, is_called, curve, curves.at_risk(times[own], moments)))
                median = curves.median_survival(curve)
                sentences.append(
                    f"With {name}, {int(events[own].sum()):,} of {phrases.count(own.sum(), 'patient')} had the event, "
                    f"and the median {data.y} is {'not reached' if median is None else number_text(median)}."
                )
        try:
            sentences.append(f"The log-rank p is {phrases.precise(STATISTICS['logrank_p'].value(data))}.")
        except Undefined as error:
            sentences.append(f"There is no log-rank test. {error}")
        return Arms(tuple(arms), data.y, moments, " ".join(sentences))
