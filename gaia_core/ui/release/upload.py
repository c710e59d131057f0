"""Loading a visitor's own files, as a release or on top of the one on screen."""

from dataclasses import dataclass, field, replace
from functools import partial
from secrets import token_hex
from typing import Any

import streamlit as st

from gaia_core.built_in.opening import against_gaia
from gaia_core.errors import InputError, Question
from gaia_core.files.source import Source
from gaia_core.release.folder import read_sources
from gaia_core.release.gather import gather_sources
from gaia_core.release.merge import renamed_after_adding
from gaia_core.release.model import Release
from gaia_core.release.preview import previews
from gaia_core.text.markup import markdown
from gaia_core.ui.release.matching import Matching
from gaia_core.ui.state import releases, uploads
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import filebox, params, reading

MOST_OPEN = 2  # files whose column matches are shown unasked
_SLOT = "tables"  # of the draft, on the shelf


@dataclass
class TablesDraft:
    """A browser's files until they are loaded, and what it has said about them. It outlasts a reload."""

    sources: dict[str, Source] = field(default_factory=dict)  # by name
    matchings: list[Matching] = field(default_factory=list)
    earlier: list[Matching] = field(default_factory=list)  # of files that were closed, for those that correct them
    questions: dict[tuple[str, str], Question] = field(default_factory=dict)  # by the file's name and the key
    error: InputError | None = None
    can_be_read: bool = True
    is_whole: bool = False  # whether the files are a release already
    way: str = ""  # "new" or "add", once the visitor has said
    is_against_gaia: bool = False
    is_load_asked: bool = False
    key: str = field(default_factory=token_hex)  # of its widgets

    @property
    def only_adds(self) -> bool:
        """Whether the files mean nothing without a release to add them to, as a sample sheet does not."""
        return not self.is_whole and all(item.table.completion for item in self.matchings if item.table)

    def set_files(self, sources: dict[str, Source]) -> None:
        """Look into the files once, when they change."""
        self.sources, self.error, self.can_be_read = sources, None, True
        self.questions = {
            (name, key): question
            for (name, key), question in self.questions.items()
            if name in sources and key in sources[name].answers.by_key
        }
        self.earlier = [*{item.preview.file: item for item in (*self.earlier, *self.matchings)}.values()][-20:]
        try:
            gathered = gather_sources(sources.values())
            self.is_whole = gathered.is_stored or bool(gathered.manifest().studies)
            self.matchings = [Matching(preview, self.earlier) for preview in previews(sources.values())]
        except InputError as error:
            self.matchings, self.can_be_read = [], False
            self.refuse(error)

    def refuse(self, error: InputError) -> None:
        """Keep an error to show, or a question to ask."""
        self.error = error.with_traceback(None)
        if isinstance(error, Question):
            named = [name for name in self.sources if error.cause.file.startswith(name)]
            unanswered = [name for name, source in self.sources.items() if error.key not in source.answers.by_key]
            if names := [name for name in named if name in unanswered] or unanswered:  # it may be a file in a zip
                self.questions[max(names, key=len), error.key], self.error = error, None

    def answer(self, name: str, key: str, answer: str) -> None:
        """Settle a question, and go on with the load that it stopped."""
        source, was_loading = self.sources[name], self.can_be_read
        self.set_files(self.sources | {name: replace(source, answers=source.answers.adding({key: answer}))})
        self.is_load_asked = was_loading

    def release(self, base: Release | None) -> Release:
        sources = list(self.sources.values())
        tables = {item.preview.file: item.table for item in self.matchings if item.is_declared or item.changes}
        mappings = {item.preview.file: item.changes for item in self.matchings if item.table and item.changes}
        name = sources[0].stem if len(sources) == 1 else "upload"
        release = read_sources(sources, name, base=base, tables=tables, mappings=mappings)
        if base:
            return renamed_after_adding(base, release)
        return against_gaia(release) if self.is_against_gaia else release


def _draft() -> TablesDraft:
    draft = uploads.shelf.open(uploads.owner(), _SLOT)
    return draft if isinstance(draft, TablesDraft) else TablesDraft()


def _hold(draft: TablesDraft, sources: dict[str, Source]) -> None:
    uploads.shelf.keep_draft(uploads.owner(), _SLOT, sum(source.size for source in sources.values()), draft)
    draft.set_files(sources)


def _take(sources: list[Source]) -> None:
    """A file replaces one of the same name, and is read with the same answers."""
    draft = _draft()
    held = dict(draft.sources)
    for source in sources:
        held[source.name] = replace(source, answers=held.get(source.name, source).answers)
    _hold(draft, held)


def _close(name: str) -> None:
    draft = _draft()
    _hold(draft, {other: source for other, source in draft.sources.items() if other != name})
    if not draft.sources:
        draft.way, draft.is_against_gaia = "", False


def uploader(view: View) -> None:
    """Take files, show how they are read, and keep them as a release."""
    label = "Tables (CSV, TSV, Excel, Parquet, JSONL), a zip, a sample sheet, GEO series files, regions or cells"
    filebox.box(label, "upload", _take, several=True)
    if not (draft := _draft()).sources:
        return
    filebox.held(draft.sources, "upload", _close)
    if draft.can_be_read:
        for matching in draft.matchings:
            matching.ask(expanded=len(draft.matchings) <= MOST_OPEN and not draft.is_whole)
        _offer(view, draft)
    for (name, key), question in list(draft.questions.items()):
        answer = draft.sources[name].answers.by_key.get(key)
        reading.ask(question, f"{draft.key}_{name}", partial(draft.answer, name, key), answer)
    if draft.error:
        reading.refusal(draft.error, "upload_errors")


def _offer(view: View, draft: TablesDraft) -> None:
    def bound(name: str, value: object) -> dict[str, Any]:
        key = f"{draft.key}_{name}"
        st.session_state[key] = value
        return {"key": key, "on_change": lambda: setattr(draft, name, st.session_state[key])}

    ways = {"new": "As a release of their own", "add": markdown(f"Added to {view.release.name}")}
    way = draft.way or ("add" if draft.only_adds else "new")
    st.radio("Load the files", list(ways), 0, ways.__getitem__, horizontal=True, **bound("way", way))
    if way == "new":
        st.checkbox("Check it against Gaia's reported figures", **bound("is_against_gaia", draft.is_against_gaia))
    has_clashes = any(matching.clashes for matching in draft.matchings)
    st.button("Load", type="primary", on_click=setattr, args=(draft, "is_load_asked", True), disabled=has_clashes)
    if draft.is_load_asked and not has_clashes:
        _load(draft, view.release if way == "add" else None)


def _load(draft: TablesDraft, base: Release | None) -> None:
    """A click elsewhere meanwhile starts the page again, and so this too: the request stands until it is met."""
    try:
        with st.spinner("Reading the files"):
            release = draft.release(base)
        owner = uploads.owner()
        key = releases.add_upload(release)
    except InputError as error:
        draft.is_load_asked = False
        draft.refuse(error)
    else:
        uploads.shelf.remove(owner, _SLOT)
        params.put(release=key)
        st.rerun()
