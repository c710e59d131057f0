"""Testing a visitor's own differential-expression table, and trying it on another pathway."""

from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gaia_core.biology.measured.changes import Changes, read_changes
from gaia_core.biology.measured.columns import changes_grid
from gaia_core.biology.measured.direction import direction_of, pathway_names, retested
from gaia_core.biology.measured.weights import progeny, read_weights
from gaia_core.errors import InputError, Question
from gaia_core.files.asking import Answers
from gaia_core.files.source import MAX_BYTES, MB, Source
from gaia_core.memo import Memo
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, reading, show

_STATE = "own_experiment"
_EXPECTED = {"decrease": "Fall, as after a knock-out or an inhibitor", "increase": "Rise, as after adding a ligand"}
_OF_A_TEST = dict.fromkeys(("row", "reading", "view", "edit", "gene", "pathway", "expect"), "")  # parameters


@dataclass
class _Form:
    """What has come of the files so far. They are read once, when a file or an answer about it changes."""

    turn: int = 0  # rises with each test, which empties the boxes
    read_for: object = None  # the files and answers of the last reading
    answers: dict[str, str] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    source: Source | None = None
    changes: Changes | None = None
    weights: Release | None = None
    error: InputError | None = None

    def key(self, name: str) -> str:
        return f"{_STATE}_{name}_{self.turn}"

    def read(self, table: UploadedFile, weights: UploadedFile | None) -> None:
        inputs = table.file_id, weights and weights.file_id, dict(self.answers)
        if inputs == self.read_for:
            return
        self.changes = self.weights = self.error = None
        answers = Answers.of(self.answers)
        try:
            with st.spinner("Reading the table"):
                self.weights = (
                    read_weights(Source(weights.name, weights.getvalue(), answers=answers)) if weights else progeny()
                )
                self.source = Source(table.name, table.getvalue(), answers=answers)
                self.changes = read_changes(changes_grid(self.source))
        except Question as question:
            self.questions[question.key] = question.with_traceback(None)
        except InputError as error:
            self.error = error.with_traceback(None)
        self.read_for = inputs

    def forget_answers(self) -> None:
        """An answer is about one file, so it never passes to the next."""
        self.answers, self.questions = {}, {}

    def answer(self, key: str) -> None:
        """The questions that came after this one may not arise any more."""
        earlier = list(self.questions)[: list(self.questions).index(key)]
        self.questions = {name: self.questions[name] for name in (*earlier, key)}
        self.answers = {name: answer for name, answer in self.answers.items() if name in earlier}
        if answer := st.session_state[self.key(key)]:
            self.answers[key] = answer

    def test(self) -> None:
        pathway, expect = (st.session_state.get(self.key(name)) for name in ("pathway", "expect"))
        if not (self.changes and self.weights and pathway and expect):
            self.error = InputError("Choose the pathway, and the way that it should move.")
            return
        try:
            page.keep(direction_of(self.changes, self.weights, pathway, expect, self.source).release, **_OF_A_TEST)
        except InputError as error:
            self.error = error.with_traceback(None)
            return
        self.changes = None  # so that a second click keeps nothing more
        st.session_state[_STATE] = _Form(self.turn + 1)


def own_experiment(title: str = "Test your own experiment") -> None:
    """The upload, and the two things to know of it. The result opens as a release of the visitor's own."""
    form: _Form = st.session_state.setdefault(_STATE, _Form())
    with st.expander(title, icon=":material/upload:", key=form.key("box")):
        left, right = st.columns([3, 2])
        limit = MAX_BYTES // MB
        label = "All genes' results from DESeq2, edgeR or limma, as they were saved"
        table = left.file_uploader(label, key=form.key("table"), on_change=form.forget_answers, max_upload_size=limit)
        weights = right.file_uploader(
            "Pathway weights, if not PROGENy's", key=form.key("weights"), max_upload_size=limit
        )
        outcome = st.container()
        if table:
            with outcome:
                form.read(table, weights)
                _outcome(form)
        else:
            with outcome:
                show.note("It needs gene symbols and log fold changes. The result is kept for this browser alone.")
        if form.weights:  # these stay while a refused file is replaced
            left, right = st.columns([3, 2])
            left.selectbox("Pathway", pathway_names(form.weights), None, key=form.key("pathway"))
            right.radio("It should", list(_EXPECTED), None, _EXPECTED.__getitem__, key=form.key("expect"))
            st.button("Test it", type="primary", on_click=form.test, disabled=not (table and form.changes))


def _outcome(form: _Form) -> None:
    for key, question in form.questions.items():
        if key not in form.answers:
            show.alert(str(question.cause), "warning")
        labels = {option.answer: f"{option.answer}. {option.meaning}".removesuffix(". ") for option in question.options}
        st.selectbox(
            markdown(phrases.label(key.replace(":", ": "))),
            list(labels),
            None,
            labels.__getitem__,
            key=form.key(key),
            placeholder="Choose which is meant",
            on_change=form.answer,
            args=(key,),
        )
    if form.error:
        reading.refusal(form.error, "experiment_errors")
    if form.changes:
        reading.receipts([form.changes.receipt])


def _recent_tests(release: Release) -> Memo:
    """Each test holds all of the genes, so only the last two are kept."""
    return Memo(2)


def _retested(release: Release, key: str, pathway: str, expect: str) -> View:
    return View(key, retested(release, pathway, expect))


def chosen_pathway(view: View, first: tuple[str, str]) -> View | None:
    """One experiment on the pathway and in the direction that the URL names, or else as it was `first` tested."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pathway = params.select("Pathway", "pathway", view.get(pathway_names), first[0], width=240) or first[0]
        expect = params.segments("It should", "expect", {"decrease": "Fall", "increase": "Rise"}, default=first[1])
        if (pathway, expect) == first:
            return view
        try:
            other = view.get(_recent_tests)(_retested, view.release, view.key, pathway, expect)
        except InputError as error:
            show.alert(str(error), "error")
            return None
        if st.button("Keep this test too", icon=":material/bookmark_add:"):
            page.keep(other.release, **_OF_A_TEST)
            st.rerun()
    show.note(f"Other pages and the release's own download show the test of {first[0]}, unless you keep this one.")
    return other
