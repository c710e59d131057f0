"""One score's forest plot, and every score in every subgroup."""

from typing import Any

import streamlit as st
from markupsafe import Markup

from gaia_core.audit.ledger import MEANINGS, Claim
from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.metrics.declared import STATISTICS
from gaia_core.studies.charts import heatmap
from gaia_core.studies.charts import ranking as charts
from gaia_core.studies.forest import Forest, forest_of
from gaia_core.studies.ids import Estimand, distinct_scores
from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import (
    by_subgroup,
    claim_of,
    interval_of,
    perfect_score_warning,
    remark_on,
    reported_statistics,
)
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.audit import figure_files
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import controls
from gaia_core.ui.widgets import params, plots, show, tables


def section(view: View, estimand: Estimand) -> None:
    """A click chooses a subgroup, which the whole page then follows."""
    study, pooled = estimand.study, estimand.pooled
    if not study.groups:
        return
    show.heading(f"{pooled.title}, by {study.title_of(controls.group_by(view, study))}")
    left, right = st.columns([59, 41], gap="medium")
    with right:
        group = controls.choose_group(view, study)
    if not patients_of(view.release, study).subgroups[group]:
        with left:
            show.alert(f"No patient has a value of {study.title_of(group)}.")
        return
    with left:
        plot, forest = st.container(gap="xxsmall"), view.memo(forest_of, view.ledger, pooled, group, False)
        forest = background.ready(view, forest_of, view.ledger, pooled, group) or forest
    with plot:
        _forest(view, forest, estimand, group)
    reported = view.get(reported_statistics, study, group)
    with right:
        with page.pane("subgroup"):
            _chosen(view, forest, estimand, group)
        show.note(*forest.sentences)
        if estimand.definition.counts_pairs:
            cells = view.memo(by_subgroup, view.ledger, study, estimand.statistic, group)
            show.alert(view.memo(perfect_score_warning, cells, estimand.definition))
    if reported or len(distinct_scores(study, estimand.definition)) > 1:
        label = f"Every score by {study.title_of(group)}{', against the reported figures' if reported else ''}"
        controls.folded(label, "heatmap", lambda: _heatmap(view, estimand, group, reported))


def _forest(view: View, forest: Forest, estimand: Estimand, group: str) -> None:
    values = {row.claim: row.name for row in forest.subgroups}

    def picked(claim: str) -> None:
        params.put(subgroup=values.get(claim), patient=None)

    chosen = claim_of(view.ledger, estimand).id if estimand.group else None
    drawn = view.memo(charts.forest, forest, view.mark)
    plots.plot(drawn, "forest", f"{forest.title} by {forest.by}", picked, chosen=[chosen])
    cut = f"The {charts.MOST_ROWS} largest subgroups are drawn." if len(values) > charts.MOST_ROWS else ""
    show.note(*forest.notes, cut)


def _chosen(view: View, forest: Forest, estimand: Estimand, group: str) -> None:
    claim = claim_of(view.ledger, estimand)
    drawn = {row.claim: row.interval for row in (*forest.subgroups, forest.pooled)}
    reported = [("Reported", claim.reported_text, ""), ("Status", badge(claim.status, MEANINGS[claim.status]), "")]
    span = claim.statistic.span(drawn.get(claim.id) or interval_of(claim, resample=False))
    title = f"{estimand.score_title}, {estimand.subgroup or 'pooled'}"
    show.figures((title, claim.value_text, span and f"95%: {span}"), *(reported if claim.figure else ()))
    show.note(claim.detail if claim.status in ("differs", "unavailable") else "", remark_on(claim))
    page.link("claim", "How much can this figure bear?", "balance", claim=claim.id)
    if estimand.group:
        show.note("The whole page now shows this subgroup.", page.here("Show all patients", subgroup=None))
    figure_files.offer(PlotRequest(view.ledger, claim_of(view.ledger, estimand.pooled), group), ["forest"], "forest")


def _heatmap(view: View, estimand: Estimand, group: str, reported: list[str]) -> None:
    def picked(cell: dict[str, Any]) -> None:
        controls.choose_score(cell["score"], estimand.score.name, subgroup=cell["subgroup"], patient=None)

    if reported and reported != [estimand.statistic]:  # the list of statistics is far above
        titles = {id: STATISTICS[id].title for id in reported}
        links = (
            Markup("<b>{}</b>").format(title) if id == estimand.statistic else page.here(title, statistic=id)
            for id, title in titles.items()
        )
        show.say("Reported:", Markup(" · ").join(links))
    cells = view.memo(by_subgroup, view.ledger, estimand.study, estimand.statistic, group)
    claim = claim_of(view.ledger, estimand)
    drawn = view.memo(heatmap.heatmap, cells, claim.statistic, claim.id, view.mark)
    picture, under = page.with_own_pane("cell")
    with picture:
        alt = f"{claim.statistic.title} of each score by {estimand.study.title_of(group)}"
        plots.chart(drawn, "heatmap", alt, picked)
    with under:
        _cell(claim, estimand)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(f"{claim.statistic.title}.", view.memo(heatmap.legend, cells, claim.statistic))
        subject = controls.subject(estimand.pooled, estimand.statistic, f"by {group}", has_score=False)
        tables.download(
            cells.drop(columns=["heading", "text", "merit"]), "subgroups", view.mark, "Download the cells", subject
        )


def _cell(claim: Claim, estimand: Estimand) -> None:
    """The outlined cell in words, since the rest of what a click changes is far above."""
    show.say(
        Markup("<b>{}, {}:</b>").format(estimand.score_title, estimand.subgroup or "pooled"),
        f"{claim.value_text} on {claim.n_text}.",
        f"Reported: {claim.reported_text}." if claim.figure else "",
        page.anchor("claim", "Stress-test this figure", claim=claim.id),
    )
