"""A statistic, declared once: its wording, the outcome that it needs, its kernel and its scale."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import ClassVar, Literal, NamedTuple

import numpy as np
import pandas as pd

from gaia_core.metrics import resample, weighted
from gaia_core.metrics.intervals import Interval, SmallSample, Z, has_width, wilson_at_effective_size
from gaia_core.metrics.nulls import Moments, Null, Shuffle, normal_null
from gaia_core.metrics.outcomes import Outcome, shortage
from gaia_core.metrics.resample import OfCounts, OfOrders, Prepare
from gaia_core.metrics.rows import ClaimRows, Remark, TrivialAnswer
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.scores import ORIENTED, ScoreForm
from gaia_core.metrics.weighted import Array, Codes, Needs, Weighted
from gaia_core.release.study import Score, Study
from gaia_core.text import phrases

FEWEST_ROWS = 8  # for an interval that is not a score interval,
FEWEST_EVENTS = 5  # with this many events, or patients of the rarer response
FEWEST_TO_BOOTSTRAP = 40  # rows or groups. With fewer, the percentile bootstrap is too narrow
MANY_ROWS = 500  # from which closed forms stand in for resampling,
MANY_EVENTS = 50  # with this many events, patients of the rarer response, or groups

Size = Literal["small", "medium", "large"]  # which take the jackknife, the bootstrap and closed forms
Prominence = Literal["headline", "main", "other"]  # in the ledger, in a study's table, or a click away


@dataclass(frozen=True)
class Kernel:
    """`function` takes the columns of a claim's rows and a matrix of counts, and gives one value a resample.

    `prepared` and `shuffled` take the columns alone, and give the same values more quickly: from a matrix of counts,
    and from one of orders, in which row i keeps its prediction and gets the observed values of row `order[i]`.

    The rest are closed forms for many rows, and take the columns alone too. `influence` gives each row's share in the
    value's error, whose squares sum to its variance. `null_moments` also takes the strata of a shuffle.
    """

    function: Weighted
    needs: Needs = weighted.any_row
    prepared: Prepare | None = None
    shuffled: Callable[..., OfOrders] | None = None
    influence: Callable[..., Array] | None = None
    null_moments: Callable[..., Moments | None] | None = None
    unweighted: Callable[..., float] | None = None  # the value with each row counted once, where that is quicker

    def value(self, *columns: Array) -> float:
        """With each row counted once. Raises `Undefined` with the reason if there is no value."""
        if self.unweighted:
            self.needs(*columns)
            if not math.isnan(value := self.unweighted(*columns)):
                return value
        return weighted.value(self.function, *columns, needs=self.needs)

    def of_counts(self, *columns: Array) -> OfCounts:
        return self.prepared(*columns) if self.prepared else partial(self.function, *columns)

    def of_orders(self, x: Array, *observed: Array) -> OfOrders:
        if self.shuffled:
            return self.shuffled(x, *observed)
        once = np.ones((1, len(x)))

        def one_at_a_time(orders: Codes) -> Array:
            return np.concatenate([self.function(x, *(y[order] for y in observed), once) for order in orders])

        return one_at_a_time


class BootstrapInputs(NamedTuple):
    """The inputs of a bootstrap, with any choice that was made on all the rows fixed."""

    columns: tuple[Array, ...]
    clause: str = ""  # such as ", with the step held at 4"


@dataclass(frozen=True)
class Statistic:
    """Five arguments make a statistic with an interval and a permutation test, which every study with that
    outcome then has:

        Statistic("bias", "the bias", "The mean of {score} less {outcome}.", MEASUREMENT, Kernel(mean_error))

    A family that has a better interval or test, or more to say, overrides the method in its own file.
    """

    id: str
    name: str  # as it reads inside a sentence
    formula: str  # a sentence about {score}, {outcome} and {call}
    outcome: Outcome
    kernel: Kernel
    scale: Scale = Scale()  # noqa: RUF009
    form: ScoreForm = ORIENTED
    prominence: Prominence = "main"

    has_formula: ClassVar[bool] = False  # for its interval, at any number of independent rows
    fewest_to_bootstrap: ClassVar[float] = 20  # events, or patients of the rarer response
    large_sample_method: ClassVar[str] = "the infinitesimal jackknife"
    is_derived: ClassVar[bool] = False  # a p or a choice, read off another statistic
    is_fitted: ClassVar[bool] = False  # a term of a model, which has a `p` and is neither resampled nor subtracted
    compares_arms: ClassVar[bool] = False
    is_interaction: ClassVar[bool] = False  # of the treatment and the score: the only figure that speaks of benefit
    is_error: ClassVar[bool] = False  # in the unit of the rows, so only answers on that scale are set against it
    is_correlation: ClassVar[bool] = False  # or akin to one, so that a baseline can be held fixed in it
    is_of_ranks: ClassVar[bool] = False
    counts_pairs: ClassVar[bool] = False
    ranks_labels: ClassVar[bool] = False  # an AUC or its p
    takes_weights: ClassVar[bool] = False  # its counts need not be whole
    most_left_out: ClassVar[float] = np.inf  # rows, or a fitted term's groups, beyond which that takes too long

    def of(self, data: ClaimRows) -> "Statistic":
        """This statistic in the unit of these rows. Raises `TypeError` for another type of outcome."""
        if data.outcome is not self.outcome:
            raise TypeError(f"{self.name} needs {self.outcome.name}, not {data.outcome.name}.")
        return self

    def lacks(self, study: Study, score: Score) -> str:
        """What it needs and this score of a study does not have, if anything."""
        if not self.outcome.headers(study):
            return self.outcome.name
        return "" if self.form.applies(score) else self.form.needs

    def select(self, data: ClaimRows) -> ClaimRows:
        """Those of a study's patients with a score and an outcome who enter it. The others are listed as left out."""
        return data

    @property
    def is_paired(self) -> bool:
        """Whether two answers on the same rows are set against each other by their difference."""
        return not (self.is_derived or self.is_fitted)

    @property
    def ranked_as(self) -> str:
        """The id of the statistic by which scores are ranked when this one is asked for."""
        return self.id

    @property
    def title(self) -> str:
        return phrases.capital(self.name.removeprefix("the "))

    @property
    def label(self) -> str:
        """The title and unit, for an axis or a header."""
        return self.title + (f" ({self.scale.unit})" if self.scale.unit else "")

    @property
    def higher_is_better(self) -> bool:
        return self.scale.better == "higher"

    def text(self, value: float | None, *, sign: bool = False) -> str:
        return self.scale.text(value, sign=sign)

    def span(self, ends: Ends | None, *, sign: bool = False) -> str:
        return self.scale.span(ends, sign=sign)

    def value(self, data: ClaimRows) -> float:
        """The statistic of these rows. Raises `Undefined` with the reason if it has none."""
        return data.once(self.kernel, lambda: self.kernel.value(*data.columns))

    def on(self, data: ClaimRows) -> OfCounts:
        """The statistic of these rows, as a function of the counts alone."""
        return self.kernel.of_counts(*data.columns)

    def left_out(self, data: ClaimRows, groups: Codes, left: Codes) -> Array:
        """The value without each of the groups in `left`."""
        return resample.leave_out(self.on(data), groups, left)

    def bootstrap_inputs(self, data: ClaimRows) -> BootstrapInputs:
        return BootstrapInputs(data.columns)

    def draws(self, data: ClaimRows, by: str = "") -> Array:
        """The value on each bootstrap draw of the rows, or of the groups of `by`.

        Any answers for the same rows in the same order meet the same draws, so their values can be paired.
        """
        return resample.bootstrapped(self.kernel.of_counts, self.bootstrap_inputs(data).columns, data.codes(by))

    def scarcest(self, data: ClaimRows) -> tuple[int, str]:
        """The number and name of the patients that limit its precision."""
        return data.scarcest

    def too_few(self, data: ClaimRows) -> str:
        """For example "needs at least 5 events, and there are 2", or nothing if the rows can bear an interval."""
        return shortage((len(data.rows), data.noun), FEWEST_ROWS) or shortage(self.scarcest(data), FEWEST_EVENTS)

    def size(self, data: ClaimRows, by: str = "") -> Size:
        """Which kind of method suits these rows, or the groups of `by`."""
        units = _units(data, by)
        scarcest = min(self.scarcest(data)[0], units)
        if len(data.rows) >= MANY_ROWS and self.kernel.influence:
            return "large" if scarcest >= MANY_EVENTS else "small"
        return "medium" if units >= FEWEST_TO_BOOTSTRAP and scarcest >= self.fewest_to_bootstrap else "small"

    def takes_draws(self, data: ClaimRows) -> bool:
        """Whether its interval is a bootstrap's, which is not had at once."""
        return not self.has_formula and self.size(data) == "medium"

    def deviations(self, data: ClaimRows, by: str = "") -> Array:
        """Each row's or group's share in the value's error: by the jackknife, or for many rows by their influence."""
        columns, groups = self.bootstrap_inputs(data).columns, data.codes(by)
        if len(groups) >= MANY_ROWS and self.kernel.influence and _units(data, by) >= MANY_EVENTS:
            return np.bincount(groups, self.kernel.influence(*columns)).astype(float)
        without = resample.leave_out(self.kernel.of_counts(*columns), groups)
        return (without.mean() - without) * math.sqrt(1 - 1 / len(without))

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        """The 95% confidence interval, with the rows taken as independent, or else the groups of `by`."""
        if self.has_formula and not by:
            return self.formula_interval(data)
        if lack := self.too_few(data):
            return Interval(None, f"There is no interval: one that can be trusted {lack}.")
        size, value = self.size(data, by), self.value(data)
        units = f"{_units(data, by):,} groups by {data.phrase(by)}" if by else phrases.count(len(data.rows), data.noun)
        clause = self.bootstrap_inputs(data).clause
        if size == "medium":
            draws = self.draws(data, by)
            if (ends := resample.percentile_interval(draws)) and has_width(ends):
                return self.worded(ends, f"{len(draws):,} percentile-bootstrap draws", f" of the {units}{clause}")
        error = float(np.linalg.norm(self.deviations(data, by)))
        ends, method = (value - Z * error, value + Z * error), self.large_sample_method
        if math.isnan(error):
            return Interval(None, f"There is no interval: without one of the {units}, {self.name} has no value.")
        if size != "large" or not has_width(ends):
            ends, method = self.small_sample(data, SmallSample(value, error, _units(data, by), self.freedom(data, by)))
        ends = max(ends[0], self.scale.limits[0]), min(ends[1], self.scale.limits[1])
        if not has_width(ends):
            return Interval(None, f"There is no interval: {self.name} is the same without any one of the {units}.")
        return self.worded(ends, method, f", from the {units}{clause}")

    def freedom(self, data: ClaimRows, by: str = "") -> int:
        """The degrees of freedom of its standard error."""
        return min(self.scarcest(data)[0], _units(data, by)) - 1

    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        """The interval for few rows or events, and the name of its method."""
        margin = sample.t * sample.error
        return (sample.value - margin, sample.value + margin), "the jackknife and Student's t"

    def formula_interval(self, data: ClaimRows) -> Interval:
        """The interval of a statistic that `has_formula`."""
        raise NotImplementedError

    def worded(self, ends: Ends, method: str, detail: str = "") -> Interval:
        """An interval, with the sentence that names its method."""
        return Interval(ends, f"The 95% interval of {self.name} is {self.span(ends)}, by {method}{detail}.", method)

    def p(self, data: ClaimRows) -> float | None:
        """The two-sided p of a fitted term."""
        return None

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        """The observed values shuffled over all the rows, and then within the groups of each stratum."""
        yield self._null(f"{data.observed} shuffled", data, np.zeros(len(data.rows), np.intp))
        yield from self.shuffles_within(data)

    def shuffles_within(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        """What knowing each row's group would reach alone. A column with one group, or with a group a row, has none."""
        for by in data.strata:
            strata = pd.factorize(data.rows[by], sort=True)[0]
            if 0 < strata.max() < len(strata) - 1:
                yield self._null(f"{data.observed} shuffled within {data.phrase(by)}", data, strata, by)

    def _null(self, name: str, data: ClaimRows, strata: Codes, by: str = "") -> Null | Shuffle:
        prepared = cache(partial(self.kernel.of_orders, *data.columns))  # only if the shuffles are drawn
        shuffle = Shuffle(name, self, self.value(data), lambda orders: prepared()(orders), strata, by)
        moments_of = self.kernel.null_moments
        if moments_of and self.size(data) == "large" and (moments := moments_of(*data.columns, strata)):
            return normal_null(shuffle, moments)
        return shuffle

    def trivial_answers(self, data: ClaimRows) -> tuple[TrivialAnswer, ...]:
        """The answers that need no model, from which it gets a paired difference."""
        return ()

    def no_skill(self, data: ClaimRows) -> Remark | None:
        """What an answer that knows nothing reaches, where the rows decide that."""
        return data.baseline(data) if data.baseline else None

    def finding(self, data: ClaimRows) -> str:
        """What says whether it beats no skill, if no test does."""
        return ""

    def ceiling(self, data: ClaimRows) -> Remark | None:
        """What a perfect model would reach."""
        return None

    def is_reversed(self, interval: Ends | None) -> bool:
        """Whether an interval suggests that the score runs the other way."""
        return False

    def caution(self, data: ClaimRows) -> str:
        """What is said beside the figure."""
        return ""

    @property
    def companions(self) -> tuple["Statistic", ...]:
        """What a comparison gives beside it."""
        return ()


def _units(data: ClaimRows, by: str) -> int:
    """The number of rows, or of the groups of `by`."""
    return int(data.codes(by).max()) + 1 if by else len(data.rows)


SHARE = Scale(limits=(0.0, 1.0))


class Share(Statistic):
    """A figure from 0 to 1. With few rows it gets Wilson's interval, which has a width even at 0 and 1."""

    def trials(self, data: ClaimRows) -> float:
        """The most independent yes-or-no trials that these rows can be worth."""
        return self.scarcest(data)[0]

    def small_sample(self, data: ClaimRows, sample: SmallSample) -> tuple[Ends, str]:
        trials = self.trials(data)
        if sample.units < len(data.rows) and not sample.error:  # groups that all agree may each be one trial
            trials = min(trials, sample.units)
        return wilson_at_effective_size(sample, trials)
