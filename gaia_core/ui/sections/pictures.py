"""A claim's rows as a plot, and the row that is clicked in it."""

import streamlit as st

from gaia_core.charts.claims import picture
from gaia_core.claims.ledger import Claim
from gaia_core.levels.trials.targets import targets
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables

MOST_OFFERED = 500


def _offered(claim: Claim, also: tuple[str, ...]) -> dict[str, str]:
    sample = claim.data
    keep = (sample.ids.index < MOST_OFFERED) | sample.ids.isin(also)
    return dict(zip(sample.ids[keep], sample.names[keep], strict=True))


def offered(view: View, claim: Claim, *also: str) -> dict[str, str]:
    """The name of each row to offer in a list, by id: the claim's first, and those in `also`."""
    return view.memo(_offered, claim, also)


def draw(view: View, claim: Claim, chosen: str | None) -> None:
    """A click puts the row's id in the URL's `row`."""

    vectors = claim.data.vectors
    if vectors:
        from gaia_core.charts.modules import point_id, step_and_patient

        chosen = chosen and point_id(vectors.steps[vectors.best], chosen)

    def clicked(id: str) -> None:
        params.put(row=step_and_patient(id)[1] if vectors else id)

    if figure := view.get(picture, claim):
        plots.plot(figure, "rows", f"The rows behind {claim.title}", clicked, chosen=[chosen])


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


def explore(view: View, claim: Claim) -> None:
    """The claim's rows as a plot and a table, beside the one that is chosen."""
    plot, side, listing = page.split()
    noun, rows = claim.data.noun, claim.data.rows
    with side:
        names = offered(view, claim, params.get("row"))
        if row := params.select(
            phrases.capital(noun), "row", names, placeholder="Click a point or a row, or choose here"
        ):
            _detail(view, claim, row)
        else:
            show.say(f"Choose a {noun} to see what is behind it.")
    with plot:
        draw(view, claim, row)
    with listing:
        columns = [name for name in rows if name != "target_id"]
        tables.table(rows, "claim_rows", view.mark, columns=columns, on_click=lambda row: params.put(row=row.iloc[0]))


def _detail(view: View, claim: Claim, id: str) -> None:
    """One row of a claim, with the way on to its own page."""
    from gaia_core.levels.biology.browse import Statements
    from gaia_core.ui.sections.patient import patient_summary
    from gaia_core.ui.sections.statement import statement_detail
    from gaia_core.ui.sections.target import target_detail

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
