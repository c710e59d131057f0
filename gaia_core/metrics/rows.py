"""The rows that enter a claim, with all that a stress test may ask of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from gaia_core.files.schema import Table
from gaia_core.metrics.outcomes import Outcome
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.release.labels import Labels
from gaia_core.release.model import Release
from gaia_core.release.study import Score

EXCLUDED = "Excluded by the reader."

T = TypeVar("T")


class Remark(NamedTuple):
    """A number to set a figure against, under its JSON key, and in words."""

    name: str
    value: float
    sentence: str


@dataclass(frozen=True)
class Rival:
    """Another column that answers the same question. One on another scale can be ranked, but has no error."""

    column: str
    phrase: str  # its name as it reads inside a sentence
    same_scale: bool = True
    is_baseline: bool = True  # known without the model, so that it is fair to ask what the model adds to it


@dataclass(frozen=True)
class TrivialAnswer:
    """An answer for each row that needs no model, such as the other rows' median."""

    phrase: str
    answers: Callable[["ClaimRows"], Array]


@dataclass(frozen=True, eq=False)
class SourceNote:
    """A doubt about the sources behind some rows. It is no failed check, since the release agrees with itself."""

    id: str
    brief: str
    examples: str
    bearing: str  # on the figure
    rows: pd.DataFrame  # as they are shown, with the source first

    @property
    def sentence(self) -> str:
        return f"{self.brief} {self.examples} {self.bearing}".strip()


Yardstick = Callable[["ClaimRows", str], Iterable[Remark]]  # also takes the column that is resampled by, if any


@dataclass(frozen=True, eq=False)
class ClaimRows:
    """Rows for a statistic. Their first column is the id; `x` names the model's column and `y` the observed one."""

    tables: tuple[Table, ...]  # the first is the one that cannot be done without
    noun: str
    outcome: Outcome
    rows: pd.DataFrame
    x: str
    y: str = ""
    event: str = ""  # the column that says whether the time in `y` ended in an event
    left_out: pd.DataFrame = field(default_factory=pd.DataFrame)  # id, reason
    needs: str = ""  # what the table has to hold for any row to enter
    absence: str = ""  # why no row enters, as a sentence, if that says it better
    caveats: tuple[str, ...] = ()  # inferences and stored scores that the figure rests on
    source_notes: tuple[SourceNote, ...] = ()

    # Columns of text, in which "" is no value.
    groups: tuple[str, ...] = ()  # can be left out, excluded or resampled by
    strata: tuple[str, ...] = ()  # the observed values are shuffled within each of these
    subgroups: tuple[str, ...] = ()  # the figure is also worked out within each of these
    described_by: tuple[str, ...] = ()  # say where a row's observed value came from

    # What the figure is set against.
    rivals: tuple[Rival, ...] = ()
    trivial: tuple[TrivialAnswer, ...] = ()
    yardsticks: tuple[Yardstick, ...] = ()
    inputs: tuple[str, ...] = ()  # the columns that `x` is made of, each higher for a responder
    input_caveats: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column: what it really holds
    denominator: str = ""  # the column of patients behind each observed percentage
    baseline: Callable[["ClaimRows"], Remark | None] | None = None  # what no skill reaches, if the rows decide that
    may_be_reversed: bool = False  # whether the reader chose which way `x` runs, for all these rows

    # Of a study.
    score: Score | None = None
    typed: str = ""  # the column that holds the score as it was typed
    arm: str = ""  # the column that holds 1 for the treated arm, 0 for the control arm, or NaN
    arms: tuple[str, ...] = ()  # their names, the control's first
    covariates: Mapping[str, str] = field(default_factory=dict)  # by name: a column of numbers, or of text

    # Words.
    owner: str = "this score"  # whose answers `x` holds, as that reads inside a sentence
    observed: str = "Outcomes"  # what `y` holds, in the plural
    unit: Literal["", "points"] = ""  # of an error
    titles: Mapping[str, str] = field(default_factory=dict)  # of columns that no table declares
    cohort: str = ""  # whose patients these are
    timepoint: str = ""  # of the tissue that `x` is about

    @property
    def key(self) -> str:
        return self.rows.columns[0]

    @property
    def ids(self) -> pd.Series:
        return self.rows[self.key]

    @property
    def names(self) -> pd.Series:
        """What to call each row."""
        return self.rows.get("name", self.ids)

    @property
    def columns(self) -> tuple[Array, ...]:
        """The arguments of the statistic."""
        return tuple(self.rows[name].to_numpy(float) for name in (self.x, self.y, self.event) if name)

    @property
    def treated(self) -> Array:
        return self.rows[self.arm].to_numpy(float)

    @property
    def scarcest(self) -> tuple[int, str]:
        """The number and name of what these rows have least of: the rarer response, the events, or else rows."""
        return self.outcome.scarcest(*self.columns[1:]) if self.outcome.classes else (len(self.rows), self.noun)

    @cached_property
    def _results(self) -> dict[Hashable, Any]:
        return {}

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        """A small result that is worked out once for these rows, and goes when they do."""
        if key not in self._results:
            self._results[key] = work()
        return self._results[key]

    @property
    def values(self) -> Array:
        """A line of numbers for each row. Rows with equal lines have the same effect on any statistic."""
        return np.column_stack(self.columns)

    def title(self, column: str) -> str:
        """A column's name as words."""
        return self.titles.get(column) or Labels(self.tables).label(column)

    def phrase(self, column: str) -> str:
        """A column's name as it reads inside a sentence. A user's own name for one stays as it was typed."""
        return self.titles.get(column) or Labels(self.tables).phrase(column)

    def codes(self, by: str = "") -> Codes:
        """Each row's group. A row with no value in that column, like every row when `by` is empty, is a group alone."""
        if not by:
            return np.arange(len(self.rows))
        codes = pd.factorize(self.rows[by].mask(self.rows[by] == ""))[0]
        alone = codes < 0
        return np.where(alone, codes.max(initial=-1) + np.cumsum(alone), codes)

    def drop(self, reasons: Mapping[str, pd.Series]) -> Self:
        """These rows without those that a reason holds for. Each is listed under the first such reason."""
        reason = np.full(len(self.rows), "", dtype=object)
        for text, holds in reversed(list(reasons.items())):
            reason[holds.to_numpy(bool)] = text
        gone = self.rows.filter([self.key, "name"]).assign(reason=reason)[reason != ""]
        rows = self.rows[reason == ""].reset_index(drop=True)
        return replace(self, rows=rows, left_out=pd.concat([self.left_out, gone], ignore_index=True))

    def without(self, ids: Collection[str]) -> Self:
        return self.drop({EXCLUDED: self.ids.isin(ids)})

    def take(self, places: Codes) -> Self:
        """The rows at these places, in this order. The others are not listed as left out."""
        return replace(self, rows=self.rows.take(places).reset_index(drop=True))

    def having(self, column: str) -> Self:
        """The rows that have a number in a column."""
        has_it = self.rows[column].notna()
        return self if has_it.all() else self.take(np.flatnonzero(has_it))

    def only(self, *others: str) -> Self:
        """These rows with just the statistic's columns and some others. A study can have thousands."""
        kept = dict.fromkeys(filter(None, (self.key, self.x, self.y, self.event, *others)))
        return replace(self, rows=self.rows[list(kept)])


class VectorRows(ClaimRows, ABC):
    """Rows that hold vectors. Their columns are each row's cosine at each step, and the steps."""

    @property
    @abstractmethod
    def changes(self) -> tuple[Array, Array]:
        """The predicted and the measured changes, each by row, step and entry."""


def caveats(release: Release, table: Table, columns: Collection[str], stored: int = 0) -> tuple[str, ...]:
    """What a figure made of these columns rests on: our inferences, and `stored` rows whose inputs are absent."""
    sentences = [f"Our inference: {item.text}" for item in release.inferences(table) if item.column in columns]
    if stored:
        sentences.append(f"Rests on stored values for {stored:,} rows, whose inputs are absent.")
    return tuple(sentences)
