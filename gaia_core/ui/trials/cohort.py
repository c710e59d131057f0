"""The parts of the page of trial response rates."""

from collections.abc import Mapping, Sequence

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from gaia_core.audit.ledger import Claim
from gaia_core.features import LABELS
from gaia_core.text import phrases
from gaia_core.trials.picks import METHOD, Picks
from gaia_core.trials.selection import Filters, Selection
from gaia_core.trials.tables import COHORT
from gaia_core.trials.targets import ERRORS, OBSERVED
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show, tables

MOST_LASSOED = 300  # ids that a URL can safely hold


def choose(target: str) -> None:
    """Choose a target."""
    params.put(target=target, arm=None)


def lassoed(ids: list[str]) -> None:
    """Make the lassoed targets the subset."""
    if len(ids) > MOST_LASSOED:
        st.toast(f"A lasso holds up to {MOST_LASSOED} targets. Use the filters for more.")
    else:
        params.put(subset=ids)


def filters(options: Mapping[str, Sequence[str]], places: Sequence[DeltaGenerator]) -> Filters:
    """A list for each filter, each in its place, and what is chosen in them."""
    chosen = {}
    for place, (group, values) in zip(places, options.items(), strict=True):
        names = {value: phrases.spaced(value) for value in values}
        with place:
            chosen[group] = tuple(params.multi(LABELS.label(group), group, names, clears=["target", "arm"]))
    return tuple(chosen.items())


def headline(view: View, shown: Selection, total: int, claim: Claim) -> None:
    """The answer and the figures for the targets that are shown. A figure that is a claim leads to its stress tests."""
    n = phrases.count(shown.metrics["n"], "target")
    scope = f"subset: {n} of {total:,}" if shown.is_subset else n
    excluded, figures = _excluded(shown, claim), []
    for name in (name for name in shown.metrics if name != "n"):
        value = phrases.defined(shown.metrics[name], 2 if name in ERRORS else 3)
        id = f"{claim.id.partition('.')[0]}.{name}"
        if id in view.ledger and excluded is not None:
            value = page.anchor("claim", value, claim=id, exclude=excluded)
        figures.append((LABELS.label(name), value, scope))
    with page.pane("headline"):
        show.lead(shown.answer)
        show.figures(*figures)
        show.note("A subset, not the reported figure." if shown.is_subset else "", shown.remark, claim.qualification)


def _excluded(shown: Selection, claim: Claim) -> list[str] | None:
    """The claim's targets that are not shown. None if no link can say which they are."""
    outside = claim.data.ids[~claim.data.ids.isin(shown.scored["target_id"])].tolist()
    return None if len(outside) > MOST_LASSOED or shown.scored.empty else outside


def subset_notice(shown: Selection, lasso: Sequence[str]) -> None:
    """Say what the lasso does to the figures, above all where it and the filters have little in common."""
    place = st.empty()  # always there, so that the plot under it is not made anew
    if not lasso:
        return
    held, passing = phrases.count(len(lasso), "target"), len(shown.scored)
    text = f"Only the {held} that you lassoed or listed {'is' if len(lasso) == 1 else 'are'} scored."
    if passing < len(lasso):
        text = f"You lassoed or listed {held}, and the filters pass {passing or 'none'} of them. No others are scored."
    with place:
        clear = page.here("Clear the lasso", subset=None)
        show.alert(Markup("{} {}").format(text, clear), "info" if passing else "warning")


def subset_list(names: Mapping[str, str]) -> None:
    """The subset, as a list that can be edited. A long one is sent only on request, so that clicks stay quick."""
    if len(names) <= tables.MOST_ROWS or st.toggle("Choose targets to score"):
        params.multi("Score only these targets, or draw round them with the lasso", "subset", names, checked=True)


def stress_link(shown: Selection, claim: Claim) -> None:
    """A link to the stress tests of the targets that are shown."""
    if (excluded := _excluded(shown, claim)) is None:
        page.link("claim", "Stress-test the unfiltered figure", "balance", claim=claim.id)
    else:
        page.link("claim", "Stress-test this figure", "balance", claim=claim.id, exclude=excluded)


def worst_misses(shown: Selection) -> None:
    """What stands beside the plot until a target is chosen."""
    misses, is_orr = shown.worst_misses, shown.predictor.is_orr
    if len(misses):
        show.heading("Worst misses", 3)
    cells = [
        (
            page.here(row["name"], target=row["target_id"]),
            f"{row[OBSERVED]:.1f}%",
            f"{row[shown.predictor.column]:.1f}%" if is_orr else f"{row[shown.predictor.column]:.3g}",
            phrases.number(row["miss"], 1 if is_orr else 0, sign=True),
        )
        for row in misses.to_dict("records")
    ]
    show.facts(("Target", "Observed", "Predicted" if is_orr else "Rank", "Miss"), cells)
    unit = "predicted minus observed ORR, in points" if is_orr else "a target's place by rank minus its place by ORR"
    show.note(
        f"A miss is {unit}." if cells else "",
        "Each point is one drug in one disease. Choose one to see the trials behind its observed ORR.",
    )


def picks_summary(view: View, result: Picks) -> None:
    """What stands beside the picks until a target is chosen."""
    show.heading("Does it pick the right disease?", 3)
    show.say(result.brief, result.caution)
    pickers = [result.model, *(baseline.picker for baseline in result.baselines)]
    cells = [(phrases.capital(picker.phrase), picker.best_text, picker.pairs_text) for picker in pickers]
    model = result.model
    at_random = "Chance", f"{model.chance:.2f} of {model.groups:,}", f"{model.pairs / 2:,g} of {model.pairs:,}"
    show.facts(("Predictor", "Best disease picked", "Pairs in order"), [*cells, at_random])
    with st.expander("How picks are counted"):
        show.note(*result.tests)
        show.note(METHOD)
        tables.download(result.rows, "disease_picks", view.mark, subject=result.model.phrase)


def targets_table(view: View, shown: Selection) -> None:
    """The targets that are shown, as a table."""
    columns = ["drug", "disease", OBSERVED, shown.predictor.column]
    columns += ["error"] if shown.predictor.is_orr else []
    columns += ["evaluable_n", "mechanism", "records", *view.release.unknown_columns(COHORT)]
    tables.table(
        shown.scored,
        "cohort_targets",
        view.mark,
        columns=columns,
        titles={"evaluable_n": "Patients", "records": "Sources"},
        subject=shown.predictor.name,
        on_click=lambda row: choose(row["target_id"]),
    )
