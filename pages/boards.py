"""Whose patient embeddings predict clinical outcomes?"""

import streamlit as st

from gaia_core.probe.boards.tables import SIMULATED_NOTE
from gaia_core.ui.sections import boards, boards_upload
from gaia_core.ui.state import snapshots
from gaia_core.ui.widgets import params, show

VIEWS = {"ranking": "Ranking", "tasks": "Tasks", "upload": "Add a model", "method": "Method"}

st.title("Embedding boards", anchor=False)


@params.part("board", "task", "family", "model", "view")
def explore() -> None:
    with st.container():  # one place for the passing progress bar, so that nothing below it moves
        now = snapshots.snapshot()
        if now.mark:
            show.alert(SIMULATED_NOTE, "warning")
        else:
            show.note("These scores are on the host's own suite of cohorts, whichever release is chosen.")
    if not now.boards:
        show.alert("The suite has no task that can be scored.", "warning")
        show.bullets(f"{task.id}, {task.title}. {task.reason}" for task in now.suite.tasks.values())
        return

    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {id: board.title for id, board in now.boards.items()}
        home = next((id for id, board in now.boards.items() if params.get("task") in board.listed), next(iter(titles)))
        board = now.boards[params.select("Board", "board", titles, home, clears=("task", "family"), width=290) or home]
        names = {id: f"{id}: {task.title}" for id, task in board.listed.items()}
        task = params.select("Task", "task", names, placeholder="All of this board", width=290)
        if task:
            st.button(
                "Back to the board",
                icon=":material/arrow_back:",
                on_click=params.put,
                kwargs={"task": None, "board": board.id},
            )
        else:
            view = params.segments("View", "view", VIEWS, label_visibility="collapsed")

    if task:
        boards.task(now, board.listed[task])
    elif view == "ranking":
        boards.ranking(now, board)
    elif view == "tasks":
        boards.tasks(now, board)
    elif view == "upload":
        boards_upload.upload(now)
    else:
        boards.method(now)
