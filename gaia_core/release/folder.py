"""Reading a release from a folder, a zip, loose files or one table file."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from gaia_core.errors import InputError, Problem
from gaia_core.files import grid
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Table
from gaia_core.files.source import MAX_BYTES, MB, Source, check_size
from gaia_core.release.identify import Mappings, Unrecognised, read_any, table_named
from gaia_core.release.manifest import FILE, Manifest, Origin, read_manifest
from gaia_core.release.merge import COMPLETING, with_table
from gaia_core.release.model import Release, is_marked

MAX_FILES = 500
MAX_ZIP_BYTES = 1000 * MB


def read_path(path: Path) -> Release:
    """The release in a folder, a zip or one table file."""
    if not path.is_dir():
        return read_sources([Source.from_path(path, MAX_ZIP_BYTES if is_zip(path.name) else MAX_BYTES)], path.stem)
    folders = [folder for folder in (path, path / "data") if folder.is_dir()]
    files = [file for folder in folders for file in sorted(folder.iterdir()) if file.is_file() and _wanted(file.name)]
    return read_sources([Source.from_path(file) for file in files], path.resolve().name, lenient=True)


def read_sources(
    sources: Iterable[Source],
    name: str,
    *,
    base: Release | None = None,
    tables: Mapping[str, Table] | None = None,
    mappings: Mappings | None = None,
    lenient: bool = False,
) -> Release:
    """A release from files, or `base` with them added. `tables` says which table a file is, where that was asked.

    In a folder or zip (`lenient`), a file that is no table is passed over with a notice.
    """
    sources = list(sources)
    lenient = lenient or any(is_zip(source.name) for source in sources)
    sources = unzipped(sources)
    manifest = next((read_manifest(source) for source in sources if source.name.lower() == FILE), Manifest())
    files = [source for source in sources if source.name.lower() != FILE]
    read, notices = _read_all(files, tables or {}, {**manifest.columns, **(mappings or {})}, lenient)
    if not read:
        raise InputError([Problem("holds no table of a release, such as cohort_orr.csv.", name), *notices])
    if base is None:
        simulated = manifest.simulated or all(is_marked(data.frame, "simulated") for _, data in read)
        base = Release(replace(manifest, name=manifest.name or name, simulated=simulated, columns={}))
    elif manifest.simulated and not base.simulated:
        raise InputError(Problem("is simulated, and is never mixed with real rows.", name))
    release = replace(base, notices=(*base.notices, *(f"Passed over {notice}" for notice in notices)))
    for source, data in read:
        release = with_table(release, data, [Origin(data.table.name, source.name, source.sha256)])
    return release


def unzipped(sources: Iterable[Source]) -> list[Source]:
    """The sources, with each zip replaced by the files in it."""
    return [file for source in sources for file in (_members(source) if is_zip(source.name) else [source])]


def _read_all(
    files: list[Source], tables: Mapping[str, Table], mappings: Mappings, lenient: bool
) -> tuple[list[tuple[Source, TableData]], list[Problem]]:
    """Files with a table's own name come first, so that a sample sheet completes them."""
    read: list[tuple[Source, TableData]] = []
    problems: list[Problem] = []
    notices: list[Problem] = []
    for source in sorted(files, key=lambda file: table_named(file.stem) is None):
        is_stray = lenient and table_named(source.stem) is None
        try:
            data = read_any(source, mappings, tables.get(source.name))
        except InputError as error:
            is_prose = source.suffix == ".txt" and "series_matrix" not in source.name
            passed_over = is_stray and (isinstance(error, Unrecognised) or is_prose)
            (notices if passed_over else problems).extend(error.problems[: 1 if passed_over else None])
            continue
        twin = next((other.name for other, earlier in read if earlier.table is data.table), "")
        if twin and data.table not in COMPLETING:
            passed_over = is_stray and table_named(Source(twin, b"").stem) is not None
            (notices if passed_over else problems).append(Problem(f"is the same table as {twin}.", source.name))
        else:
            read.append((source, data))
    if problems:
        raise InputError(problems)
    return read, notices


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _wanted(name: str) -> bool:
    is_table = Source(name, b"").suffix in (*grid.SUFFIXES, ".soft")
    return not name.startswith((".", "~$")) and (is_table or name.lower() == FILE)


def _members(source: Source) -> Iterator[Source]:
    """The release's files in a zip: at its top or under `data/`, inside one wrapping folder or not.

    Nothing is written to disk, and `zipfile` never gives more bytes than a member declares.
    """
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        members = {PurePosixPath(info.filename.replace("\\", "/")): info for info in archive.infolist()}
        if outside := [path for path in members if path.is_absolute() or ".." in path.parts]:
            raise source.error(f"holds {outside[0]}, which would unpack outside its folder.")
        paths = [path for path, info in members.items() if not info.is_dir() and _wanted(path.name)]
        wrapped = len({path.parts[0] for path in paths}) == 1 and all(len(path.parts) > 1 for path in paths)
        paths = sorted(path for path in paths if path.parts[int(wrapped) : -1] in ((), ("data",)))
        if len(paths) > MAX_FILES:
            raise source.error(f"holds more than the limit of {MAX_FILES} files.")
        for path in paths:
            check_size(f"{source.name}: {path}", members[path].file_size)
        check_size(source.name, sum(members[path].file_size for path in paths), MAX_ZIP_BYTES)
        for path in paths:
            with archive.open(members[path]) as member:
                yield Source(path.name, member.read(members[path].file_size + 1))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise source.error("is not a whole, unencrypted zip file. It may have been cut short.") from error
