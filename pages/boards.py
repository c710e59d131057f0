"""Whose patient embeddings predict clinical outcomes?"""

import streamlit as st

from gaia_core.ui.embeddings import boards, upload
from gaia_core.ui.embeddings import choices as boards_choices
from gaia_core.ui.widgets import params, show

VIEWS = {"ranking": "Ranking", "tasks": "Tasks", "upload": "Add a model", "method": "Method"}


@params.part("suite", "board", "task", "family", "model", "against", "order", "hvg", "view")
def explore() -> None:
    snapshot, choices = boards_choices.start("Embedding boards")
    if not snapshot:
        return
    if not snapshot.boards:
        show.alert("The suite has no task that can be scored.", "warning")
        show.bullets(f"{task.id}, {task.title}. {task.reason}" for task in snapshot.suite.tasks.values())
        return

    with choices:
        board, task = boards_choices.board_and_task(snapshot)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        if task:
            back = {"task": None, "board": board.id}
            st.button("Back to the board", icon=":material/arrow_back:", on_click=params.put, kwargs=back)
        else:
            view = params.segments("View", "view", VIEWS, label_visibility="collapsed")
        downloads = st.container(width="content")

    if task or view != "upload":
        upload.elsewhere(snapshot)
    if task:
        boards.task(snapshot, board, task)
    elif view == "ranking":
        boards.ranking(snapshot, board, downloads)
    elif view == "tasks":
        boards.tasks(snapshot, board)
    elif view == "upload":
        upload.upload(snapshot)
    else:
        boards.method(snapshot, board)
