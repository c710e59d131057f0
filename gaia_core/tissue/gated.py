"""Gaia's cohorts and its on-treatment panel as studies, whose scores are computed from gates."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from gaia_core.audit.declaration import Declaration, declared_at
from gaia_core.files.schema import Table
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.discrimination import AUC, EXACT_P
from gaia_core.metrics.rows import ClaimRows, Rival, caveats
from gaia_core.release.model import Release, once
from gaia_core.release.study import Score, Study
from gaia_core.studies import claims as study_claims
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import ComputedStudy
from gaia_core.text import phrases
from gaia_core.tissue import cohorts, working
from gaia_core.tissue.cohorts import Cohort
from gaia_core.tissue.scores import GATES
from gaia_core.tissue.tables import LABELS, PANEL

LEVEL = "patient"


@dataclass(frozen=True)
class Formula:
    """How one score is made. `short_ids` are those of its listed claims, by statistic."""

    text: str
    explain: working.Explain
    needs: str
    sources: tuple[str, ...]  # the table's columns that it rests on
    inputs: tuple[str, ...] = ()  # each higher for a responder
    short_ids: Mapping[str, str] = field(default_factory=dict)
    is_rival: bool = False  # whether the study's other scores are set against it


@dataclass(frozen=True, kw_only=True)
class GatedStudy(ComputedStudy):
    """`factors` title the values from 0 to 1 that its first score is made of, by column."""

    source: Table
    cohort: str
    about: str
    timepoint: str  # of the tissue that it is about
    lane: str  # that timepoint, where the cohort has several
    formulas: Mapping[str, Formula] = field(compare=False)  # by score
    factors: Mapping[str, str] = field(compare=False)
    factors_title: str
    computed: Callable[[Release], pd.DataFrame] = field(compare=False)  # the table's rows with every score
    describe: Callable[[pd.DataFrame], str] = field(compare=False)  # why the scores lie where they do

    @property
    def table(self) -> Table:
        return self.source

    def frame(self, release: Release) -> pd.DataFrame:
        rows = self.computed(release)
        sources = (column for formula in self.formulas.values() for column in formula.sources)
        columns = [*self.columns, *sources, *release.unknown_columns(self.source)]
        return rows.assign(responder=rows["responder"].map(cohorts.RESPONSES).fillna(""))[list(dict.fromkeys(columns))]

    def described(self, release: Release, score: Score, rows: ClaimRows) -> ClaimRows:
        formula = self.formulas[score.name]
        entering = self.computed(release).set_index("patient_id").loc[rows.ids]
        stored = int(entering["stored_only"].sum()) if score == self.scores[0] else 0
        details = entering[list(dict.fromkeys([*formula.sources, *formula.inputs]))].reset_index(drop=True)
        others = (other for other in self.scores if other != score and self.formulas[other.name].is_rival)
        return replace(
            rows,
            rows=rows.rows.join(details),
            absence=f"No patient has {formula.needs}.",
            caveats=caveats(release, self.source, (*formula.sources, "responder"), stored),
            rivals=tuple(Rival(other.column, f"the {other.title.lower()}", False, False) for other in others),
            inputs=formula.inputs,
            input_caveats={column: caveats(release, self.source, [column]) for column in formula.inputs},
            may_be_reversed=False,
            owner="this score" if score == self.scores[0] else f"the {score.title.lower()}",
            titles={**self.factors, **{other.column: other.title for other in self.scores}},
            cohort=self.cohort,
            timepoint=self.lane,
        )

    def short_id(self, score: Score, statistic: str) -> str:
        return self.formulas[score.name].short_ids.get(statistic, "")


def _name(release: Release, wanted: str) -> str:
    """A study of the manifest keeps its name."""
    return f"{wanted}_gates" if any(study.name == wanted for study in release.manifest.studies) else wanted


def _patients_of(cohort: str, release: Release) -> pd.DataFrame:
    return cohorts.patients(release, cohort)


def _prediction(release: Release, cohort: Cohort) -> GatedStudy:
    has_axes = cohort.axes and cohorts.patients(release, cohort.id)[list(cohort.axes)].notna().all(axis=None)
    short_ids = {statistic.id: f"{cohort.id}.{statistic.id}" for statistic in (AUC, EXACT_P)}
    inputs, needs = cohort.axes if has_axes else GATES, "four gates and an outcome"
    scores = [Score("score", title="Pretreatment score")]
    formulas = {"score": Formula(cohorts.FORMULA, working.pretreatment, needs, GATES, inputs, short_ids, is_rival=True)}
    if other := cohort.other:
        scores.append(Score("other_score", title=other.name))
        formulas["other_score"] = Formula(other.formula, other.explain, needs, other.sources, is_rival=True)
    return GatedStudy(
        _name(release, cohort.id),
        tuple(scores),
        id="patient_id",
        outcome="responder",
        responders=(cohorts.RESPONSES[1],),
        non_responders=(cohorts.RESPONSES[0],),
        title=f"{phrases.capital(cohort.name) if cohort.name.islower() else cohort.name}: {cohort.role}",
        pooled_note="The score is not a probability.",
        source=cohort.table,
        cohort=cohort.id,
        about=cohort.about,
        timepoint="pre",
        lane=cohort.scored_at,
        formulas=formulas,
        factors={gate: LABELS.label(gate) for gate in GATES},
        factors_title="Each patient's gates",
        computed=partial(_patients_of, cohort.id),
        describe=working.scale_sentence,
    )


def _positive_control(release: Release) -> GatedStudy:
    risks, supports = tuple(cohorts.risk_columns(release)), cohorts.support_titles(release)
    panel = "geometric mean of sigmoid(−risk / 0.10) over four risks"
    return GatedStudy(
        _name(release, f"{cohorts.PAIRED.id}_panel"),
        (Score("score", title="Panel score"), Score("signed_score", title="Signed risk, negated")),
        id="patient_id",
        outcome="responder",
        responders=(cohorts.RESPONSES[1],),
        non_responders=(cohorts.RESPONSES[0],),
        title=f"{cohorts.PAIRED.name}: positive control",
        pooled_note="A positive control on tissue already treated, in the same cohort. Not a prediction.",
        source=PANEL,
        cohort=cohorts.PAIRED.id,
        about="Measured in tissue already treated. Not a prediction.",
        timepoint="on",
        lane="on",
        formulas={
            "score": Formula(
                panel, working.panel, "four risks or a panel score", risks, tuple(supports), {"auc": "crc.panel_auc"}
            ),
            "signed_score": Formula(
                "−signed risk, as given",
                working.signed_risk,
                "a signed risk",
                ("signed_risk",),
                (),
                {"auc": "crc.signed_risk_auc"},
            ),
        },
        factors=supports,
        factors_title="Each risk's support",
        computed=cohorts.panel,
        describe=lambda rows: "",
    )


def link_id(cohort: str) -> str:
    """What a link calls a cohort's study: the cohort's own id, unless that is the panel's."""
    return "panel-cohort" if cohort == "panel" else cohort


@once
def gated_studies(release: Release) -> dict[str, GatedStudy]:
    """Gaia's three, present or not, and then the release's other cohorts, by the id that a link uses."""
    studies = {}
    for cohort in cohorts.cohorts_of(release):
        studies[link_id(cohort.id)] = _prediction(release, cohort)
        if cohort is cohorts.PAIRED:
            studies["panel"] = _positive_control(release)
    return studies


def present(release: Release) -> list[Study]:
    """Those whose table the release has."""
    return [study for study in gated_studies(release).values() if release.has(study.table)]


def claims(release: Release) -> Iterator[Declaration]:
    """Gaia's own, and then an AUC and its p for every other cohort of the release."""
    figures = {
        id: (statistic, Estimand(study, score, AUC.id))  # an AUC and its p share their rows
        for study in gated_studies(release).values()
        for score in study.scores
        for statistic, id in study.formulas[score.name].short_ids.items()
    }
    for declared in declared_at(LEVEL):
        yield replace(declared, of=figures.pop(declared.id)[1]) if declared.id in figures else declared
    for id, (statistic, estimand) in figures.items():
        general = study_claims.declared(release, replace(estimand, statistic=statistic), id)
        cohort, name = estimand.study.title.rpartition(":")[0], phrases.uncapital(STATISTICS[statistic].title)
        title = f"{cohort} pretreatment score: {name}"
        yield replace(general, level=LEVEL, title=title, of=estimand, featured=True)


def unlisted(release: Release, id: str) -> Declaration | None:
    """Any other figure of these studies, such as `crc.other_score.auc`."""
    declared = study_claims.unlisted(release, id, list(gated_studies(release).values()))
    return declared and replace(declared, level=LEVEL)
