"""`board`: print a leaderboard."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gaia_core.cli.common import JsonOption, print_json, print_table, progress, say
from gaia_core.cli.probe import ResultsOption, SuiteOption, TasksOption
from gaia_core.text import phrases

if TYPE_CHECKING:
    from gaia_core.probe.boards.catalog import Board
    from gaia_core.probe.boards.ranking import Standings


def command(
    suite: SuiteOption,
    name: Annotated[str | None, typer.Argument(help="A modality, therapeutic area, family or board id.")] = None,
    tasks: TasksOption = None,
    results: ResultsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print a leaderboard of the embedding benchmark."""
    from gaia_core.probe import benchmark
    from gaia_core.probe.boards import ranking, tables
    from gaia_core.probe.boards.catalog import find_board, list_boards
    from gaia_core.probe.submissions import store

    opened = benchmark.open_benchmark(suite, tasks, results)
    boards = list_boards(opened.suite)
    board = find_board(boards, name)
    if opened.is_example:
        with progress("Scoring the simulated models") as update:
            benchmark.score_example(opened, update)
    standings = ranking.rank(board.tasks, store.read_scores(opened.results))
    if as_json:
        print_json(_as_json(board, standings) | {"boards": list(boards), "simulated": opened.suite.simulated})
        return
    _print(board, standings)
    say(f"Boards: {', '.join(boards)}")
    if opened.suite.simulated:
        say(tables.SIMULATED_NOTE)


def _print(board: "Board", standings: "Standings") -> None:
    from gaia_core.probe.boards import tables

    say(f"{board.title}, {phrases.count(len(board.tasks), 'task')}. {tables.headline(standings)}\n")
    if standings.ranked:
        print_table(*tables.written(tables.board_table(board, standings)))
        say("\n" + " ".join([tables.MEAN_NOTE] * (len(board.families) > 1) + [tables.INTERVAL_NOTE]) + "\n")
    if standings.ranked or standings.unranked:
        print_table(*tables.written(tables.per_task_table(board.tasks, standings)))
        say()
    for model in standings.unranked:
        say(f"Not ranked: {model.model}. {model.reason}")
    for task in board.unsupported:
        say(f"Unsupported: {task.id}. {task.reason}")
    if not standings.has_gene_baseline:
        say(tables.NO_BASELINE_NOTE)


def _as_json(board: "Board", standings: "Standings") -> dict[str, Any]:
    several = len(board.families) > 1
    ranked = [
        {
            "rank": entry.rank,
            "model": entry.model,
            "baseline": entry.baseline,
            "families": entry.families,
            "mean": entry.score if several else None,
            "versus_genes": entry.versus_genes and asdict(entry.versus_genes),
            "groups": entry.groups,
            "submissions": entry.tries,
            "tasks": {task: score.score for task, score in entry.tasks.items()},
        }
        for entry in standings.ranked
    ]
    unranked = [
        {
            "model": model.model,
            "baseline": model.baseline,
            "missing": model.missing,
            "outdated": model.outdated,
            "tasks": {task: score.score for task, score in model.tasks.items()},
        }
        for model in standings.unranked
    ]
    families = [
        {"id": family, "metric": tasks[0].metric, "tasks": [task.id for task in tasks]}
        for family, tasks in board.families.items()
    ]
    about = {"board": board.id, "title": board.title, "modality": board.modality, "families": families}
    return about | {"ranked": ranked, "unranked": unranked, "unsupported": [task.id for task in board.unsupported]}
