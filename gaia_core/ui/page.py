"""What every page starts with: its heading, the release on screen, and links to the other pages."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from gaia_core.errors import InputError
from gaia_core.files.schema import Table
from gaia_core.paths import APP_ROOT
from gaia_core.release.model import WARNINGS
from gaia_core.text.markup import markdown
from gaia_core.ui.state import releases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show


@dataclass(frozen=True)
class Page:
    title: str
    icon: str
    section: str


PAGES = {
    "home": Page("Overview", "fact_check", ""),
    "claim": Page("Claims and stress tests", "balance", ""),
    "cohort": Page("Trial response rates", "scatter_plot", "Evidence"),
    "patients": Page("Patients", "groups", "Evidence"),
    "trace": Page("Trace a patient", "account_tree", "Evidence"),
    "modules": Page("Gene modules", "genetics", "Evidence"),
    "biology": Page("BiologyBench", "biotech", "Evidence"),
    "ko_audit": Page("Knock-out audit", "rule", "Evidence"),
    "compare": Page("Compare models", "compare_arrows", "Your model"),
    "priors": Page("Drug priors", "medication", "Your model"),
    "boards": Page("Embedding boards", "leaderboard", "Your model"),
    "data": Page("Data and uploads", "folder_open", "Your model"),
}


def script(name: str) -> str:
    return str(APP_ROOT / "pages" / f"{name}.py")


def link(name: str, label: str = "", icon: str | None = None, **query: str | Sequence[str]) -> None:
    """A link to a page. A page switch clears the URL, so the link carries the release unless it names another."""
    query = {"release": params.get("release") or releases.default_key(), **query}
    st.page_link(
        script(name),
        label=markdown(label or PAGES[name].title),
        icon=f":material/{icon}:" if icon else "",
        query_params={key: value for key, value in query.items() if value},
    )


def start(title: str, parameter: str = "release") -> View:
    """Show the heading and say which release is on screen. If the one asked for cannot be had, say why.

    A page that has a `parameter` of its own for the release also has a list for it, which reports an unknown id.
    """
    st.title(title, anchor=False)
    with st.container(gap="xsmall"):
        view = _resolve(params.get(parameter) if params.get(parameter) in releases.choices() else params.get("release"))
        if view.mark:
            marks = " ".join(WARNINGS[mark] for mark in view.release.marks)
            show.alert(Markup("Release: <b>{}</b>. {}").format(view.release.name, marks), "warning")
        else:
            show.note(Markup("Release: <b>{}</b>").format(view.release.name))
    return view


def _resolve(asked: str) -> View:
    for key in dict.fromkeys([asked or releases.default_key(), releases.default_key()]):
        try:
            return releases.view(key)
        except InputError as error:
            show.alert(f"{error} Another release is shown.", "error")
            if key in releases.choices():
                st.button("Try again", on_click=releases.retry, key=f"retry_{key}")
                break
    return releases.view("example")


def split() -> tuple[DeltaGenerator, DeltaGenerator, DeltaGenerator]:
    """Places for a picture, for the details of what is clicked, and for a table. A phone stacks them in that order."""
    with st.container(key="split"):
        return st.container(), st.container(gap="xsmall"), st.container()


def lacks(view: View, name: str, *tables: Table) -> bool:
    """Whether the release has none of these tables. If so, name the files and offer ways on."""
    if any(view.release.has(table) for table in tables):
        return False
    gap(name, view.release.absence(*tables))
    return True


def gap(name: str, text: str, **query: str) -> None:
    """Say what is absent, with links to the same page on the example release and to the uploads."""
    show.alert(text)
    with st.container(horizontal=True, gap="medium"):
        link(name, "See this on the simulated example", icon="science", release="example", **query)
        link("data", "Load your own rows", icon="upload")
