"""The regression model of each type of outcome, and the statistics that are one term of such a model.

A model of one term is fitted in `regression`. One of several is fitted by statsmodels, which is slow to import.
"""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gaia_core import progress
from gaia_core.errors import Undefined
from gaia_core.metrics import regression
from gaia_core.metrics.intervals import Interval, Z, normal_p
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.outcomes import MEASUREMENT, RESPONSE, SURVIVAL, Outcome, shortage
from gaia_core.metrics.regression import Fits
from gaia_core.metrics.resample import OfCounts
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Kernel, Statistic
from gaia_core.metrics.weighted import Array, any_row
from gaia_core.text import phrases

FEWEST_FOR_ONE_TERM = 3  # events, or patients of the rarer response
FEWEST_A_TERM = 5  # of the same, in a model of several terms
SEPARATED = "The fit does not converge, as happens when a term separates the outcomes perfectly."


class Term(NamedTuple):
    """One coefficient of a fitted model."""

    coefficient: float
    error: float
    drift_p: float = math.nan  # of the test of proportional hazards

    @property
    def ends(self) -> Ends:
        """Wald's 95% interval."""
        return self.coefficient - Z * self.error, self.coefficient + Z * self.error

    def times(self, factor: float) -> "Term":
        return self._replace(coefficient=self.coefficient * factor, error=self.error * factor)


def only_term(fits: Fits, failure: str = SEPARATED) -> Term:
    """The term of a single fit. Raises `Undefined` if it did not converge."""
    coefficient, error, drift = (float(values[0]) for values in fits)
    if not math.isfinite(coefficient + error):
        raise Undefined(failure)
    return Term(coefficient, error, normal_p(math.sqrt(drift)))


def _cox(design: Array, times: Array, events: Array) -> tuple[Any, Array]:
    from gaia_core.metrics.cox_likelihood import CoxLikelihood

    return CoxLikelihood(design, times, events), np.zeros(design.shape[1])


def _logistic(design: Array, labels: Array) -> tuple[Any, Array]:
    from statsmodels.discrete.discrete_model import Logit

    return Logit(labels, np.c_[design, np.ones(len(design))]), np.zeros(design.shape[1] + 1)


def _linear(design: Array, values: Array) -> tuple[Any, Array]:
    from statsmodels.regression.linear_model import OLS

    return OLS(values, np.c_[design, np.ones(len(design))]), np.zeros(0)


@dataclass(frozen=True)
class Model:
    name: str
    effect: str  # what a term's coefficient is called, or its exponential if `is_of_ratios`
    outcome: Outcome
    build: Callable[..., tuple[Any, Array]]  # statsmodels' model, and where its iteration starts, if it needs one
    one_term: Callable[..., Fits] | None = None
    better: str = "higher"  # the side of no effect on which patients do better

    @property
    def is_of_ratios(self) -> bool:
        return self.one_term is not None

    def require_enough(self, observed: tuple[Array, ...], terms: int) -> None:
        """Raise `Undefined` if there are too few events for this many terms."""
        any_row(*observed)
        fewest = FEWEST_FOR_ONE_TERM if terms == 1 else FEWEST_A_TERM * terms
        if lack := shortage(self.outcome.scarcest(*observed), fewest):
            raise Undefined(f"A {self.name} model of {phrases.count(terms, 'term')} {lack}.")

    def term(self, x: Array, *observed: Array) -> Term:
        """The coefficient of `x` alone."""
        assert self.one_term
        self.require_enough(observed, 1)
        return only_term(self.one_term(x[None], *observed))

    def first_term(self, design: Array, *observed: Array) -> tuple[Term, float]:
        """The coefficient of the first column of a (patients, terms) matrix, and the model's log likelihood."""
        spread = design.std(axis=0)
        design = (design - design.mean(axis=0)) / np.where(spread > 0, spread, 1)
        if np.linalg.matrix_rank(design) < len(spread):
            raise Undefined("The model's terms determine each other on these patients.")
        model, start = self.build(design, *observed)
        steps = [start]

        def step_taken(coefficients: Array) -> None:
            progress.checkpoint()
            steps.append(coefficients.copy())

        options = {"start_params": start, "method": "newton", "maxiter": 20, "disp": False, "callback": step_taken}
        with warnings.catch_warnings(action="ignore"), suppress(np.linalg.LinAlgError):  # failure is judged here
            fit = model.fit(**options) if len(start) else model.fit()
            has_settled = not len(start) or np.abs(steps[-1] - steps[-2]).max() < 1e-6
            if has_settled and np.isfinite(fit.bse).all() and fit.bse[0] > 0:
                return Term(float(fit.params[0]), float(fit.bse[0])).times(1 / float(spread[0])), float(fit.llf)
        raise Undefined(SEPARATED)


COX = Model("Cox", "hazard ratio", SURVIVAL, _cox, regression.cox, "lower")
LOGISTIC = Model("logistic", "odds ratio", RESPONSE, _logistic, regression.logistic)
MODELS = {model.outcome: model for model in (COX, LOGISTIC, Model("linear", "slope", MEASUREMENT, _linear))}


def _unweighted(*columns: Array) -> Array:
    raise TypeError("A fitted statistic is worked out from a claim's rows, by its `fit`.")


@dataclass(frozen=True)
class Fitted(Statistic):
    """A term of a model, with Wald's interval and two-sided p. It gets no bootstrap, shuffle or paired difference."""

    kernel: Kernel = field(default=Kernel(_unweighted), init=False)

    is_fitted = True
    has_formula = True
    most_left_out = 50  # groups. Single rows are not left out

    def fit(self, data: ClaimRows) -> Term:
        """Raises `Undefined` with the reason if there is no fit."""
        raise NotImplementedError

    def term(self, data: ClaimRows) -> Term:
        """The fit, which is made once for the same rows."""
        return data.once(self.id, lambda: self.fit(self.select(data)))

    def _shown(self, coefficient: float) -> float:
        if self.scale.kind == "linear":
            return coefficient
        if abs(coefficient) > 700:
            raise Undefined("One unit is far more than the score varies by. See the ratio per standard deviation.")
        return math.exp(coefficient)

    def value(self, data: ClaimRows) -> float:
        term = self.term(data)
        *_, value = map(self._shown, (*term.ends, term.coefficient))
        return value

    def on(self, data: ClaimRows) -> OfCounts:
        def refitted(counts: Array) -> float:
            with suppress(Undefined):
                return self.value(data.take(np.repeat(np.arange(len(counts)), counts.astype(int))))
            return math.nan

        return lambda counts: np.array([refitted(line) for line in counts])

    def formula_interval(self, data: ClaimRows) -> Interval:
        low, high = map(self._shown, self.term(data).ends)
        return self.worded((low, high), "Wald's method")

    def p(self, data: ClaimRows) -> float:
        term = self.term(data)
        return normal_p((term.coefficient - (self.scale.ideal or 0)) / term.error)

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        return iter(())
