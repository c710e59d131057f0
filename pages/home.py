"""What is claimed, and how far it holds."""

import streamlit as st

from gaia_core.ui import page
from gaia_core.ui.audit import home, journeys, pictures
from gaia_core.ui.widgets import params

view = page.start("Gaia Explorer")
home.introduction(view)

answers, picture = st.columns([53, 47], gap="medium")
with answers:
    conclusions = home.conclusions(view)
    journeys.cards(view)
with picture:
    home.search(view)
    params.part("row")(lambda: pictures.overview(view))

waiting = st.container()
ledger = home.figures(view)

with waiting:  # the stress tests come last, so that nothing waits on them
    home.stress_tests(view, conclusions, ledger)
