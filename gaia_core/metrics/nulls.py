"""What a figure would be if the predictions had nothing to do with the rows. A statistic names one as its `null`."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from gaia_core.metrics.kernels import resample
from gaia_core.metrics.kernels.resample import DRAWS
from gaia_core.metrics.kernels.weighted import Array, Codes
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Null, Shuffle, Statistic
from gaia_core.text import phrases


def none(statistic: Statistic, data: ClaimRows, value: float) -> tuple[()]:
    """For a figure of one column, in which there is nothing to shuffle."""
    return ()


def shuffled(statistic: Statistic, data: ClaimRows, value: float) -> Iterator[Shuffle]:
    """The observed values shuffled over all the rows, and then within the groups of each stratum."""
    everyone = np.zeros(len(data.rows), np.intp)
    yield Shuffle(f"{data.observed} shuffled", statistic, value, statistic.of_orders(data), everyone)
    yield from shuffled_within(statistic, data, value)


def shuffled_within(statistic: Statistic, data: ClaimRows, value: float) -> Iterator[Shuffle]:
    """What knowing each row's group would reach alone. A column with one group, or with a group a row, has none."""
    for by in data.strata:
        strata = np.unique(data.rows[by].to_numpy(str), return_inverse=True)[1]
        if 0 < strata.max() < len(strata) - 1:
            name = f"{data.observed} shuffled within {data.phrase(by)}"
            yield Shuffle(name, statistic, value, statistic.of_orders(data), strata, by)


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
    statistic, higher, draws = shuffle.statistic, shuffle.statistic.higher_is_better, draws[~np.isnan(draws)]
    p = resample.sampled_p(draws, shuffle.real, higher=higher)
    edge = np.percentile(draws, 95 if higher else 5)
    average = f" averages {statistic.text(draws.mean())}, and" if shuffle.by else ""
    sentence = (
        f"With {phrases.uncapital(shuffle.name)}, {statistic.name}{average} is at {'most' if higher else 'least'} "
        f"{statistic.text(edge)} in 95% of {DRAWS:,} draws. Unshuffled it is {statistic.text(shuffle.real)}, "
        f"with p = {phrases.sampled_p(p)}."
    )
    return Null(shuffle.name, p, sentence, statistic, shuffle.real, draws, by=shuffle.by)
