"""Whether a probability of response is as large as it should be."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.special import logit

from gaia_core.errors import Undefined
from gaia_core.metrics import regression
from gaia_core.metrics.intervals import SmallSample, on_log_scale
from gaia_core.metrics.models import LOGISTIC, Fitted, Term, only_term
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.outcomes import RESPONSE
from gaia_core.metrics.rows import ClaimRows, Remark, TrivialAnswer
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.scores import PROBABILITY
from gaia_core.metrics.statistic import SHARE, Kernel, Statistic
from gaia_core.metrics.weighted import Array, mean, mean_influence
from gaia_core.text import phrases


def brier(probabilities: Array, labels: Array, counts: Array) -> Array:
    """The mean of (probability − label)². Always answering 0.5 gives 0.25."""
    return mean((probabilities - labels) ** 2, counts)


def brier_of_rate(labels: Array, counts: Array) -> Array:
    """The Brier score of always answering the response rate r: r (1 − r). At r = 0.3, 0.21."""
    rate = mean(labels, counts)
    return rate * (1 - rate)


_CONSTANT = TrivialAnswer("the response rate", lambda data: np.full(len(data.rows), data.columns[1].mean()))


class _Brier(Statistic):
    """It is judged against the constant answer. Shuffles would pass any score that ranks well, however far off."""

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        return iter(())

    def trivial_answers(self, data: ClaimRows) -> tuple[TrivialAnswer, ...]:
        return (_CONSTANT,)

    def finding(self, data: ClaimRows) -> str:
        return calibration_sentence(data)

    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        return on_log_scale(sample)

    def no_skill(self, data: ClaimRows) -> Remark:
        labels = data.columns[1]
        value = float(brier_of_rate(labels, np.ones((1, len(labels))))[0])
        sentence = f"Always answering the response rate, {phrases.percent(labels.mean())}, gives {value:.3f}."
        return Remark("response_rate", value, sentence)


BRIER = _Brier(
    "brier",
    "the Brier score",
    "The mean squared difference between the probability of response from {score} and the response, 1 or 0.",
    RESPONSE,
    Kernel(brier, influence=lambda probabilities, labels: mean_influence((probabilities - labels) ** 2)),
    replace(SHARE, better="lower"),
    PROBABILITY,
    "headline",
)


class _Intercept(Fitted):
    def fit(self, data: ClaimRows) -> Term:
        probabilities, labels = data.columns
        LOGISTIC.require_enough((labels,), 1)
        failure = "The probabilities of exactly 0 or 1 leave no way to expect as many responders as there are."
        return only_term(regression.logistic_intercept(logit(probabilities)[None], labels), failure)


class _Slope(Fitted):
    def fit(self, data: ClaimRows) -> Term:
        """A probability of 0 or 1 that came true has no bearing on a positive slope."""
        probabilities, labels = data.columns
        LOGISTIC.require_enough((labels,), 1)
        if wrong := int(np.sum(probabilities == 1 - labels)):
            raise Undefined(f"A probability of exactly 0 or 1 is wrong for {phrases.count(wrong, data.noun)}.")
        if np.ptp(probabilities) == 0:
            raise Undefined("Every patient has the same probability.")
        is_open = probabilities != labels
        return only_term(regression.logistic(np.where(is_open, logit(probabilities), np.nan)[None], labels))


INTERCEPT = _Intercept(
    "calibration_intercept",
    "the calibration intercept",
    "The intercept of a logistic model of {outcome} on the logit of {score}, with the slope fixed at 1. "
    "Below 0, the probabilities run high.",
    RESPONSE,
    Scale(describes_only=True, ideal=0.0),
    PROBABILITY,
)
SLOPE = _Slope(
    "calibration_slope",
    "the calibration slope",
    "The slope of a logistic model of {outcome} on the logit of {score}. Below 1, the probabilities are too extreme.",
    RESPONSE,
    Scale(describes_only=True, ideal=1.0),
    PROBABILITY,
)


def _judged(statistic: Statistic, data: ClaimRows, below: str, above: str) -> str:
    """A clause on one of calibration's terms, if its interval leaves out the ideal."""
    with suppress(Undefined):
        ends, ideal = statistic.interval(data).ends, statistic.scale.ideal or 0
        if ends and not ends[0] <= ideal <= ends[1]:
            figure = f"{statistic.text(statistic.value(data))}, 95%: {statistic.span(ends)}"
            return f"{below if ends[1] < ideal else above} ({statistic.title.lower()} {figure})"
    return ""


def calibration_sentence(data: ClaimRows) -> str:
    """Whether probabilities run high or low, are too extreme, and beat the constant answer of the response rate."""
    probabilities, labels = data.columns
    predicted, seen = (phrases.percent(float(values.mean()), 0) for values in (probabilities, labels))
    sentence = f"It predicts {predicted} response where {seen} is seen"
    level = _judged(INTERCEPT, data, "so it runs high", "so it runs low")
    sentence += f", {level}." if level else "."
    if spread := _judged(SLOPE, data, "too extreme", "too timid"):
        sentence += f" Its probabilities are {spread}."
    ours, constant = BRIER.value(data), BRIER.no_skill(data).value
    standing = "worse than" if ours > constant else "better than"
    if BRIER.text(ours) == BRIER.text(constant):
        standing = "the same as"
    return (
        f"{sentence} Its Brier score, {BRIER.text(ours)}, is {standing} the {BRIER.text(constant)} of always "
        "answering the response rate."
    )


STATISTICS = (BRIER, INTERCEPT, SLOPE)
