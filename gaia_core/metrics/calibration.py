"""Whether a probability of response is as large as it should be."""

import numpy as np

from gaia_core.metrics.classification import label_kernel
from gaia_core.metrics.outcomes import RESPONSE
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.metrics.scale import Scale
from gaia_core.metrics.scores import PROBABILITY
from gaia_core.metrics.statistic import Statistic
from gaia_core.metrics.weighted import Array, mean
from gaia_core.text import phrases


def brier(probabilities: Array, labels: Array, counts: Array) -> Array:
    """The mean of (probability − label)². Always answering 0.5 gives 0.25."""
    return mean((probabilities - labels) ** 2, counts)


def brier_of_rate(labels: Array, counts: Array) -> Array:
    """The Brier score of always answering the response rate r: r (1 − r). At r = 0.3, 0.21."""
    rate = mean(labels, counts)
    return rate * (1 - rate)


class _Brier(Statistic):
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
    label_kernel(brier),
    Scale(better="lower"),
    PROBABILITY,
    "headline",
)

STATISTICS = (BRIER,)
