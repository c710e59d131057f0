"""The files in a folder or a zip, listed before any is read."""

import io
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from gaia_core.files.source import Source

MOST_FOLDERS = 200  # that are looked into, the nearest first
_TOOLS_OWN = ("__MACOSX", "__pycache__", "node_modules")


@dataclass(frozen=True)
class Entry:
    """A file, by its path from the top."""

    path: PurePosixPath
    size: int
    read: Callable[[], Source]


def is_zip(name: str) -> bool:
    """Whether a file is named as a zip archive. A workbook is one too, but is not named so."""
    return name.lower().endswith(".zip")


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _TOOLS_OWN


def folder_entries(top: Path, first: str = "") -> list[Entry]:
    """The files in a folder and below it, less hidden ones. The folder named `first` is never beyond the limit."""
    entries, waiting = [], deque([top])
    for _ in range(MOST_FOLDERS):
        if not waiting:
            break
        folder = waiting.popleft()
        with suppress(*([] if folder in (top, top / first) else [OSError])):
            for path in sorted(folder.iterdir()):
                if _is_hidden(path.name):
                    continue
                if path.is_file():
                    inner = PurePosixPath(*path.relative_to(top).parts)
                    entries.append(Entry(inner, path.stat().st_size, partial(Source.from_path, path)))
                elif path.is_dir():
                    waiting.insert(0 if path == top / first else len(waiting), path)
    return entries


def zip_entries(source: Source) -> list[Entry]:
    """The files in a zip, less hidden ones. Nothing is written to disk, and no member gives more than it declares."""
    with _whole(source):
        archive = zipfile.ZipFile(io.BytesIO(source.data))
    members = {PurePosixPath(info.filename.replace("\\", "/")): info for info in archive.infolist()}
    if outside := [path for path in members if path.is_absolute() or ".." in path.parts]:
        raise source.error(f"holds {outside[0]}, which would unpack outside its folder.")

    def read(path: PurePosixPath) -> Source:
        with _whole(source), archive.open(members[path]) as member:
            return Source(path.name, member.read(members[path].file_size + 1))

    files = (path for path, info in members.items() if path.parts and not info.filename.endswith(("/", "\\")))
    shown = sorted(path for path in files if not any(map(_is_hidden, path.parts)))
    return [Entry(path, members[path].file_size, partial(read, path)) for path in shown]


@contextmanager
def _whole(source: Source) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeDecodeError) as error:
        raise source.error("is not a whole, unencrypted zip file. It may have been cut short.") from error
