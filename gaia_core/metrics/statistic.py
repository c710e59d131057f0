"""A statistic, declared once: its wording, the outcome that it needs, its kernel and its scale."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from gaia_core.metrics import resample, weighted
from gaia_core.metrics.intervals import TOO_FEW, Interval
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.outcomes import Outcome
from gaia_core.metrics.resample import FEWEST_ROWS, OfCounts, OfOrders, Prepare
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.scores import ORIENTED, ScoreForm
from gaia_core.metrics.weighted import Array, Codes, Needs, Weighted
from gaia_core.release.study import Score, Study
from gaia_core.text import phrases

Prominence = Literal["headline", "main", "other"]  # in the ledger, in a study's table, or a click away


@dataclass(frozen=True)
class Kernel:
    """`function` takes the columns of a claim's rows and a matrix of counts, and gives one value a resample.

    `prepared` and `shuffled` take the columns alone, and give the same values more quickly: from a matrix of counts,
    and from one of orders, in which row i keeps its prediction and gets the observed values of row `order[i]`.
    """

    function: Weighted
    needs: Needs = weighted.any_row
    prepared: Prepare | None = None
    shuffled: Callable[..., OfOrders] | None = None

    def value(self, *columns: Array) -> float:
        """With each row counted once. Raises `Undefined` with the reason if there is no value."""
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
    """Five arguments make a statistic with a bootstrap interval and a permutation test, which every study with that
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

    is_bootstrapped: ClassVar[bool] = True  # whether its interval takes draws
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
        return self.kernel.value(*data.columns)

    def on(self, data: ClaimRows) -> OfCounts:
        """The statistic of these rows, as a function of the counts alone."""
        return self.kernel.of_counts(*data.columns)

    def bootstrap_inputs(self, data: ClaimRows) -> BootstrapInputs:
        return BootstrapInputs(data.columns)

    def draws(self, data: ClaimRows, by: str = "") -> Array:
        """The value on each bootstrap draw of the rows, or of the groups of `by`.

        Any answers for the same rows in the same order meet the same draws, so their values can be paired.
        """
        return resample.bootstrapped(self.kernel.of_counts, self.bootstrap_inputs(data).columns, data.codes(by))

    def interval(self, data: ClaimRows, by: str = "") -> Interval:
        """The 95% confidence interval: here the middle of a bootstrap of the rows, or of the groups of `by`."""
        if len(data.rows) < FEWEST_ROWS:
            return Interval(None, TOO_FEW)
        draws = self.draws(data, by)
        if (ends := resample.percentile_interval(draws)) is None:
            return Interval(None, "Most resamples of these rows have no value, so there is no interval.")
        units = phrases.count(len(data.rows), data.noun)
        if by:
            units = f"{data.codes(by).max() + 1:,} groups by {data.phrase(by)}"
        clause = self.bootstrap_inputs(data).clause
        return self.worded(ends, f"{len(draws):,} percentile-bootstrap draws", f" of the {units}{clause}")

    def worded(self, ends: Ends, method: str, detail: str = "") -> Interval:
        """An interval, with the sentence that names its method."""
        return Interval(ends, f"The 95% interval of {self.name} is {self.span(ends)}, by {method}{detail}.", method)

    def p(self, data: ClaimRows) -> float | None:
        """The two-sided p of a fitted term."""
        return None

    def nulls(self, data: ClaimRows) -> Iterator[Null | Shuffle]:
        """The observed values shuffled over all the rows, and then within the groups of each stratum."""
        everyone, of_orders = np.zeros(len(data.rows), np.intp), self.kernel.of_orders(*data.columns)
        yield Shuffle(f"{data.observed} shuffled", self, self.value(data), of_orders, everyone)
        yield from self.shuffles_within(data)

    def shuffles_within(self, data: ClaimRows) -> Iterator[Shuffle]:
        """What knowing each row's group would reach alone. A column with one group, or with a group a row, has none."""
        for by in data.strata:
            strata = np.unique(data.rows[by].to_numpy(str), return_inverse=True)[1]
            if 0 < strata.max() < len(strata) - 1:
                name = f"{data.observed} shuffled within {data.phrase(by)}"
                yield Shuffle(name, self, self.value(data), self.kernel.of_orders(*data.columns), strata, by)

    def no_skill(self, data: ClaimRows) -> Remark | None:
        """What an answer that knows nothing reaches, where the rows decide that."""
        return data.baseline(data) if data.baseline else None

    def ceiling(self, data: ClaimRows) -> Remark | None:
        """What a perfect model would reach."""
        return None

    def is_reversed(self, interval: Ends | None) -> bool:
        """Whether an interval suggests that the score runs the other way."""
        return False

    def caution(self, data: ClaimRows) -> str:
        """What is said beside the figure."""
        return ""

    def difference_caution(self, data: ClaimRows) -> str:
        """What is said beside a paired difference."""
        return ""

    @property
    def companions(self) -> tuple["Statistic", ...]:
        """What a comparison gives beside it."""
        return ()
