"""The three depths of a board: its ranking, the tasks behind a cell, and one task."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gaia_core.embeddings.boards import charts, html_tables, sentences
from gaia_core.embeddings.boards import tables as frames
from gaia_core.embeddings.boards.catalog import OVERALL, Board
from gaia_core.embeddings.boards.charts import ChartOptions
from gaia_core.embeddings.boards.view import BoardView, view_board
from gaia_core.embeddings.suite.folder import Task
from gaia_core.text import markup
from gaia_core.ui import page
from gaia_core.ui.embeddings import choices
from gaia_core.ui.embeddings.snapshots import Snapshot
from gaia_core.ui.widgets import params, plots, show, tables


def ranking(snapshot: Snapshot, board: Board, downloads: DeltaGenerator) -> None:
    """Who leads, each row against the reference in one column, and the table of all columns."""
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        column = _choose_column(board) if choices.standings(snapshot, board).ranked else OVERALL
        view = choices.comparison(snapshot, board, ordered=True)
    with answer:
        show.lead(sentences.headline(view, column))
    chosen = params.one("model", {row.model for row in view.standings.models}) or ""
    if view.standings.ranked:
        with downloads:
            _report(snapshot, view)
        picture, detail, below = page.split()
        with picture:
            figure = snapshot.get(charts.differences, view, column, ChartOptions(chosen, snapshot.mark))
            plots.plot(figure, "board_plot", "Each model against the reference", lambda id: params.put(model=id))
            show.note(charts.subset_note(view, view.entries, chosen))
        with detail:
            _head_to_head(view, column, chosen)
        with below:
            st.html(html_tables.ranking(view, chosen, page.here))
            mean_note = sentences.MEAN_NOTE if len(board.families) > 1 else ""
            more = page.here("How intervals, Elo and mean rank are worked out", view="method")
            show.note(html_tables.legend(view), sentences.GROUP_NOTE, mean_note, more)
            tables.download(snapshot.get(frames.whole_table, view), "board", snapshot.mark)
    _left_out(snapshot, view)


def tasks(snapshot: Snapshot, board: Board) -> None:
    """Every model's score on each task of the board, or of one of its families."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {family: board.heading(family) for family in board.families}
        if family := params.select("Family", "family", names, placeholder="All", width=270):
            board = snapshot.get(Board.only, board, *board.families[family])
        view = view_board(board, choices.standings(snapshot, board))
        chosen = choices.model(view.standings, "Model to circle")
        choices.hvg(snapshot, board)
    with page.pane("tasks"):
        if view.standings.models:
            st.html(html_tables.key(view, chosen))
            for place, alike in enumerate(board.by_metric):
                figure = snapshot.get(charts.by_task, view, alike, ChartOptions(chosen, snapshot.mark))
                key = f"tasks_plot_{place}" if place else "tasks_plot"
                plots.plot(figure, key, "Each model's score on each task", lambda id: params.put(task=id))
            show.note(charts.subset_note(view, view.rows, chosen), "Click a point or a score for the task's card.")
            st.html(html_tables.per_task(view, chosen, page.here))
            tables.download(snapshot.get(frames.per_task_table, view), "task_scores", snapshot.mark)
        show.facts(*sentences.task_list(board.tasks))
    _left_out(snapshot, view)


def task(snapshot: Snapshot, board: Board, task: Task) -> None:
    """One task's card, and the models on it with their repeats."""
    with page.pane("task"):
        show.heading(sentences.task_name(task))
    if not task.labels:
        show.lead(task.reason)
        show.facts(("Task", task.id), sentences.task_card(task).items())
        return
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = choices.comparison(snapshot, snapshot.get(Board.only, board, task), ordered=False)
    with answer:
        show.lead(sentences.headline(view))
    chosen = params.one("model", {score.model for score in snapshot.scores}) or ""
    picture, detail, below = page.split()
    with detail:
        show.facts(("Task", task.id), sentences.task_card(task).items())
    if view.standings.ranked:
        with picture:
            figure = snapshot.get(charts.repeats, view, ChartOptions(chosen, snapshot.mark))
            plots.plot(figure, "repeats", "Each model's score and its repeats", lambda id: params.put(model=id))
            show.note(charts.subset_note(view, view.entries, chosen))
        with below:
            st.html(html_tables.one_task(view, chosen, page.here))
            is_repeated = any(len(entry.tasks[task.id].repeats) > 1 for entry in view.entries)
            show.note(html_tables.legend(view), sentences.GROUP_NOTE, sentences.REPEATS_NOTE if is_repeated else "")
            tables.download(snapshot.get(frames.task_table, view), f"task_{task.id}", snapshot.mark)
    show.bullets(sentences.left_out(view))


def method(snapshot: Snapshot, board: Board) -> None:
    """How this board is scored."""
    show.lead(sentences.METHOD_LEAD)
    show.bullets(sentences.method(board.tasks))
    show.heading("Comparing models", 3)
    show.say(sentences.INTERVAL_NOTE)
    show.bullets(sentences.table_notes(view_board(board, snapshot.standings(board))))
    show.heading("Sources", 3)
    built_in = snapshot.benchmark.built_in
    link = markup.link(built_in.url, built_in.url) if built_in and built_in.url else ""
    show.say(sentences.origin(snapshot.benchmark), link)
    show.say(sentences.INDEPENDENCE_NOTE, "The scores do not depend on the release that is chosen for the other pages.")


def _choose_column(board: Board) -> str:
    """The column that the picture and the answer are about: at first the Mean."""
    if len(board.families) == 1:
        params.known("family", board.families)
        return OVERALL
    names = {column: board.heading(column) for column in (OVERALL, *board.families)}
    return params.select("Column", "family", names, OVERALL, width=270) or OVERALL


def _head_to_head(view: BoardView, column: str, chosen: str) -> None:
    """What the chosen point is made of. Until one is chosen, that of the best row which is not the reference."""
    others = [entry for entry in view.entries if entry is not view.reference]
    entry = next((entry for entry in others if entry.model == chosen), None)
    if view.reference is None:
        show.say(f"This board has {sentences.sizes(view.board.tasks)}. With a second model, it compares the two.")
        return
    if chosen and not entry:
        is_reference = chosen == view.reference.model
        show.alert(f"“{chosen}” is {'the reference' if is_reference else 'not ranked on this board'}.")
    entry = entry or max(others, key=lambda other: other.columns[column].value)
    show.heading(f"{entry.label} against {sentences.called(view.reference)}", 3)
    st.html(html_tables.head_to_head(view, entry, column, page.here))
    show.note(f"On {sentences.sizes(view.board.tasks_of(column))}. Click a point or a name for another model.")


def _report(snapshot: Snapshot, view: BoardView) -> None:
    def make() -> bytes:
        from gaia_core.embeddings.boards.report import board_report

        return board_report(snapshot.benchmark, view).encode()

    name = "_".join(filter(None, (snapshot.mark, view.board.id, "board.html")))
    st.download_button(
        "Offline report", make, name, "text/html", "download_report", on_click="ignore", icon=":material/download:"
    )


def _left_out(snapshot: Snapshot, view: BoardView) -> None:
    show.bullets(sentences.left_out(view))
    show.note(sentences.baseline_note(snapshot.benchmark, view), sentences.origin(snapshot.benchmark))
