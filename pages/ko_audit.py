"""Did a row pass because its pathway moved, or only because every gene did?"""

import streamlit as st

from gaia_core.biology.audit import gene_audit
from gaia_core.biology.browse import statements_of
from gaia_core.biology.findings import overview
from gaia_core.biology.measured.direction import chosen_test
from gaia_core.biology.shift import LABELS
from gaia_core.ui import page
from gaia_core.ui.biology import audit, experiment, genes
from gaia_core.ui.widgets import params, reading, show

view = page.start("Knock-out audit")
audited, statements = view.get(gene_audit), view.get(statements_of)
if audited.rows.empty:
    audit.nothing_audited(view)
    experiment.own_experiment()
    st.stop()

if first_test := view.get(chosen_test):
    if chosen := experiment.chosen_pathway(view, first_test):
        audit.one_experiment(chosen)
    experiment.own_experiment("Test another experiment")
    st.stop()

show.lead(view.get(overview))
reading.notices(view.release.notices if view.release.experiments else ())
left, right = st.columns([59, 41], gap="medium")
with left:
    audit.headline(view)
with right:
    counted = {id: f"{label} ({audited.readings.get(id, 0):,})" for id, label in LABELS.items()}
    rows = view.memo(audited.having, tuple(params.multi("Reading", "reading", counted, clears=["row", "edit"])))
experiment.own_experiment()


@params.part("row", "edit", "view", "gene")
def explore() -> None:
    picture, detail, below = page.split()
    with detail:
        asked = params.get("row")
        is_known = asked in statements.ids or asked in audited.ids
        ids = [*rows["row_id"], *([asked] if is_known else [])]
        row = params.select("Row", "row", ids, clears=["edit"], placeholder="Click a point or a row, or choose here")
        evidence = genes.row_summary(view, row) if row else None
        if evidence:
            genes.gene_groups(evidence)
        if row:
            page.scroll_here_on_load()
            genes.row_links(view, row)
        else:
            audit.legend(view)
    with picture:
        audit.picture(view, rows, row)
    with below:
        if evidence:
            genes.gene_evidence(view, evidence)
        elif not row:
            genes.effect_beside_shift(view)


audit.what_the_rows_show(view)
audit.row_tables(view, rows)
