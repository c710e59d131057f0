"""How far a prediction lies from a measurement, in the unit of both."""

from dataclasses import dataclass, replace

import numpy as np

from gaia_core.metrics.intervals import SmallSample, on_log_scale
from gaia_core.metrics.outcomes import MEASUREMENT
from gaia_core.metrics.resample import OfOrders
from gaia_core.metrics.rows import ClaimRows, TrivialAnswer
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.scores import AS_GIVEN
from gaia_core.metrics.statistic import Kernel, Statistic
from gaia_core.metrics.weighted import Array, Codes, mean, mean_influence


def mae(predicted: Array, observed: Array, counts: Array) -> Array:
    """The mean of |predicted − observed|. Errors of 3 and −4 give 3.5."""
    return mean(np.abs(predicted - observed), counts)


def rmse(predicted: Array, observed: Array, counts: Array) -> Array:
    """√(mean of (predicted − observed)²). Errors of 1 and −7 give 5."""
    return np.sqrt(mean((predicted - observed) ** 2, counts))


def mean_error(predicted: Array, observed: Array, counts: Array) -> Array:
    """The mean of predicted − observed. Errors of 3 and −4 give −0.5."""
    return mean(predicted - observed, counts)


def _shuffled_mae(predicted: Array, observed: Array) -> OfOrders:
    """The mean of |predicted − observed|."""

    def of_orders(orders: Codes) -> Array:
        errors = observed.take(orders)
        errors -= predicted
        return np.abs(errors, out=errors).mean(axis=1)

    return of_orders


def _shuffled_rmse(predicted: Array, observed: Array) -> OfOrders:
    """√(mean of (predicted − observed)²)."""
    return lambda orders: np.sqrt(np.square(predicted - observed.take(orders)).mean(axis=1))


def _rmse_influence(predicted: Array, observed: Array) -> Array:
    squares = (predicted - observed) ** 2
    return mean_influence(squares) / (2 * np.sqrt(squares.mean()) or 1)


@dataclass(frozen=True, kw_only=True)
class _Error(Statistic):
    normal_spread: float  # its standard error over its value, times √n, for normal errors. Few rows often show less

    is_error = True
    takes_weights = True

    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        return on_log_scale(sample, self.normal_spread * np.sqrt(sample.units / len(data.rows)) if sample.error else 0)

    def trivial_answers(self, data: ClaimRows) -> tuple[TrivialAnswer, ...]:
        return data.trivial

    def of(self, data: ClaimRows) -> Statistic:
        scale = replace(self.scale, unit=data.unit, digits=2 if data.unit else 3, can_be_tiny=not data.unit)
        return replace(super().of(data), scale=scale)

    @property
    def companions(self) -> tuple[Statistic, ...]:
        return tuple(other for other in (RMSE,) if other.kernel is not self.kernel)


_LOWER = Scale(better="lower", limits=(0.0, np.inf))
MAE = _Error(
    "mae",
    "the MAE",
    "The mean distance between {score} and {outcome}.",
    MEASUREMENT,
    Kernel(mae, shuffled=_shuffled_mae, influence=lambda x, y: mean_influence(np.abs(x - y))),
    _LOWER,
    AS_GIVEN,
    normal_spread=np.sqrt(np.pi / 2 - 1),
)
RMSE = _Error(
    "rmse",
    "the RMSE",
    "The root of the mean squared difference of {score} and {outcome}.",
    MEASUREMENT,
    Kernel(rmse, shuffled=_shuffled_rmse, influence=_rmse_influence),
    _LOWER,
    AS_GIVEN,
    normal_spread=np.sqrt(1 / 2),
)
MEAN_ERROR = Statistic(
    "mean_error",
    "the mean error",
    "The mean of {score} less {outcome}.",
    MEASUREMENT,
    Kernel(mean_error, influence=lambda x, y: mean_influence(x - y)),
    Scale(describes_only=True, ideal=0.0, digits=2),
)

STATISTICS = (MAE, RMSE)
