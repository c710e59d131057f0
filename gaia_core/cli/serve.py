"""`serve`: the dashboard."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gaia_core import settings
from gaia_core.built_in import BUILT_IN
from gaia_core.cli.bar import progress
from gaia_core.cli.board import say_stale
from gaia_core.cli.common import say
from gaia_core.cli.releases import opened
from gaia_core.errors import InputError

_BOARDS = "Embedding boards"


def _boards(text: str, *flags: str, **rest: Any) -> Any:
    return typer.Option(*flags, help=text, rich_help_panel=_BOARDS, show_default=False, **rest)


def command(
    releases: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RELEASE]...", help="Releases to offer before the built-in ones. The first one opens."),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The port. By default, the first free one from 8501.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. 0.0.0.0 lets in everyone on your network.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    suite: Annotated[str | None, _boards("A suite's folder, or the name of a built-in suite.", metavar="DIR")] = None,
    tasks: Annotated[
        Path | None, _boards("A task list to use in place of the suite's own.", exists=True, dir_okay=False)
    ] = None,
    results: Annotated[
        Path | None, _boards("The database that keeps the submissions' scores.", metavar="DB", dir_okay=False)
    ] = None,
    max_submissions: Annotated[
        int | None, _boards("The most submissions that each suite takes. With 0, it takes none.", min=0)
    ] = None,
    share_expression: Annotated[
        bool, _boards("Let visitors download the suite's expression data.", "--share-expression")
    ] = False,
) -> None:
    """Open the dashboard in your browser, and serve it until you press Ctrl+C."""
    from gaia_core.ui.server import serve

    chosen = tuple(name if name in BUILT_IN else opened(name) for name in releases or ())
    source = _checked_suite(suite, tasks, results, max_submissions, share_expression) if suite else None
    if share_expression and not suite:
        raise InputError("--share-expression needs --suite. The simulated example's expression is always offered.")
    settings.configure(settings.Settings(chosen, source, tasks, results, max_submissions, share_expression))
    serve(host, port, browser=not no_browser)


def _checked_suite(
    suite: str, tasks: Path | None, results: Path | None, most: int | None, share_expression: bool
) -> Path | str:
    """The host's folder, or else a built-in suite's name. A fault in it stops the host now, not a visitor later."""
    from gaia_core.embeddings.benchmark import open_benchmark
    from gaia_core.embeddings.submissions import store
    from gaia_core.embeddings.suite import checks, export

    with progress("Making the suite") as update:
        benchmark = open_benchmark(Path(suite) if Path(suite).is_dir() else suite, tasks, results, progress=update)
    if share_expression:
        export.sample_table(benchmark.suite)  # refuses ids that would name a cohort
        of_tasks = {fault for task in benchmark.suite.tasks.values() for fault in task.faults}  # these spoil no bundle
        if faults := [fault for fault in checks.check_suite(benchmark.suite).faults if fault not in of_tasks]:
            raise InputError(faults)
    scores = store.read_scores(benchmark.results)
    say_stale(benchmark, scores, suite, tasks, results)
    if most is None and benchmark.suite.blind and not benchmark.built_in:
        say("Unlimited submissions wear down a blind test set. Cap them with --max-submissions.", error=True)
    return benchmark.built_in.name if benchmark.built_in else Path(suite)
