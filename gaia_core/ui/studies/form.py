"""Making a study from a visitor's table, and editing it later. The reading is shown as the choices change."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.files.source import Source
from gaia_core.release.model import Release
from gaia_core.release.writer import release_files, zip_bytes
from gaia_core.studies.patients import patients_of
from gaia_core.studies.reading import HEADERS, roles
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.state import releases, uploads
from gaia_core.ui.state.releases import View
from gaia_core.ui.studies.draft import TISSUE, Extra, StudyDraft
from gaia_core.ui.studies.fields import LABELS, Fields
from gaia_core.ui.widgets import filebox, params, reading, show

_NEW = "new study"  # its draft's place on the shelf


def edit_link(view: View) -> None:
    """A link to the form, for a study that was made there."""
    if view.draft:
        page.link("data", "Edit study", "edit", release=view.key, load="study", edit=view.key)


def forget(upload: str) -> None:
    """Close the drafts of this upload, so that its table goes with it."""
    for slot in (_NEW, _slot(upload)):
        if (draft := _kept(slot)) and draft.upload == upload:
            uploads.shelf.remove(uploads.owner(), slot)


def _slot(upload: str = "") -> str:
    """Where the shelf has the draft on screen. An edit has a place of its own, and so displaces no new table."""
    view = releases.ready(upload or params.get("edit"))
    return f"edit of {view.key}" if view and view.draft else _NEW


def _kept(slot: str) -> StudyDraft | None:
    draft = uploads.shelf.open(uploads.owner(), slot)
    return draft if isinstance(draft, StudyDraft) else None


def _current() -> StudyDraft | None:
    """The draft of the study that the URL asks to edit, or else that of the latest new table."""
    view = releases.ready(params.get("edit"))
    if view and isinstance(view.draft, StudyDraft) and not _kept(_slot()):
        uploads.shelf.keep_draft(uploads.owner(), _slot(), 0, view.draft.copy())
    return _kept(_slot())


def _keep(draft: StudyDraft) -> None:
    uploads.shelf.keep_draft(uploads.owner(), _slot(), draft.size, draft)


def _take_table(sources: list[Source]) -> None:
    earlier = _current()
    _keep(earlier.with_table(sources[0], is_edit=_slot() != _NEW) if earlier else StudyDraft(sources[0]))


def _close(_name: str) -> None:
    uploads.shelf.remove(uploads.owner(), _slot())
    params.put(edit=None)


def form() -> None:
    """The whole form."""
    draft = _current()
    formats = "CSV, TSV, a workbook, Parquet or JSONL"
    label = f"A table with a row a patient: {formats}"
    if draft:
        label = "A corrected table, or that of another study" if _slot() == _NEW else "A corrected table"
    filebox.box(label, "study_file", _take_table)
    if not draft:
        return
    filebox.held([draft.source.name], "study_file", _close)
    try:
        if release := _release(draft):
            _show_reading(release)
            _offer(draft, release)
    except InputError as error:
        reading.refusal(error, "study_errors", LABELS)


def _release(draft: StudyDraft) -> Release | None:
    """Draw the fields, and make the release that they describe."""
    size_before, ask = draft.size, reading.Asker(f"study_{draft.key}", draft.answers)
    if not (table := ask(draft.table)):
        return None
    if draft.size != size_before:
        _keep_or_close(draft)
    grid, fields = table.given.grid, Fields(draft, table)
    size = f"{phrases.count(len(grid.cells), 'row')} and {phrases.count(len(grid.headers), 'column')}"
    show.note(f"{grid.file} has {size}. Roles are first proposed from its headers and values: check each.")
    choices, tissue_scores = fields.patients(), []
    columns: dict[str, str] = {}
    with fields.section("Regions and cells", is_used=any(draft.extras[kind] for kind in TISSUE)):
        show.note("With these, a score can be a region's measurement or a cell type's share.")
        for kind in TISSUE:
            _extra_files(draft, kind, several=kind == "cells")
            if draft.extras[kind]:
                if not (proposal := ask(partial(draft.tissue_columns, kind))):
                    return None
                columns |= fields.tissue_columns(kind, *proposal)
    if any(draft.extras[kind] for kind in TISSUE):
        with st.spinner("Reading the regions and cells"):
            scored = replace(
                choices, scores=tuple(draft.fields.get("scores", ())), missing=tuple(draft.fields.get("missing", ()))
            )
            if not (tissue := ask(partial(draft.tissue, scored, columns))):
                return None
        tissue_scores = [*tissue.measurements, *tissue.unread_columns, *tissue.cell_types]
    choices = fields.roles(choices, tissue_scores)
    with fields.section("The paper's figures, to check them", is_used=bool(draft.extras["reported"])):
        show.note("A table of claim and value, and optionally n. A claim reads like study.score.auc@site:Leeds.")
        _extra_files(draft, "reported")
    return ask(partial(draft.release, table, choices, columns, fields.is_simulated()))


def _keep_or_close(draft: StudyDraft) -> None:
    """An open table takes more memory than its file did, and may not fit."""
    try:
        _keep(draft)
    except InputError:
        _close(draft.source.name)
        raise


def _extra_files(draft: StudyDraft, kind: Extra, *, several: bool = False) -> None:
    def take(sources: list[Source]) -> None:
        before = draft.extras[kind]
        draft.extras[kind] = (before if several else {}) | {source.name: source for source in sources}
        try:
            _keep(draft)
        except InputError:
            draft.extras[kind] = before
            raise

    def remove(name: str) -> None:
        draft.extras[kind].pop(name, None)

    filebox.box(LABELS[kind], f"study_{kind}", take, several=several)
    filebox.held(draft.extras[kind], f"study_{kind}", remove)


def _show_reading(release: Release) -> None:
    patients, figures = patients_of(release, release.manifest.studies[0]), len(release.manifest.reported)
    show.heading("How it will be read", 3)
    show.say(f"{patients.summary()}.", f"{phrases.count(figures, 'reported figure')} to check." if figures else "")
    reading.notices(release.notices, LABELS)
    show.facts(HEADERS, roles(patients))
    reading.receipts([replace(receipt, left_out=(), unusual=()) for receipt in release.receipts])  # those are above


def _offer(draft: StudyDraft, release: Release) -> None:
    """Auditing a draft again replaces its study, under the same name and links."""
    earlier = releases.ready(draft.upload)
    with st.container(horizontal=True):
        is_asked = st.button("Update this study" if earlier else "Audit this study", "study_audit", type="primary")
        is_copy = bool(earlier) and st.button("Audit as a new study")
        st.download_button(
            "Download the release",
            lambda: zip_bytes(release_files(release)),
            f"{release.manifest.studies[0].name}.zip",
            on_click="ignore",
            icon=":material/download:",
        )
    if is_asked or is_copy:
        audited, replacing = draft.copy(), "" if is_copy else draft.upload
        key = releases.add_upload(release, replacing=replacing, draft=audited, draft_bytes=draft.size)
        draft.upload = audited.upload = key
        slot = _slot()
        forget(key)  # any other draft of it is outdated
        if slot == _NEW or not is_copy:
            uploads.shelf.keep_draft(uploads.owner(), slot, 0, draft)  # its files now count with the study
        else:
            uploads.shelf.remove(uploads.owner(), slot)
        page.go("study", release=key)
