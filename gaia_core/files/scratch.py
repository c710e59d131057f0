"""Hidden folders for unfinished outputs, and the clearing of those that a killed process left behind.

A process locks its scratch folder, and the system lifts the lock however the process ends. So a folder whose lock can
be taken is a leftover.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = ".gaia-draft-"


@contextmanager
def scratch_folder(parent: Path, *, private: bool = False) -> Iterator[Path]:
    """An empty folder under `parent`, which is deleted afterwards.

    Unless it is private, what is made in it gets the permissions that are usual in `parent`. That rules out
    `tempfile`, whose folders on Windows pass an owner-only access list on to their files.
    """
    from filelock import FileLock

    clear_leftovers(parent)
    folder = parent / f"{_PREFIX}{secrets.token_hex(6)}"
    folder.mkdir(mode=0o700 if private else 0o777)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(OSError, NotImplementedError):  # some network file systems have no locks
            stack.enter_context(FileLock(folder / "lock", timeout=0))
        (folder / "draft").mkdir()  # only now, so that nobody takes a folder that is not yet locked for a leftover
        yield folder / "draft"


def is_scratch(path: Path) -> bool:
    """Whether this is the folder of an unfinished output."""
    return path.name.startswith(_PREFIX)


def clear_leftovers(parent: Path) -> None:
    """Delete the scratch folders under `parent` that no living process holds."""
    for draft in parent.glob(f"{_PREFIX}{'[0-9a-f]' * 12}/draft"):
        from filelock import FileLock

        with suppress(OSError, NotImplementedError):  # filelock's Timeout is an OSError
            with FileLock(draft.parent / "lock", timeout=0):
                pass
            shutil.rmtree(draft.parent)
