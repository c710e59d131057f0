"""Whose patient embeddings predict clinical outcomes?"""

import streamlit as st

from gaia_core.ui.embeddings import boards, upload
from gaia_core.ui.embeddings import choices as boards_choices
from gaia_core.ui.widgets import params, show

VIEWS = {"ranking": "Ranking", "tasks": "Tasks", "upload": "Add a model", "method": "Method"}


@params.part("suite", "board", "task", "family", "model", "against", "order", "hvg", "view")
def explore() -> None:
    now, choices = boards_choices.start("Embedding boards")
    if not now:
        return
    if not now.boards:
        show.alert("The suite has no task that can be scored.", "warning")
        show.bullets(f"{task.id}, {task.title}. {task.reason}" for task in now.suite.tasks.values())
        return

    with choices:
        board, task = boards_choices.board_and_task(now)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        if task:
            back = {"task": None, "board": board.id}
            st.button("Back to the board", icon=":material/arrow_back:", on_click=params.put, kwargs=back)
        else:
            view = params.segments("View", "view", VIEWS, label_visibility="collapsed")
        downloads = st.container(width="content")

    if task:
        boards.task(now, board, task)
    elif view == "ranking":
        boards.ranking(now, board, downloads)
    elif view == "tasks":
        boards.tasks(now, board)
    elif view == "upload":
        upload.upload(now)
    else:
        boards.method(now, board)
