"""What the 95% intervals of several families share."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gaia_core.metrics.resample import FEWEST_ROWS
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.weighted import Array, ratio
from gaia_core.text import phrases

Z = 1.959963984540054  # the normal distribution's 97.5th percentile
TOO_FEW = (
    f"There is no interval: a bootstrap of fewer than {phrases.spelled(FEWEST_ROWS)} rows comes out far too narrow."
)


@dataclass(frozen=True)
class Interval:
    """A 95% interval. Where there is none, `ends` is None and the sentence says why."""

    ends: Ends | None
    sentence: str
    method: str = ""  # as it reads after "by"


def normal_p(z: float) -> float:
    """The two-sided p of a standard normal deviate."""
    return math.erfc(abs(z) / math.sqrt(2))


def wilson(share: ArrayLike, n: ArrayLike) -> tuple[Array, Array]:
    """Wilson's score interval for a proportion. NaN where n is zero or unknown."""
    p, pull = np.asarray(share, float), ratio(np.asarray(Z**2), np.asarray(n, float))
    half = np.sqrt(p * (1 - p) * pull + pull**2 / 4)
    return np.clip((p + pull / 2 - half) / (1 + pull), 0, p), np.clip((p + pull / 2 + half) / (1 + pull), p, 1)
