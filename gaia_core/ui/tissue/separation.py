"""The parts of the patients page that are about a whole cohort."""

import streamlit as st

from gaia_core.audit.charts import stress as stress_charts
from gaia_core.metrics.discrimination import AUC
from gaia_core.metrics.nulls import Null
from gaia_core.plots.vega import Spec
from gaia_core.text import phrases
from gaia_core.tissue.charts import gates as charts
from gaia_core.tissue.evidence import evidence_of, rows_of, separations
from gaia_core.tissue.separation import MOST_PAIRS, Separation
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables


def _pick(patient: str) -> None:
    params.put(patient=patient)


def _charts(found: Separation, mark: str) -> tuple[Spec, Spec, str]:
    null = Null("", found.null.p, "", AUC, found.auc, found.null.aucs, found.null.shares)
    return charts.roc(found.roc, mark), stress_charts.null(null, mark), null.sentence


def _heatmap(view: View, kind: str, column: str) -> tuple[Spec, str]:
    evidence, rows = evidence_of(view.release)[kind], view.get(rows_of, kind)
    shown = {**evidence.factors, "score": "Score"}
    return charts.heatmap(rows, shown, column, view.mark), evidence.describe(rows)


def overview(view: View, kinds: list[str]) -> None:
    """The kinds of evidence side by side."""
    for start in range(0, len(kinds), 3):
        for column, kind in zip(st.columns(min(3, len(kinds)), border=True), kinds[start:], strict=False):
            evidence = evidence_of(view.release)[kind]
            claim = view.ledger[evidence.claim]
            with column.container(gap="xxsmall"):
                value = f"AUC {claim.value_text}" if claim.value is not None else "no AUC"
                show.figures((evidence.title, value, f"{claim.n_text}. {evidence.about}"))


def heatmap(view: View, kind: str, column: str) -> None:
    """What each patient's score is made of, in the order of the score that is plotted."""
    evidence, rows = evidence_of(view.release)[kind], view.get(rows_of, kind)
    if not evidence.factors or rows[list(evidence.factors)].isna().all(axis=None):
        show.alert("Only a stored score is given, so what it is made of cannot be shown.")
        return
    spec, scale = view.memo(_heatmap, view, kind, column)
    show.heading(evidence.factors_title, 3)
    plots.chart(spec, "gates", "Each patient's values, from 0 to 1", lambda cell: _pick(cell["patient_id"]))
    show.note(f"The {charts.MOST_NAMED} highest scores are drawn." if len(rows) > charts.MOST_NAMED else "", scale)


def ranking(view: View, found: Separation) -> None:
    """The ROC curve, the exact null, and the pairs that cost the AUC."""
    roc, null, sentence = view.memo(_charts, found, view.mark)
    left, right = st.columns(2, gap="medium")
    with left:
        show.heading("ROC curve", 3)
        plots.chart(roc, "roc", f"ROC curve with an AUC of {phrases.number(found.auc)}")
        show.say(found.sentence)
    with right:
        show.heading("Against chance", 3)
        plots.chart(null, "null", sentence)
        show.say(sentence)
    if len(found.wrong_pairs):
        show.heading("Pairs ranked the wrong way, or tied", 3)
        show.note(f"The first {MOST_PAIRS:,} are listed." if found.wrong + found.tied > MOST_PAIRS else "")
        tables.table(found.wrong_pairs, "wrong_pairs", view.mark, on_click=lambda pair: _pick(pair["responder_id"]))


def formulas(view: View, kind: str) -> None:
    """Every score of these patients, side by side."""
    found = view.get(separations, kind)
    cells = (
        (score.name, score.formula, *(found[column].texts if column in found else (phrases.MISSING, "", "", "")))
        for column, score in evidence_of(view.release)[kind].scores.items()
    )
    show.facts(("Score", "Formula", "AUC", "95% interval", "Exact p", "n"), cells)
