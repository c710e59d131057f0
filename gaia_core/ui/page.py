"""What every page starts with: its heading, the release on screen, and links to the other pages."""

from collections.abc import Mapping
from typing import Literal
from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from gaia_core.built_in import BUILT_IN
from gaia_core.errors import InputError
from gaia_core.files.schema import Table
from gaia_core.release.model import WARNINGS, Release
from gaia_core.text.markup import markdown
from gaia_core.ui import site
from gaia_core.ui.site import PAGES, script
from gaia_core.ui.state import releases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show

_MARKS_THAT_INFORM = ("experiments",)  # the others warn


def _asked(parameter: str) -> str:
    return params.get(parameter) if params.get(parameter) in releases.choices() else params.get("release")


def expect(parameter: str) -> tuple[str, list[str]]:
    """The release that the page will show, as far as is known without waiting, and the pages to offer for it.

    Links name that release from here on. If `start` comes to another answer, the page runs again.
    """
    key = _asked(parameter) if _asked(parameter) in releases.choices() else releases.default_key()
    if releases.has_failed(key):
        key = releases.LAST_RESORT
    view = releases.ready(key)
    pages = site.listed(view.release if view else None)
    st.session_state.update(release_shown=key, pages_listed=pages)
    return key, pages


def _query(name: str, asked: Mapping[str, params.Value]) -> dict[str, params.Value]:
    page = PAGES[name]
    context = {parameter: params.get(parameter) for parameter in page.context}
    query = {"release": st.session_state.get("release_shown"), **context, **page.query(), **asked}
    return {key: value for key, value in query.items() if value}


def link(name: str, label: str = "", icon: str | None = None, **query: params.Value) -> None:
    """A link to a page. A page switch clears the URL, so the link carries the release on screen and the page's context.

    A parameter in `query` takes precedence, and one that is None is left out.
    """
    st.page_link(
        script(name),
        label=markdown(label or PAGES[name].title),
        icon=f":material/{icon}:" if icon else "",
        query_params=_query(name, query),  # type: ignore[arg-type]
    )


def anchor(name: str, label: object, **query: params.Value) -> Markup:
    """Like `link`, but as HTML to put in a sentence or a cell of `show.facts`. It is followed without a reload."""
    address = f"{site.path(name)}?{urlencode(_query(name, query), doseq=True)}"
    return Markup('<a class="gx-go" href="{}">{}</a>').format(address, label)


def go(name: str, **query: params.Value) -> None:
    """Have the browser follow an `anchor` at once. Unlike `st.switch_page`, that is one step in its history."""
    follow = Markup('<span id="gx-now" hidden>{}</span><script>document.querySelector("#gx-now a").click()</script>')
    st.html(follow.format(anchor(name, PAGES[name].title, **query)), unsafe_allow_javascript=True)


def here(label: object, **changes: params.Value) -> Markup:
    """An `anchor` to the present view with these changes. The browser keeps whatever else has changed since."""
    query = urlencode(params.changed(**changes), doseq=True)
    return Markup('<a class="gx-go" href="?{}" data-changes="{}">{}</a>').format(query, " ".join(changes), label)


def scroll_here_on_load() -> None:
    """Mark this as what the URL asks for. A reader who arrives by a link is scrolled to it, if it is out of sight."""
    st.html('<span class="gx-scroll-here"></span>')


def title(text: str, subject: str, *, marked: bool = False, mark: str = "") -> None:
    """The page's heading, and its `subject` in the bar at the top, which stays as the reader scrolls.

    A long subject is cut short, and its `mark` never is.
    """
    with st.container(gap=None):
        st.title(text, anchor=False)
        style = "gx-banner gx-marked" if marked or mark else "gx-banner"
        banner = Markup('<div class="{0}" title="{1}"><span>{1}</span> <span>{2}</span></div>')
        st.html(banner.format(style, subject, f"({mark})" if mark else ""))


def start(heading: str, parameter: str = "release") -> View:
    """Show the heading and say which release is on screen. If the one asked for cannot be had, say why.

    A page that has a `parameter` of its own for the release also has a list for it, which reports an unknown id.
    """
    with st.container(gap="xsmall"):
        top = st.container()
        view = _resolve(_asked(parameter))
        expected = st.session_state.get("release_shown"), st.session_state.get("pages_listed")
        if expect(parameter) != expected and expected[0]:
            st.rerun()
        with top:
            title(heading, f"Release: {view.release.name}", mark=view.mark)
        st.session_state.update(release_name=view.release.name, release_gone=view.gone)
        say_marks(view.release.marks)
    return view


def say_marks(marks: list[str], subject: str = "") -> None:
    """What must be known of rows that have these marks."""
    if marks:
        kind: Literal["info", "warning"] = "info" if set(marks) <= set(_MARKS_THAT_INFORM) else "warning"
        show.alert(subject + " ".join(WARNINGS[mark] for mark in marks), kind)


def _resolve(asked: str) -> View:
    for key in dict.fromkeys([asked or releases.default_key(), releases.default_key()]):
        try:
            return releases.view(key)
        except InputError as error:
            show.alert(f"{error} Another release is shown.", "error")
            if key in releases.choices():
                st.button("Try again", on_click=releases.retry, key=f"retry_{key}")
                break
    return releases.view(releases.LAST_RESORT)


def keep(release: Release, **query: str) -> str:
    """Keep a release that this page made among the browser's uploads, and show it here.

    Returns its id, and raises `InputError` if there is no room.
    """
    key = releases.add_upload(release)
    params.put(release=key, **query)
    return key


def pane(name: str) -> DeltaGenerator:
    """A place that a click elsewhere on the page changes. It is then scrolled to, if no change is in view."""
    return st.container(key=f"pane_{name}", gap="xsmall")


def with_own_pane(name: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Places for a picture and a `pane` under it. A click on the picture scrolls to no other, whatever it changes."""
    with st.container(key=f"with_own_pane_{name}", gap="xsmall"):
        return st.container(), pane(name)


def split() -> tuple[DeltaGenerator, DeltaGenerator, DeltaGenerator]:
    """Places for a picture, for the details of what is clicked beside it, and for a table under both."""
    with st.container(key="split"):
        return st.container(gap="xsmall"), pane("detail"), st.container(gap="xsmall")


def lacks(view: View, name: str, *tables: Table) -> bool:
    """Whether the release has none of these tables. If so, name the files and link to releases that have one."""
    if any(view.release.has(table) for table in tables):
        return False
    gap(name, view.release.absence(*tables), *tables)
    return True


def gap(name: str, text: str, *wanted: Table | str, **query: str) -> None:
    """Say what is absent, with links to the same page on built-in releases that have it, and to the uploads.

    Each of `wanted` is a table that would fill the gap, or the name of a release that does. Real releases come first,
    and the simulated example is always offered.
    """
    names = {item if isinstance(item, str) else item.name for item in wanted}
    shown = st.session_state.get("release_shown")
    real = [
        key
        for key, built_in in BUILT_IN.items()
        if names & {key, *built_in.tables} and not built_in.simulated and key != shown and not releases.has_failed(key)
    ]
    fresh = dict.fromkeys(PAGES[name].context) | query  # another release has other patients
    show.alert(text)
    with st.container(horizontal=True, gap="medium"):
        for key in real[:2]:
            link(name, f"See this on real rows, in the release “{key}”", "database", release=key, **fresh)
        if shown != releases.LAST_RESORT:
            link(name, "See this on the simulated example", "science", release=releases.LAST_RESORT, **fresh)
        link("data", "Load your own rows", "upload")
