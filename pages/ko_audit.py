"""Did a row pass because its pathway moved, or only because every gene did?"""

import streamlit as st

from gaia_core.biology.audit import gene_audit
from gaia_core.biology.browse import statements_of
from gaia_core.biology.findings import overview
from gaia_core.biology.shift import LABELS
from gaia_core.biology.tables import GENE_DELTAS
from gaia_core.ui import page
from gaia_core.ui.biology import audit, genes
from gaia_core.ui.biology.experiment import own_experiment
from gaia_core.ui.widgets import params, reading, show, tables

view = page.start("Knock-out audit")
found, statements = view.get(gene_audit), view.get(statements_of)
if found.rows.empty:
    audit.nothing_audited(view)
    own_experiment()
    st.stop()

if view.release.experiments and view.release.has(GENE_DELTAS) and len(statements.ids) == 1:
    only = found.ids[0]
    params.one("row", [only])
    show.heading(only)
    reading.receipts(view.release.data[GENE_DELTAS.name].receipts, view.release.notices)
    picture, detail, below = page.split()
    with detail:
        tested = genes.row_summary(view, only)
    if tested:
        with picture:
            genes.gene_groups(tested)
        with below:
            genes.gene_evidence(view, tested)
            with st.expander("Look up one gene", expanded=params.get("view") == "gene"):
                audit.gene_lookup(view, found.rows, None)
    own_experiment()
    st.stop()

show.lead(view.get(overview))
reading.notices(view.release.notices if view.release.experiments else ())
left, right = st.columns([59, 41], gap="medium")
with left:
    audit.headline(view)
with right:
    counted = {id: f"{label} ({found.readings.get(id, 0):,})" for id, label in LABELS.items()}
    rows = view.memo(found.having, tuple(params.multi("Reading", "reading", counted, clears=["row", "edit"])))
own_experiment()


@params.part("row", "edit", "view", "gene")
def explore() -> None:
    picture, detail, below = page.split()
    with detail:
        asked = params.get("row")
        is_known = asked in statements.ids or asked in found.ids
        ids = [*rows["row_id"].head(tables.MOST_ROWS), *([asked] if is_known else [])]
        row = params.select("Row", "row", ids, clears=["edit"], placeholder="Click a point or a row, or choose here")
        tested = genes.row_summary(view, row) if row else None
        if tested:
            genes.gene_groups(tested)
        if row:
            page.sought()
            genes.row_links(view, row)
        else:
            audit.legend(view)
    with picture:
        audit.picture(view, rows, row)
    with below:
        if tested:
            genes.gene_evidence(view, tested)
        elif not row:
            genes.effect_beside_shift(view)


audit.what_the_rows_show(view)
audit.row_tables(view, rows)
