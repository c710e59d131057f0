"""Outputs appear whole or not at all."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gaia_core.files.destination import NO_ROOM, OutputError, check_file, check_folder, failure, is_stream, refusal
from gaia_core.files.scratch import scratch_folder


@contextmanager
def atomic_path(target: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a scratch path to write a file or a folder at; it becomes `target` if the block succeeds.

    A file replaces an existing file, unless that is read-only, and keeps its mode. A folder only fills a missing or
    empty one. A new `private` output is for its owner alone; any other gets its folder's usual permissions. A write
    that fails, as on a full disk, raises `OutputError`.

        with atomic_path(Path("priors.parquet")) as draft:
            frame.to_parquet(draft)
    """
    (check_folder if os.path.isdir(target) else check_file)(target)  # noqa: PTH112 (it never raises)
    place = target if is_stream(target) else target.resolve()
    caller_is_working = False
    try:
        home = _scratch_home(place)
        with scratch_folder(home, private=private or _is_private(place)) as scratch:
            draft = scratch / (place.name or "draft")
            caller_is_working = True
            yield draft
            caller_is_working = False
            _publish(draft, place, private)
    except OSError as error:
        if isinstance(error, OutputError) and error.errno not in NO_ROOM:
            raise
        if caller_is_working and error.errno not in NO_ROOM:
            raise  # it may well be about an input
        raise failure(target, error) from error


def write_bytes(target: Path, data: bytes, *, private: bool = False) -> None:
    """Write a file atomically."""
    with atomic_path(target, private=private) as draft:
        draft.write_bytes(data)


def _scratch_home(place: Path) -> Path:
    """A folder from which a draft gets to its place by renaming."""
    if is_stream(place):
        return Path(tempfile.gettempdir())
    if place.is_dir():
        return place
    place.parent.mkdir(parents=True, exist_ok=True)
    return place.parent


def _is_private(place: Path) -> bool:
    """Whether a file is kept from others, as its draft must then be."""
    return is_stream(place) or (place.is_file() and not place.stat().st_mode & stat.S_IROTH)


def _publish(draft: Path, place: Path, private: bool) -> None:
    if is_stream(place):
        with draft.open("rb") as source, place.open("wb") as stream:
            shutil.copyfileobj(source, stream)
    elif place.is_dir():
        _fill(place, draft)
    elif draft.is_dir() and place.exists():
        raise refusal(place, "is already there and is not an empty folder. Choose another place.")
    else:
        with suppress(OSError):  # not every file system has modes and groups
            _set_permissions(draft, place, private)
        draft.replace(place)


def _set_permissions(draft: Path, place: Path, private: bool) -> None:
    if place.exists():
        shutil.copymode(place, draft)
        if hasattr(os, "chown"):
            os.chown(draft, -1, place.stat().st_gid)
    elif private:
        draft.chmod(0o700 if draft.is_dir() else 0o600)


def _fill(folder: Path, draft: Path) -> None:
    """Move a draft's contents into an empty folder. The folder itself stays, since a shell may be standing in it."""
    if not draft.is_dir():
        raise refusal(folder, "is a folder. Name a file.")
    if any(entry not in draft.parents for entry in folder.iterdir()):
        raise refusal(folder, "is already there and is not an empty folder. Choose another place.")
    moved = []
    try:
        for entry in sorted(draft.iterdir()):
            moved.append(entry.rename(folder / entry.name))
    except BaseException:
        for entry in moved:
            entry.rename(draft / entry.name)
        raise
