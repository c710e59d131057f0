"""`board`: print a leaderboard, write it as a report, or give a name on it a new key."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gaia_core.cli.bar import progress
from gaia_core.cli.common import JsonOption, VerboseOption, print_json, print_table, say, say_read
from gaia_core.cli.probe import ResultsOption, SuiteOption, TasksOption
from gaia_core.errors import InputError
from gaia_core.files import destination
from gaia_core.files.atomic import write_bytes

if TYPE_CHECKING:
    from gaia_core.embeddings.benchmark import Benchmark
    from gaia_core.embeddings.boards.stale import Rerun
    from gaia_core.embeddings.boards.view import BoardView
    from gaia_core.embeddings.submissions.store import StoredScore


def command(
    suite: SuiteOption,
    name: Annotated[str | None, typer.Argument(help="A modality, therapeutic area, family or board id.")] = None,
    tasks: TasksOption = None,
    results: ResultsOption = None,
    against: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Compare with this model. By default, with a baseline.")
    ] = None,
    order: Annotated[str, typer.Option(help="Order the rows by rank, elo or mean_rank.")] = "rank",
    hvg: Annotated[bool, typer.Option(help="Count the “+ HVG” rows.")] = True,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write the board as one file that opens offline.")
    ] = None,
    new_key: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Only print a new upload key for this name, ending its old one.")
    ] = None,
    as_json: JsonOption = False,
    verbose: VerboseOption = False,
) -> None:
    """Print a leaderboard of the embedding benchmark, or write it as a report."""
    from gaia_core.embeddings import benchmark
    from gaia_core.embeddings.boards import ranking
    from gaia_core.embeddings.boards.catalog import find_board, list_boards
    from gaia_core.embeddings.boards.tables import board_record
    from gaia_core.embeddings.boards.view import find_order, view_board
    from gaia_core.embeddings.submissions import store

    order = find_order(order)
    if report and new_key is not None:
        raise InputError("--new-key prints a key and nothing else. Ask for the --report apart.")
    if report:
        destination.check_file(report, destination.HTML, inputs=[tasks, results])
    with progress("Making the suite") as update:
        opened = benchmark.open_benchmark(suite, tasks, results, progress=update)
    if new_key is not None:
        _give_key(opened, new_key, as_json)
        return
    say_read(opened.suite.receipts, verbose)
    boards = list_boards(opened.suite)
    board = find_board(boards, name)
    with progress("Scoring the suite's own models") as update:
        benchmark.score_built_in(opened, update)
    scores = store.read_scores(opened.results)
    view = view_board(board, ranking.rank(board.tasks, scores, with_genes=hvg), against, order)
    if report:
        _write_report(opened, view, report, as_json)
    elif not as_json:
        _print(opened, view)
        say(f"Boards: {', '.join(boards)}")
    stale = say_stale(opened, scores, suite, tasks, results)
    if as_json:
        about = {"boards": list(boards), "simulated": opened.suite.simulated, "blind": opened.suite.blind}
        print_json(board_record(view) | about | {"stale": list(map(asdict, stale))})


def say_stale(
    opened: "Benchmark", scores: "list[StoredScore]", suite: str, tasks: Path | None, results: Path | None
) -> "list[Rerun]":
    """Tell the host what to run again, in the words in which they named the suite and its files."""
    from gaia_core.embeddings.boards.stale import reruns
    from gaia_core.embeddings.submissions.names import BASELINES

    options = [f"--{flag}={path}" for flag, path in (("tasks", tasks), ("results", results)) if path]
    refilled = {*BASELINES, *opened.built_in.entries} if opened.built_in else set()  # these are scored again unasked
    commands = reruns(opened.suite, (score for score in scores if score.submitter not in refilled), suite, options)
    for rerun in commands:
        say(str(rerun), error=True)
    return commands


def _give_key(opened: "Benchmark", model: str, as_json: bool) -> None:
    from gaia_core.embeddings.submissions import keys

    key = keys.reset(opened.results, model)
    if as_json:
        print_json({"model": model, "key": key})
    else:
        say(key)
    say(f"Uploads under “{model}” now need this key. It is not stored, so pass it on now.", error=True)


def _write_report(opened: "Benchmark", view: "BoardView", path: Path, as_json: bool) -> None:
    from gaia_core.embeddings.boards.report import board_report

    write_bytes(path, board_report(opened, view).encode())
    say(f"Wrote the board {view.board.id} to {path}.", error=as_json or destination.is_stream(path))


def _print(opened: "Benchmark", view: "BoardView") -> None:
    from gaia_core.embeddings.boards import sentences, tables

    if caveat := sentences.caveat(opened):
        say(f"{caveat}\n")
    say(f"{view.board.title}: {sentences.sizes(view.board.tasks)}.\n{sentences.headline(view)}\n")
    if view.entries:
        print_table(*tables.written(tables.board_table(view)))
        say("\n" + " ".join(sentences.table_notes(view)) + "\n")
    if view.reference:
        say(f"Each row less {sentences.called(view.reference)}, with the 95% interval and the row's letters:")
        print_table(*tables.written(tables.differences_table(view)))
        say(f"\n{sentences.INTERVAL_NOTE}\n")
    if view.rows:
        print_table(*tables.written(tables.per_task_table(view)))
        say()
    for line in filter(
        None, (*sentences.left_out(view), sentences.baseline_note(opened, view), sentences.origin(opened))
    ):
        say(line)
