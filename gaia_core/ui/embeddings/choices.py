"""What a reader of the boards can choose: the suite, the board, the task, and how rows are compared."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gaia_core.embeddings.boards import html_tables, sentences
from gaia_core.embeddings.boards.catalog import Board
from gaia_core.embeddings.boards.ranking import Standings
from gaia_core.embeddings.boards.view import ORDERS, BoardView, view_board
from gaia_core.embeddings.suite.folder import Task
from gaia_core.errors import InputError
from gaia_core.ui import page
from gaia_core.ui.embeddings import snapshots, suites
from gaia_core.ui.embeddings.snapshots import Snapshot
from gaia_core.ui.embeddings.suites import Offer
from gaia_core.ui.widgets import params, show

_OF_ONE_SUITE = ("board", "task", "family", "model", "against")
_HVG = {"show": "Show", "hide": "Hide"}


def start(heading: str) -> tuple[Snapshot | None, DeltaGenerator]:
    """Show the heading, and open the suite that the URL names. One that cannot be had gives way to the usual one.

    Also returns the row that has the list of suites. That comes first, so that nobody is held while a suite is made.
    """
    offers = suites.offers()
    usual = next(iter(offers.values()))
    asked = offers.get(params.get("suite"), usual)
    offer = usual if asked.key in suites.failures else asked
    top = st.container(gap="xsmall")  # one place for whatever passes, so that nothing below it moves
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        _choose_suite(offer)
    with top:
        title = st.empty()
        with title:
            page.title(heading, f"Suite: {offer.title}")
        st.html(f"<style>{html_tables.style()}</style>")
        params.known("suite", offers)
        if offer is not asked:
            show.alert(f"{suites.failures[asked.key]} Another suite is shown.", "error")
            st.button("Try again", on_click=suites.failures.clear)
        try:
            snapshot = snapshots.snapshot(offer)
        except InputError as error:
            if offer is not usual and offer.key in suites.failures:
                st.rerun()
            show.alert(str(error), "error")
            return None, row
        if snapshot.mark:
            with title:
                page.title(heading, f"Suite: {offer.title}", marked=True)
        show.alert(sentences.caveat(snapshot.benchmark), "warning" if snapshot.mark else "info")
    return snapshot, row


def _choose_suite(shown: Offer) -> None:
    """The list of suites. It shows the one on screen, which is not the URL's if that could not be had."""

    def change() -> None:
        params.put(**dict.fromkeys(_OF_ONE_SUITE), suite=st.session_state["suite_shown"])

    titles = {key: offer.title for key, offer in suites.offers().items()}
    st.session_state["suite_shown"] = shown.key
    st.selectbox("Suite", list(titles), format_func=titles.__getitem__, key="suite_shown", on_change=change, width=270)


def board_and_task(snapshot: Snapshot) -> tuple[Board, Task | None]:
    """A link that names a task and no board opens the first board that has the task."""
    titles = {id: board.title for id, board in snapshot.boards.items()}
    home = next((id for id, board in snapshot.boards.items() if params.get("task") in board.listed), next(iter(titles)))
    board = snapshot.boards[params.select("Board", "board", titles, home, clears=("task", "family"), width=350) or home]
    names = {id: sentences.task_name(task) for id, task in board.listed.items()}
    task = params.select("Task", "task", names, placeholder="All of this board", width=290)
    return board, board.listed[task] if task else None


def standings(snapshot: Snapshot, board: Board) -> Standings:
    """The board's rows, without the "+ HVG" ones if the URL hides those."""
    return snapshot.standings(board, params.get("hvg") != "hide")


def hvg(snapshot: Snapshot, board: Board) -> None:
    """The switch for "+ HVG" rows, on a board that has any."""
    if any(row.with_genes for row in snapshot.standings(board).models):
        params.segments("“+ HVG” rows", "hvg", _HVG, help=sentences.HVG_NOTE)


def comparison(snapshot: Snapshot, board: Board, *, ordered: bool) -> BoardView:
    """The lists for the reference and the order, and the board as they set it."""
    rows = standings(snapshot, board)
    usual = view_board(board, rows)
    against, order = None, "rank"
    if usual.reference:
        labels = {entry.model: entry.label for entry in rows.ranked}
        against = params.select("Against", "against", labels, usual.reference.model, noun="ranked model", width=270)
    if usual.reference and ordered:
        order = params.segments("Order by", "order", {id: order.name for id, order in ORDERS.items()})
    hvg(snapshot, board)
    return view_board(board, rows, against, order)


def model(rows: Standings, label: str) -> str:
    """A list to choose a model from."""
    labels = {row.model: row.label for row in rows.models}
    return params.select(label, "model", labels, placeholder="None", width=270) or ""
