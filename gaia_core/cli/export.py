"""`export`: write a release as a plain folder."""

from pathlib import Path
from typing import Annotated

import typer

from gaia_core.cli.common import ReleaseArgument, VerboseOption, say
from gaia_core.cli.releases import opened
from gaia_core.files.destination import check_folder
from gaia_core.text import phrases


def command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    release: ReleaseArgument = "published",
    verbose: VerboseOption = False,
) -> None:
    """Write a release as a folder of plain tables that verifies the same."""
    from gaia_core.release.writer import write_release

    check_folder(output)
    loaded = opened(release, verbose)
    write_release(loaded, output)
    place = "this folder" if output == Path() else output
    say(f"Wrote {phrases.count(len(loaded.data), 'table')} of {loaded.label} to {place}.")
