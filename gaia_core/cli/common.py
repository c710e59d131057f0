"""Options and output that the commands share."""

import json
import math
import re
import shlex
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gaia_core.built_in import BUILT_IN
from gaia_core.cli.bar import BAR
from gaia_core.errors import reworded
from gaia_core.version import VERSION

if TYPE_CHECKING:
    from gaia_core.files.receipt import Receipt

_RELEASE = f"{', '.join(BUILT_IN)}, a folder, a .zip, a workbook, one table file, or the http(s) address of a file."
ReleaseArgument = Annotated[str, typer.Argument(metavar="RELEASE", help=_RELEASE)]
ReleaseOption = Annotated[str, typer.Option("--release", help=_RELEASE)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON, with numbers unrounded.")]
VerboseOption = Annotated[
    bool, typer.Option("--verbose", help="Say all that was read: each file's sheet, header line, columns and rows.")
]
SheetOption = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet to read, if the file is a workbook.")]
MissingOption = Annotated[
    list[str] | None,
    typer.Option(metavar="[COLUMN=]VALUE", help="A code for no value, such as -999. Repeat for each."),
]
JobsOption = Annotated[int, typer.Option(min=1, help="Processes to work in.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="An existing Dask cluster to work on.")]


FLAGS = {  # where a setting's flag is not its Python keyword with hyphens
    "answers": "--answer",
    "censored": "--censored-value",
    "columns": "--column",
    "events": "--event-value",
    "groups": "--group",
    "non_responders": "--non-responder",
    "probabilities": "--probability",
    "responders": "--responder",
    "scores": "--score",
    "thresholds": "--threshold",
    "titles": "--title",
}


def with_flags(text: str) -> str:
    """A message of the core, with each setting in it as it is typed in a shell.

    >>> with_flags("Give `id_column='My id'` or `answers={'orr:unit': 'percent'}`.")
    "Give --id-column 'My id' or --answer orr:unit=percent."
    """

    def typed(keyword: str, value: Any) -> str:
        flag = FLAGS.get(keyword) or f"--{keyword.replace('_', '-')}"
        if isinstance(value, dict):
            value = [f"{key}={item}" for key, item in value.items()]
        if value is None or value is True:
            return flag
        return " ".join(f"{flag} {shlex.quote(str(item))}" for item in (value if isinstance(value, list) else [value]))

    return reworded(text, typed)


def _plain(text: object) -> Text:
    """Text that can be neither Rich markup nor a terminal control sequence."""
    return Text(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", str(text)))


def say(text: str = "", *, error: bool = False) -> None:
    """Print a line, to standard error if it is no part of the result."""
    BAR.hide()
    Console(stderr=error, soft_wrap=True).print(_plain(with_flags(text)))


def say_read(receipts: Iterable["Receipt"], verbose: bool, notices: Iterable[str] = ()) -> None:
    """Say on standard error what is unusual in the files that were read or, if `verbose`, all of each receipt.

    Other `notices` follow, less those that a receipt has already given.
    """
    said: set[str] = set()
    for receipt in receipts:
        for line in receipt.lines() if verbose else [notice for notice in receipt.notices if notice not in said]:
            say(line, error=True)
        said.update(receipt.notices)
    for notice in dict.fromkeys(notices):
        if notice not in said:
            say(notice, error=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Print rows under headers."""
    table = Table(title=_plain(title) if title else None, title_justify="left", box=None, pad_edge=False)
    for header in headers:
        table.add_column(_plain(header), overflow="fold")
    for row in rows:
        table.add_row(*map(_plain, row))
    BAR.hide()
    console = Console()
    (console if console.is_terminal else Console(width=160)).print(table)


def print_json(value: object) -> None:
    """Print strict JSON, in which a number that is not finite is null. An object also gets our `version`."""
    value = {**value, "version": VERSION} if isinstance(value, dict) else value
    BAR.hide()
    print(json.dumps(_jsonable(value), indent=2, allow_nan=False))


def _jsonable(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
