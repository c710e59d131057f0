"""A study's patient, on the pages that serve every level."""

from typing import cast

from gaia_core.audit.ledger import Claim
from gaia_core.audit.lineage import Subject
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of
from gaia_core.ui import page
from gaia_core.ui.audit.section import Section
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import patient


def _detail(view: View, claim: Claim, id: str) -> None:
    figure = cast(Figure, claim.declared.of)
    patient.details(patients_of(view.release, figure.study), figure, id)
    page.link("study", "See them beside the curves", "monitoring", patient=id, **figure.query)


def _onward(subject: Subject) -> None:
    page.link("study", "Their scores among the study's", "monitoring", study=subject.cohort, patient=subject.id)


SECTION = Section(_detail, _onward)
