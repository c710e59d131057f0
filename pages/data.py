"""Which files is this, what is missing, and how do I load mine?"""

import streamlit as st

from gaia_core.ui import page
from gaia_core.ui.sections import contents, shelf, sources, upload
from gaia_core.ui.widgets import show

view = page.start("Data and uploads")
with page.pane("release"):
    contents.summary(view)

with page.pane("load"):
    show.heading("Load your own")
    upload.uploader(view)

with st.container(gap="xsmall"):
    show.heading("Your uploads")
    shelf.shelf()

contents.checks(view)
contents.tables_held(view)
sources.sources(view)
