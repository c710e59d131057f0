"""Which files of a folder or a zip are the release's. Every other file is accounted for."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from gaia_core.errors import InputError, Option, Problem, Question
from gaia_core.files import rows
from gaia_core.files.asking import Answers
from gaia_core.files.destination import UNFINISHED
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import MB, Source, check_size
from gaia_core.files.tree import Entry, folder_entries, is_zip, zip_entries
from gaia_core.release.identify import find_tables, table_named
from gaia_core.release.manifest import FILE, Manifest
from gaia_core.release.manifest_file import read_manifest
from gaia_core.text import phrases

MAX_FILES = 500
MAX_ZIP_BYTES = 1000 * MB
_DATA = "data"
_TOP = PurePosixPath()


@dataclass
class Gathered:
    """Files to read. In a `lenient` set, which came from a folder or a zip, some may be no table."""

    sources: list[Source] = field(default_factory=list)
    lenient: bool = False
    notices: list[str] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)  # of the folders and zips themselves

    @property
    def files(self) -> list[Source]:
        return [source for source in self.sources if source.name.lower() != FILE]

    @property
    def is_stored(self) -> bool:
        """Whether the files are a release that was written, as the `format` in its `release.toml` shows."""
        manifests = (source for source in self.sources if source.name.lower() == FILE)
        return any(re.search(r"(?m)^format *=", source.text()) for source in manifests)

    def manifest(self) -> Manifest:
        """The one `release.toml`, or an empty manifest."""
        manifests = {source.data: source for source in self.sources if source.name.lower() == FILE}
        if len(manifests) > 1:
            raise InputError(Problem(f"there are {len(manifests)} different files of this name. Keep one.", FILE))
        return read_manifest(*manifests.values()) if manifests else Manifest()


def gather_sources(sources: Iterable[Source]) -> Gathered:
    """Loose files, with each zip replaced by the release's files in it. A zip's `sheet` is a folder to look in."""
    gathered = Gathered()
    for source in sources:
        if is_zip(source.name):
            entries = zip_entries(replace(source, sheet=""))
            top = _asked_for(entries, source) if source.sheet else _wrapping_folder(entries)
            _gather(gathered, entries, top, source.name, source.answers, is_packed=True)
        else:
            gathered.sources.append(source)
    return gathered


def gather_folder(path: Path, answers: Answers) -> Gathered:
    """The release's files in a folder."""
    gathered = Gathered()
    _gather(gathered, folder_entries(path, _DATA), _TOP, path.resolve().name, answers, is_packed=False)
    return gathered


def _is_readable(entry: Entry) -> bool:
    return Source(entry.path.name, b"").suffix in (*rows.SUFFIXES, ".soft", ".h5ad") or entry.path.name.lower() == FILE


def _table_name(entry: Entry) -> str:
    """The table that a file is named for, whatever its format."""
    stem = entry.path.name.partition(".")[0]
    table = table_named(stem)
    return table.name if table else ""


def _home(entry: Entry) -> PurePosixPath:
    """The folder whose release a file would belong to."""
    return entry.path.parent.parent if entry.path.parent.name == _DATA else entry.path.parent


def _is_in(entry: Entry, top: PurePosixPath) -> bool:
    return entry.path.parent in (top, top / _DATA)


def _wrapping_folder(entries: list[Entry]) -> PurePosixPath:
    firsts = {PurePosixPath(*entry.path.parent.parts[:1]) for entry in entries if _is_readable(entry)}
    return firsts.pop() if len(firsts) == 1 else _TOP


def _asked_for(entries: list[Entry], source: Source) -> PurePosixPath:
    folders = {folder for entry in entries for folder in entry.path.parents}
    for folder in (PurePosixPath(source.sheet), _wrapping_folder(entries) / source.sheet):
        if folder in folders:
            return folder
    raise InputError(Problem(f"has no folder {source.sheet}.", source.name))


def _gather(
    gathered: Gathered, entries: list[Entry], top: PurePosixPath, name: str, answers: Answers, *, is_packed: bool
) -> None:
    """Take the files at the top and under `data/`. If none is a table, take the folders that have one by name."""
    if any(entry.path == top / UNFINISHED for entry in entries):
        raise InputError(Problem("is not whole: the command that wrote it was stopped. Run that again.", name))
    gathered.lenient = True
    readable = [entry for entry in entries if _is_readable(entry) and entry.path.is_relative_to(top)]
    taken = [entry for entry in readable if _is_in(entry, top)]
    sources = _read(taken, name, answers, is_packed)
    deeper = [entry for entry in readable if not _is_in(entry, top) and _table_name(entry)]
    if deeper and not _hold_a_table(sources):
        homes = _homes(deeper, top, name, answers)
        taken += [entry for entry in readable if not _is_in(entry, top) and _home(entry) in homes]
        sources = _read(taken, name, answers, is_packed)
        folders = dict.fromkeys(f"{entry.path.parent.relative_to(top)}/" for entry in deeper)
        gathered.notices.append(f"{name}: the tables are read from {phrases.listing(folders)}.")
    gathered.sources += sources
    paths = {entry.path for entry in taken}
    _account_for([entry for entry in entries if entry.path not in paths], top, name, gathered)


def _hold_a_table(sources: list[Source]) -> bool:
    gathered = Gathered(sources)
    manifest = gathered.manifest()
    return any(file.table for source in gathered.files for file in find_tables(source, manifest))


def _homes(named: list[Entry], top: PurePosixPath, name: str, answers: Answers) -> set[PurePosixPath]:
    """The folders of these files, or the one that the user chooses where two have the same table."""
    by_table = defaultdict(set)
    for entry in named:
        by_table[_table_name(entry)].add(_home(entry))
    for table, homes in by_table.items():
        if len(homes) > 1:
            options = sorted(str(home.relative_to(top)) for home in homes)
            cause = Problem(f"has {table} in {phrases.listing(options)}.", name)
            return {top / answers.to(Question(cause, "folder", map(Option, options)))}
    return {_home(entry) for entry in named}


def _read(entries: list[Entry], name: str, answers: Answers, is_packed: bool) -> list[Source]:
    if is_packed and len(entries) > MAX_FILES:
        raise InputError(Problem(f"holds more than the limit of {MAX_FILES} files.", name))
    if is_packed:
        check_size(name, sum(entry.size for entry in entries), MAX_ZIP_BYTES)
    return [replace(entry.read(), answers=answers) for entry in entries]


def _account_for(entries: list[Entry], top: PurePosixPath, name: str, gathered: Gathered) -> None:
    """Files that may hold data are named unasked. Code, notebooks and documents are named in the receipt."""
    elsewhere, unread, others = [], [], []
    for entry in sorted(entries, key=lambda entry: not _table_name(entry)):
        path = entry.path.relative_to(top) if entry.path.is_relative_to(top) else entry.path
        is_data = Source(path.name, b"").suffix in rows.OTHER_DATA and _is_in(entry, top)
        if _is_readable(entry):
            elsewhere.append(path)
        elif is_data or _table_name(entry):
            unread.append(path)
        else:
            others.append(path)
    if elsewhere:
        gathered.notices.append(f"Passed over {phrases.listing(elsewhere)}: in another folder than the release's.")
    if unread:
        gathered.notices.append(f"Passed over {phrases.listing(unread)}: not in a format that tables are read from.")
    if others:
        gathered.receipts.append(Receipt(name, details=(f"no tables, and not read: {phrases.listing(others, 30)}.",)))
