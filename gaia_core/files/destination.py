"""Whether an output may go where it was asked to. Commands ask before they start work, so that a refusal is quick."""

import errno
import os
import re
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from gaia_core.errors import InputError, Problem
from gaia_core.files.scratch import clear_leftovers

_HEAD = 65_536  # bytes by which a file's kind is told
NO_ROOM = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your disk quota is used up",
    errno.EFBIG: "it would pass the limit on a file's size",
}


class OutputError(InputError, OSError):
    """An output cannot be written, and whatever was in its place is as it was."""


@dataclass(frozen=True)
class Kind:
    """A kind of file. An output replaces only a file of its own kind, or an empty one."""

    name: str
    recognises: Callable[[bytes], object]  # from the first bytes of a file


HTML = Kind("an HTML page", re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.IGNORECASE).match)
HDF5 = Kind("an h5ad file", lambda head: head.startswith(b"\x89HDF"))
PARQUET = Kind("a Parquet file", lambda head: head.startswith(b"PAR1"))
ZIP = Kind("a zip", lambda head: head.startswith(b"PK"))


def table_with(*columns: str) -> Kind:
    """The kind of a text table whose first line has all of these columns: `table_with("target_id", "score")`."""

    def recognises(head: bytes) -> bool:
        header = head.partition(b"\n")[0].decode("utf-8-sig", "replace")
        return {name.strip('"\r') for name in re.split("[,;\t]", header)} >= set(columns)

    return Kind(f"a table with {', '.join(columns)}", recognises)


def check_file(target: Path, kind: Kind | None = None, inputs: Iterable[object] = ()) -> None:
    """Refuse to write a file over an input, a folder, a read-only file or a file of another kind.

    `inputs` may be a command's arguments as they are: those that name no file are passed over.

        check_file(Path("report.html"), HTML, inputs=["cohort_orr.csv"])
    """
    if not os.path.exists(target):  # noqa: PTH110 (a path that cannot be looked at is refused below)
        _check_parent(target)
        return
    if is_stream(target):
        return
    if not target.is_file():
        raise refusal(target, "is a folder. Name a file." if target.is_dir() else "is not an ordinary file.")
    if any(_is_same(target, given) for given in inputs):
        raise refusal(target, "is also an input, and would be lost. Choose another name for the output.")
    if _is_read_only(target):
        raise refusal(target, "is read-only. Choose another name for the output.")
    _check_parent(target)
    if kind and not is_of_kind(target, kind):
        raise refusal(target, f"is already there, and is not {kind.name}. Choose another name, or delete it first.")


def check_folder(target: Path) -> None:
    """Refuse to write a folder anywhere but at a new path or into an empty folder."""
    if not os.path.exists(target):  # noqa: PTH110
        _check_parent(target)
        return
    clear_leftovers(target)
    if not target.is_dir() or any(target.iterdir()):
        raise refusal(target, "is already there and is not an empty folder. Choose another place.")
    if _is_read_only(target):
        raise refusal(target, "is read-only. Choose another place.")


def is_of_kind(path: Path, kind: Kind) -> bool:
    """Whether a file is of this kind, or is empty."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    return not head or bool(kind.recognises(head))


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a terminal or /dev/null: something to write into, never to replace."""
    return os.path.exists(path) and (path.is_fifo() or path.is_char_device())  # noqa: PTH110


def refusal(target: Path, message: str) -> OutputError:
    """The error for a place that will not be written to."""
    return OutputError(Problem(message, str(target)))


def failure(target: Path, error: OSError) -> OutputError:
    """What the system said of a write, as a sentence about the output."""
    cause = NO_ROOM.get(error.errno or 0) or (error.strerror or str(error)).lower()
    failed = refusal(target, f"cannot be written: {cause}.")
    failed.errno = error.errno
    return failed


def _check_parent(target: Path) -> None:
    nearest = next(folder for folder in Path(os.path.realpath(target)).parents if os.path.exists(folder))  # noqa: PTH110
    if not nearest.is_dir():
        raise refusal(target, f"cannot be written: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK):
        raise refusal(target, f"cannot be written: the folder {nearest} is read-only.")


def _is_read_only(path: Path) -> bool:
    """The mode counts even for a superuser, whom the system would let through."""
    return not (path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(path, os.W_OK))


def _is_same(target: Path, given: object) -> bool:
    if not isinstance(given, str | os.PathLike):
        return False
    try:
        return target.samefile(Path(given).expanduser())
    except (OSError, ValueError, RuntimeError):
        return False
