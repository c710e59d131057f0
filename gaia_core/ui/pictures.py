"""A claim's rows as a plot, and the row that is clicked in it."""

import streamlit as st

from gaia_core.charts.claims import picture
from gaia_core.claims.ledger import Claim
from gaia_core.cohort.targets import targets
from gaia_core.ui import page, params, plots, show
from gaia_core.ui.releases import View

MOST_OFFERED = 500


def _offered(claim: Claim, also: tuple[str, ...]) -> dict[str, str]:
    sample = claim.sample
    keep = (sample.ids.index < MOST_OFFERED) | sample.ids.isin(also)
    return dict(zip(sample.ids[keep], sample.names[keep], strict=True))


def offered(view: View, claim: Claim, *also: str) -> dict[str, str]:
    """The name of each row to offer in a list, by id: the claim's first, and those in `also`."""
    return view.memo(_offered, claim, also)


def draw(view: View, claim: Claim, chosen: str | None) -> None:
    """A click puts the row's id in the URL's `row`."""

    def clicked(id: str) -> None:
        params.put(row=id.partition("@")[2] if claim.sample.vectors else id)

    if figure := view.get(picture, claim, chosen):
        plots.plot(figure, "rows", f"The rows behind {claim.title}", clicked)


def overview(view: View) -> None:
    """The picture of the first claim that has a value."""
    if not (claim := next((claim for claim in view.ledger.values() if claim.value is not None), None)):
        return
    names = offered(view, claim, params.get("row"))
    chosen = params.get("row") if params.get("row") in names else None
    draw(view, claim, chosen)
    if chosen:
        page.link("claim", f"Open {names[chosen]}", "arrow_forward", claim=claim.id, row=chosen)
    else:
        page.link(
            "claim", f"{claim.statistic.label} {claim.value_text} on {claim.n_text}: open its rows", claim=claim.id
        )


def detail(view: View, claim: Claim, id: str) -> None:
    """One row of a claim, with the way on to its own page."""
    from gaia_core.biology.browse import Statements
    from gaia_core.ui.patient import patient_summary
    from gaia_core.ui.statement import statement_detail
    from gaia_core.ui.target import target_detail

    if claim.declared.level == "cohort":
        rows = view.get(targets)
        page.link("cohort", "Open in the ORR plot, with its filters", "scatter_plot", target=id)
        target_detail(view, rows[rows["target_id"] == id].iloc[0])
    elif claim.declared.level == "patient":
        patient_summary(view, "cscc" if claim.declared.of == "cscc" else "crc", id)
    elif id in view.get(Statements).ids:
        with st.container(gap="xsmall"):
            page.link("biology", "Open in BiologyBench", "biotech", row=id)
            statement_detail(view, id)
    else:
        show.say("The release has gene counts for this row, but not its statement.")
