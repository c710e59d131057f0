"""Whether an output may go where it was asked to. Commands ask before they start work, so that a refusal is quick."""

import errno
import hashlib
import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gaia_core.errors import InputError, Problem
from gaia_core.files.scratch import clear_leftovers, is_scratch
from gaia_core.text import phrases

_HEAD = 65_536  # bytes by which a file's kind is told
_FILE_ENDING = re.compile(r"\.(zip|tar|t?gz|7z|[ct]sv|txt|xlsx?|ods|parquet|h5ad|jsonl?|toml|html?|pdf|docx|sqlite)")
UNFINISHED = "UNFINISHED.txt"  # stands in a folder while it is being filled, and lists what is being put there
_SEAL = ".gaia-sha256"  # of a folder's files as they were written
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
    suffixes: tuple[str, ...] = ()  # one of which ends its name, unless that has no ending


HTML = Kind(
    "an HTML page", re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.IGNORECASE).match, (".html", ".htm")
)
HDF5 = Kind("an h5ad file", lambda head: head.startswith(b"\x89HDF"), (".h5ad", ".h5"))
PARQUET = Kind("a Parquet file", lambda head: head.startswith(b"PAR1"), (".parquet", ".pq"))
ZIP = Kind("a zip", lambda head: head.startswith(b"PK"), (".zip",))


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
    if kind and kind.suffixes and target.suffix[1:2].isalpha() and target.suffix.lower() not in kind.suffixes:
        raise refusal(target, f"would hold {kind.name}, so its name must end in {kind.suffixes[0]}.")
    if not os.path.exists(target):  # noqa: PTH110 (a path that cannot be looked at is refused below)
        _check_parent(target)
        return
    if is_stream(target):
        return
    if not target.is_file():
        raise refusal(target, "is a folder. Name a file." if target.is_dir() else "is not an ordinary file.")
    if any(_is_same(target, path) for path in inputs):
        raise refusal(target, "is also an input, and would be lost. Choose another name for the output.")
    if _is_read_only(target):
        raise refusal(target, "is read-only. Choose another name for the output.")
    _check_parent(target)
    if kind and not is_of_kind(target, kind):
        raise refusal(target, f"is already there, and is not {kind.name}. Choose another name, or delete it first.")


def check_folder(target: Path, *, again: bool = False) -> None:
    """Refuse to write a folder anywhere but at a new path, into an empty folder or, `again`, over a sealed one."""
    if not os.path.exists(target):  # noqa: PTH110
        if _FILE_ENDING.fullmatch(target.suffix.lower()):
            raise refusal(target, f"would be a folder, so its name cannot end in {target.suffix}.")
        _check_parent(target)
        return
    clear_leftovers(target)
    _clear_unfinished(target)
    if not target.is_dir() or (any(target.iterdir()) and not (again and is_sealed(target))):
        if again and (target / _SEAL).exists():
            raise refusal(target, "has been changed since it was written, and would be lost. Choose another place.")
        raise refusal(target, "is already there and is not an empty folder. Choose another place.")
    if _is_read_only(target):
        raise refusal(target, "is read-only. Choose another place.")


def _clear_unfinished(folder: Path) -> None:
    """Empty a folder that a killed command had half filled, unless anything else is in it."""
    if (mark := folder / UNFINISHED).is_file():
        entries = [entry for entry in folder.iterdir() if entry != mark]
        if {entry.name for entry in entries} <= set(mark.read_text("utf-8").splitlines()):
            for entry in entries:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
            mark.unlink()


def seal(folder: Path) -> None:
    """Record what a folder holds, so that it may be written again for as long as nobody has changed it."""
    (folder / _SEAL).write_text(_digest(folder))


def is_sealed(folder: Path) -> bool:
    """Whether a folder holds just what it held when it was sealed."""
    return (folder / _SEAL).is_file() and (folder / _SEAL).read_bytes() == _digest(folder).encode()


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.name != _SEAL and not is_scratch(path):
            digest.update(os.fsencode(path.name))
            if path.is_file():
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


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
    nearest = next(filter(os.path.exists, Path(os.path.realpath(target)).parents), None)
    if not nearest:
        raise refusal(target, f"cannot be written: there is no drive or share {target.anchor}".rstrip() + ".")
    if not nearest.is_dir():
        raise refusal(target, f"cannot be written: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK):
        raise refusal(target, f"cannot be written: the folder {nearest} is read-only.")


def _is_read_only(path: Path) -> bool:
    """The mode counts even for a superuser, whom the system would let through."""
    return not (path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH) and os.access(path, os.W_OK))


def _is_same(target: Path, path: object) -> bool:
    if not isinstance(path, str | os.PathLike):
        return False
    try:
        return target.samefile(Path(path).expanduser())
    except (OSError, ValueError, RuntimeError):
        return False


def check_output(path: Path, suffixes: Sequence[str], kind: Kind, taken: Iterable[Path | None] = ()) -> None:
    """Refuse a path that has the wrong ending, is one of the job's other files, or may not be written."""
    others = [other for other in taken if other]
    if not path.name.lower().endswith(tuple(suffixes)):
        raise refusal(path, f"must be a file whose name ends in {phrases.listing(suffixes, joiner='or')}.")
    if path.resolve() in {other.resolve() for other in others}:
        raise refusal(path, "would be written over a file that this job also uses. Choose another.")
    check_file(path, kind, others)
