"""Writing a new task's files, all of them or none."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from gaia_core.files.atomic import atomic_path
from gaia_core.files.destination import NO_ROOM, failure


@dataclass(frozen=True)
class NewFile:
    """`content` is its bytes, or a function that writes it at a path."""

    path: Path
    content: bytes | Callable[[Path], None]
    private: bool = False


def save_together(suite: Path, files: Sequence[NewFile]) -> None:
    """Write every file as a draft, and only then move them into place, in order. A failure leaves no new folder."""
    new_folders = {folder for file in files for folder in file.path.absolute().parents if not folder.exists()}
    try:
        with ExitStack() as drafts:
            for file in reversed(files):  # the stack unwinds backwards
                draft = drafts.enter_context(atomic_path(file.path, private=file.private))
                if isinstance(file.content, bytes):
                    draft.write_bytes(file.content)
                else:
                    file.content(draft)
    except BaseException as error:
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            raise failure(suite, error) from error
        raise
