"""Correlations of a prediction with a measurement."""

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics.intervals import SmallSample, Z
from gaia_core.metrics.nulls import Moments, linear_moments
from gaia_core.metrics.outcomes import MEASUREMENT
from gaia_core.metrics.resample import OfOrders
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.statistic import Kernel, Statistic
from gaia_core.metrics.weighted import Array, Codes, ranks, ratio
from gaia_core.text import phrases

_FLAT = 1e-12  # a variance this small beside the mean square is rounding error


class _Covariances:
    """The covariance of every two of some fixed columns, as a (columns, columns, resamples) function of the counts."""

    def __init__(self, *columns: Array) -> None:
        centred = np.stack([np.ones_like(columns[0]), *(values - values.mean() for values in columns)])
        self._size, self._pairs = len(centred), np.triu_indices(len(centred))
        self._products = centred[self._pairs[0]] * centred[self._pairs[1]]

    def __call__(self, counts: Array) -> Array:
        sums = self._products @ counts.T
        moments = np.empty((self._size, self._size, len(counts)))
        moments[self._pairs] = moments[self._pairs[::-1]] = ratio(sums, sums[0])
        means, squares, diagonal = moments[0, 1:], moments[1:, 1:], np.diag_indices(self._size - 1)
        covariances = squares - means[:, None] * means
        covariances[diagonal] = np.where(covariances[diagonal] > _FLAT * squares[diagonal], covariances[diagonal], 0)
        return covariances


class Pearson:
    """Pearson's r of fixed rows, as a function of the counts. With `held`, that is first regressed out of both."""

    def __init__(self, x: Array, y: Array, *held: Array) -> None:
        self._covariances = _Covariances(x, y, *held)

    def __call__(self, counts: Array) -> Array:
        covariances = whole = self._covariances(counts)
        while len(covariances) > 2:
            covariances = covariances[:-1, :-1] - ratio(
                covariances[:-1, -1:] * covariances[-1, :-1], covariances[-1, -1]
            )
        xx, yy = (np.where(covariances[at, at] > _FLAT * whole[at, at], covariances[at, at], 0) for at in (0, 1))
        return np.clip(ratio(covariances[0, 1], np.sqrt(xx) * np.sqrt(yy)), -1, 1)


def pearson(x: Array, y: Array, counts: Array) -> Array:
    """cov(x, y) / √(var x · var y), and NaN where either is flat. Of 1, 2, 3 against 1, 3, 2, it is 0.5."""
    return Pearson(x, y)(counts)


def residuals(values: Array, *held: Array) -> Array:
    """What is left of the values once their mean and some other columns are regressed out."""
    centred = values - values.mean()
    if not held:
        return centred
    columns = np.column_stack([(column - column.mean()) / (column.std() or 1) for column in held])
    return centred - columns @ np.linalg.lstsq(columns, centred)[0]


def _unit_residuals(x: Array, y: Array, *held: Array) -> tuple[Array, Array]:
    """What the held columns leave of x and of y, each at a length of 1. NaN if they leave nothing."""
    a, b = (
        ratio(left := residuals(values, *held), np.sqrt(left @ left) * (left @ left > _FLAT * len(x) * values.var()))
        for values in (x, y)
    )
    return a, b


def _partial_pearson(x: Array, y: Array, *held: Array) -> float:
    """Pearson's r once other columns are regressed out of both. For one, (rxy − rxz ryz) / √((1 − rxz²)(1 − ryz²))."""
    return float(np.clip(np.dot(*_unit_residuals(x, y, *held)), -1, 1))


def _pearson_influence(x: Array, y: Array, *held: Array) -> Array:
    a, b = _unit_residuals(x, y, *held)
    return a * b - (a @ b) * (a**2 + b**2) / 2


def _spearman_influence(x: Array, y: Array) -> Array:
    """A row counts as it does in Pearson's r of the ranks, and also raises the rank of every row above it."""
    x, y = ranks(x), ranks(y)
    a, b = _unit_residuals(x, y)

    def through_ranks(ranked: Array, pull: Array) -> Array:
        places = (2 * ranked).astype(np.intp)
        level = np.bincount(places, pull) / np.linalg.norm(ranked - ranked.mean())
        return (level.sum() - level.cumsum() + level / 2)[places]

    return _pearson_influence(x, y) + through_ranks(x, b - (a @ b) * a) + through_ranks(y, a - (a @ b) * b)


def _slope_influence(predicted: Array, observed: Array) -> Array:
    centred = residuals(predicted)
    return centred * residuals(observed, predicted) / (centred @ centred)


def slope(predicted: Array, observed: Array, counts: Array) -> Array:
    """The least-squares slope of observed on predicted: 1 when predictions spread as far as they should."""
    xx, xy = _Covariances(predicted, observed)(counts)[0]
    return ratio(xy, xx)


class _Ranks:
    """The ranks of fixed values within each resample. The values are sorted once, here."""

    def __init__(self, values: Array) -> None:
        self._order = np.argsort(values)
        _, self._places, sizes = np.unique(values, return_inverse=True, return_counts=True)
        self._ends = np.cumsum(sizes) - 1 if len(sizes) < len(values) else None

    def __call__(self, counts: Array) -> Array:
        """Twice each row's average rank, less twice the mean rank."""
        reached = counts.take(self._order, axis=1)
        np.cumsum(reached, axis=1, out=reached)
        if self._ends is not None:
            reached = reached.take(self._ends, axis=1)
        centred = reached - reached[:, -1:]
        centred[:, 1:] += reached[:, :-1]
        return centred.take(self._places, axis=1)


class Spearman:
    """Spearman's correlation of fixed rows, as a function of the counts."""

    def __init__(self, x: Array, y: Array) -> None:
        self._x, self._y = _Ranks(x), _Ranks(y)

    def __call__(self, counts: Array) -> Array:
        a, b = self._x(counts), self._y(counts)
        counted = counts * a
        aa, ab = np.vecdot(counted, a), np.vecdot(counted, b)
        bb = np.vecdot(np.multiply(counts, b, out=counted), b)
        return np.clip(ratio(ab, np.sqrt(aa * bb)), -1, 1)


def spearman(x: Array, y: Array, counts: Array) -> Array:
    """Pearson's r of average ranks, ranked anew within each resample. Of 1, 2, 3 against 1, 9, 4, it is 0.5."""
    return Spearman(x, y)(counts)


def three_rows(*columns: Array) -> None:
    """Raise `Undefined` for fewer than three rows."""
    if len(columns[0]) < 3:
        raise Undefined(f"It needs at least 3 rows with values, and has {len(columns[0])}.")


def noise_ceiling(rates: Array, sizes: Array) -> float:
    """The Pearson r expected between observed proportions and their true values, given binomial noise.

    sqrt(1 − mean(p(1 − p) / (n − 1)) / var(p)), with p each proportion and n its denominator.
    """
    if len(rates) < 3 or np.ptp(rates) == 0:
        raise Undefined("It needs three rows with a denominator, whose rates differ.")
    noise = np.mean(rates * (1 - rates) / (sizes - 1))
    return float(np.sqrt(max(0, 1 - noise / rates.var(ddof=1))))


def _shuffled_pearson(x: Array, y: Array) -> OfOrders:
    """A shuffle changes no mean or spread, so r is the mean product of the standardised values."""
    a, b = ((values - values.mean()) / values.std() for values in (x, y))
    return lambda orders: b.take(orders) @ a / len(a)


def _shuffled_spearman(x: Array, y: Array) -> OfOrders:
    """A shuffle changes no rank."""
    return _shuffled_pearson(ranks(x), ranks(y))


def _pearson_moments(x: Array, y: Array, strata: Codes) -> Moments | None:
    return linear_moments(*_unit_residuals(x, y), strata)


def _spearman_moments(x: Array, y: Array, strata: Codes) -> Moments | None:
    return _pearson_moments(ranks(x), ranks(y), strata)


class Correlation(Statistic):
    is_correlation = True
    takes_weights = True

    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        """Fisher's z has a known error for normal rows. The jackknife's is taken where it is larger."""
        if abs(sample.value) > 1 - 1e-12:
            return (sample.value, sample.value), ""
        held = len(self.bootstrap_inputs(data).columns) - 2
        margin = max(Z / np.sqrt(len(data.rows) - 3 - held), sample.t * sample.error / (1 - sample.value**2))
        low, high = np.tanh(np.arctanh(sample.value) + np.array([-margin, margin]))
        return (float(low), float(high)), "Fisher's z with the jackknife"


class _Pearson(Correlation):
    def ceiling(self, data: ClaimRows) -> Remark | None:
        if not data.denominator:
            return None
        known = data.rows[data.rows[data.denominator] > 1]
        try:
            ceiling = noise_ceiling(known[data.y].to_numpy() / 100, known[data.denominator].to_numpy())
        except Undefined:
            return None
        sentence = (
            f"Binomial noise in the {phrases.uncapital(data.observed)} would hold a perfect model to a Pearson of "
            f"about {phrases.number(ceiling)}, going by the {phrases.count(len(known), data.noun)} whose denominator "
            "is known."
        )
        return Remark("noise_ceiling", ceiling, sentence)


class _Spearman(Correlation):
    is_of_ranks = True


CORRELATION = Scale(chance=0.0, limits=(-1.0, 1.0))
PEARSON = _Pearson(
    "pearson",
    "Pearson",
    "Pearson's r of {score} and {outcome}.",
    MEASUREMENT,
    Kernel(pearson, three_rows, Pearson, _shuffled_pearson, _pearson_influence, _pearson_moments),
    CORRELATION,
    prominence="headline",
)
SPEARMAN = _Spearman(
    "spearman",
    "Spearman",
    "Pearson's r of the ranks of {score} and {outcome}.",
    MEASUREMENT,
    Kernel(spearman, three_rows, Spearman, _shuffled_spearman, _spearman_influence, _spearman_moments),
    CORRELATION,
    prominence="headline",
)

PARTIAL = Kernel(
    lambda *columns: Pearson(*columns[:-1])(columns[-1]),
    three_rows,
    Pearson,
    influence=_pearson_influence,
    unweighted=_partial_pearson,
)
SLOPE = Statistic(
    "slope",
    "the slope",
    "The least-squares slope of {outcome} on {score}.",
    MEASUREMENT,
    Kernel(slope, three_rows, influence=_slope_influence),
    Scale(describes_only=True, ideal=1.0, digits=2),
)

STATISTICS = (PEARSON, SPEARMAN)
