"""A study's patients as arrays: their outcomes, and each score in the forms that statistics take."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gaia_core.files.cells import value_key
from gaia_core.memo import Memo
from gaia_core.metrics.outcomes import RESPONSE, SURVIVAL, Outcome
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scores import CALLS, ORIENTED
from gaia_core.metrics.statistic import Statistic
from gaia_core.metrics.weighted import Array
from gaia_core.release.declaring import MARKS
from gaia_core.release.model import Release, once
from gaia_core.release.study import Score, Study
from gaia_core.studies.table import coded
from gaia_core.text import phrases

Mask = NDArray[np.bool_]
Words = NDArray[np.object_]
RESPONSES = {1: "Responder", 0: "Non-responder"}
EVENTS = {1: "Event", 0: "Censored"}
NUMBER = "Patient number"  # the id column of a study that has none
NO_OUTCOME = "Left out"  # not reported, or in neither class


def as_words(values: pd.Series) -> pd.Series:
    """A column as text, with its numbers in full and "" for a missing one."""
    if values.dtype != float:
        return values
    return values.map(lambda value: "" if np.isnan(value) else f"{value:z.10g}").astype(object)


@dataclass(frozen=True, eq=False)
class Patients:
    """The rows of a study's table, under its own headers. What is missing is NaN in every array."""

    study: Study
    frame: pd.DataFrame
    memo: Memo = field(default_factory=Memo, repr=False)

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def headers(self) -> list[str]:
        """The table's own columns, without the marks that a release adds."""
        return [header for header in self.frame if self.study.table.named.get(header) not in MARKS]

    @cached_property
    def ids(self) -> pd.Series:
        if self.study.id:
            return self.frame[self.study.id]
        return pd.Series([str(number) for number in range(1, len(self) + 1)], dtype=object)

    @cached_property
    def outcome(self) -> Array:
        """1 for a responder and 0 for a non-responder, or else the continuous outcome."""
        if self.study.has_response:
            return coded(self.frame[self.study.outcome], self.study.responders, self.study.non_responders)
        return self.numbers(self.study.outcome)

    @cached_property
    def time(self) -> Array:
        return self.numbers(self.study.time)

    @cached_property
    def event(self) -> Array:
        return coded(self.frame[self.study.event], self.study.events, self.study.censored)

    @cached_property
    def treated(self) -> Array:
        """1 in the treated arm and 0 in the control arm."""
        return self.frame[self.study.arm].map({self.study.treated: 1.0, self.study.control: 0.0}).to_numpy(float)

    def numbers(self, header: str) -> Array:
        return self.frame[header].to_numpy(float)

    def oriented(self, score: Score) -> Array:
        """The score, negated if lower is better."""
        return ORIENTED.values(score, self.numbers(score.column))

    def calls(self, score: Score) -> Array:
        """1 where the score is at or beyond its threshold, and otherwise 0."""
        return CALLS.values(score, self.numbers(score.column))

    def observed(self, outcome: Outcome) -> dict[str, Array]:
        """The columns that hold one type of outcome, by header."""
        return {header: self._as_numbers(header) for header in outcome.headers(self.study)}

    def _as_numbers(self, header: str) -> Array:
        if header == self.study.outcome:
            return self.outcome
        return self.event if header == self.study.event else self.time

    def classes(self, outcome: Outcome) -> Words:
        """Each patient's class in words, or "" for a type of outcome that has none."""
        if not outcome.classes:
            return np.full(len(self), "", object)
        *_, codes = self.observed(outcome).values()
        return pd.Series(codes).map(dict(enumerate(outcome.classes))).fillna(NO_OUTCOME).to_numpy(object)

    def columns(self, statistic: Statistic, score: Score) -> tuple[Array, ...]:
        """The arguments of a statistic's kernel, for every patient."""
        return statistic.form.values(score, self.numbers(score.column)), *self.observed(statistic.outcome).values()

    @cached_property
    def groups(self) -> dict[str, Words]:
        """Each group column as text, in which "" is no value. One that is also a score was read as numbers."""
        return {group: as_words(self.frame[group]).to_numpy(object) for group in self.study.groups}

    @cached_property
    def subgroups(self) -> dict[str, dict[str, int]]:
        """For each group column, the size of each subgroup, largest first. A missing value is no subgroup."""
        sizes = {group: Counter(filter(None, values)) for group, values in self.groups.items()}
        return {group: dict(sorted(n.items(), key=lambda item: (-item[1], item[0]))) for group, n in sizes.items()}

    @cached_property
    def responses(self) -> Words:
        """Whether each patient responded, in words."""
        return self.classes(RESPONSE)

    @cached_property
    def endings(self) -> Words:
        """How each patient's follow-up ended, in words."""
        return self.classes(SURVIVAL)

    def position(self, id: str) -> int | None:
        """The row of the patient with this id."""
        return self._positions.get(id)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.ids)}

    def spelled(self, group: str, value: str) -> str:
        """A subgroup as the table spells it. One that the table lacks stays as it was given."""
        if value in self.subgroups[group]:
            return value
        return next((typed for typed in self.subgroups[group] if value_key(typed) == value_key(value)), value)

    def members(self, group: str, value: str) -> Mask:
        """Which patients are in a subgroup. With no group named, all are."""
        return self.groups[group] == value if group else np.ones(len(self), bool)

    def summary(self, group: str = "", value: str = "") -> str:
        """For example "968 patients, with 301 responders and 640 non-responders; 412 events"."""
        study, members, parts = self.study, self.members(group, value), []
        if study.has_response:
            sizes = (
                phrases.count(np.sum(self.outcome[members] == code), name.lower()) for code, name in RESPONSES.items()
            )
            parts.append(phrases.listing(sizes))
        elif study.outcome:
            parts.append(f"a value of {study.title_of(study.outcome)} for {np.sum(~np.isnan(self.outcome[members])):,}")
        if study.time:
            followed = members & ~np.isnan(self.time + self.event)
            among = "" if followed.sum() == members.sum() else f" among the {followed.sum():,} with survival data"
            parts.append(
                phrases.count(self.event[followed].sum(), "event") + among if followed.any() else "no survival data"
            )
        if study.arm:
            treated, control = (np.sum(self.treated[members] == code) for code in (1, 0))
            parts.append(f"{treated:,} in the {study.treated} arm and {control:,} in the {study.control} arm")
        return f"{phrases.count(members.sum(), 'patient')}, with {'; '.join(parts)}"


class ComputedStudy(Study, ABC):
    """It is in no manifest. Its level lists it among its `studies`."""

    @abstractmethod
    def frame(self, release: Release) -> pd.DataFrame:
        """A row a patient, with every column that has a role."""

    @abstractmethod
    def described(self, release: Release, score: Score, rows: ClaimRows) -> ClaimRows:
        """A claim's rows, with what is known of how the score was made."""

    @abstractmethod
    def short_id(self, score: Score, statistic: str) -> str:
        """The id under which a figure is listed, such as `crc.auc`. Empty if it has only the usual one."""


@once
def patients_of(release: Release, study: Study) -> Patients:
    """The patients of one of a release's studies. There are none if its table is absent."""
    return Patients(study, study.frame(release) if isinstance(study, ComputedStudy) else release.rows(study.table))
