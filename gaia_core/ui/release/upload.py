"""Loading a visitor's own files, as a release or on top of the one on screen."""

from dataclasses import dataclass, field, replace
from secrets import token_hex

import streamlit as st

from gaia_core.built_in.opening import against_gaia
from gaia_core.errors import Ambiguous, InputError
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.release.folder import read_sources
from gaia_core.release.merge import renamed_after_adding
from gaia_core.release.preview import previews
from gaia_core.text.markup import markdown
from gaia_core.ui import page
from gaia_core.ui.release.matching import Matching
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import reading

MOST_OPEN = 2  # files whose column matches are shown unasked


@dataclass
class _Waiting:
    """The files in the upload box, until they are loaded."""

    sources: list[Source]
    matchings: list[Matching] = field(default_factory=list)
    error: InputError | None = None
    can_be_read: bool = True
    key: str = field(default_factory=token_hex)  # of its widgets


def _box() -> str:
    """The key of the upload box. A new one empties it."""
    return f"upload_{st.session_state.get('uploads_made', 0)}"


def _look() -> None:
    _preview([Source(file.name, file.getvalue()) for file in st.session_state[_box()]])


def _preview(sources: list[Source]) -> None:
    """Look into the files once, when they arrive."""
    waiting = st.session_state["upload_waiting"] = _Waiting(sources)
    try:
        waiting.matchings = [Matching(item, f"{waiting.key}_{at}") for at, item in enumerate(previews(sources))]
    except InputError as error:
        waiting.error, waiting.can_be_read = error.with_traceback(None), False


def _ask_sheet(waiting: _Waiting, error: Ambiguous) -> None:
    """Where one table is on two sheets of a workbook, or in two folders of a zip."""
    file = error.problems[0].file

    def settle(sheet: str) -> None:
        _preview([replace(source, sheet=sheet) if source.name == file else source for source in waiting.sources])

    reading.ask(error, waiting.key, settle)


def uploader(view: View) -> None:
    """Take files, show how they are read, and keep them as a release."""
    label = "Tables (CSV, TSV, Excel, Parquet, JSONL), a zip, release.toml, GEO series files or CosMx FOV positions"
    st.file_uploader(label, accept_multiple_files=True, key=_box(), on_change=_look, max_upload_size=MAX_BYTES // MB)
    if not st.session_state[_box()]:
        st.session_state.pop("upload_waiting", None)
    elif waiting := st.session_state.get("upload_waiting"):
        if waiting.can_be_read:
            _form(view, waiting)
        if isinstance(waiting.error, Ambiguous) and waiting.error.setting == "sheet":
            _ask_sheet(waiting, waiting.error)
        elif waiting.error:
            reading.refusal(waiting.error, "upload_errors")


def _form(view: View, waiting: _Waiting) -> None:
    matchings = waiting.matchings
    for matching in matchings:
        matching.ask(expanded=len(matchings) <= MOST_OPEN)
    completes = all(matching.table.completion for matching in matchings if matching.table)
    ways = {"new": "As a release of their own", "add": markdown(f"Added to {view.release.name}")}
    way = st.radio("Load the files", list(ways), int(completes), ways.__getitem__, horizontal=True)
    gaia = way == "new" and st.checkbox("Check it against Gaia's reported figures")

    def load() -> None:
        base = view.release if way == "add" else None
        name = waiting.sources[0].stem if len(waiting.sources) == 1 else "upload"
        tables = {item.found.file: item.table for item in matchings if item.is_declared}
        mappings = {item.table.name: item.changes for item in matchings if item.table and item.changes}
        try:
            release = read_sources(waiting.sources, name, base=base, tables=tables, mappings=mappings)
            page.keep(renamed_after_adding(base, release) if base else against_gaia(release) if gaia else release)
            st.session_state["uploads_made"] = st.session_state.get("uploads_made", 0) + 1
        except InputError as error:
            waiting.error = error.with_traceback(None)

    st.button("Load", type="primary", on_click=load, disabled=any(matching.clashes for matching in matchings))
