"""Which files is this, what is missing, and how do I load mine?"""

import streamlit as st

from gaia_core.ui import page
from gaia_core.ui.release import contents, shelf, sources, upload
from gaia_core.ui.studies import form
from gaia_core.ui.widgets import params, show

KINDS = {"tables": "A release, or tables of one", "study": "A study of patients"}

view = page.start("Data and uploads")
with page.pane("release"):
    contents.summary(view)

with page.pane("load"):
    show.heading("Edit study" if params.get("edit") else "Load your own")
    kind = params.segments("What to load", "load", KINDS, clears=["edit"], label_visibility="collapsed")
    if params.get("load"):
        page.scroll_here_on_load()
    if kind == "study":
        show.say("Audit your own study from one table: a row a patient, with an outcome and one or more scores.")
        params.part("edit")(form.form)
    else:
        upload.uploader(view)

with st.container(gap="xsmall"):
    show.heading("Your uploads")
    shelf.shelf()

contents.checks(view)
contents.tables_held(view)
sources.sources(view)
