"""`serve`: the dashboard."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core import settings
from gaia_core.built_in import BUILT_IN
from gaia_core.cli.board import say_stale
from gaia_core.cli.common import progress, say
from gaia_core.cli.releases import opened
from gaia_core.errors import InputError


def command(
    releases: Annotated[list[str] | None, typer.Argument(metavar="[RELEASE]...", help="Offered first.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default the first free from 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    suite: Annotated[str | None, typer.Option(metavar="DIR", help="An embedding suite, or a built-in one.")] = None,
    tasks: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="The suite's task list.")] = None,
    results: Annotated[Path | None, typer.Option(metavar="DB", dir_okay=False, help="The results database.")] = None,
    max_submissions: Annotated[int | None, typer.Option(min=0, help="Cap embedding uploads; 0 allows none.")] = None,
    share_expression: Annotated[
        bool, typer.Option("--share-expression", help="Let visitors download the suite's expression.")
    ] = False,
) -> None:
    """Open the dashboard."""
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
