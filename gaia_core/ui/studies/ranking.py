"""The answer that /study leads with: the scores ranked, and every figure of the one that is chosen."""

from dataclasses import replace

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from gaia_core.metrics.declared import statistics_of
from gaia_core.metrics.scores import call_text
from gaia_core.studies.charts import ranking as charts
from gaia_core.studies.claims import claim_id
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of
from gaia_core.studies.ranking import Ranking, ranking_of
from gaia_core.studies.subgroups import claim_of, reported_summary
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import parts
from gaia_core.ui.widgets import params, plots, show, tables

MOST_UNSCROLLED = 12  # rows of the table


def choose_score(name: str) -> None:
    """Another score has another scale, and so no use for the reader's threshold."""
    if name != params.get("score"):
        params.put(score=name, threshold=None)


def ranking(view: View, figure: Figure, against: str, answer: DeltaGenerator, has_contents: bool = True) -> None:
    """The values are drawn at once, and whatever needs resampling when it is ready."""
    study = figure.study
    compared = replace(figure, score=study.score(against) or figure.score)
    picture, detail, listing = page.split()
    found = view.memo(ranking_of, view.ledger, compared, False)
    with listing:
        table = st.container(gap="xsmall")
        found = background.ready(view, ranking_of, view.ledger, compared) or found
    with answer:
        show.lead(" ".join(found.sentences))
    with picture:
        drawn = view.memo(charts.ranking, found, view.mark)
        plots.plot(drawn, "ranking", "The scores ranked, with intervals", choose_score, chosen=[figure.score.name])
        show.note(*charts.ranking_legend(found))
    with detail:
        _figures_of(view, figure)
    with table:
        _table(view, found)
    with answer:  # last, since it judges every reported figure
        facts = view.memo(patients_of(view.release, study).summary)
        show.say(f"{study.label}: {facts}.", view.memo(reported_summary, view.ledger, study))
        show.note(study.pooled_note)
        if has_contents:
            parts.contents(study)


def _figures_of(view: View, figure: Figure) -> None:
    is_all = params.get("statistics") == "all"
    claims = {}
    for statistic in statistics_of(figure.study, figure.score).values():
        wanted = replace(figure, statistic=statistic.id)
        is_listed = claim_id(view.release, wanted) in view.ledger.declarations
        if is_all or is_listed or statistic.prominence != "other" or statistic.id == figure.statistic:
            claims[statistic.title] = claim_of(view.ledger, wanted)
    rows = [[page.anchor("claim", title, claim=c.id), c.value_text, f"{c.n:,}"] for title, c in claims.items()]
    headers = ["Statistic", "Value", "n"]
    if any(claim.figure for claim in claims.values()):
        headers.append("Reported")
        for cells, claim in zip(rows, claims.values(), strict=True):
            cells.append(Markup("{} {}").format(claim.reported_text, badge(claim.status)) if claim.figure else "")
    show.heading(figure.score.label, 3)
    show.facts(headers, rows)
    if is_all or len(claims) < len(statistics_of(figure.study, figure.score)):
        label, choice = ("Fewer statistics", None) if is_all else ("More statistics", "all")
        st.button(label, on_click=lambda: params.put(statistics=choice), type="tertiary")
    calls = "" if figure.score.threshold is None else f"{call_text(figure.score)} calls a responder."
    lower = f"A lower {figure.score.label} is better." if figure.score.lower_is_better else ""
    show.note("Each opens with its stress tests and its patients.", lower, calls)


def _table(view: View, found: Ranking) -> None:
    headers, rows = found.table()
    named = zip(found.scores, rows, strict=True)
    with st.container(height=360 if len(rows) > MOST_UNSCROLLED else "content", border=False):
        show.facts(headers, ([page.anchor("claim", name, claim=row.claim), *cells] for row, (name, *cells) in named))
    with st.container(horizontal=True, vertical_alignment="center"):
        show.note(f"Scroll the table for all {len(rows):,} scores." if len(rows) > MOST_UNSCROLLED else "")
        tables.download(view.memo(found.frame), f"{found.figure.study.name}_ranking", view.mark, "Download this table")
    show.note(found.method)
