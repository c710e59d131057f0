"""Predicted against observed ORR, and the trials behind each point."""

import streamlit as st

from gaia_core.charts import cohort as charts
from gaia_core.levels.trials import selection
from gaia_core.levels.trials.targets import OBSERVED, predictors
from gaia_core.release import labels
from gaia_core.release.tables.trials import COHORT
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.sections.target import target_detail
from gaia_core.ui.widgets import params, plots, show, tables

MOST_LASSOED = 300  # ids that a URL can safely hold
CLAIMS = {"model": "cohort.pearson", "prior": "prior.pearson", "cell_line": "cell_line.pearson"}


def lassoed(ids: list[str]) -> None:
    if len(ids) > MOST_LASSOED:
        st.toast(f"A lasso holds up to {MOST_LASSOED} targets. Use the filters for more.")
    else:
        params.put(subset=ids)


view = page.start("Trial response rates")
if page.lacks(view, "cohort", COHORT):
    st.stop()

known, options = view.get(predictors), view.get(selection.options)
headline = st.container(gap="xsmall")
with st.container(horizontal=True, vertical_alignment="bottom"):
    which = params.segments("Predictor", "predictor", {key: item.name for key, item in known.items()})
    filters = tuple(
        (
            group,
            tuple(
                params.multi(
                    labels.label(group), group, {v: phrases.spaced(v) for v in values}, clears=["target"], width=170
                )
            ),
        )
        for group, values in options.items()
    )
predictor, lasso = known[which], tuple(params.get_all("subset"))
every, shown = view.get(selection.selection, predictor), view.get(selection.selection, predictor, filters, lasso)

with headline:
    n = phrases.count(shown.metrics["n"], "target")
    scope = f"subset: {n} of {len(every.rows):,}" if shown.is_subset else n
    show.figures(
        *(
            (labels.label(name), phrases.defined(value, 2 if name in ("mae", "rmse") else 3), scope)
            for name, value in shown.metrics.items()
            if name != "n"
        )
    )
    show.note(
        "A subset, not the reported figure." if shown.is_subset else "",
        shown.remark,
        view.ledger[CLAIMS[which]].qualification,
    )


@params.part("target", "view")
def explore() -> None:
    picture, detail, listing = page.split()
    with detail:
        names = view.get(selection.names, filters, *params.get_all("target"))
        target = params.select("Target", "target", names, placeholder="Click a point or a row, or choose here")
        if target:
            show.alert("" if (shown.rows["target_id"] == target).any() else "This target is outside the filters.")
            target_detail(view, every.rows[every.rows["target_id"] == target].iloc[0])
        else:
            show.say("Each point is one drug in one disease. Choose one to see the trials behind its observed ORR.")
            show.note("To score a subset, pick the lasso above the plot and draw round it, or list it under the plot.")
    with picture:
        views = {"scatter": "Predicted against observed"} | ({"residuals": "Residuals"} if predictor.is_orr else {})
        kind = params.segments("Plot", "view", views, label_visibility="collapsed")
        draw = charts.scatter if kind == "scatter" else charts.residuals
        figure = view.memo(draw, shown.rows, predictor, options["disease"], view.mark)
        plots.plot(figure, "orr", views[kind], lambda id: params.put(target=id), lassoed, [*lasso, target])
        params.multi("Score only these targets", "subset", view.get(selection.names, filters, *lasso))
        ids = view.ledger[CLAIMS[which]].data.ids
        outside = ids[~ids.isin(shown.scored["target_id"])].tolist()
        if len(outside) > MOST_LASSOED:
            page.link("claim", "How much can the unfiltered figure bear?", "balance", claim=CLAIMS[which])
        else:
            page.link("claim", "How much can this figure bear?", "balance", claim=CLAIMS[which], exclude=outside)

    with listing:
        columns = [
            "drug",
            OBSERVED,
            predictor.column,
            "disease",
            *["error"] * predictor.is_orr,
            "evaluable_n",
            "mechanism",
        ]
        tables.table(
            shown.scored,
            "cohort_targets",
            view.mark,
            columns=[*columns, "records", *view.release.unknown_columns(COHORT)],
            on_click=lambda row: params.put(target=row["target_id"]),
        )


show.heading("By disease")
tables.table(
    shown.by_disease,
    "metrics_by_disease",
    view.mark,
    missing="undefined",
    on_click=lambda row: params.put(disease=row["disease"], target=None),
)
