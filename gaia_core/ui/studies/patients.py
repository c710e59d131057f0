"""A study's patients as points and as rows, and the one that is chosen."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from gaia_core.plots.theme import MOST_POINTS
from gaia_core.studies.charts import patients as charts
from gaia_core.studies.ids import Estimand, column_title
from gaia_core.studies.lineage import columns_of, standing
from gaia_core.studies.patients import Patients, patients_of
from gaia_core.studies.reading import listing_of, number_text
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import controls
from gaia_core.ui.widgets import params, plots, show, tables
from gaia_core.ui.widgets.spots import others_at

MOST_COLUMNS = 8
MOST_UNSCROLLED = 5  # rows of a patient's details


def section(view: View, estimand: Estimand) -> None:
    """The patients of the estimand's subgroup."""
    patients = patients_of(view.release, estimand.study)
    show.heading(f"Patients, in {estimand.subgroup} alone" if estimand.group else "Patients")

    @params.part("patient")
    def draw() -> None:
        with st.container(gap="xsmall"):
            plot(view, estimand, lambda id: details(patients, estimand, id))
            table(view, estimand, lambda header: column_title(estimand.study, header))


def _choose(id: str) -> None:
    params.put(patient=id)


def _listing(view: View, estimand: Estimand) -> pd.DataFrame:
    patients = patients_of(view.release, estimand.study)
    return view.memo(listing_of, patients, estimand.score, estimand.group, estimand.value)


def plot(
    view: View, estimand: Estimand, explain: Callable[[str], None], under: Callable[[], None] = lambda: None
) -> None:
    """Each patient as a point. `explain` shows the one that is clicked beside it, and `under` adds to the picture."""
    patients, rows = patients_of(view.release, estimand.study), _listing(view, estimand)
    left, right = st.columns([59, 41], gap="medium")
    with right, page.pane("patient"):
        asked = [id for id in params.get_all("patient") if patients.position(id) is not None]
        offered = list(dict.fromkeys([*rows.iloc[:, 0], *asked]))
        if id := params.select("Patient", "patient", offered, placeholder="Click a point, or choose here"):
            explain(id)
            page.scroll_here_on_load()
        else:
            show.say("Each point is a patient. Choose one to see what lies behind their score.")
    with left, st.container(gap="xsmall"):
        drawn = view.memo(charts.by_score, patients, estimand, view.mark)
        plots.plot(drawn, "patients", f"Patients by {estimand.score.label}", _choose, chosen=[id], zoom=True)
        if id:
            others_at(view, drawn, id, "patient")
        show.note(f"A random {MOST_POINTS:,} patients are drawn." if len(rows) > MOST_POINTS else "")
        under()


def table(view: View, estimand: Estimand, labelled: Callable[[str], str]) -> None:
    """The patients, best score first, one click away. `labelled` words a column that is no score."""

    def draw() -> None:
        rows = _listing(view, estimand)
        titles = {header: labelled(header) for header in rows}
        titles |= {score.column: score.label for score in estimand.study.scores}
        subject, columns = controls.subject(estimand, has_score=False), list(rows.columns[:MOST_COLUMNS])
        tables.table(
            rows,
            "patients",
            view.mark,
            subject=subject,
            columns=columns,
            titles=titles,
            missing="–",
            on_click=lambda row: _choose(row.iloc[0]),
        )
        show.note("The download has every column." if len(rows.columns) > MOST_COLUMNS else "")

    controls.folded("Every patient's values", "patients", draw)


def details(patients: Patients, estimand: Estimand, id: str) -> None:
    """One patient: the numbers that place them on the plot, and then all their columns."""
    study, score, outcome = estimand.study, estimand.score, estimand.definition.outcome
    if (row := patients.position(id)) is None:
        return
    columns, judged = columns_of(patients, row), outcome.headers(study)[0]
    observed = number_text(patients.numbers(judged)[row]) if outcome.is_number else columns[judged]
    show.figures(
        (score.label, number_text(patients.numbers(score.column)[row]), ""),
        (column_title(study, judged), observed, patients.classes(outcome)[row]),
        *([("Arm", columns[study.arm], "")] if study.arm else []),
    )
    show.note(standing(patients, score, row))
    page.link("trace", "Trace this patient", "account_tree", patient=id, cohort=study.name)
    scores = {other.column: other for other in study.scores} | {score.column: score}
    each = [
        (other.label, number_text(patients.numbers(header)[row]), standing(patients, other, row))
        for header, other in scores.items()
    ]
    others = [
        (column_title(study, header), text) for header, text in columns.items() if header not in (*scores, study.id)
    ]
    listings: dict[str, tuple[Sequence[str], Sequence[Sequence[str]]]] = {
        f"Scores ({len(each):,})": (("Score", "Value", "Among all patients"), each),
        f"Other columns ({len(others):,})": (("Column", "Value"), others),
    }
    for tab, (headers, rows) in zip(st.tabs(list(listings)), listings.values(), strict=True):
        with tab, st.container(height=210 if len(rows) > MOST_UNSCROLLED else "content", border=False):
            show.facts(headers, rows)
