"""The answer that a study leads with, its scores ranked, and the figures of the one that is chosen."""

from typing import cast

import streamlit as st
from markupsafe import Markup

from gaia_core.audit.ledger import MEANINGS, Claim
from gaia_core.metrics.declared import statistics_of
from gaia_core.studies import answer
from gaia_core.studies.charts import ranking as charts
from gaia_core.studies.claims import MOST_HEADLINES
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import patients_of
from gaia_core.studies.ranking import Ranking, ranking_of
from gaia_core.studies.subgroups import reported_claims, reported_summary
from gaia_core.text import phrases
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.state import background
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies import controls
from gaia_core.ui.widgets import params, plots, show, tables

MOST_DRAWN = 10  # scores, before the reader asks for all
MOST_UNFOLDED = 8  # reported figures


def ranked(view: View, against: Estimand) -> Ranking:
    """The values come at once, and whatever needs resampling when it is ready. Until then a note stands here."""
    quick = view.memo(ranking_of, view.ledger, against, False)
    return background.ready(view, ranking_of, view.ledger, against) or quick


def lead(view: View, estimand: Estimand, ranking: Ranking | None) -> None:
    """The answer, who the patients are, and what qualifies it."""
    study = estimand.study
    show.lead(view.memo(answer.headline, view.ledger, estimand, ranking))
    patients = view.memo(patients_of(view.release, study).summary, estimand.group, estimand.value)
    show.note(
        f"{study.label}. {patients}.",
        view.memo(reported_summary, view.ledger, study),
        "" if estimand.group else study.pooled_note,
        page.here("Show all patients", subgroup=None) if estimand.group else "",
    )
    show.alert(estimand.score.note)


def scores(view: View, estimand: Estimand, against: Estimand, *, has_figures: bool = True) -> Ranking:
    """The best scores as a picture, beside the figures of the chosen one, and all of them one click away."""
    picture, detail, listing = page.split() if has_figures else (st.container(gap="xsmall"), None, st.container())
    with listing:
        ranking = ranked(view, against)
        label = f"All {len(ranking.scores):,} scores" if len(ranking.scores) > MOST_DRAWN else "The ranking"
        controls.folded(f"{label} as a table, with the method", "ranking", lambda: _table(view, estimand, ranking))
    with picture:
        _chart(view, estimand, ranking, "ranking", MOST_DRAWN)
    if detail:
        with detail:
            figures(view, estimand)
    return ranking


def _chart(view: View, estimand: Estimand, ranking: Ranking, key: str, most: int) -> None:
    shown = estimand.score.name
    is_among = any(row.score == shown for row in charts.best_rows(ranking, most))
    drawn = view.memo(charts.ranking, ranking, view.mark, most, "" if is_among else shown)
    alt = "The scores ranked, with intervals"
    plots.plot(drawn, key, alt, lambda name: controls.choose_score(name, shown), chosen=[shown])
    show.note(
        *charts.ranking_legend(ranking, most),
        "Click a score to choose it." if len(charts.best_rows(ranking, 2)) > 1 else "",
    )


def figures(view: View, estimand: Estimand) -> None:
    """The chosen score's figures, each a link to its claim."""
    score, is_all = estimand.score, params.get("statistics") == "all"
    show.heading(estimand.score_title, 3)
    table = st.container(gap="xsmall")
    quick = view.memo(answer.figures_of, view.ledger, estimand, is_all, False)
    claims = background.ready(view, answer.figures_of, view.ledger, estimand, is_all) or quick
    has_one_size = len({claim.n for claim, _ in claims}) == 1
    rows = [
        [
            page.anchor("claim", claim.statistic.title, claim=claim.id),
            claim.value_text,
            claim.statistic.span(interval),
            *([] if has_one_size else [f"{claim.n:,}"]),
        ]
        for claim, interval in claims
    ]
    more: Markup | str = ""
    if is_all or len(claims) < len(statistics_of(estimand.study, score)):
        more = (
            page.here("Fewer statistics", statistics=None) if is_all else page.here("More statistics", statistics="all")
        )
    with table:
        show.facts(["Statistic", "Value", "95% interval", "n"][: len(rows[0])], rows)
        show.note(
            f"On {claims[0][0].n_text}." if has_one_size else "",
            *answer.gaps(claim for claim, _ in claims),
            f"A lower {score.label} is better." if score.lower_is_better else "",
            view.memo(answer.adjustment, view.ledger, estimand),
            more,
        )


def _table(view: View, estimand: Estimand, ranking: Ranking) -> None:
    if len(ranking.scores) > MOST_DRAWN:
        _chart(view, estimand, ranking, "ranking_all", charts.MOST_ROWS)
    headers, rows = ranking.table()
    named = zip(ranking.scores, rows, strict=True)
    with st.container(height=420 if len(rows) > MOST_DRAWN else "content", border=False):
        show.facts(headers, ([page.anchor("claim", name, claim=row.claim), *cells] for row, (name, *cells) in named))
    show.note(ranking.method)
    subject = controls.subject(estimand, ranking.statistic.id, has_score=False)
    tables.download(view.memo(ranking.frame), "ranking", view.mark, "Download this table", subject)


def reported(view: View, estimand: Estimand) -> None:
    """The study's reported figures beside ours. Where they are many, the subgroups have them."""
    claims = view.memo(reported_claims, view.ledger, estimand.study)

    def table() -> None:
        show.facts(("Reported figure", "Reported", "Recomputed", "n", "Status"), map(_reported_row, claims))
        show.note(estimand.study.reported_note)

    if 0 < len(claims) <= MOST_UNFOLDED and not estimand.group:
        with st.container(gap="xsmall"):
            table()
    elif 0 < len(claims) <= MOST_HEADLINES:
        controls.folded(f"The study's {phrases.count(len(claims), 'reported figure')}", "reported", table)


def _reported_row(claim: Claim) -> list[object]:
    title = cast(Estimand, claim.declared.of).title
    link, status = page.anchor("claim", title, claim=claim.id), badge(claim.status, MEANINGS[claim.status])
    return [link, claim.reported_text, claim.value_text, f"{claim.n:,}", status]
