"""The kinds of patient evidence, which are never put on one scale: each cohort's prediction, and the panel."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import pandas as pd

from gaia_core.errors import Undefined
from gaia_core.files.schema import Table
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.tissue import cohorts, working
from gaia_core.tissue.cohorts import Cohort
from gaia_core.tissue.scores import GATES
from gaia_core.tissue.separation import Separation, scale_sentence, separation
from gaia_core.tissue.tables import LABELS, PANEL


@dataclass(frozen=True)
class Score:
    """A column that is set against the outcome. `claim` is the id of its AUC, or of the one that it is a rival in."""

    name: str
    formula: str
    explain: working.Explain
    claim: str


@dataclass(frozen=True, eq=False)
class Evidence:
    """`scores` are by column, the main one first. `factors` name the values from 0 to 1 that it is made of."""

    title: str
    about: str
    table: Table
    cohort: str
    timepoint: str  # of the tissue that it is about
    scores: Mapping[str, Score]
    factors: Mapping[str, str]
    factors_title: str
    inputs: tuple[str, ...]  # the columns that it is worked out from
    patients: Callable[[Release], pd.DataFrame]
    describe: Callable[[pd.DataFrame], str] = lambda rows: ""  # why the scores lie where they do

    @property
    def claim(self) -> str:
        return self.scores["score"].claim


def _prediction(cohort: Cohort) -> Evidence:
    claim = f"{cohort.id}.auc"
    scores = {"score": Score("Pretreatment score", cohorts.FORMULA, working.pretreatment, claim)}
    if other := cohort.other:
        scores["other_score"] = Score(other.name, other.formula, other.explain, claim)
    return Evidence(
        f"{phrases.capital(cohort.name) if cohort.name.islower() else cohort.name}: {cohort.role}",
        cohort.about,
        cohort.table,
        cohort.id,
        "pre",
        scores,
        {gate: LABELS.label(gate) for gate in GATES},
        "Each patient's gates",
        GATES,
        partial(_cohort_patients, cohort.id),
        scale_sentence,
    )


def _cohort_patients(id: str, release: Release) -> pd.DataFrame:
    return cohorts.patients(release, id)


def _control(release: Release) -> Evidence:
    formula = "geometric mean of sigmoid(−risk / 0.10) over four risks"
    scores = {
        "score": Score("Panel score", formula, working.panel, "crc.panel_auc"),
        "signed_score": Score(
            "Signed risk, negated", "−signed risk, as given", working.signed_risk, "crc.signed_risk_auc"
        ),
    }
    return Evidence(
        f"{cohorts.PAIRED.name}: positive control",
        "Measured in tissue already treated. Not a prediction.",
        PANEL,
        cohorts.PAIRED.id,
        "on",
        scores,
        cohorts.support_titles(release),
        "Each risk's support",
        tuple(cohorts.risk_columns(release)),
        cohorts.panel,
    )


@once
def evidence_of(release: Release) -> dict[str, Evidence]:
    """Gaia's three kinds, present or not, and then the release's other cohorts, by the id that a link uses."""

    def every() -> Iterator[tuple[str, Evidence]]:
        for cohort in cohorts.cohorts_of(release):
            yield evidence_id(cohort.id), _prediction(cohort)
            if cohort is cohorts.PAIRED:
                yield "panel", _control(release)

    return dict(every())


def evidence_in(release: Release, table: Table) -> tuple[str, Evidence]:
    """The kind of evidence that a table holds, with its id."""
    return next((kind, item) for kind, item in evidence_of(release).items() if item.table.name == table.name)


def evidence_id(cohort: str) -> str:
    """A cohort's own id, unless that is the panel's."""
    return "panel-cohort" if cohort == "panel" else cohort


def rows_of(release: Release, kind: str) -> pd.DataFrame:
    """The patients of one kind of evidence, best score first."""
    rows = evidence_of(release)[kind].patients(release)
    return rows.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def separations(release: Release, kind: str) -> dict[str, Separation]:
    """How well each score separates the outcomes, for the scores that have an AUC."""
    rows, found = rows_of(release, kind), {}
    for column in evidence_of(release)[kind].scores:
        with suppress(Undefined):
            found[column] = separation(rows, column)
    return found
