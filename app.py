"""The dashboard: `streamlit run app.py`, or `gaia-explorer`.

It is an `st.App`, since with a plain script a deep link on a fresh server would skip the shell.
"""

import streamlit as st
from starlette.middleware import Middleware

from gaia_core.ui import startup
from gaia_core.ui.state.identity import GiveCookie


def main() -> None:
    startup.wait()
    from gaia_core.ui import shell

    shell.run()


app = st.App(main, lifespan=startup.lifespan, middleware=[Middleware(GiveCookie)])
