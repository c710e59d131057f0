"""Predicted against observed ORR, and the trials behind each point."""

import streamlit as st

from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.trials import charts, selection
from gaia_core.trials.picks import TOO_FEW
from gaia_core.trials.tables import COHORT
from gaia_core.trials.targets import predictors
from gaia_core.ui import page
from gaia_core.ui.audit import figure_files
from gaia_core.ui.trials import cohort
from gaia_core.ui.trials.target import target_detail
from gaia_core.ui.widgets import params, plots, show, spots, tables

CLAIMS = {"model": "cohort.pearson", "prior": "prior.pearson", "cell_line": "cell_line.pearson"}

view = page.start("Trial response rates")
if page.lacks(view, "cohort", COHORT):
    st.stop()

known, options = view.get(predictors), view.get(selection.options)
headline = st.container(gap="xsmall")
first, *others = st.columns([31, 29, 20, 20], gap="xsmall")
with first:
    which = params.segments("Predictor", "predictor", {key: item.name for key, item in known.items()})
filters = cohort.filters(options, others)
predictor, claim = known[which], view.ledger[CLAIMS[which]]
lasso = tuple(params.known("subset", view.get(selection.ids), "target"))
every, shown = view.get(selection.selection, predictor), view.get(selection.selection, predictor, filters, lasso)
with headline:
    cohort.headline(view, shown, len(every.rows), claim)
cohort.subset_notice(shown, lasso)


@params.part("target", "arm", "view")
def explore() -> None:
    picture, detail, listing = page.split()
    with detail:
        names = view.get(selection.names, filters, *params.get_all("target"))
        hint = "Click a point or a row, or choose here"
        target = params.select("Target", "target", names, clears=["arm"], placeholder=hint)
    with picture:
        views = {"scatter": "Predicted against observed"} | ({"residuals": "Residuals"} if predictor.is_orr else {})
        views |= {"picks": "Best disease for a drug"}
        kind = params.segments("Plot", "view", views, label_visibility="collapsed")
        picks, figure = shown.picks if kind == "picks" else None, None
        if picks:
            figure = view.memo(charts.picks, picks, options["disease"], view.mark)
            plots.plot(figure, "picks", picks.brief, cohort.choose, chosen=[target])
            show.note("A ring marks the pick: the disease with the highest prediction for that drug.")
        elif kind == "picks":
            show.alert(TOO_FEW)
        else:
            draw = charts.scatter if kind == "scatter" else charts.residuals
            figure = view.memo(draw, shown.rows, predictor, options["disease"], view.mark, lasso)
            plots.plot(figure, "orr", views[kind], cohort.choose, cohort.lassoed, [target], zoom=True)
        cohort.subset_list(view.get(selection.names, filters, *lasso))
        cohort.stress_link(shown, claim)
        if kind == "scatter" and len(shown.rows) == len(every.rows):  # a figure for a paper is of all the rows
            figure_files.offer(PlotRequest(view.ledger, claim))
    with detail:
        if target:
            page.scroll_here_on_load()
            if figure:
                spots.others_at(view, figure, target, "target", arm=None)
            show.alert("" if (shown.rows["target_id"] == target).any() else "This target is outside the filters.")
            target_detail(view, every.rows[every.rows["target_id"] == target].iloc[0], predictor)
        elif picks:
            cohort.picks_summary(view, picks)
        else:
            cohort.worst_misses(shown)
    with listing:
        cohort.targets_table(view, shown)


show.heading("By disease")
tables.table(
    shown.by_disease,
    "metrics_by_disease",
    view.mark,
    missing="undefined",
    subject=predictor.name,
    on_click=lambda row: params.put(disease=row["disease"], target=None, arm=None),
)
