"""Loading a visitor's own files, as a release or on top of the one on screen."""

from dataclasses import dataclass

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.files.reader import match_columns
from gaia_core.files.schema import Table
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.release.folder import MAX_FILES, is_zip, read_sources, unzipped
from gaia_core.release.manifest import FILE
from gaia_core.release.merge import COMPLETING, renamed_after_adding
from gaia_core.release.preview import Preview, preview
from gaia_core.release.tables import TABLES
from gaia_core.release.tables.declaring import MARKS
from gaia_core.sources.opening import against_gaia
from gaia_core.text.markup import markdown
from gaia_core.ui.state import releases
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show


@dataclass(frozen=True)
class _Files:
    name: str
    sources: list[Source]
    previews: list[Preview]
    lenient: bool


def _look() -> None:
    """Unzip and preview the files once, when they arrive."""
    st.session_state["upload_error"], st.session_state["upload_files"] = "", None
    given = [Source(file.name, file.getvalue()) for file in st.session_state[_key()]]
    try:
        if len(given) > MAX_FILES:
            raise InputError(f"That is more than the limit of {MAX_FILES} files.")
        sources = unzipped(given)
    except InputError as error:
        st.session_state["upload_error"] = str(error)
        return
    if given:
        name, previews = given[0].stem if len(given) == 1 else "upload", [preview(source) for source in sources]
        lenient = any(is_zip(source.name) for source in given)
        st.session_state["upload_files"] = _Files(name, sources, list(filter(None, previews)), lenient)


def _key() -> str:
    return f"upload_{st.session_state.get('uploads_made', 0)}"


def _mapping(found: Preview, may_skip: bool) -> tuple[Table | None, dict[str, str]]:
    """Ask which table a file is, and which of its columns are ours. Returns only what the visitor changed or added."""
    state = found.table.title if found.recognised else "its columns need mapping"
    with st.expander(markdown(f"{found.file}: {state}"), expanded=not (found.recognised or may_skip)):
        names = list(TABLES)
        start = None if may_skip and not found.recognised else names.index(found.table.name)
        name = st.selectbox(
            "Table", names, start, lambda name: TABLES[name].title, key=f"map_{found.file}", placeholder="As found"
        )
        if name is None:
            return None, {}
        table, mapping = TABLES[name], {}
        matched = match_columns(found.headers, table)
        spare = [header for header in found.headers if header not in matched.values()]
        with st.grid(3):
            for column in table.named.values():
                if column.name not in matched and column not in MARKS and spare:
                    label, key = (
                        column.label + " (required)" * column.required,
                        f"map_{found.file}_{name}_{column.name}",
                    )
                    if header := st.selectbox(
                        label, spare, None, key=key, help=column.help, placeholder="Not in the file"
                    ):
                        mapping[column.name] = header
    return (table if table is not found.table or not found.recognised else None), mapping


def uploader(view: View) -> None:
    label = "Tables (CSV, TSV, xlsx, Parquet, JSONL), a zip, release.toml, GEO series files or CosMx FOV positions"
    st.file_uploader(label, accept_multiple_files=True, key=_key(), on_change=_look, max_upload_size=MAX_BYTES // MB)
    if st.session_state[_key()] and (files := st.session_state.get("upload_files")):
        _form(view, files)
    if st.session_state[_key()]:
        show.alert(st.session_state.get("upload_error", ""), "error")


def _form(view: View, files: _Files) -> None:
    tables: dict[str, Table] = {}
    mappings: dict[str, dict[str, str]] = {}
    may_skip = files.lenient or any(source.name.lower() == FILE for source in files.sources)
    for found in {found.file: found for found in files.previews}.values():
        table, mapping = _mapping(found, may_skip)
        tables |= {found.file: table} if table else {}
        mappings |= {(table or found.table).name: mapping} if mapping else {}
    completes = all(found.table in COMPLETING for found in files.previews)
    ways = {"new": "As a release of their own", "add": markdown(f"Added to {view.release.name}")}
    way = st.radio("Load the files", list(ways), int(completes), ways.__getitem__, horizontal=True)
    gaia = way == "new" and st.checkbox("Check it against Gaia's reported figures")

    def load() -> None:
        base = view.release if way == "add" else None
        try:
            release = read_sources(
                files.sources, files.name, base=base, tables=tables, mappings=mappings, lenient=files.lenient
            )
            release = renamed_after_adding(base, release) if base else against_gaia(release) if gaia else release
            params.put(release=releases.add_upload(release))
            st.session_state.update(uploads_made=st.session_state.get("uploads_made", 0) + 1, upload_files=None)
        except InputError as error:
            st.session_state["upload_error"] = str(error)

    st.button("Load", type="primary", on_click=load)
