"""The command line: one module a command. Each imports the core only when it runs, so that `--help` is quick."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from gaia_core.cli import (
    board,
    compare,
    direction,
    exits,
    export,
    fetch,
    plot,
    prior,
    probe,
    rank,
    report,
    run,
    serve,
    stress,
    study,
    suite,
    trace,
    verify,
)
from gaia_core.cli.parsing import Command
from gaia_core.version import VERSION

COMMANDS: dict[str, Callable[..., None]] = {
    "serve": serve.command,
    "fetch": fetch.command,
    "verify": verify.command,
    "export": export.command,
    "study": study.command,
    "trace": trace.command,
    "stress": stress.command,
    "rank": rank.command,
    "report": report.command,
    "plot": plot.command,
    "compare": compare.command,
    "direction": direction.command,
    "prior": prior.command,
    "probe": probe.command,
    "board": board.command,
}


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"gaia-explorer {VERSION}")
        raise typer.Exit


def _main_options(
    _: Annotated[
        bool, typer.Option("--version", help="Print the version, and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """The options that come before a command."""


def build() -> typer.Typer:
    """The app, with every command."""
    app = typer.Typer(
        help="Recompute Gaia's benchmark figures, trace them to their rows, and score your own model the same way. "
        "With no command, opens the dashboard.",
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name, command in COMMANDS.items():
        app.command(name)(command)
    app.add_typer(run.group, name="run")
    app.add_typer(suite.group, name="suite")
    for group in (app, run.group, suite.group):
        for declared in group.registered_commands:
            declared.cls = Command
    app.callback()(_main_options)
    return app


def main(args: list[str] | None = None) -> None:
    """Run a command. Bad input exits with 2 and a message, never a traceback."""
    args = sys.argv[1:] if args is None else args
    if not args or (args[0].startswith("-") and args[0] not in ("--help", "--version")):
        args = ["serve", *args]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows redirects in a code page that has no minus sign
            stream.reconfigure(encoding="utf-8", errors="replace")
    with exits.explained():
        build()(args, prog_name="gaia-explorer")
