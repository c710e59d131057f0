"""The download cache. Every file is kept under its SHA-256, whether it was pinned or came from an address.

So a file is stored once, a damaged copy is never used, and no path comes near Windows' limit of 260 characters.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from gaia_core.files.atomic import write_bytes
from gaia_core.paths import cache_dir


def path_of(sha256: str, cache: Path | None = None) -> Path:
    """Where the file with this hash is kept, in the user's cache or in a copy of one."""
    return (cache or cache_dir()) / "downloads" / sha256


def load(sha256: str) -> bytes | None:
    """The file with this hash, unless it is absent or damaged."""
    with suppress(OSError):
        data = path_of(sha256).read_bytes()
        if hashlib.sha256(data).hexdigest() == sha256:
            return data
    return None


def store(data: bytes) -> None:
    """Keep a file, if the cache can be written. A download serves just as well where it cannot."""
    with suppress(OSError):
        write_bytes(path_of(hashlib.sha256(data).hexdigest()), data)
