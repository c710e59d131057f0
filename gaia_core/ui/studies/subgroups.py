"""Every score in every subgroup, and one score's forest plot."""

from dataclasses import replace
from typing import Any

import streamlit as st
from markupsafe import Markup

from gaia_core.audit.ledger import MEANINGS
from gaia_core.metrics.declared import STATISTICS
from gaia_core.studies.charts import heatmap
from gaia_core.studies.charts import ranking as charts
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of
from gaia_core.studies.subgroups import (
    MOST_SUBGROUPS,
    Forest,
    by_subgroup,
    claim_of,
    forest_of,
    interval_of,
    main_group,
    perfect_score_warning,
    remark_on,
    reported_statistics,
)
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import parts
from gaia_core.ui.widgets import params, plots, show, tables


def subgroups(view: View, pooled: Figure) -> Figure:
    """Returns the figure of the subgroup that the reader chose, which the rest of the page follows."""
    study = pooled.study
    if not study.groups:
        return pooled
    parts.heading("subgroups", "By subgroup")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = view.get(main_group, study)
        group = params.select("Group by", "by", study.groups, default, clears=["subgroup"], noun="group", width=240)
        sizes = patients_of(view.release, study).subgroups[group := group or default]
        offered = dict.fromkeys([*list(sizes)[:MOST_SUBGROUPS], *sizes.keys() & params.get_all("subgroup")])
        names = {"": "All patients"} | {value: f"{value} ({sizes[value]:,})" for value in offered}
        value = params.select("Subgroup", "subgroup", names, "", clears=["patient"], width=300)
    figure = replace(pooled, group=group, value=value) if value else pooled
    if not sizes:
        show.alert(f"No patient has a value of {group}.")
        return pooled
    if len(study.scores) > 1 or view.release.manifest.reported:
        _heatmap(view, figure, group)
    show.heading(f"{pooled.title} by {group}", 3)
    left, right = st.columns([2, 1], gap="medium")
    with left:
        plot, found = st.container(gap="xsmall"), view.memo(forest_of, view.ledger, pooled, group, False)
        found = background.ready(view, forest_of, view.ledger, pooled, group) or found
    with plot:
        _forest(view, found, figure, group)
    with right:
        with page.pane("subgroup"):
            _chosen(view, found, figure)
        show.say(*found.sentences)
    return figure


def _heatmap(view: View, figure: Figure, group: str) -> None:
    def picked(cell: dict[str, Any]) -> None:
        same_scale = {} if cell["score"] == figure.score.name else {"threshold": None}
        params.put(score=cell["score"], subgroup=cell["subgroup"], patient=None, **same_scale)

    cells = view.memo(by_subgroup, view.ledger, figure.study, figure.statistic, group)
    claim = claim_of(view.ledger, figure)
    _other_statistics(view, figure, group)
    drawn = view.memo(heatmap.heatmap, cells, claim.statistic, claim.id, view.mark)
    plots.chart(drawn, "heatmap", f"{figure.definition.title} of each score by {group}", picked)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(f"{figure.definition.title}.", view.memo(heatmap.legend, cells, claim.statistic))
        tables.download(cells.drop(columns=["heading", "text"]), f"{figure.study.name}_by_subgroup", view.mark)
    show.alert(view.memo(perfect_score_warning, cells, claim.statistic))


def _other_statistics(view: View, figure: Figure, group: str) -> None:
    """The list of statistics is far above, so those that are reported here can be reached from the heatmap."""
    names = view.get(reported_statistics, figure.study, group)
    if names and names != [figure.statistic]:
        titles = {name: STATISTICS[name].title for name in names}
        links = (
            Markup("<b>{}</b>").format(title) if name == figure.statistic else page.here(title, statistic=name)
            for name, title in titles.items()
        )
        show.say(f"Reported by {group}:", Markup(" · ").join(links))


def _chosen(view: View, found: Forest, figure: Figure) -> None:
    claim = claim_of(view.ledger, figure)
    drawn = {row.claim: row.interval for row in (*found.subgroups, found.pooled)}
    reported = [("Reported", claim.reported_text, ""), ("Status", badge(claim.status, MEANINGS[claim.status]), "")]
    span = claim.statistic.span(drawn.get(claim.id) or interval_of(claim, resample=False))
    value = claim.title if figure.group else f"{claim.title}, pooled", claim.value_text, span and f"95%: {span}"
    show.figures(value, *(reported if claim.figure else ()))
    show.note(claim.detail if claim.status in ("differs", "unavailable") else "", remark_on(claim))
    page.link("claim", "How much can this figure bear?", "balance", claim=claim.id)
    if figure.group:
        show.note("The curves and patients below are this subgroup's.", page.here("Show all patients", subgroup=None))
        if not params.get("patient"):
            page.scroll_here_on_load()


def _forest(view: View, found: Forest, figure: Figure, group: str) -> None:
    values = {row.claim: row.name for row in found.subgroups}

    def picked(claim: str) -> None:
        params.put(subgroup=values.get(claim), patient=None)

    chosen = claim_of(view.ledger, figure).id if figure.group else None
    drawn = view.memo(charts.forest, found, view.mark)
    plots.plot(drawn, "forest", f"{found.title} by {group}", picked, chosen=[chosen])
    cut = f"The {charts.MOST_ROWS} largest subgroups are drawn." if len(values) > charts.MOST_ROWS else ""
    show.note("Lines are 95% intervals.", *found.notes, cut)
    tables.download(view.memo(found.frame), f"{figure.study.name}_forest", view.mark)
