"""A board as one HTML file that opens offline, drawn with the page's own charts and tables."""

from dataclasses import dataclass

from markupsafe import Markup

from gaia_core.embeddings.benchmark import Benchmark
from gaia_core.embeddings.boards import charts, html_tables, sentences
from gaia_core.embeddings.boards.catalog import OVERALL
from gaia_core.embeddings.boards.charts import ChartOptions
from gaia_core.embeddings.boards.view import ORDERS, BoardView
from gaia_core.plots import offline
from gaia_core.text import markup
from gaia_core.version import VERSION

_LINE = 85  # characters of a label that fit across a picture


@dataclass(frozen=True)
class _Submission:
    """The file behind a name's scores on some of the board's tasks."""

    model: str
    tasks: list[str]
    day: str
    sha256: str


def board_report(benchmark: Benchmark, view: BoardView) -> str:
    """The board as it is viewed, with each column's picture, its tasks and its method. It holds no more than the page.

    The same scores give the same text.
    """
    board = view.board
    look = ChartOptions(mark="simulated" if benchmark.suite.simulated else "", line=_LINE)
    columns = [column for column in (OVERALL, *board.families) if column in board.columns] if view.entries else []
    metrics = board.by_metric if view.rows else []
    figures = {f"column-{place}": charts.differences(view, column, look) for place, column in enumerate(columns)}
    figures |= {f"tasks-{place}": charts.by_task(view, tasks, look) for place, tasks in enumerate(metrics)}
    return offline.render(
        "embeddings/boards/report.html",
        pictures={name: offline.on_white(figure) for name, figure in figures.items()},
        benchmark=benchmark,
        view=view,
        mark=look.mark,
        columns=columns,
        metrics=metrics,
        order=ORDERS[view.order].name,
        submissions=_submissions(view),
        version=VERSION,
        board_style=Markup(html_tables.style()),
        tables=html_tables,
        charts=charts,
        sentences=sentences,
        markup=markup,
    )


def _submissions(view: BoardView) -> list[_Submission]:
    tasks: dict[tuple[str, str, str], list[str]] = {}
    for row in view.rows:
        for score in () if row.with_genes or row.baseline else row.tasks.values():
            tasks.setdefault((row.model, score.submitted_at[:10], score.submission_sha256), []).append(score.task_id)
    return [_Submission(model, task_ids, day, sha256) for (model, day, sha256), task_ids in tasks.items()]
