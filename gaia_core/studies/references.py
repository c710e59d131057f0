"""What an answer that knows nothing of the patient reaches, for statistics where that depends on the response rate."""

import numpy as np

from gaia_core.metrics.kernels import classification
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.text import phrases


def response_rate(data: ClaimRows) -> Remark:
    """The share of responders, which is the precision of a score that knows nothing."""
    rate = float(data.columns[1].mean())
    return Remark("response_rate", rate, f"A score that knows nothing gives about the response rate, {rate:.3f}.")


def brier_of_rate(data: ClaimRows) -> Remark:
    """r (1 − r): the Brier score of always answering the response rate r."""
    labels = data.columns[1]
    value = float(classification.brier_of_rate(labels, np.ones((1, len(labels))))[0])
    sentence = f"Always answering the response rate, {phrases.percent(labels.mean())}, gives {value:.3f}."
    return Remark("response_rate", value, sentence)


def commoner_outcome(data: ClaimRows) -> Remark:
    """max(r, 1 − r): the accuracy of always answering the commoner outcome."""
    rate = float(data.columns[1].mean())
    value, who = max((1 - rate, "nobody"), (rate, "everybody"))
    return Remark("commoner_outcome", value, f"Calling {who} a responder gives {value:.3f}.")
