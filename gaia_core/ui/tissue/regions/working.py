"""The way from a patient's cells to their score, and to their place in the cohort."""

import streamlit as st

from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.metrics.declared import statistics_of
from gaia_core.studies.ids import Estimand
from gaia_core.studies.subgroups import claim_of
from gaia_core.text import phrases
from gaia_core.tissue.regions import charts
from gaia_core.tissue.regions.working import Standing
from gaia_core.ui import page
from gaia_core.ui.audit import figure_files
from gaia_core.ui.tissue.regions.shown import OF_A_PATIENT, Shown
from gaia_core.ui.widgets import params, plots, show, tables


def working(shown: Shown, ranked: Standing, patients: list[str]) -> None:
    """The first patient's arithmetic, beside a plot of the cohort in which all of `patients` are marked."""

    def clicked(id: str) -> None:
        params.put(patient=id, cohort=shown.cohort, **dict.fromkeys(("find", "versus", *OF_A_PATIENT)))

    view, quantity = shown.view, ranked.quantity
    show.heading(f"From {'cells' if quantity.is_share else 'regions'} to the score")
    steps, picture = st.columns([2, 3], gap="medium")
    with steps, st.container(gap="xsmall"):
        for name, text in ranked.steps(patients[0]):
            show.note(name)
            show.formula(text)
        if len(ranked.scores) > 1:
            first, last = ranked.scores.index[[0, -1]]
            fresh = dict.fromkeys(("find", *OF_A_PATIENT))
            show.say(
                page.here(
                    f"Compare the first and the last: {first} and {last}",
                    patient=first,
                    versus=last,
                    cohort=shown.cohort,
                    **fresh,
                )
            )
        if quantity.study and quantity.score:
            page.link(
                "study",
                f"How well {quantity.label} predicts the outcome",
                "monitoring",
                study=shown.cohort,
                score=quantity.score.name,
            )
        if quantity.study and quantity.score and shown.regions(patients[0])["cells"].any():
            main = Estimand(quantity.study, quantity.score, next(iter(statistics_of(quantity.study, quantity.score))))
            figure_files.offer(PlotRequest(view.ledger, claim_of(view.ledger, main), patient=patients[0]), ["tissue"])
        rows = shown.regions(patients[0]).drop(columns="id").rename(columns={"value": quantity.name})
        tables.download(
            rows,
            "regions",
            view.mark,
            f"Download {phrases.count(len(rows), 'region')}",
            subject=f"patient {patients[0]}",
        )
    with picture:
        figure = view.memo(charts.cohort, ranked, view.mark)
        plots.plot(figure, "cohort", f"Every patient's {quantity.label}, by rank", clicked, chosen=patients)
