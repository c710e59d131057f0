"""What is claimed, and what recomputes."""

import streamlit as st

from gaia_core.ui import page
from gaia_core.ui.audit import home, journeys, pictures
from gaia_core.ui.widgets import params

view = page.start("Gaia Explorer")
home.introduction(view)
home.search(view)
journeys.cards(view)

picture, findings = st.columns([59, 41], gap="medium")
with picture:
    params.part("row")(lambda: pictures.overview(view))
with findings, st.container(gap="small"):
    found = home.tallied(view)

place = home.figures(view)

with found:  # the stress tests come last, so that nothing waits on them
    home.stress_tests(view, place)
