"""The frame around every page: styles, navigation and the choice of release."""

import json
from functools import cache
from importlib.resources import files
from itertools import groupby

import streamlit as st
from markupsafe import Markup

from gaia_core.built_in import BUILT_IN
from gaia_core.errors import InputError
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui import page
from gaia_core.ui.site import PAGES, script
from gaia_core.ui.state import background, releases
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
    st.session_state.update(release_name="", release_gone=None)  # until a page shows one
    release, listed = page.expect(parameter)
    with st.sidebar, st.container(gap="xxsmall"):
        show.heading("Gaia Explorer", 3)
        _choose_release(release, parameter)
        _navigation(listed)
    try:
        with background.page_running():
            current.run()
    except InputError as error:
        show.alert(str(error), "error")


def _described(key: str, label: str) -> tuple[str, str]:
    """A release's title, and a line about it."""
    if built_in := BUILT_IN.get(key):
        trouble = " It could not be downloaded." if releases.has_failed(key) else ""
        return built_in.title, f"{key}: {built_in.description}{trouble}"
    view = releases.ready(key)
    if view is None:  # an upload that expired a moment ago
        return label, ""
    tables = phrases.listing([data.table.title for data in view.release.data.values()], 3)
    return label, f"{'Uploaded by this browser' if view.is_upload else 'Offered by this server'}: {tables}."


def _choose_release(shown: str, parameter: str) -> None:
    """The rest of the view stays. Ids that the new release lacks are dropped by the widgets that hold them."""
    described = {key: _described(key, label) for key, label in releases.choices().items()}
    items = []
    for key, (title, line) in described.items():
        changes: dict[str, params.Value] = {parameter: None, "release": key}
        link = page.here(Markup("<b>{}</b> <small>{}</small>").format(title, line), **changes)
        items.append(Markup('<li aria-current="{}">{}</li>').format(str(key == shown).lower(), link))
    show.note("Release")
    with st.popover(markdown(described[shown][0]), width="stretch", key="release"):
        st.html(Markup('<ul class="gx-releases" aria-label="Releases">{}</ul>').format(Markup("").join(items)))


def _navigation(listed: list[str]) -> None:
    for section, members in groupby(listed, lambda name: PAGES[name].section):
        st.space("xxsmall")
        show.note(section)
        for name in members:
            page.link(name, "", PAGES[name].icon, **dict.fromkeys(PAGES[name].context))  # the browser adds those
