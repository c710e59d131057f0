"""A study's claim ids: `<study>.<score>.<statistic>`, with `@<column>:<value>` for a subgroup."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.metrics.declared import STATISTICS, statistics_of
from gaia_core.metrics.scores import call_text
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study
from gaia_core.studies.patients import patients_of
from gaia_core.text import phrases


@dataclass(frozen=True)
class Estimand:
    """What a claim id stands for: one statistic of one score, on all of a study's patients or on one subgroup."""

    study: Study = field(hash=False)  # which would hash every one of its scores
    score: Score
    statistic: str
    group: str = ""
    value: str = ""

    @property
    def id(self) -> str:
        subgroup = f"@{self.group}:{self.value}" if self.group else ""
        return f"{self.study.name}.{self.score.name}.{self.statistic}{subgroup}"

    @property
    def definition(self) -> Statistic:
        return STATISTICS[self.statistic]

    @property
    def query(self) -> dict[str, str]:
        """The parameters with which /study shows it."""
        query = {"study": self.study.name, "statistic": self.statistic, "score": self.score.name}
        return query | ({"by": self.group, "subgroup": self.value} if self.group else {})

    @property
    def pooled(self) -> "Estimand":
        """The same on all the patients."""
        return replace(self, group="", value="")

    @property
    def score_title(self) -> str:
        """The score's title, with its threshold where that alone tells it from another in this statistic."""
        return score_title(self.study, self.score) if self.definition.form.calls(self.score) else self.score.label

    @property
    def subgroup(self) -> str:
        """For example "site Leeds". Empty for all the patients."""
        return f"{self.study.title_of(self.group)} {self.value}" if self.group else ""

    @property
    def title(self) -> str:
        """For example "AUC of TMB, site Leeds"."""
        return ", ".join(filter(None, [f"{self.definition.title} of {self.score_title}", self.subgroup]))


def score_title(study: Study, score: Score) -> str:
    """What a list of the study's scores calls one: "TMB", or "TMB ≥ 10" if it has that title at several thresholds."""
    is_shared = score.threshold is not None and any(
        other.label == score.label and other.name != score.name for other in study.scores
    )
    return call_text(score) if is_shared else score.label


def column_title(study: Study, column: str) -> str:
    """A column's name as a label. A header that the study does not put into words stays as it was typed."""
    return phrases.capital(study.titles[column]) if column in study.titles else column


def distinct_scores(study: Study, statistic: Statistic) -> list[Score]:
    """The scores that have a statistic. Where the threshold does not enter it, a column's first stands for all."""
    scores: dict[str, Score] = {}
    for score in study.scores:
        if not statistic.lacks(study, score):
            scores.setdefault(statistic.form.header(score), score)
    return list(scores.values())


def study_named(release: Release, name: str = "", among: Sequence[Study] = ()) -> Study:
    """The study of that name, or with none given the first. By default it is one of the manifest's."""
    studies = {study.name: study for study in among or release.manifest.studies}
    if not studies:
        raise InputError(f"{release.name} has no study. `gaia-explorer study` makes one from a table of patients.")
    if name and fold(name) not in studies:
        raise InputError(f"{release.name} has no study {name}. {_try(name, studies)}")
    return studies[fold(name)] if name else next(iter(studies.values()))


def score_named(study: Study, name: str) -> Score:
    """The score of that name. Raises `InputError` if the study has none."""
    if not (score := study.score(name)):
        raise InputError(f"{study.name} has no score {name}. {_try(fold(name), (s.name for s in study.scores))}")
    return score


def statistic_named(study: Study, name: str, score: Score | None = None) -> str:
    """The statistic of that name, if this score has it, or with none given any score."""
    statistic, known = fold(name), statistics_of(study, score)
    if statistic in known:
        return statistic
    if statistic in STATISTICS:
        raise InputError(f"{statistic} needs {STATISTICS[statistic].lacks(study, score or study.scores[0])}.")
    raise InputError(f"{name} is not a statistic of a study. {_try(statistic, known)}")


def is_of_study(studies: Iterable[Study], id: str) -> bool:
    """Whether an id has three parts, of which the first names one of these studies."""
    study, *rest = id.partition("@")[0].split(".")
    return len(rest) >= 2 and any(fold(study) == known.name for known in studies)


def figure_of(release: Release, id: str, among: Sequence[Study] = ()) -> Estimand:
    """What an id stands for. Names may be spelled as in the table. Raises `InputError` with the part that is wrong.

    A subgroup that no patient is in is no fault of the id: that figure is unavailable.
    """
    pooled, at, subgroup = id.strip().partition("@")
    study_name, _, rest = pooled.partition(".")
    score_name, _, statistic = rest.rpartition(".")
    try:
        if not score_name:
            raise InputError("A study's ids read <study>.<score>.<statistic>, with @<column>:<value> for a subgroup.")
        study = study_named(release, study_name, among)
        score = score_named(study, score_name)
        group, value = _subgroup(release, study, subgroup) if at else ("", "")
        return Estimand(study, score, statistic_named(study, statistic, score), group, value)
    except InputError as error:
        raise InputError(f"{id[:200]} is not a claim. {error}") from error


def _subgroup(release: Release, study: Study, text: str) -> tuple[str, str]:
    """Either the column or the value may hold a colon, so each is tried."""
    for at in (at for at, character in enumerate(text[:500]) if character == ":"):
        if (group := study.group(text[:at].strip())) and (value := text[at + 1 :].strip()):
            return group, patients_of(release, study).spelled(group, value)
    if not study.groups:
        raise InputError(f"{study.name} has no group columns.")
    raise InputError(f"A subgroup reads @<column>:<value>, with the column {phrases.listing(study.groups, 12, 'or')}.")


def _try(name: str, known: Iterable[str]) -> str:
    known = list(known)
    return f"Try {phrases.listing(difflib.get_close_matches(name, known) or known, 12, 'or')}."
