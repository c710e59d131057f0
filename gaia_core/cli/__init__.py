"""The command line: one module a command. Each imports the core only when it runs, so that `--help` is quick."""

import io
import sys
from importlib import import_module

import typer

from gaia_core.cli import exits

COMMANDS = (
    "serve",
    "fetch",
    "verify",
    "export",
    "study",
    "trace",
    "stress",
    "rank",
    "report",
    "run",
    "compare",
    "direction",
    "prior",
    "probe",
    "board",
    "suite",
)


def build() -> typer.Typer:
    """The app. A module offers either a `command` function or a `group` of subcommands."""
    app = typer.Typer(
        help="Recompute Gaia's benchmark figures, trace them to their rows, and score your own model the same way. "
        "With no command, opens the dashboard.",
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in COMMANDS:
        module = import_module(f"gaia_core.cli.{name}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name)
        else:
            app.command(name)(module.command)
    app.callback()(lambda: None)
    return app


def main(args: list[str] | None = None) -> None:
    """Run a command. Bad input exits with 2 and a message, never a traceback."""
    args = sys.argv[1:] if args is None else args
    if not args or (args[0].startswith("-") and args[0] != "--help"):
        args = ["serve", *args]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe's encoding may lack the minus and times signs
    with exits.explained():
        build()(args, prog_name="gaia-explorer")
