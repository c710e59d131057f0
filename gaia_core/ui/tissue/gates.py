"""What the patients page adds to the view of a study: the cohorts side by side, and the gates behind each score."""

import streamlit as st

from gaia_core.plots.vega import Spec
from gaia_core.release.study import Score
from gaia_core.studies.ids import Figure
from gaia_core.studies.subgroups import claim_of
from gaia_core.tissue.charts import gates as charts
from gaia_core.tissue.gated import GatedStudy
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show


def overview(view: View, studies: list[GatedStudy]) -> None:
    """Each study's first AUC. They are never put on one scale."""
    for start in range(0, len(studies), 3):
        for column, study in zip(st.columns(min(3, len(studies)), border=True), studies[start:], strict=False):
            claim = claim_of(view.ledger, Figure(study, study.scores[0], "auc"))
            with column.container(gap="xxsmall"):
                value = f"AUC {claim.value_text}" if claim.value is not None else "no AUC"
                show.figures((study.title, value, f"{claim.n_text}. {study.about}"))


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
