"""What every command has in common: `--answer`, a flag given twice, and a progress bar."""

from collections import Counter
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from gaia_core.cli.bar import progress
from gaia_core.errors import InputError
from gaia_core.progress import watched

_answers: ContextVar[Mapping[str, str]] = ContextVar("answers")


def answers() -> dict[str, str]:
    """The running command's `--answer`s, for the `answers` of a function that reads a file."""
    return dict(_answers.get({}))


def pairs(flag: str, texts: list[str] | None, example: str) -> dict[str, str]:
    """The values of a flag that is repeated, each as NAME=VALUE."""
    values: dict[str, str] = {}
    for text in texts or ():
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not name:
            raise InputError(f"{flag} {text} is not a name and a value, such as {example}.")
        if values.setdefault(name, value) != value:
            raise InputError(f"{flag} gives {name} two values.")
    return values


def _answer_option() -> Any:
    help = "The answer to a question about a file, as the question gives it. Repeat for each."

    def declaration(answer: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help=help)] = None) -> None:
        """Typer makes an option only from a function's argument."""

    app = typer.Typer(add_completion=False)
    app.command()(declaration)
    return typer.main.get_command(app).params[0]


class Command(TyperCommand):
    """A command that reads files, as its `--verbose` shows, also takes `--answer`. No flag's value is dropped."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if any(parameter.name == "verbose" for parameter in self.params):
            self.params.append(_answer_option())

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        parameter: Any
        for parameter, times in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if times > 1 and not (parameter.multiple or parameter.is_flag or parameter.count):
                raise InputError(f"{parameter.opts[0]} is given {times} times, and takes one value.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        token = _answers.set(pairs("--answer", ctx.params.pop("answer", None), "hidden-rows=skip"))
        try:
            with progress("Working") as update, watched(update):
                return super().invoke(ctx)
        finally:
            _answers.reset(token)
