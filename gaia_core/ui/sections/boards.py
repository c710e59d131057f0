"""The three depths of a board: its ranking, the tasks behind a cell, and one task."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from gaia_core.charts import boards as charts
from gaia_core.probe.boards import tables as texts
from gaia_core.probe.boards.catalog import Board
from gaia_core.probe.boards.ranking import Standings
from gaia_core.probe.submissions.names import marked
from gaia_core.probe.suite.folder import Task
from gaia_core.text import phrases
from gaia_core.ui.state.snapshots import Snapshot
from gaia_core.ui.widgets import params, plots, show, tables


def ranking(now: Snapshot, board: Board) -> None:
    standings, chosen = now.standings(board.tasks), params.get("model")
    families = {board.heading(family): family for family in board.families}
    show.lead(texts.headline(standings))
    if standings.ranked:
        figure = now.get(charts.against_genes, board, standings, chosen, now.mark)
        left, right = st.columns([13, 7], gap="medium")
        with left:
            plots.plot(
                figure, "board_plot", "Models against the gene baseline", lambda id: params.put(view="tasks", model=id)
            )
        with right:
            ranked = ("Models ranked", len(standings.ranked), "baselines included")
            show.figures(("Tasks", len(board.tasks), texts.sizes(board.tasks)), ranked)
            show.note("Beside each name are its score and its group letters.", texts.INTERVAL_NOTE)
        _table(
            now.get(texts.board_table, board, standings),
            "board",
            now,
            lambda model, column: params.put(view="tasks", family=families.get(column), model=model),
        )
        show.note("Click a score to see the tasks behind it.", texts.MEAN_NOTE if len(families) > 1 else "")
    _left_out(board, standings)


def tasks(now: Snapshot, board: Board) -> None:
    with st.container(horizontal=True):
        names = {family: board.heading(family) for family in board.families}
        family = params.select("Family", "family", names, placeholder="All")
        chosen = _choose_model(now.standings(board.tasks))
    listed = tuple(board.families[family]) if family else board.tasks
    standings = now.standings(listed)
    if standings.ranked or standings.unranked:
        figure = now.get(charts.by_task, listed, standings, chosen, now.mark)
        plots.plot(figure, "tasks_plot", "Each model's score on each task", lambda id: params.put(task=id))
        ids = {texts.task_heading(task): task.id for task in listed}
        rows = now.get(texts.per_task_table, listed, standings)
        _table(rows, "task_scores", now, lambda model, column: params.put(task=ids.get(column), model=model))
        show.note("Click a point or a score for the task's card and its repeats.")
    cards = [(task, texts.task_card(task)) for task in listed]
    shown = ("Predicts", "Disease", "Tissue", "Patients")
    show.facts(("Task", *shown), [(task.id, *(card[name] for name in shown)) for task, card in cards])
    _left_out(board, standings)


def task(now: Snapshot, task: Task) -> None:
    standings = now.standings((task,))
    show.heading(f"{task.id}: {task.title}")
    show.lead(task.reason or texts.headline(standings))
    left, right = st.columns([11, 9], gap="medium")
    with right:
        show.facts(("Task", task.id), texts.task_card(task).items())
    if standings.ranked:
        with left:
            figure = now.get(charts.repeats, task, standings, params.get("model"), now.mark)
            plots.plot(figure, "repeats", "Each model's score and its repeats")
        rows = now.get(texts.task_table, task, standings)
        show.facts(*texts.written(rows))
        tables.download(rows, f"task_{task.id}", now.mark)
        repeated = task.labels is not None and len(task.labels.repeats) > 1
        show.note(texts.REPEATS_NOTE if repeated else "", texts.INTERVAL_NOTE)
    show.bullets(f"Not ranked: {marked(model.model, model.baseline)}. {model.reason}" for model in standings.unranked)


def _choose_model(standings: Standings) -> str:
    names = {model.model: marked(model.model, model.baseline) for model in standings.models}
    return params.select("Model to circle", "model", names, placeholder="None") or ""


def _table(rows: pd.DataFrame, name: str, now: Snapshot, on_cell: Callable[[str, str], None]) -> None:
    """A table of models. `on_cell` gets the model and the heading of the cell that was clicked."""

    def clicked(row: pd.Series) -> None:
        on_cell(str(row.name), st.session_state[f"table_{name}"]["selection"]["cells"][0][1])

    columns = [column for column in rows if column not in texts.DIFFERENCE_PARTS]
    titles = {column: column for column in columns}
    tables.table(rows, name, now.mark, columns=columns, titles=titles, on_click=clicked)


def _left_out(board: Board, standings: Standings) -> None:
    show.bullets(
        [f"Not ranked: {marked(model.model, model.baseline)}. {model.reason}" for model in standings.unranked]
        + [f"Unsupported, and so not counted: {task.id}, {task.title}. {task.reason}" for task in board.unsupported]
    )
    if not standings.has_gene_baseline:
        show.alert(texts.NO_BASELINE_NOTE)


def method(now: Snapshot) -> None:
    show.lead("A model sends one vector a sample and never sees a label. One linear probe is fitted for everybody.")
    show.bullets(texts.PROTOCOL_STEPS)
    show.say(texts.MEAN_NOTE, texts.INTERVAL_NOTE)
    origin = f"The cohorts come from {phrases.listing(now.suite.archives, 12)}." if now.suite.archives else ""
    show.note("The method is PRIMO's. This site is independent of it, and these are not its official scores.", origin)
