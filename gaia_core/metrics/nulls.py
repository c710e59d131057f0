"""What a figure would be if the predictions had nothing to do with the rows: permutation tests."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import ndtr, ndtri

from gaia_core.metrics import resample
from gaia_core.metrics.resample import OfOrders
from gaia_core.metrics.scale import Scale
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.text import phrases

MANY_TO_SHUFFLE = 5_000  # rows, from which a tenth of the draws is made


class Named(Protocol):
    """What a null needs of its statistic."""

    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str: ...

    @property
    def scale(self) -> Scale: ...


@dataclass(frozen=True, eq=False)
class Null:
    """A null distribution. `p` is one-sided, towards the better result. Public: `name`, `p` and `sentence`."""

    name: str
    p: float
    sentence: str
    statistic: Named = field(repr=False)
    real: float = field(repr=False)  # on the rows as they are
    values: Array = field(repr=False)
    shares: Array | None = field(default=None, repr=False)  # of each value, where they were counted, not drawn
    by: str = ""  # the column within whose groups the rows were shuffled

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.shares))


@dataclass(frozen=True, eq=False)
class Shuffle:
    """A null that is yet to be drawn. Those with the same strata can share their draws."""

    name: str
    statistic: Named
    real: float
    of_orders: OfOrders
    strata: Codes
    by: str = ""
    width: int = 1  # the cells that `of_orders` holds for each row


class Moments(NamedTuple):
    """The mean and standard deviation of a statistic over all shuffles."""

    mean: float
    spread: float

    def curve(self) -> tuple[Array, Array]:
        """Values of the normal distribution that has them, and the share about each."""
        edges = np.linspace(-4.5, 4.5, 91)
        return self.mean + (edges[1:] + edges[:-1]) / 2 * self.spread, np.diff(ndtr(edges))


def linear_moments(a: Array, b: Array, strata: Codes) -> Moments | None:
    """Of Σ a b, with b shuffled within strata. None if one pair of rows can move it so far that it is not normal."""
    sizes = np.bincount(strata)
    a_means, b_means = np.bincount(strata, a) / sizes, np.bincount(strata, b) / sizes
    a, b = a - a_means[strata], b - b_means[strata]
    spread = np.sqrt(np.sum(np.bincount(strata, a**2) * np.bincount(strata, b**2) / np.maximum(sizes - 1, 1)))
    if np.abs(a).max() * np.abs(b).max() >= spread:
        return None
    return Moments(float(sizes @ (a_means * b_means)), float(spread))


def normal_null(shuffle: Shuffle, moments: Moments) -> Null:
    """A shuffle's null with nothing drawn, for many rows."""
    sign = 1 if shuffle.statistic.scale.better == "higher" else -1
    p = float(ndtr(sign * (moments.mean - shuffle.real) / moments.spread))
    edge = moments.mean + sign * float(ndtri(0.95)) * moments.spread
    sentence = _sentence(shuffle, moments.mean, edge, "all shuffles, by the normal approximation", p_text(p))
    return Null(shuffle.name, p, sentence, shuffle.statistic, shuffle.real, *moments.curve(), shuffle.by)


def drawn(nulls: Iterable[Null | Shuffle]) -> list[Null]:
    """Draw those that are yet to be drawn. Making the orders takes longest, so it is done once for the same strata."""
    nulls = list(nulls)
    alike: dict[bytes, list[Shuffle]] = {}
    for item in nulls:
        if isinstance(item, Shuffle):
            alike.setdefault(item.strata.tobytes(), []).append(item)
    done = {item: null for items in alike.values() for item, null in zip(items, _draw_together(items), strict=True)}
    return [done[item] if isinstance(item, Shuffle) else item for item in nulls]


def _draw_together(shuffles: Sequence[Shuffle]) -> Iterator[Null]:
    def every_value(orders: Codes) -> Array:
        return np.column_stack([item.of_orders(orders) for item in shuffles])

    strata, width = shuffles[0].strata, max(item.width for item in shuffles)
    draws = resample.shuffle(
        every_value, strata, resample.DRAWS // (10 if len(strata) >= MANY_TO_SHUFFLE else 1), width=width
    )
    return map(_worded, shuffles, draws.T)


def _worded(shuffle: Shuffle, every_draw: Array) -> Null:
    higher, draws = shuffle.statistic.scale.better == "higher", every_draw[~np.isnan(every_draw)]
    p = resample.sampled_p(draws, shuffle.real, higher=higher)
    edge = float(np.percentile(draws, 95 if higher else 5))
    sentence = _sentence(shuffle, draws.mean(), edge, f"{len(every_draw):,} draws", f"p = {phrases.sampled_p(p)}")
    return Null(shuffle.name, p, sentence, shuffle.statistic, shuffle.real, draws, by=shuffle.by)


def _sentence(shuffle: Shuffle, mean: float, edge: float, draws: str, p: str) -> str:
    statistic, text = shuffle.statistic, shuffle.statistic.scale.text
    average = f" averages {text(mean)}, and" if shuffle.by else ""
    side = "most" if statistic.scale.better == "higher" else "least"
    return (
        f"With {phrases.uncapital(shuffle.name)}, {statistic.name}{average} is at {side} {text(edge)} in 95% of "
        f"{draws}. Unshuffled it is {text(shuffle.real)}, with {p}."
    )


def p_text(p: float) -> str:
    """For example "p = 0.036". An approximation is not to be believed far into its tail."""
    return "p < 1e−10" if p < 1e-10 else f"p = {phrases.precise(p)}"
