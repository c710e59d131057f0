"""From a name or a path to a release."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from gaia_core.errors import InputError, Problem
from gaia_core.paths import DATA
from gaia_core.release.folder import read_path
from gaia_core.release.model import Release
from gaia_core.sources import BUILT_IN
from gaia_core.sources.published import published, published_earlier
from gaia_core.text import phrases


def open_release(
    release: str | PathLike[str] = "published", *, progress: Callable[[int, int], None] | None = None
) -> Release:
    """Open "published", "published-earlier", "example", a folder, a zip or one table file.

    The published releases are downloaded on first use, calling `progress(done, total)` for each file. Raises
    `InputError` for a release that cannot be had or read.
    """
    match release:
        case "published":
            return published(progress)
        case "published-earlier":
            return published_earlier(progress)
        case "example":
            return read_path(DATA / "example")
    if not (path := Path(release).expanduser()).exists() or release == "":
        raise InputError(Problem(f"is not a file, a folder, {phrases.listing(BUILT_IN, joiner='or')}.", str(release)))
    return read_path(path)


def against_gaia(release: Release) -> Release:
    """The release, to be checked against Gaia's reported figures. Its own reported figures take precedence."""
    return replace(release, manifest=replace(release.manifest, reported_from="gaia", model=release.model))
