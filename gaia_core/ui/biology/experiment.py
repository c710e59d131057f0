"""Testing a visitor's own differential-expression table."""

from dataclasses import dataclass, field, replace

import streamlit as st

from gaia_core.biology.measured.changes import Changes, read_changes
from gaia_core.biology.measured.columns import changes_grid
from gaia_core.biology.measured.direction import direction_of, pathway_names
from gaia_core.biology.measured.weights import progeny, read_weights
from gaia_core.errors import Ambiguous, InputError
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.widgets import reading, show

_STATE = "own_experiment"
_EXPECTED = {"decrease": "Fall, as after a knock-out or an inhibitor", "increase": "Rise, as after adding a ligand"}


@dataclass
class _Form:
    """What has come of the files so far. They are read once, when a file or an answer about it changes."""

    turn: int = 0  # rises with each test, which empties the boxes
    source: Source | None = None
    changes: Changes | None = None
    weights: Release | None = None
    questions: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by setting, where two readings fit
    error: InputError | None = None

    def key(self, name: str) -> str:
        return f"{_STATE}_{name}_{self.turn}"

    def answer(self, setting: str) -> str:
        return (st.session_state.get(self.key(setting)) or "") if setting in self.questions else ""

    def read(self) -> None:
        table, weights = (st.session_state.get(self.key(name)) for name in ("table", "weights"))
        self.source = self.changes = self.weights = self.error = None
        if not table:
            return
        try:
            self.source = Source(table.name, table.getvalue())
            grid = changes_grid(replace(self.source, sheet=self.answer("sheet")))
            self.changes = read_changes(grid, self.answer("gene_column"), self.answer("change_column"))
            self.weights = read_weights(Source(weights.name, weights.getvalue())) if weights else progeny()
        except InputError as error:
            self.error = error.with_traceback(None)
            if isinstance(error, Ambiguous) and not self.changes:
                self.questions[error.setting] = error.options

    def read_anew(self) -> None:
        self.questions = {}
        self.read()

    def test(self) -> None:
        pathway, expect = (st.session_state[self.key(name)] for name in ("pathway", "expect"))
        if not (self.changes and self.weights and pathway and expect):
            self.error = InputError("Choose the pathway, and the way that it should move.")
            return
        try:
            release = direction_of(self.changes, self.weights, pathway, expect, self.source).release
            page.keep(release, row="", reading="", view="", edit="")
        except InputError as error:
            self.error = error.with_traceback(None)
            return
        st.session_state[_STATE] = _Form(self.turn + 1)


def own_experiment() -> None:
    """The upload, and the two things to know of it. The result opens as a release of the visitor's own."""
    form: _Form = st.session_state.setdefault(_STATE, _Form())
    with st.expander("Test your own experiment", icon=":material/upload:", key=form.key("box")):
        left, right = st.columns([3, 2])
        limit = MAX_BYTES // MB
        label = "All genes' results from DESeq2, edgeR or limma, as they were saved"
        table = left.file_uploader(label, key=form.key("table"), on_change=form.read_anew, max_upload_size=limit)
        label = "Pathway weights, if not PROGENy's"
        right.file_uploader(label, key=form.key("weights"), on_change=form.read, max_upload_size=limit)
        if not table:
            show.note("It needs gene symbols and log fold changes. The result is kept for this browser alone.")
            return
        if form.error:
            reading.refusal(form.error, "experiment_errors")
        for setting, options in form.questions.items():
            st.selectbox(phrases.label(setting), options, None, key=form.key(setting), on_change=form.read)
        if form.changes and form.weights:
            reading.receipts([form.changes.receipt])
            left, right = st.columns([3, 2])
            left.selectbox("Pathway", pathway_names(form.weights), None, key=form.key("pathway"))
            right.radio("It should", list(_EXPECTED), None, _EXPECTED.__getitem__, key=form.key("expect"))
            st.button("Test it", type="primary", on_click=form.test)
