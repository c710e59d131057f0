"""The frame around every page: styles, navigation and the choice of release."""

from functools import cache
from importlib.resources import files
from itertools import groupby

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.ui import page
from gaia_core.ui.page import PAGES
from gaia_core.ui.state import releases
from gaia_core.ui.widgets import params, show

_NOT_IDS = (
    "claim",
    "cohort",
    "evidence",
    "predictor",
    "view",
    "board",
    "task",
    "family",
    "model",
)  # mean the same in every release


@cache
def _styles() -> str:
    sheets = (files(f"gaia_core.{package}") / "style.css" for package in ("charts", "ui"))
    return f"<style>{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style>"


def run() -> None:
    """Streamlit's own menu would drop the release from the URL, so the sidebar holds links that carry it."""
    pages = [st.Page(page.script(n), title=PAGES[n].title, url_path=n, default=n == "home") for n in PAGES]
    current = st.navigation(pages, position="hidden")
    title = f"{current.title} · Gaia Explorer"
    icon = "🔬"  # a Material icon here would be fetched from Google
    st.set_page_config(title, icon, layout="wide", initial_sidebar_state=250)
    st.html(_styles())
    with st.sidebar, st.container(gap="xxsmall"):
        show.heading("Gaia Explorer", 3)
        _choose_release()
        for section, members in groupby(PAGES, lambda name: PAGES[name].section):
            st.space("xxsmall")
            show.note(section)
            for name in members:
                page.link(name, icon=PAGES[name].icon)
    try:
        current.run()
    except InputError as error:
        show.alert(str(error), "error")


def _choose_release() -> None:
    def change() -> None:
        ids = dict.fromkeys(name for name in st.query_params if name not in _NOT_IDS)
        params.put(**ids | {"release": st.session_state["release"]})

    choices, asked = releases.choices(), params.get("release")
    st.session_state["release"] = asked if asked in choices else releases.default_key()
    st.selectbox("Release", list(choices), format_func=choices.__getitem__, key="release", on_change=change)
