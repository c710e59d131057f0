"""`serve`: the dashboard."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core import settings
from gaia_core.cli.common import say
from gaia_core.cli.releases import opened
from gaia_core.sources import BUILT_IN


def command(
    releases: Annotated[list[str] | None, typer.Argument(metavar="[RELEASE]...", help="Offered first.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default the first free from 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    suite: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="An embedding suite.")] = None,
    tasks: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="The suite's task list.")] = None,
    results: Annotated[Path | None, typer.Option(metavar="DB", dir_okay=False, help="The results database.")] = None,
    max_submissions: Annotated[int | None, typer.Option(min=0, help="Cap embedding uploads; 0 allows none.")] = None,
) -> None:
    """Open the dashboard."""
    from gaia_core.ui.server import serve

    chosen = tuple(name if name in BUILT_IN else opened(name) for name in releases or ())
    if suite:
        from gaia_core.probe.benchmark import open_benchmark

        open_benchmark(suite, tasks, results)  # a fault in it stops the host now, not a visitor later
        if max_submissions is None:
            say("Unlimited submissions wear down a blind test set. Cap them with --max-submissions.", error=True)
    settings.configure(settings.Settings(chosen, suite, tasks, results, max_submissions))
    serve(host, port, browser=not no_browser)
