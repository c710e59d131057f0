"""What the patients page adds to the view of a study: its verdict, and the gates behind each score."""

import streamlit as st

from gaia_core.audit.ledger import Claim
from gaia_core.audit.stress.analyses import Analyses
from gaia_core.audit.verdict import opening, verdict
from gaia_core.plots.vega import Spec
from gaia_core.release.study import Score
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import claim_of
from gaia_core.tissue.charts import gates as charts
from gaia_core.tissue.gated import GatedStudy
from gaia_core.ui import page
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show


def title(view: View, study: GatedStudy) -> str:
    """A study's name with its first AUC. The studies are never put on one scale."""
    claim = claim_of(view.ledger, Estimand(study, study.scores[0], "auc"))
    return f"{study.title} ({'no AUC' if claim.value is None else f'AUC {claim.value_text}'})"


def _verdict(claim: Claim) -> str:
    return verdict(Analyses(claim)).sentence


def lead(view: View, study: GatedStudy, claim: Claim) -> None:
    """The claim's verdict, and whose it is."""
    place = st.container()
    sentence = background.result(view, _verdict, claim) if claim.value is not None else None
    with place:
        show.lead(f"{study.title}. {sentence or opening(claim)}")
    summary = patients_of(view.release, study).summary()
    show.note(f"{summary}.", study.about, page.anchor("claim", "How much can this figure bear?", claim=claim.id))


def _heatmap(view: View, study: GatedStudy, score: Score) -> tuple[Spec, str]:
    rows = study.computed(view.release)
    return charts.heatmap(rows, {**study.factors, "score": "Score"}, score.column, view.mark), study.describe(rows)


def heatmap(view: View, study: GatedStudy, score: Score) -> None:
    """What each patient's score is made of, in the order of the score that is plotted."""
    rows = study.computed(view.release)
    if not study.factors or rows[list(study.factors)].isna().all(axis=None):
        show.alert("Only a stored score is given, so what it is made of cannot be shown.")
        return
    spec, scale = view.memo(_heatmap, view, study, score)
    show.heading(study.factors_title, 3)
    plots.chart(
        spec, "gates", "Each patient's values, from 0 to 1", lambda cell: params.put(patient=cell["patient_id"])
    )
    show.note(f"The {charts.MOST_NAMED} highest scores are drawn." if len(rows) > charts.MOST_NAMED else "", scale)
