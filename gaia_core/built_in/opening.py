"""From a name, a path or an address to a release."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from gaia_core.built_in import BUILT_IN
from gaia_core.errors import InputError, Problem
from gaia_core.files.asking import Answers
from gaia_core.files.source import split_part
from gaia_core.progress import Progress
from gaia_core.release.downloads.web import is_address
from gaia_core.release.folder import read_path, read_sources
from gaia_core.release.model import Release
from gaia_core.text import phrases


def open_release(
    release: str | PathLike[str] = "published",
    *,
    progress: Progress | None = None,
    answers: Mapping[str, object] | None = None,
) -> Release:
    """Open a built-in release such as "published" or "example", a folder, a zip, a workbook or one table file.

    `book.xlsx#Final` is one sheet of a workbook, and `repo.zip#results` one folder of a zip.

    A built-in release's files are downloaded on first use, calling `progress(done, total)` for each. If only some can
    be had, it opens without the others and warns. A zip or a table may be given by its http(s) address, which can end
    in `#sha256=HASH` to accept no other file. Raises `InputError` for a release that cannot be had or read.
    Where a file can be read in two ways, that error asks which is meant, and gives the `answers` that settle it.

        open_release("published").tables["cohort_orr"]
    """
    if isinstance(release, str) and release in BUILT_IN:
        return BUILT_IN[release].open(progress)
    if is_address(release):
        from gaia_core.release.address import file_at

        download = file_at(str(release), progress)
        source = replace(download.source, answers=Answers.of(answers))
        return download.recorded_in(read_sources([source], source.stem))
    path = Path(release).expanduser()
    if not split_part(path)[0].exists() or release == "":
        raise InputError(
            Problem(f"is not a file, a folder, {phrases.listing(BUILT_IN, len(BUILT_IN), 'or')}.", str(release))
        )
    return read_path(path, answers)


def against_gaia(release: Release) -> Release:
    """The release, to be checked against Gaia's reported figures. Its own reported figures take precedence."""
    return replace(release, manifest=replace(release.manifest, reported_from="gaia", model=release.model))
