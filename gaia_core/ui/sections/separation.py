"""The parts of the patients page that are about a whole cohort."""

import streamlit as st

from gaia_core.charts import patients as charts
from gaia_core.charts import stress as stress_charts
from gaia_core.charts.vega import Spec
from gaia_core.claims.stress.nulls import counted
from gaia_core.levels.patients import cohorts
from gaia_core.levels.patients.evidence import EVIDENCE, rows_of, separations
from gaia_core.levels.patients.separation import MOST_PAIRS, Separation, scale_sentence
from gaia_core.text import phrases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables


def _pick(patient: str) -> None:
    params.put(patient=patient)


def _charts(found: Separation, mark: str) -> tuple[Spec, Spec, str]:
    null = counted(found.null, found.auc, found.responders, found.n)
    return charts.roc(found.roc, mark), stress_charts.null(null, mark), null.sentence


def _heatmap(view: View, kind: str) -> Spec | None:
    risks = {
        f"support_of_{risk}": phrases.label(risk.removesuffix("_risk")) for risk in cohorts.risk_columns(view.release)
    }
    columns = risks if kind == "panel" else cohorts.GATE_LABELS
    return charts.heatmap(view.get(rows_of, kind), {**columns, "score": "Score"}, view.mark) if columns else None


def overview(view: View) -> None:
    """The three kinds of evidence side by side."""
    for column, evidence in zip(st.columns(3, border=True), EVIDENCE.values(), strict=True):
        claim = view.ledger[evidence.claim]
        with column.container(gap="xxsmall"):
            value = f"AUC {claim.value_text}" if claim.value is not None else "no AUC"
            show.figures((evidence.title, value, f"{claim.n_text}. {evidence.about}"))


def heatmap(view: View, kind: str) -> None:
    rows = view.get(rows_of, kind)
    if not (spec := view.memo(_heatmap, view, kind)):
        show.alert("Only a stored panel score is given, so its four risks and their supports cannot be shown.")
        return
    show.heading("Each risk's support" if kind == "panel" else "Each patient's gates", 3)
    plots.chart(spec, "gates", "Each patient's values, from 0 to 1", lambda cell: _pick(cell["patient_id"]))
    more = f"The {charts.MOST_NAMED} highest scores are drawn." if len(rows) > charts.MOST_NAMED else ""
    show.note(more, "" if kind == "panel" else view.memo(_scale_sentence, view, kind))


def _scale_sentence(view: View, kind: str) -> str:
    return scale_sentence(view.get(rows_of, kind))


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
    evidence, found = EVIDENCE[kind], view.get(separations, kind)
    texts = {
        "score": cohorts.PANEL_FORMULA if kind == "panel" else cohorts.FORMULA,
        "signed_score": "−signed risk, as given",
        "other_score": cohorts.OTHER_SCORES[evidence.cohort].formula,
    }
    cells = (
        (name, texts[column], *(found[column].texts if column in found else (phrases.MISSING, "", "", "")))
        for column, name in evidence.scores.items()
    )
    show.facts(("Score", "Formula", "AUC", "95% interval", "Exact p", "n"), cells)
