"""What a figure would be if the predictions had nothing to do with the rows: permutation tests."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from gaia_core.metrics import resample
from gaia_core.metrics.resample import OfOrders
from gaia_core.metrics.scale import Scale
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.text import phrases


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

    draws = resample.shuffle(every_value, shuffles[0].strata, width=max(item.width for item in shuffles))
    return map(_worded, shuffles, draws.T)


def _worded(shuffle: Shuffle, draws: Array) -> Null:
    statistic, text, total = shuffle.statistic, shuffle.statistic.scale.text, len(draws)
    higher, draws = statistic.scale.better == "higher", draws[~np.isnan(draws)]
    p = resample.sampled_p(draws, shuffle.real, higher=higher)
    edge = np.percentile(draws, 95 if higher else 5)
    average = f" averages {text(draws.mean())}, and" if shuffle.by else ""
    sentence = (
        f"With {phrases.uncapital(shuffle.name)}, {statistic.name}{average} is at {'most' if higher else 'least'} "
        f"{text(edge)} in 95% of {total:,} draws. Unshuffled it is {text(shuffle.real)}, "
        f"with p = {phrases.sampled_p(p)}."
    )
    return Null(shuffle.name, p, sentence, statistic, shuffle.real, draws, by=shuffle.by)
