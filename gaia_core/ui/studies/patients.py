"""One score's curves at a threshold that the reader moves, and the patients behind them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from markupsafe import Markup

from gaia_core.plots.theme import MOST_POINTS
from gaia_core.studies.charts import curves as curve_charts
from gaia_core.studies.charts import patients as charts
from gaia_core.studies.curves import Curves, pairs_of
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of
from gaia_core.studies.reading import listing_of
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import parts, patient
from gaia_core.ui.widgets import params, plots, show, tables
from gaia_core.ui.widgets.spots import others_at

MOST_OFFERED = 1000  # patients in the list; any other is found by a click or by the search
MOST_COLUMNS = 8


def curves_and_patients(view: View, figure: Figure, against: str) -> None:
    """Both follow the figure's score and subgroup."""
    threshold = all_curves(view, figure, against)
    parts.heading("patients", f"Patients{_scope(figure)}")
    params.part("patient")(lambda: _plot_and_table(view, figure, threshold))


def _scope(figure: Figure) -> str:
    return f", in {figure.group} {figure.value} alone" if figure.group else ""


def all_curves(view: View, figure: Figure, against: str) -> float | None:
    """The score's curves. Returns the threshold that they are drawn at."""
    curves = view.memo(Curves, view.ledger, replace(figure, statistic=""), against)
    if not curves.span:
        return None
    parts.heading("curves", f"Curves of {figure.score.label}{_scope(figure)}")
    threshold = _threshold(curves, *curves.span)
    if figure.study.has_response:
        _response(view, curves, threshold)
    if figure.study.time:
        _survival(view, curves, threshold)
    return threshold


def _threshold(curves: Curves, low: float, high: float, step: float) -> float:
    def typed() -> None:
        if (value := st.session_state["threshold_typed"]) is not None:
            params.put(threshold=f"{value:.10g}")

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        threshold = params.slider("Threshold", "threshold", low, high, curves.start, step, format="%.6g")
        st.session_state["threshold_typed"] = threshold
        box: dict[str, Any] = {"step": step, "format": "%.6g", "key": "threshold_typed", "width": 160}
        st.number_input("Or type it", low, high, on_change=typed, **box)
    if threshold == curves.start:
        show.note(curves.origin(threshold))
        return threshold
    with st.container(horizontal=True, vertical_alignment="center"):
        show.alert(curves.origin(threshold), "warning")
        st.button("Put it back", on_click=lambda: params.put(threshold=None), icon=":material/undo:", type="tertiary")
    return threshold


def _response(view: View, curves: Curves, threshold: float) -> None:
    if curves.no_response:
        show.alert(f"There is no ROC curve. {curves.no_response}")
        return
    calls = view.memo(curves.calls, threshold)
    is_claimed = threshold == curves.score.threshold  # the reader's own threshold makes no claim to open
    show.figures(
        *(
            (page.anchor("claim", title, claim=curves.claim(name).id) if is_claimed else title, value, span)
            for name, (title, value, span) in calls.figures.items()
        )
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(calls.sentence)
        tables.download(view.memo(curves.thresholds), f"{curves.score.name}_roc", view.mark, "Download the ROC curve")
    drawn = view.memo(curve_charts.of_response, curves, threshold, view.mark)
    for place, (key, (title, figure)) in zip(st.columns(len(drawn)), drawn.items(), strict=True):
        with place, st.container(gap=None):
            show.heading(title, 3)
            plots.plot(figure, key, title)
            claim, words, rest = curves.captions[key]
            show.note(page.anchor("claim", words, claim=claim), rest)
    pairs = view.memo(pairs_of, curves.claim("auc").data)
    show.note(pairs.sentence)
    if len(pairs.wrong) and not pairs.is_cut_short:
        with st.expander("Pairs ranked the wrong way, or tied"):
            titles = {header: header for header in pairs.wrong}
            tables.table(
                pairs.wrong, "wrong_pairs", view.mark, titles=titles, on_click=lambda pair: _choose(pair.iloc[0])
            )


def _survival(view: View, curves: Curves, threshold: float) -> None:
    parts.heading("survival", "Kaplan–Meier curves", 3)
    arms = view.memo(curves.arms, threshold)
    show.say(arms.sentence)
    if arms.curves:
        plots.plot(view.memo(curve_charts.kaplan_meier, arms, view.mark), "survival", "Kaplan–Meier curves")
        names = ["c_index", "logrank_p"] if threshold == curves.score.threshold else ["c_index"]
        links = (page.anchor("claim", f"{c.title}: {c.value_text}", claim=c.id) for c in map(curves.claim, names))
        show.note("Bands are 95% intervals, and ticks are censored patients.", Markup(" · ").join(links))


def _choose(id: str) -> None:
    params.put(patient=id)


def _plot_and_table(view: View, figure: Figure, threshold: float | None) -> None:
    plot(view, figure, threshold, lambda id: patient.details(patients_of(view.release, figure.study), figure, id))
    table(view, figure)


def plot(
    view: View,
    figure: Figure,
    threshold: float | None,
    explain: Callable[[str], None],
    under: Callable[[], None] = lambda: None,
) -> None:
    """Each patient as a point. `explain` shows the one that is clicked beside it, and `under` adds to the picture."""
    patients = patients_of(view.release, figure.study)
    rows = view.memo(listing_of, patients, figure.score, figure.group, figure.value)
    left, right = st.columns([59, 41], gap="medium")
    with right, page.pane("patient"):
        asked = [id for id in params.get_all("patient") if patients.position(id) is not None]
        offered = dict.fromkeys([*rows.iloc[:MOST_OFFERED, 0], *asked])
        id = params.select("Patient", "patient", list(offered), placeholder="Click a point or a row, or choose here")
        if id:
            explain(id)
            page.scroll_here_on_load()
        else:
            show.say("Each point is a patient. Choose one to see what lies behind their score.")
    with left:
        drawn = view.memo(charts.by_score, patients, figure, threshold, view.mark)
        plots.plot(drawn, "patients", f"Patients by {figure.score.label}", _choose, chosen=[id], zoom=True)
        if id:
            others_at(view, drawn, id, "patient")
        show.note(f"A random {MOST_POINTS:,} patients are drawn." if len(rows) > MOST_POINTS else "")
        under()


def table(view: View, figure: Figure, labelled: Callable[[str], str] = str) -> None:
    """The patients, best score first. `labelled` words a column that is no score."""
    rows = view.memo(listing_of, patients_of(view.release, figure.study), figure.score, figure.group, figure.value)
    titles = {header: labelled(header) for header in rows} | {
        score.column: score.label for score in figure.study.scores
    }
    name, columns = f"{figure.study.name}_patients", list(rows.columns[:MOST_COLUMNS])
    tables.table(
        rows, name, view.mark, columns=columns, titles=titles, missing="–", on_click=lambda row: _choose(row.iloc[0])
    )
    show.note("The download has every column." if len(rows.columns) > MOST_COLUMNS else "")
