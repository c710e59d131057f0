"""The partial likelihood of a Cox model of several terms, for statsmodels to maximise.

It gives what `PHReg(ties="efron")` does. That loops over the event times in Python, which is too slow for the hundreds
of fits that a verdict takes.
"""

import numpy as np
from statsmodels.base.model import LikelihoodModel

from gaia_core.metrics.regression import RiskSets
from gaia_core.metrics.weighted import Array


class CoxLikelihood(LikelihoodModel):  # type: ignore[misc]
    """`design` is a (patients, terms) matrix with no gaps."""

    def __init__(self, design: Array, times: Array, events: Array) -> None:
        super().__init__(times, design, hasconst=False)
        self._sets = RiskSets(times[None], times, events)
        self._terms = np.ascontiguousarray(design[self._sets.order].T)

    def _risks(self, coefficients: Array) -> tuple[Array, Array]:
        """Each patient's risk over the highest, and at each event the sum of those at risk."""
        log_risk = coefficients @ self._terms
        risk = np.exp(log_risk - log_risk.max())
        return risk, self._sets.at_risk(risk[None])[0]

    def loglike(self, coefficients: Array) -> float:
        risk, total = self._risks(coefficients)
        return float(np.log(risk[self._sets.events] / total).sum())

    def score(self, coefficients: Array) -> Array:
        risk, total = self._risks(coefficients)
        means = self._sets.at_risk(risk * self._terms) / total
        return (self._terms[:, self._sets.events] - means).sum(axis=1)

    def hessian(self, coefficients: Array) -> Array:
        sets, (risk, total) = self._sets, self._risks(coefficients)
        means, gone = sets.at_risk(risk * self._terms) / total, sets.gone[0]
        # A patient's cumulative hazard comes from the events whose risk sets end after their place in the order.
        ending = np.bincount(np.r_[sets.through, sets.before], np.r_[(1 - gone) / total, gone / total], len(risk) + 1)
        hazard = risk * np.cumsum(ending[:0:-1])[::-1]
        return means @ means.T - (self._terms * hazard) @ self._terms.T
