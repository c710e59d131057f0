"""Outputs appear whole or not at all."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gaia_core.files.destination import (
    NO_ROOM,
    UNFINISHED,
    OutputError,
    check_file,
    check_folder,
    failure,
    is_sealed,
    is_stream,
    refusal,
    seal,
)
from gaia_core.files.scratch import scratch_folder

_UNFINISHED_TEXT = "A command was stopped while it filled this folder. Run it again. It was writing:"


@contextmanager
def atomic_path(target: Path, *, private: bool = False, again: bool = False) -> Iterator[Path]:
    """Yield a scratch path to write a file or a folder at; it becomes `target` if the block succeeds.

    A file replaces an existing file, unless that is read-only, and keeps its mode. A folder only fills a missing or
    empty one, or `again` one that was written so and has not been changed. A new `private` output is for its owner
    alone; any other gets its folder's usual permissions. A write that fails, as on a full disk, raises `OutputError`.

        with atomic_path(Path("priors.parquet")) as draft:
            frame.to_parquet(draft)
    """
    if os.path.isdir(target):  # noqa: PTH112 (it never raises)
        check_folder(target, again=again)
    else:
        check_file(target)
    place = target if is_stream(target) else target.resolve()
    caller_is_working = False
    try:
        home = _scratch_home(place)
        with scratch_folder(home, private=private or _is_private(place)) as scratch:
            draft = scratch / (place.name or "draft")
            caller_is_working = True
            yield draft
            caller_is_working = False
            if again:
                seal(draft)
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
    """Move a draft's contents into a folder. The folder itself stays, since a shell may be standing in it.

    That takes several steps, so a mark stands in the folder until the last, and readers refuse a folder that has it.
    """
    if not draft.is_dir():
        raise refusal(folder, "is a folder. Name a file.")
    old, new = [entry for entry in folder.iterdir() if entry not in draft.parents], sorted(draft.iterdir())
    if old and not (is_sealed(draft) and is_sealed(folder)):
        raise refusal(folder, "is already there and is not an empty folder. Choose another place.")
    if lost := [entry.name for entry in old if not (draft / entry.name).exists()]:
        raise refusal(folder, f"holds {lost[0]}, which would be lost. Choose another place.")
    (aside := draft.with_name(f"{draft.name}.old")).mkdir()
    moves = [*((entry, aside / entry.name) for entry in old), *((entry, folder / entry.name) for entry in new)]
    mark, done = folder / UNFINISHED, []
    try:
        mark.write_text("\n".join([_UNFINISHED_TEXT, *(entry.name for entry in new)]), "utf-8")
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        mark.unlink(missing_ok=True)
        raise
    mark.unlink()
