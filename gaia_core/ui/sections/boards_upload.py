"""A visitor's embeddings, scored and put on the boards."""

import streamlit as st

from gaia_core import settings
from gaia_core.errors import InputError
from gaia_core.files.source import Source
from gaia_core.probe import benchmark
from gaia_core.probe.submissions import names, store
from gaia_core.probe.submissions.scoring import Scorecard
from gaia_core.probe.suite import example
from gaia_core.probe.suite.folder import METRIC_NAMES
from gaia_core.text import phrases
from gaia_core.ui.state import snapshots
from gaia_core.ui.state.snapshots import Snapshot
from gaia_core.ui.widgets import params, show

_TYPES = ["csv", "tsv", "txt", "gz", "parquet", "npz"]
_OUTCOME = "boards_outcome"
_WEAR = (
    "For the host: uploads are unlimited. Every score tells a little about the hidden labels, so a model that is "
    "tuned over many submissions wears down a blind test set. Cap them with serve --max-submissions; 0 allows none."
)


def upload(now: Snapshot) -> None:
    most = settings.current().max_submissions
    if outcome := st.session_state.get(_OUTCOME):
        _show_outcome(now, *outcome)
    try:
        store.check_room(now.uploads, most)
    except InputError as error:
        show.alert(f"{error} Ask the host to score your file.")
        return
    show.say(
        "Send one row a sample: dataset_id, sample_id, then the numbers of its vector. The scores become public "
        "under the name that you give, and replace that name's earlier scores on the same tasks. The file is not kept."
    )
    _form(now, most)
    if now.benchmark.is_example:
        file = now.suite.folder / example.SUBMISSION
        label = "Download a simulated submission to try"
        st.download_button(
            label,
            file.read_bytes,
            "simulated_submission.csv",
            "text/csv",
            key="download_submission",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
    show.note(_WEAR if most is None else f"Uploads left for all visitors together: {most - now.uploads:,} of {most:,}.")


def _form(now: Snapshot, most: int | None) -> None:
    with st.form("embeddings"):
        with st.container(horizontal=True):
            model = st.text_input("Model name", max_chars=names.LONGEST_NAME, placeholder="By default the file's name")
            modality = st.selectbox("Modality", now.suite.modalities, None, placeholder="All that the file has")
        file = st.file_uploader("Embeddings", _TYPES)
        sent = st.form_submit_button("Score", type="primary")
    if not sent:
        return
    if file is None:
        show.alert("Choose a file first.", "warning")
        return
    source = Source(file.name, file.getvalue())
    st.session_state.pop(_OUTCOME, None)
    try:
        name = names.model_name(model or source.stem)
        with snapshots.scoring("Fitting the probe") as progress:
            card = benchmark.upload(now.benchmark, source, name, modality, most, progress)
            st.session_state[_OUTCOME] = (name, card, "")
    except InputError as error:
        st.session_state[_OUTCOME] = ("", None, str(error))
    st.rerun()


def _show_outcome(now: Snapshot, model: str, card: Scorecard | None, error: str) -> None:
    """Problems name datasets, so they are listed apart from the tasks, which name diseases."""
    if card is None:
        show.alert(error, "error")
        return
    show.lead(f"“{model}” was scored on {len(card.scored)} of {phrases.count(len(card.tasks), 'task')}.")
    if card.problems:
        show.alert(str(InputError(card.problems)), "error")
    scored = {result.task_id for result in card.scored}
    boards = [board for board in now.boards.values() if scored & {task.id for task in board.tasks}]
    if boards:
        full = [board for board in boards if any(e.model == model for e in now.standings(board.tasks).ranked)]
        place = {"board": (full or boards)[0].id, "view": None if full else "tasks", "model": model, "family": None}
        st.button("See it on the board", "see_board", type="primary", on_click=params.put, kwargs=place)
    rows = [
        (
            f"{result.task_id}: {now.suite.tasks[result.task_id].title}",
            result.status,
            f"{METRIC_NAMES[result.metric]} {phrases.number(result.score)}"
            if result.status == "scored"
            else "See the problems above."
            if result.status == "invalid"
            else result.detail,
        )
        for result in card.tasks
        if result.task_id in now.suite.tasks
    ]
    show.facts(("Task", "Status", "Score"), rows)
