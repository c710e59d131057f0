"""A patient, on the pages that serve every level."""

from collections.abc import Mapping
from typing import cast

from gaia_core.audit.ledger import Claim
from gaia_core.audit.lineage import Subject
from gaia_core.metrics.outcomes import CHANGES, RESPONSE, Outcome
from gaia_core.studies.ids import Estimand
from gaia_core.tissue.alignment import AlignedRows, Alignment
from gaia_core.tissue.charts.modules import point_id, step_and_patient
from gaia_core.tissue.gated import GatedStudy, gated_studies, link_id
from gaia_core.ui import page
from gaia_core.ui.audit.section import Section
from gaia_core.ui.state.releases import View
from gaia_core.ui.tissue import patient
from gaia_core.ui.widgets import params


def _onward(subject: Subject) -> None:
    page.link(
        "patients", "Their gates among the cohort's", "groups", patient=subject.id, cohort=link_id(subject.cohort)
    )


def _score(view: View, claim: Claim, id: str) -> None:
    estimand = cast(Estimand, claim.declared.of)
    patient.scored(view, cast(GatedStudy, estimand.study), estimand.score, id)
    cohort = next(key for key, study in gated_studies(view.release).items() if study == estimand.study)
    page.link("patients", "See them among the cohort", "groups", patient=id, cohort=cohort, score=estimand.score.name)


def _vectors(claim: Claim) -> Alignment:
    return cast(AlignedRows, claim.data).vectors


def _step(claim: Claim) -> int:
    """The step of the point that was clicked, or else the best one."""
    vectors = _vectors(claim)
    asked = params.get("step")
    return int(asked) if asked in map(str, vectors.steps) else int(vectors.steps[vectors.best])


def _cosine(view: View, claim: Claim, id: str) -> None:
    step = _step(claim)
    patient.cosine(_vectors(claim), id, step)
    patient.tissue(view, claim.data.cohort, id)
    page.link("modules", "See their module changes drawn", "genetics", patient=id, step=str(step))


def _cosine_clicked(claim: Claim, point: str) -> dict[str, str]:
    step, id = step_and_patient(point)
    return {"step": step, "row": id or params.get("row")}


_BY_ROWS: Mapping[Outcome, Section] = {
    RESPONSE: Section(_score, _onward),
    CHANGES: Section(_cosine, _onward, lambda claim, id: point_id(_step(claim), id), _cosine_clicked),
}
SECTION = Section(
    lambda view, claim, id: _BY_ROWS[claim.data.outcome].detail(view, claim, id),
    _onward,
    lambda claim, id: _BY_ROWS[claim.data.outcome].point(claim, id),
    lambda claim, point: _BY_ROWS[claim.data.outcome].clicked(claim, point),
)
