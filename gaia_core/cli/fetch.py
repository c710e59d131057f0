"""`fetch`: download built-in data ahead of time."""

from typing import Annotated

import typer

from gaia_core.cli.common import progress, say
from gaia_core.errors import InputError, Problem
from gaia_core.sources import BUILT_IN
from gaia_core.text import phrases

_NAMES = phrases.listing((name for name, release in BUILT_IN.items() if release.pins), 20, "or")


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help=f"{_NAMES}. By default, Gaia's files.")
    ] = None,
) -> None:
    """Download the public files of built-in releases and suites into the cache, and check each against its hash."""
    from gaia_core.paths import cache_dir
    from gaia_core.sources import download, pins

    names = names or ["published"]
    if unknown := [name for name in names if name not in BUILT_IN]:
        raise InputError(Problem(f"is not built in. Fetch {_NAMES}.", unknown[0]))
    pin_files = [BUILT_IN[name].pins for name in names if BUILT_IN[name].pins]
    with progress("Downloading") as update:
        found, reasons = download.fetch([file for name in pin_files for file in pins.family(name)], update)
    if reasons:
        problems = [Problem(f"cannot be had: {reason}.", file.path) for file, reason in reasons.items()]
        raise InputError([*problems, Problem(download.how_to_get(" ".join(names)))])
    if found and not all(file.under(cache_dir()).is_file() for file in found):
        raise InputError(Problem("cannot be written, so the files were not kept. Set GAIA_CACHE.", str(cache_dir())))
    say(f"{phrases.count(len(found), 'file')} checked and ready, with the cache in {cache_dir()}.")
