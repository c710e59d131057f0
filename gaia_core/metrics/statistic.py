"""A statistic, with everything that a stress test, a comparison or a page may ask of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from gaia_core.metrics.kernels import metrics, resample
from gaia_core.metrics.kernels.permuted import Permuted, looped
from gaia_core.metrics.kernels.resample import OfCounts, OfOrders, Prepare
from gaia_core.metrics.kernels.weighted import Array, Codes
from gaia_core.metrics.rows import ClaimRows, Holds, Remark
from gaia_core.text import phrases

Ends = tuple[float, float]


@dataclass(frozen=True)
class Interval:
    """A 95% interval. Where there is none, `ends` is None and the sentence says why."""

    ends: Ends | None
    sentence: str


@dataclass(frozen=True, eq=False)
class Null:
    """A null distribution. `p` is one-sided, towards the better result. Public: `name`, `p` and `sentence`."""

    name: str
    p: float
    sentence: str
    statistic: "Statistic" = field(repr=False)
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
    statistic: "Statistic"
    real: float
    of_orders: OfOrders
    strata: Codes
    by: str = ""
    width: int = 1  # the cells that `of_orders` holds for each row


class Held(NamedTuple):
    """What is resampled in a statistic's place, so that a choice made on all the rows stays as it was."""

    prepare: Prepare
    columns: tuple[Array, ...]
    clause: str = ""  # such as ", with the step held at 4"


IntervalMethod = Callable[["Statistic", ClaimRows, float, str], Interval]  # also takes the value, and what to draw by
NullMethod = Callable[["Statistic", ClaimRows, float], Iterable[Null | Shuffle]]


@dataclass(frozen=True)
class Statistic:
    """`kernel` takes the columns of a claim's rows and a matrix of counts, and gives one value a resample.

    The first five fields are all that a new statistic needs:

        Statistic("the RMSE", weighted.rmse, ("amounts",), intervals.bootstrap, nulls.shuffled, higher_is_better=False)
    """

    name: str  # as it reads inside a sentence
    kernel: metrics.Weighted
    accepts: tuple[Holds, ...]
    interval: IntervalMethod
    null: NullMethod
    higher_is_better: bool = True
    has_direction: bool = True  # false for one that only describes, so that neither of two models is ahead on it
    needs: metrics.Needs = metrics.any_row

    # How it is shown.
    digits: int = 3
    unit: Literal["", "points", "%"] = ""
    can_be_tiny: bool = False  # then a value below 0.001 keeps two significant digits
    caution: Callable[[ClaimRows], str] = lambda data: ""  # said beside the figure
    difference_caution: Callable[[ClaimRows], str] = lambda data: ""  # and beside a paired difference

    # What it is set against.
    chance: float | None = None  # what answers that know nothing reach, whatever the rows
    is_error: bool = False  # in the unit of the rows, so only answers on the same scale can be set against it
    companions: tuple[tuple[str, "Statistic"], ...] = ()  # by name: given beside it in a comparison
    ceiling: Callable[[ClaimRows], Remark | None] | None = None  # what a perfect model would reach
    correlates: Callable[[Array], Array] | None = None  # what to correlate when a baseline is held fixed
    ranks_labels: bool = False  # an AUC or its p: it has fewest flips, and each input has an AUC of its own
    weighable: bool = False  # counts need not be whole, so rows can be weighted by their denominators
    is_derived: bool = False  # a p or a choice, read off another statistic. Differences of it are not resampled

    # Other ways to work it out.
    prepare: Prepare | None = None  # quicker than the kernel over many batches
    pairs: bool = False  # it is a share of pairs, and `prepare` takes `groups` within which to count them
    permuted: Permuted | None = None  # quicker than the kernel on one shuffle at a time
    held: Callable[[ClaimRows], Held] | None = None
    most_left_out: int | None = None  # rows, if leaving one out takes too long beyond that

    def of(self, data: ClaimRows) -> "Statistic":
        """This statistic in the unit of these rows. Raises `TypeError` for rows of a kind that it does not accept."""
        if data.holds not in self.accepts:
            raise TypeError(
                f"{self.name} needs rows of {phrases.listing(self.accepts, joiner='or')}, not {data.holds}."
            )
        if not self.is_error:
            return self
        return replace(self, unit=data.unit, digits=2 if data.unit else 3, can_be_tiny=not data.unit)

    @property
    def label(self) -> str:
        """The name and unit, for an axis or a header."""
        return phrases.capital(self.name.removeprefix("the ")) + (f" ({self.unit})" if self.unit else "")

    def value(self, data: ClaimRows) -> float:
        """The statistic of these rows. Raises `Undefined` with the reason if it has none."""
        return metrics.value(self.kernel, *data.columns, needs=self.needs)

    def on(self, data: ClaimRows) -> OfCounts:
        """The statistic of these rows, as a function of the counts alone."""
        return self._prepare(*data.columns)

    def of_orders(self, data: ClaimRows) -> OfOrders:
        """The statistic with the observed values taken in each of many orders."""
        return (self.permuted or looped(self.kernel))(*data.columns)

    def resampled(self, data: ClaimRows) -> Held:
        """What a bootstrap of these rows works out on each draw."""
        return self.held(data) if self.held else Held(self._prepare, data.columns)

    def draws(self, data: ClaimRows, by: str = "") -> Array:
        """The value on each bootstrap draw of the rows, or of the groups of `by`.

        Any answers for the same rows in the same order meet the same draws, so their values can be paired.
        """
        prepare, columns, _ = self.resampled(data)
        return resample.bootstrapped(prepare, columns, data.codes(by))

    def text(self, value: float | None, *, sign: bool = False) -> str:
        """A value as it is shown, without the word "points"."""
        if value is not None and self.unit == "%":
            return phrases.number(100 * value, self.digits, sign=sign) + "%"
        if value is not None and self.can_be_tiny and 0 < abs(value) < 0.001:
            return phrases.precise(value)
        return phrases.number(value, self.digits, sign=sign)

    def span(self, ends: Ends | None, *, sign: bool = False) -> str:
        """An interval as it is shown. That of a difference gets a digit more where an end would read as zero."""
        if not ends:
            return ""
        is_near_zero = sign and any(end != 0 and self.text(end, sign=True) == self.text(0) for end in ends)
        shown = replace(self, digits=self.digits + 1) if is_near_zero else self
        return f"{shown.text(ends[0], sign=sign)} to {shown.text(ends[1], sign=sign)}"

    @property
    def _prepare(self) -> Prepare:
        return self.prepare or resample.prepared(self.kernel)
