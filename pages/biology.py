"""Which BiologyBench statements pass, and where do they fail?"""

import streamlit as st

from gaia_core.biology.browse import statements_of
from gaia_core.biology.tables import BIOLOGY
from gaia_core.ui import page
from gaia_core.ui.biology import statements as sections
from gaia_core.ui.biology.statement import statement_detail
from gaia_core.ui.widgets import params, show

view = page.start("BiologyBench")
if not view.release.has(BIOLOGY):
    page.gap("biology", view.release.absence(BIOLOGY), "measured")
    st.stop()
statements = view.get(statements_of)
headline = st.container(gap="xsmall")
shown = view.memo(statements.filtered, sections.filters(view))
rows = shown.rows
with headline:
    sections.headline(view, shown)


@params.part("row", "view")
def explore() -> None:
    picture, detail, listing = page.split()
    with detail:
        asked = params.get("row")
        ids = [*rows["row_id"], *([asked] if asked in statements.ids else [])]
        row = params.select("Row", "row", ids, placeholder="Click a point or a row, or choose here")
        if row:
            page.scroll_here_on_load()
            show.alert("" if (rows["row_id"] == row).any() else "This row is outside the filters.")
            statement_detail(view, row)
        else:
            sections.introduction(view, shown)
    with picture:
        sections.picture(view, shown, row)
        if len(rows) < shown.total:
            page.link("biology", "Clear the filters", "filter_alt_off", view=params.get("view"))
    with listing:
        sections.listing(view, rows)
