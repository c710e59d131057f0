"""The frame around every page: styles, navigation and the choice of release."""

import json
from functools import cache
from importlib.resources import files
from itertools import groupby

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.ui import page
from gaia_core.ui.site import PAGES, script
from gaia_core.ui.state import releases
from gaia_core.ui.widgets import params, show


@cache
def _styles() -> str:
    sheets = (files(f"gaia_core.{package}") / "style.css" for package in ("plots", "ui"))
    return f"<style>{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style>"


@cache
def _script() -> str:
    context = json.dumps({name: page.context for name, page in PAGES.items()})
    code = (files("gaia_core.ui") / "browser.js").read_text("utf-8")
    return f"<script>window.gaiaContext = {context};\n{code}</script>"


def run() -> None:
    """Streamlit's own menu would drop the release from the URL, so the sidebar holds links that carry it."""
    pages = [st.Page(script(name), title=PAGES[name].title, url_path=name, default=name == "home") for name in PAGES]
    current = st.navigation(pages, position="hidden")
    parameter = PAGES[current.url_path or "home"].release_parameter
    icon = "🔬"  # a Material icon here would be fetched from Google
    st.set_page_config(f"{current.title} · Gaia Explorer", icon, layout="wide", initial_sidebar_state=250)
    st.html(_styles())
    st.html(_script(), unsafe_allow_javascript=True)
    release, listed = page.expect(parameter)
    with st.sidebar, st.container(gap="xxsmall"):
        show.heading("Gaia Explorer", 3)
        _choose_release(release, parameter)
        _navigation(listed)
    try:
        current.run()
    except InputError as error:
        show.alert(str(error), "error")


def _choose_release(shown: str, parameter: str) -> None:
    """The rest of the view stays. Ids that the new release lacks are dropped by the widgets that hold them."""

    def change() -> None:
        changes: dict[str, params.Value] = {parameter: None, "release": st.session_state["release"]}
        params.put(**changes)

    choices = params.distinct(releases.choices())
    st.session_state["release"] = shown
    st.selectbox("Release", list(choices), format_func=choices.__getitem__, key="release", on_change=change)


def _navigation(listed: list[str]) -> None:
    for section, members in groupby(listed, lambda name: PAGES[name].section):
        st.space("xxsmall")
        show.note(section)
        for name in members:
            page.link(name, "", PAGES[name].icon, **dict.fromkeys(PAGES[name].context))  # the browser adds those
