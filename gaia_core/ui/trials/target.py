"""One target of the cohort, shown in place: its trial records, its prior, and what is missing."""

import pandas as pd
import streamlit as st
from markupsafe import Markup

from gaia_core.text import phrases
from gaia_core.text.links import reference_url
from gaia_core.text.markup import reference
from gaia_core.trials import evidence
from gaia_core.trials.tables import EVIDENCE, PRIOR_ARMS
from gaia_core.trials.targets import Predictor
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show, tables


def _orr(value: float) -> str:
    return phrases.percent(value / 100)


def _records(view: View, rows: pd.DataFrame) -> None:
    """A record's arm and title stand under its link, since a narrow pane has no room for more columns."""
    cells = (
        (
            Markup("<br>").join(
                [
                    reference(row["source_id"] or phrases.MISSING, row["source_url"], simulated=view.release.simulated),
                    *filter(None, [row.get("arm"), row["title"]]),
                ]
            ),
            evidence.orr_text(row),
            phrases.number(row["evaluable_n"], 0),
        )
        for row in rows.head(tables.MOST_ROWS).to_dict("records")
    )
    show.facts(("Source", "ORR", "Patients"), cells)


def _chosen_arm(view: View, arms: pd.DataFrame) -> None:
    """The historical trial that the URL names, as a search does."""
    if source := params.one("arm", set(arms["source_id"]), noun="historical trial"):
        show.heading(f"Historical trial {source}", 3)
        chosen = arms[arms["source_id"] == source]
        _records(view, chosen)
        show.say(*chosen["doubt"])
        show.note("It is context for this target's historical prior, and no source of its observed ORR.")


def target_detail(view: View, target: pd.Series, plotted: Predictor | None = None) -> None:
    """A `plotted` predictor that is no ORR is shown beside those that are."""
    denominator = (
        f"{target['evaluable_n']:,.0f} patients; 95% {target['orr_low']:.1f} to {target['orr_high']:.1f}"
        if pd.notna(target["orr_low"])
        else "denominator not reported"
    )
    ranks = []
    if plotted and not plotted.is_orr:
        ranks.append((plotted.name, phrases.number(target[plotted.column]), "not an ORR"))
    show.figures(
        ("Observed ORR", _orr(target["observed_orr_pct"]), denominator),
        *ranks,
        (view.release.model, _orr(target["predicted_orr_pct"]), "predicted"),
        ("Historical prior", _orr(target["prior_orr_pct"]), ""),
    )
    show.alert(target["note"])
    arms = view.get(evidence.arms_of, target["target_id"])
    _chosen_arm(view, arms)

    records = view.get(evidence.records_of, target["target_id"])
    show.heading(f"{phrases.count(len(records), 'source record')}" if len(records) else "No source record", 3)
    _records(view, records)
    bare = records.loc[records["source_url"] == "", "source_id"]
    unlinked = [id for id in bare if not reference_url(id, simulated=view.release.simulated)]
    show.note(
        evidence.weighted_working(target, records),
        view.release.note(EVIDENCE) if len(records) else "",
        f"No link is given for {phrases.listing(unlinked)}." if len(unlinked) else "",
    )
    show.heading("Historical prior", 3)
    show.note(evidence.prior_working(target))
    if arms.empty and view.release.has(PRIOR_ARMS):
        show.note("No historical arm is listed for this target.")
    elif len(arms):
        listed = st.expander(phrases.count(len(arms), "historical arm"), key="arms", on_change="rerun")
        if listed.open:
            with listed:
                show.note(view.release.note(PRIOR_ARMS))
                _records(view, arms)
                tables.download(arms, "historical_arms", view.mark, subject=target["name"])
    if len(records):
        tables.download(records, "source_records", view.mark, subject=target["name"])
