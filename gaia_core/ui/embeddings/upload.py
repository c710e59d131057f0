"""A visitor's embeddings: checked, or scored and put on the boards."""

from collections.abc import Mapping
from concurrent.futures import wait

import streamlit as st

from gaia_core import settings
from gaia_core.embeddings.boards import sentences
from gaia_core.embeddings.boards.catalog import metric
from gaia_core.embeddings.submissions import names, store
from gaia_core.embeddings.submissions.scorecard import Scorecard
from gaia_core.embeddings.uploads import CheckedUpload, ScoredUpload
from gaia_core.errors import InputError, Problem, Question
from gaia_core.files.asking import Answers
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.embeddings import datasets, submissions
from gaia_core.ui.embeddings.snapshots import Snapshot
from gaia_core.ui.embeddings.submissions import Request, Sender
from gaia_core.ui.state import polling
from gaia_core.ui.state.uploads import HOURS, owner
from gaia_core.ui.widgets import params, reading, show


def upload(snapshot: Snapshot) -> None:
    """Check or score a visitor's embeddings."""
    most = settings.current().max_submissions
    show.heading("1. Embed these samples", 3)
    datasets.datasets(snapshot)
    show.heading("2. Check the file, then score it", 3)
    closed = _why_closed(snapshot, most)
    show.alert(closed)
    if most == 0:
        return
    show.say(
        "Send one row a sample: dataset_id, sample_id, then the numbers of its vector. A check is free, and needs "
        "no name. Scores are public, and replace that name's earlier scores on the same tasks. No file is kept."
    )
    left, right = st.columns([9, 11], gap="medium")  # so that the outcome is in sight of the buttons
    with left:
        _form(snapshot, can_score=not closed)
    if most is not None and not closed:
        show.note(f"Uploads left for all visitors together: {most - snapshot.uploads:,} of {most:,}.")
    with right:
        show.alert(st.session_state.pop("board_refusal", ""), "warning")
        sender = submissions.sender(owner(), snapshot.benchmark)
        if sender.is_working:
            _wait_for(sender)
        if isinstance(sender.outcome, ScoredUpload) and not snapshot.is_current:
            st.rerun()
        _show_outcome(snapshot, sender)


def elsewhere(snapshot: Snapshot) -> None:
    """On the other views: how far this browser's submission has got, and the way to a result that it has not seen."""
    sender = submissions.sender(owner(), snapshot.benchmark)

    @st.fragment(run_every=1)
    def watch() -> None:
        polling.mark()
        if not sender.is_working:
            st.rerun()
        st.progress(sender.share, markdown(sender.status))

    with st.container(horizontal=True, vertical_alignment="center"):
        if sender.is_working:
            watch()
        elif sender.outcome and not sender.is_seen and not sender.only_check:
            if isinstance(sender.outcome, ScoredUpload) and not snapshot.is_current:
                st.rerun()
            how = "was scored" if isinstance(sender.outcome, ScoredUpload) else "could not be scored"
            show.alert(f"“{sender.model}” {how}.")
            label = "See its result and key" if getattr(sender.outcome, "key", "") else "See the result"
            st.button(label, "see_result", type="primary", on_click=params.put, kwargs={"view": "upload", "task": None})


def _why_closed(snapshot: Snapshot, most: int | None) -> str:
    try:
        store.check_room(snapshot.uploads, most)
    except InputError as error:
        return f"{error} Ask the host to score your file."
    return ""


def _form(snapshot: Snapshot, *, can_score: bool) -> None:
    with st.form("embeddings", enter_to_submit=False):
        st.file_uploader("Embeddings, as CSV, TSV, Parquet or npz", key="board_file")
        usual = "By default the file's name"
        st.text_input("Model name", key="board_name", max_chars=names.LONGEST_NAME, placeholder=usual)
        st.text_input(
            "Its key", key="board_key", type="password", placeholder="None for a new name", autocomplete="off"
        )
        if len(snapshot.suite.modalities) > 1:
            st.selectbox(
                "Modality", snapshot.suite.modalities, None, key="board_modality", placeholder="All that the file has"
            )
        with st.container(horizontal=True):
            st.form_submit_button("Check only", on_click=_send, args=(snapshot, True))
            st.form_submit_button(
                "Score", type="primary", disabled=not can_score, on_click=_send, args=(snapshot, False)
            )


def _send(snapshot: Snapshot, only_check: bool, answers: Mapping[str, str] | None = None) -> None:
    """A callback, so that the work starts before anything is drawn. A file keeps its answers."""
    state = st.session_state
    if (file := state.get("board_file")) is None:
        state["board_refusal"] = "Choose a file first."
        return
    answered = state.setdefault("board_answers", {}).setdefault(file.file_id, {})
    answered.update(answers or {})
    source = Source(file.name, file.getvalue(), answers=Answers.of(answered))
    model, most = state["board_name"].strip() or source.stem, settings.current().max_submissions
    request = Request(
        snapshot.benchmark, source, model, state["board_key"], state.get("board_modality"), only_check, most
    )
    try:
        submissions.send(owner(), request)
    except InputError as error:
        state["board_refusal"] = str(error)


def _wait_for(sender: Sender) -> None:
    assert sender.job
    bar = st.empty()
    while wait([sender.job], timeout=0.25).not_done:
        with bar.container():
            st.progress(sender.share, markdown(sender.status))
            show.note(
                "" if sender.only_check else "You can leave this page. The result will wait here for this browser."
            )
    bar.empty()


def _show_outcome(snapshot: Snapshot, sender: Sender) -> None:
    """Keys stay for as long as the browser's uploads do, whatever is sent next."""
    outcome = sender.outcome
    if isinstance(outcome, Question):
        reading.ask(
            outcome, f"board_{sender.sent}", lambda answer: _send(snapshot, sender.only_check, {outcome.key: answer})
        )
    elif isinstance(outcome, InputError):
        reading.refusal(outcome)
    elif isinstance(outcome, CheckedUpload):
        _show_check(outcome)
    elif outcome:
        scored = f"{len(outcome.card.scored)} of {phrases.count(outcome.tasks, 'task')}"
        show.lead(f"“{outcome.model}” was scored on {scored}.")
    for model, key in reversed(list(sender.keys.items())):
        show.alert(
            f"Save the key of “{model}” now. Later uploads under that name need it, and this browser keeps it only "
            f"until {HOURS} hours after your last visit, or until the server restarts.",
            "warning",
        )
        st.code(key, None, width="content")
    if isinstance(outcome, ScoredUpload):
        _show_reading(outcome.card.problems, outcome.card.receipt)
        _show_scores(snapshot, outcome)
    sender.is_seen = True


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


def _show_scores(snapshot: Snapshot, sent: ScoredUpload) -> None:
    """Problems name datasets and tasks name diseases, so the table does not say which problem cost which task."""
    scored = {result.task_id for result in sent.card.scored}
    boards = [board for board in snapshot.boards.values() if scored & {task.id for task in board.tasks}]
    if boards:
        full = next((board for board in boards if snapshot.standings(board).entry(sent.model)), None)
        place = {"board": (full or boards[0]).id, "view": None if full else "tasks", "model": sent.model}
        st.button(
            "See it on the board", "see_board", type="primary", on_click=params.put, kwargs=place | {"family": None}
        )
    cards = {"Score": sent.card} | ({"Score + HVG": sent.card.with_genes} if sent.card.with_genes else {})
    entered = {result.task_id for result in sent.card.tasks}
    tasks = [task for task in snapshot.suite.tasks.values() if task.id in entered and task.fetched]
    rows = [
        (sentences.task_name(task), metric(task).name, *(_score(card, task.id) for card in cards.values()))
        for task in tasks
        if task.labels
    ]
    show.facts(("Task", "Metric", *cards), rows)
    show.bullets(f"Not counted: {sentences.task_name(task)}. {task.reason}" for task in tasks if not task.labels)


def _score(card: Scorecard, task_id: str) -> str:
    return next((phrases.number(result.score) for result in card.scored if result.task_id == task_id), "not scored")
