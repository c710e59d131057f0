"""One patient of a study: the two numbers that place them on the plot, and then all their columns."""

from collections.abc import Sequence

import streamlit as st

from gaia_core.studies.ids import Figure
from gaia_core.studies.lineage import columns_of, standing
from gaia_core.studies.patients import Patients
from gaia_core.studies.reading import number_text
from gaia_core.ui import page
from gaia_core.ui.widgets import show

MOST_UNSCROLLED = 5  # rows


def details(patients: Patients, figure: Figure, id: str) -> None:
    """The patient with this id, under the figure's score and outcome."""
    study, score, outcome = figure.study, figure.score, figure.definition.outcome
    if (row := patients.position(id)) is None:
        return
    columns, judged = columns_of(patients, row), outcome.headers(study)[0]
    kind = patients.classes(outcome)[row]
    show.figures((score.column, number_text(patients.numbers(score.column)[row]), ""), (judged, columns[judged], kind))
    show.note(standing(patients, score, row))
    scores = {own.column: own for own in study.scores}
    each = [
        (header, number_text(patients.numbers(header)[row]), standing(patients, own, row))
        for header, own in scores.items()
    ]
    others = [item for item in columns.items() if item[0] not in (*scores, study.id)]
    listings: dict[str, tuple[Sequence[str], Sequence[Sequence[str]]]] = {
        f"Scores ({len(each):,})": (("Score", "Value", "Among all patients"), each),
        f"Other columns ({len(others):,})": (("Column", "Value"), others),
    }
    for tab, (headers, rows) in zip(st.tabs(list(listings)), listings.values(), strict=True):
        with tab, st.container(height=210 if len(rows) > MOST_UNSCROLLED else "content", border=False):
            show.facts(headers, rows)
    page.link("trace", "Trace this patient", "account_tree", patient=id, cohort=study.name)
