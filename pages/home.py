"""What is claimed, and what recomputes."""

import streamlit as st

from gaia_core.claims.ledger import MEANINGS, as_frame, summary, tally
from gaia_core.text.markup import badge
from gaia_core.ui import page
from gaia_core.ui.sections import home, ledger, pictures
from gaia_core.ui.widgets import downloads, params, show, tables

view = page.start("Gaia Explorer")
show.lead(
    "Gaia is Aluna's model of tumour tissue. Its makers report how well it predicts the objective response rate (ORR) "
    "of trials, the response of single patients, and the direction of known biology. This independent tool recomputes "
    "each figure from its rows, and shows how much it can bear."
)
home.search(view)
home.journeys(view)

picture, findings = st.columns(2, gap="medium")
with picture:
    params.part("row")(lambda: pictures.overview(view))
with findings, st.container(gap="small"):
    show.heading(f"{len(view.ledger)} figures: {summary(view.ledger)}", 3)
    show.note("What our own stress tests find. These are not reported figures.")
    found = st.container(gap="small")
    downloads.report(view)

places = ledger.ledger(view.ledger)
show.facts(("Status", "Meaning"), ((badge(status), MEANINGS[status]) for status in tally(view.ledger)))
tables.download(view.memo(as_frame, view.ledger), "ledger", view.mark, "Download the ledger")
page.link("data", "Which files is this, and does it pass its checks?", "folder_open")
show.note("The explorer has Gaia's exported results, never its weights. Nothing here estimates clinical utility.")

with found:  # the stress tests come last, so that nothing waits on them
    home.stress_tests(view, places)
