"""A study's patient, on the pages that serve every level."""

from typing import cast

from gaia_core.audit.ledger import Claim
from gaia_core.audit.lineage import Subject
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import patients_of
from gaia_core.ui import page
from gaia_core.ui.audit.section import Section
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import patients


def _detail(view: View, claim: Claim, id: str) -> None:
    estimand = cast(Estimand, claim.declared.of)
    patients.details(patients_of(view.release, estimand.study), estimand, id)
    page.link("study", "See them beside the curves", "monitoring", patient=id, **estimand.query)


def _onward(subject: Subject) -> None:
    page.link("study", "Their scores among the study's", "monitoring", study=subject.cohort, patient=subject.id)


SECTION = Section(_detail, _onward)
