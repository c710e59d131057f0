"""A visitor's embeddings: checked, or scored and put on the boards."""

from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from gaia_core import settings
from gaia_core.embeddings import uploads
from gaia_core.embeddings.boards import sentences
from gaia_core.embeddings.boards.catalog import metric
from gaia_core.embeddings.submissions import names, store
from gaia_core.embeddings.submissions.scorecard import Scorecard
from gaia_core.embeddings.uploads import CheckedUpload, ScoredUpload
from gaia_core.errors import InputError, Problem
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source
from gaia_core.text import phrases
from gaia_core.ui.embeddings import datasets, snapshots
from gaia_core.ui.embeddings.snapshots import Snapshot
from gaia_core.ui.widgets import params, reading, show

_WEAR = (
    "For the host: uploads are unlimited. Every score tells a little about the hidden labels, so a model that is "
    "tuned over many submissions wears down a blind test set. Cap them with serve --max-submissions; 0 allows none."
)


@dataclass
class _Visit:
    """What this tab last sent to one suite came to, and the keys that it was given.

    A click can stop the page at any use of `st.session_state`, but not between storing a name and noting its key here.
    """

    outcome: CheckedUpload | ScoredUpload | InputError | None = None
    keys: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Request:
    source: Source
    model: str
    key: str = field(repr=False)
    modality: str | None
    only_check: bool


def upload(now: Snapshot) -> None:
    """Check or score a visitor's embeddings."""
    most = settings.current().max_submissions
    visits: dict[Path, _Visit] = st.session_state.setdefault("board_visits", {})
    visit = visits.setdefault(now.benchmark.results, _Visit())
    show.heading("1. Embed these samples", 3)
    datasets.datasets(now)
    show.heading("2. Check the file, then score it", 3)
    closed = _why_closed(now, most)
    show.alert(closed)
    if most != 0:
        show.say(
            "Send one row a sample: dataset_id, sample_id, then the numbers of its vector. A check is free, and needs "
            "no name. Scores are public, and replace that name's earlier scores on the same tasks. No file is kept."
        )
        left, right = st.columns([9, 11], gap="medium")  # so that the outcome is in sight of the buttons
        with left:
            request = _form(now, can_score=not closed)
        with right:
            if request:
                _send(now, visit, request, most)
            _show_outcome(now, visit)
    if most is None:
        show.note(_WEAR if now.suite.blind and not now.benchmark.built_in else "")
    elif not closed:
        show.note(f"Uploads left for all visitors together: {most - now.uploads:,} of {most:,}.")


def _why_closed(now: Snapshot, most: int | None) -> str:
    try:
        store.check_room(now.uploads, most)
    except InputError as error:
        return f"{error} Ask the host to score your file."
    return ""


def _form(now: Snapshot, *, can_score: bool) -> _Request | None:
    with st.form("embeddings", enter_to_submit=False):
        file = st.file_uploader("Embeddings, as CSV, TSV, Parquet or npz")
        model = st.text_input("Model name", max_chars=names.LONGEST_NAME, placeholder="By default the file's name")
        key = st.text_input("Its key", type="password", placeholder="None for a new name", autocomplete="off")
        modality = None
        if len(now.suite.modalities) > 1:
            modality = st.selectbox("Modality", now.suite.modalities, None, placeholder="All that the file has")
        with st.container(horizontal=True):
            to_check = st.form_submit_button("Check only")
            to_score = st.form_submit_button("Score", type="primary", disabled=not can_score)
    if not (to_check or to_score):
        return None
    if file is None:
        show.alert("Choose a file first.", "warning")
        return None
    source = Source(file.name, file.getvalue())
    return _Request(source, model.strip() or source.stem, key, modality, only_check=to_check)


def _send(now: Snapshot, visit: _Visit, asked: _Request, most: int | None) -> None:
    visit.outcome = None
    try:
        with snapshots.scoring("Reading the file" if asked.only_check else "Fitting the probe") as progress:
            if asked.only_check:
                visit.outcome = uploads.check(now.suite, asked.source, asked.modality)
                return
            visit.outcome = sent = uploads.upload(
                now.benchmark,
                asked.source,
                asked.model,
                key=asked.key,
                modality=asked.modality,
                most=most,
                progress=progress,
            )
            if isinstance(sent, ScoredUpload) and sent.key:
                visit.keys[sent.model] = sent.key
    except InputError as error:
        visit.outcome = InputError(error.problems)  # without its traceback, which holds the file
    st.rerun()


def _show_outcome(now: Snapshot, visit: _Visit) -> None:
    """Keys stay for as long as the tab does, whatever is sent next."""
    outcome = visit.outcome
    if isinstance(outcome, InputError):
        reading.refusal(outcome)
    elif isinstance(outcome, CheckedUpload):
        _show_check(outcome)
    elif outcome:
        scored = f"{len(outcome.card.scored)} of {phrases.count(outcome.tasks, 'task')}"
        show.lead(f"“{outcome.model}” was scored on {scored}.")
    for model, key in reversed(visit.keys.items()):
        show.alert(
            f"Save the key of “{model}” now. Later uploads under that name need it, and it is gone from here once "
            "you reload or close this tab.",
            "warning",
        )
        st.code(key, None, width="content")
    if isinstance(outcome, ScoredUpload):
        _show_reading(outcome.card.problems, outcome.card.receipt)
        _show_scores(now, outcome)


def _show_check(checked: CheckedUpload) -> None:
    ready = f"{checked.ready} of {phrases.count(checked.tasks, 'task')}"
    show.lead(f"{checked.file} can be scored on {ready}. Nothing was stored, and no submission was used.")
    _show_reading(checked.problems, checked.receipt)
    rows = [(one.id, one.status, *(one.shape or ("none", "none"))) for one in checked.datasets]
    show.facts(("Dataset", "Status", "Samples read", "Dimensions"), rows)


def _show_reading(problems: tuple[Problem, ...], receipt: Receipt | None) -> None:
    if problems:
        reading.refusal(InputError(problems))
    reading.receipts([receipt] if receipt else [])


def _show_scores(now: Snapshot, sent: ScoredUpload) -> None:
    """Problems name datasets and tasks name diseases, so the table does not say which problem cost which task."""
    scored = {result.task_id for result in sent.card.scored}
    boards = [board for board in now.boards.values() if scored & {task.id for task in board.tasks}]
    if boards:
        full = next((board for board in boards if now.standings(board).entry(sent.model)), None)
        place = {"board": (full or boards[0]).id, "view": None if full else "tasks", "model": sent.model}
        st.button(
            "See it on the board", "see_board", type="primary", on_click=params.put, kwargs=place | {"family": None}
        )
    cards = {"Score": sent.card} | ({"Score + HVG": sent.card.with_genes} if sent.card.with_genes else {})
    entered = {result.task_id for result in sent.card.tasks}
    tasks = [task for task in now.suite.tasks.values() if task.id in entered and task.fetched]
    rows = [
        (sentences.task_name(task), metric(task).name, *(_score(card, task.id) for card in cards.values()))
        for task in tasks
        if task.labels
    ]
    show.facts(("Task", "Metric", *cards), rows)
    show.bullets(f"Not counted: {sentences.task_name(task)}. {task.reason}" for task in tasks if not task.labels)


def _score(card: Scorecard, task_id: str) -> str:
    return next((phrases.number(result.score) for result in card.scored if result.task_id == task_id), "not scored")
