"""A claim's rows as a plot, and the row that is clicked in it."""

import streamlit as st

from gaia_core.audit.ledger import Claim
from gaia_core.audit.overview import leading
from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.audit.stress.influence import influence
from gaia_core.features import picture
from gaia_core.metrics.rows import ClaimRows
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.audit import figure_files
from gaia_core.ui.audit.row import section
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, spots, tables

MOST_LEFT_OUT = 500  # rows, beyond which none is suggested
MOST_SUGGESTED = 6
TABLE_CHARACTERS = 160  # across a table at 1280 px


def _offered(claim: Claim) -> dict[str, str]:
    return dict(zip(claim.data.ids, claim.data.names, strict=True))


def offered(view: View, claim: Claim) -> dict[str, str]:
    """The name of each row, by id."""
    return view.memo(_offered, claim)


def draw(view: View, claim: Claim, chosen: str | None) -> None:
    """A click puts the row's id in the URL's `row`."""
    level = section(claim.declared.level)
    point = chosen and level.point(claim, chosen)
    if figure := view.memo(picture, claim):
        alt = f"The rows behind {claim.title}"
        plots.plot(figure, "rows", alt, lambda id: params.put(**level.clicked(claim, id)), chosen=[point])


def overview(view: View) -> None:
    """The picture of the first leading claim that has a value, under a link to it or to the row that was clicked."""
    if not (claim := next((claim for claim in leading(view.ledger) if claim.value is not None), None)):
        return
    names = offered(view, claim)
    chosen = params.get("row") if params.get("row") in names else None
    if chosen:
        page.link("claim", f"Open {names[chosen]}", "arrow_forward", claim=claim.id, row=chosen)
    else:
        label = f"{claim.title}, {claim.value_text} on {claim.n_text}"
        page.link("claim", label, claim=claim.id)
    draw(view, claim, chosen)


def _reasons_left_out(data: ClaimRows, id: str) -> dict[str, str]:
    gone = data.left_out
    return gone[gone[data.key] == id].set_index(data.key)["reason"].to_dict() if data.key in gone else {}


def _weightiest(view: View, claim: Claim) -> None:
    """Where to start, for a reader who has chosen no row."""
    if claim.value is None or claim.n > MOST_LEFT_OUT:
        return
    rows = view.memo(influence, claim.statistic, claim.data, claim.value).rows
    if len(rows := rows[rows["change"].abs() > 1e-9].head(MOST_SUGGESTED)):
        show.heading(f"The {claim.data.noun}s that move it most", 3)
        cells = ((page.here(row.name, row=row.id), claim.statistic.text(row.value)) for row in rows.itertuples())
        show.facts((phrases.capital(claim.data.noun), "Without it"), cells)


def _columns(data: ClaimRows) -> list[str]:
    """The first that fit a page. A row that has a name needs no id or group beside it, and the download has all."""
    repeated = (data.key, *data.groups, *data.described_by) if "name" in data.rows else ()
    texts = data.rows.head(50).select_dtypes([object, "string"])
    columns, width = [], 0
    for name in (name for name in data.rows if name not in repeated):
        longest_cell = min(texts[name].str.len().max(), 28) if name in texts else 0
        width += 4 + max(len(data.title(name)), longest_cell)
        if width <= TABLE_CHARACTERS or name in (data.x, data.y):
            columns.append(name)
    return columns


def explore(view: View, claim: Claim) -> None:
    """The claim's rows as a plot and a table, beside the one that is chosen."""
    plot, side, listing = page.split()
    data, level = claim.data, section(claim.declared.level)
    with side:
        names, placeholder = offered(view, claim), "Click a point or a row, or choose here"
        reasons = _reasons_left_out(data, params.get("row"))
        names = names | {id: f"{id} (left out)" for id in reasons}
        row = params.select(phrases.capital(data.noun), "row", names, placeholder=placeholder)
        if row in reasons:
            show.alert(f"{row} does not enter this figure. {reasons[row]}")
            row = None
        elif row:
            page.scroll_here_on_load()
            if level.point(claim, row) == row and (figure := view.memo(picture, claim)):
                spots.others_at(view, figure, row, "row")
            level.detail(view, claim, row)
        else:
            show.say(f"Choose a {data.noun} to see what is behind it.")
            _weightiest(view, claim)
    with plot:
        draw(view, claim, row)
        if claim is view.ledger[claim.id]:  # a figure for a paper is of all the rows
            figure_files.offer(PlotRequest(view.ledger, claim))
    with listing, st.expander(f"All {claim.n_text}, as a table"):
        tables.table(
            data.rows,
            "claim_rows",
            view.mark,
            columns=_columns(data),
            titles=data.titles,
            on_click=lambda row: params.put(row=row.iloc[0]),
        )
