"""What must be known of the web before anything is asked of it. `client` asks, and is slow to import."""

import os
from collections.abc import Sequence


class Failed(Exception):
    """A file cannot be had. The message is a clause that says why."""


class Unreachable(Failed):
    """The server is of no use for now, so no other file is worth asking for."""


def is_address(text: object) -> bool:
    """Whether this is an http(s) address, rather than a name or a path."""
    return isinstance(text, str) and text.lower().startswith(("http://", "https://"))


def is_offline() -> bool:
    """Whether `GAIA_OFFLINE` is set."""
    return os.environ.get("GAIA_OFFLINE", "").lower() not in ("", "0", "false", "no")


class Incomplete(UserWarning):
    """Some files of a built-in release could not be had, so it opened without what rests on them."""

    def __init__(self, name: str, missing: Sequence[str], advice: str) -> None:
        self.summary = f"The {name} release is incomplete, and so is this result. {advice}"
        super().__init__(" ".join([*missing, self.summary]))
