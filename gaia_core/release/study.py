"""The record of a study: which of its table's columns are the outcome, the scores and the groups."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from gaia_core.files.doubts import OF_A_SCORE, direction
from gaia_core.files.schema import Column, Kind, Table, fold
from gaia_core.release.declaring import MARKS
from gaia_core.text import phrases

PREFIX = "study_"


@dataclass(frozen=True)
class Score:
    """A column that claims to predict the outcome. `name` stands for it in claim ids, and is by default its header
    folded: `Score("PD-L1 TPS").name` is "pd_l1_tps". Several scores may be one column at different thresholds.
    """

    column: str
    name: str = ""
    lower_is_better: bool = False
    threshold: float | None = None  # a score at or beyond it calls a responder
    probability: bool = False
    title: str = ""  # what a reader sees in place of the header
    note: str = ""  # said beside each of its figures

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", fold(self.name or self.column))
        if not self.name:
            raise ValueError(f"the score {self.column} needs a letter or digit in its name.")
        if self.threshold is not None and not math.isfinite(self.threshold):
            raise ValueError(f"the threshold of {self.column} is not a number.")

    @property
    def label(self) -> str:
        return self.title or self.column

    @property
    def sign(self) -> int:
        """What to multiply the score by, so that higher stands for response or longer survival."""
        return -1 if self.lower_is_better else 1


@dataclass(frozen=True)
class Study:
    """One `[[studies]]` entry of `release.toml`. Columns go by the headers of the study's own table."""

    name: str
    scores: tuple[Score, ...]
    id: str = ""  # without one, patients are numbered from 1
    outcome: str = ""
    responders: tuple[str, ...] = ()  # values of the outcome; with none named, the outcome is continuous
    non_responders: tuple[str, ...] = ()
    time: str = ""
    event: str = ""
    events: tuple[str, ...] = ()  # values of the event column
    censored: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    title: str = ""
    pooled_note: str = ""  # said beside every figure that is not of one subgroup
    missing: tuple[str, ...] = ()  # more codes for no value, each VALUE or COLUMN=VALUE
    adjust: tuple[str, ...] = ()  # covariates, which are numbers unless they are among the `categories`
    categories: tuple[str, ...] = ()
    arm: str = ""  # the column of treatments. A patient in neither of these two arms is in no comparison of arms
    control: str = ""
    treated: str = ""
    reported_note: str = ""  # said beside each reported figure, such as where it was read
    titles: Mapping[str, str] = field(default_factory=dict, hash=False)  # by header: a column as a sentence names it

    def __post_init__(self) -> None:
        if not self.name or fold(self.name) != self.name:
            raise ValueError(f"{self.name} cannot name a study. Use lower-case letters, digits and single _.")
        if not self.scores:
            raise ValueError("a study needs a score.")
        if bool(self.time) != bool(self.event):
            raise ValueError("a time needs its event column, and an event column its time.")
        if not self.outcome and not self.time:
            raise ValueError("a study needs an outcome, or a time with its event.")
        if self.event and not self.events:
            raise ValueError(f"events must list the values of {self.event} that mean an event.")
        if twice := _repeated([score.name for score in self.scores]):
            raise ValueError(f"two scores are named {twice}.")
        judged = [self.id, self.outcome, self.time, self.event]
        for others in ([*{score.column for score in self.scores}, self.arm], self.groups, [*self.adjust, self.arm]):
            if twice := _repeated([*judged, *others]):
                raise ValueError(f"{twice} is given two roles.")
        if len({bool(self.arm), bool(self.control), bool(self.treated)}) > 1:
            raise ValueError("arm, control and treated go together: a column, and two of its values.")
        if self.arm and self.control == self.treated:
            raise ValueError(f"{self.control} cannot be both the control and the treated arm.")
        if not set(self.categories) <= set(self.adjust) - {score.column for score in self.scores}:
            raise ValueError("categories lists those columns of adjust that hold text, which no score does.")
        if twice := _repeated([*self.responders, *self.non_responders]) or _repeated([*self.events, *self.censored]):
            raise ValueError(f"the value {twice} is given two meanings.")

    @property
    def has_response(self) -> bool:
        return bool(self.outcome and (self.responders or self.non_responders))

    @property
    def is_continuous(self) -> bool:
        return bool(self.outcome) and not self.has_response

    @property
    def label(self) -> str:
        return self.title or self.name

    @property
    def columns(self) -> list[str]:
        """The headers of every column that has a role."""
        named = [self.id, self.outcome, *(score.column for score in self.scores), *self.groups, self.time, self.event]
        return list(dict.fromkeys(filter(None, [*named, self.arm, *self.adjust])))

    @property
    def table(self) -> Table:
        """The declaration of `study_<name>.csv`."""
        return _table(self)

    def title_of(self, column: str) -> str:
        """A column in words, or else its header."""
        return self.titles.get(column, column)

    def score(self, name: str) -> Score | None:
        """The score with this header, or else with this name in any spelling."""
        exact = [score for score in self.scores if score.column == name]
        return next(iter(exact or [score for score in self.scores if score.name == fold(name)]), None)

    def group(self, name: str) -> str | None:
        """The group column with this header, in any spelling that fits only one."""
        alike = [group for group in self.groups if fold(group) == fold(name)]
        return name if name in self.groups else alike[0] if len(alike) == 1 else None


def _repeated(names: list[str]) -> str:
    return phrases.listing(name for name, times in Counter(names).items() if name and times > 1)


@lru_cache(256)  # a table is known by its identity, so equal studies must share one
def _table(study: Study) -> Table:
    """Outcomes and events stay text as typed, since the study says what each value means."""
    roles: dict[str, tuple[Kind, str]] = dict.fromkeys(study.groups, ("group", "A group of patients."))
    for covariate in study.adjust:
        roles[covariate] = ("group" if covariate in study.categories else "number", "A covariate to adjust for.")
    roles[study.arm] = ("group", "The treatment.")
    roles[study.id] = ("id", "The patient.")
    roles[study.outcome] = ("number" if study.is_continuous else "label", "The outcome.")
    roles[study.time] = ("number", "The time to the event, or to the end of follow-up.")
    roles[study.event] = ("label", "Whether the event was seen.")
    for score in study.scores:
        roles[score.column] = ("fraction", "A probability.") if score.probability else ("number", "A score.")
    doubts = {score.column: OF_A_SCORE if score.lower_is_better else (*OF_A_SCORE, direction) for score in study.scores}
    columns = [
        Column(header, header, kind, meaning, required=header == study.id, doubts=doubts.get(header, ()))
        for header, (kind, meaning) in roles.items()
        if header
    ]
    marks = [mark for mark in MARKS if mark.name not in {fold(header) for header in roles}]
    key = (study.id,) if study.id else ()
    return Table(PREFIX + study.name, f"Patients of {study.label}", key, (*columns, *marks), "One row a patient.")
