"""What the 95% intervals of several families share."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from gaia_core.metrics.scale import Ends
from gaia_core.metrics.weighted import Array, ratio

Z = 1.959963984540054  # the normal distribution's 97.5th percentile
NO_WIDTH = 1e-10  # beside the size of its ends, an interval this narrow is rounding error


@dataclass(frozen=True)
class Interval:
    """A 95% interval. Where there is none, `ends` is None and the sentence says why."""

    ends: Ends | None
    sentence: str
    method: str = ""  # as it reads after "by"


class SmallSample(NamedTuple):
    """A value with the jackknife's standard error, from which each family works out its interval."""

    value: float
    error: float
    units: int  # the rows, or the groups that were left out in turn
    freedom: int  # degrees of freedom

    @property
    def t(self) -> float:
        """The 97.5th percentile of Student's t."""
        return float(stdtrit(self.freedom, 0.975))


def has_width(ends: Ends) -> bool:
    """False for NaN too."""
    return ends[1] - ends[0] > NO_WIDTH * max(abs(ends[0]), abs(ends[1])) and max(map(abs, ends)) > 1e-14


def normal_p(z: float) -> float:
    """The two-sided p of a standard normal deviate."""
    return math.erfc(abs(z) / math.sqrt(2))


def wilson(share: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    """Wilson's score interval for a proportion. NaN where n is zero or unknown."""
    p, pull = np.asarray(share, float), ratio(np.asarray(Z**2), np.asarray(n, float))
    half = np.sqrt(p * (1 - p) * pull + pull**2 / 4)
    return np.clip((p + pull / 2 - half) / (1 + pull), 0, p), np.clip((p + pull / 2 + half) / (1 + pull), p, 1)


def wilson_ends(share: float, n: float) -> Ends:
    """As `wilson`, for one proportion."""
    low, high = wilson(min(max(share, 0), 1), n)
    return float(low), float(high)


def wilson_at_effective_size(sample: SmallSample, most_trials: float) -> tuple[Ends, str]:
    """On as many trials as would give the jackknife's error (Korn and Graubard, 1998), if those are fewer."""
    spread = sample.value * (1 - sample.value)
    trials = spread * (Z / sample.t / sample.error) ** 2 if min(sample.error, spread) > 1e-12 else math.inf
    return wilson_ends(sample.value, min(trials, most_trials)), "Wilson's method at the jackknife's effective size"


def on_log_scale(sample: SmallSample, least_spread: float = 0.0) -> tuple[Ends, str]:
    """For an error, which is positive and skewed. One row's spread is taken as at least this share of the value."""
    error = max(sample.error / sample.value, least_spread / math.sqrt(sample.units)) if sample.value else 0
    factor = math.exp(sample.t * error)
    return (sample.value / factor, sample.value * factor), "the jackknife and Student's t, on the log scale"
