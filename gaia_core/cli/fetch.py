"""`fetch`: download data ahead of time."""

from typing import Annotated

import typer

from gaia_core.built_in import BUILT_IN
from gaia_core.cli.bar import progress
from gaia_core.cli.common import say
from gaia_core.errors import InputError, Problem
from gaia_core.release.downloads.web import is_address
from gaia_core.text import phrases

_CHOICES = [*(name for name, release in BUILT_IN.items() if release.pins), "an http(s) address"]
_NAMES = phrases.listing(_CHOICES, 20, "or")


def command(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help=f"{_NAMES}. By default, Gaia's files.")
    ] = None,
) -> None:
    """Download the public files of built-in releases and suites into the cache, and check each against its hash."""
    names = names or ["published"]
    if unknown := [name for name in names if name not in BUILT_IN and not is_address(name)]:
        raise InputError(Problem(f"is not built in. Fetch {_NAMES}.", unknown[0]))
    for name in dict.fromkeys(names):
        if is_address(name):
            _fetch_address(name)
        elif BUILT_IN[name].pins:
            _fetch_built_in(name)
        else:
            say(f"{name} comes with the package, and needs no download.")


def _fetch_built_in(name: str) -> None:
    from gaia_core.paths import cache_dir
    from gaia_core.release.downloads import pinned, pins

    with progress("Downloading") as update:
        contents, reasons = pinned.fetch(pins.family(BUILT_IN[name].pins), update)
    if reasons:
        raise InputError(map(Problem, [*pinned.causes(reasons, [*contents, *reasons]), pinned.how_to_get(name)]))
    if not all(map(pinned.is_cached, contents)):
        raise InputError(Problem("cannot be written, so the files were not kept. Set GAIA_CACHE.", str(cache_dir())))
    say(f"{phrases.count(len(contents), 'file')} of {name} checked and ready, with the cache in {cache_dir()}.")


def _fetch_address(address: str) -> None:
    from gaia_core.release.address import file_at

    with progress("Downloading") as update:
        download = file_at(address, update)
    for notice in download.notices:
        say(notice, error=True)
    say(
        f"{download.source.name} is ready. To accept no other file, end its address in #sha256={download.source.sha256}"
    )
