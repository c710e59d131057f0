"""What visitors have uploaded: kept in memory for one browser each, within fixed limits, until it expires.

A full shelf refuses an upload. Nothing is ever dropped to make room.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import streamlit as st

from gaia_core.errors import InputError
from gaia_core.ui.state import identity

MB = 2**20
HOURS = 24  # after it was last opened
MOST_EACH = 20
MOST_BYTES_EACH = 1024 * MB
MOST_BYTES = 2048 * MB
LEAST_BYTES = 2 * MB  # what the smallest upload counts as, for the results that are worked out from it
PREFIX = "upload-"
GONE = f"An upload is seen only by the browser that sent it, and lasts until {HOURS} hours after it was last opened."


@dataclass(eq=False)
class Upload:
    key: str
    name: str
    value: object
    size: int
    expires: float  # seconds since 1970


class Shelf:
    """Every browser's uploads. Each method takes the browser's secret, and sees only what was kept under it."""

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock, self._lock = clock, threading.RLock()
        self._kept: dict[str, dict[str, Upload]] = {}

    def of(self, owner: str) -> dict[str, Upload]:
        """One browser's uploads by id, oldest first."""
        with self._lock:
            self.sweep()
            return dict(self._kept.get(owner, {}))

    def add(self, owner: str, name: str, size: int, make: Callable[[str, str], object]) -> str:
        """Keep `make(id, name)` under a name that is the browser's alone, and return its id."""
        size = max(size, LEAST_BYTES)
        with self._lock:
            own = self.of(owner).values()
            self._check_room(len(own), sum(upload.size for upload in own), size)
            taken = {upload.name for upload in own}
            names = (name if number == 1 else f"{name} ({number})" for number in count(1))
            name = next(free for free in names if free not in taken)
            key = f"{PREFIX}{secrets.token_hex(4)}"
            self._kept.setdefault(owner, {})[key] = Upload(key, name, make(key, name), size, self._expiry())
            return key

    def open(self, owner: str, key: str) -> object:
        """An upload's value, or None. Opening it puts off its expiry."""
        if upload := self.of(owner).get(key):
            upload.expires = self._expiry()
        return upload.value if upload else None

    def remove(self, owner: str, key: str) -> None:
        with self._lock:
            self._kept.get(owner, {}).pop(key, None)

    def sweep(self) -> None:
        """Forget what has expired."""
        with self._lock:
            now = self._clock()
            for owner, own in list(self._kept.items()):
                self._kept[owner] = {key: upload for key, upload in own.items() if upload.expires > now}
                if not self._kept[owner]:
                    del self._kept[owner]

    def _expiry(self) -> float:
        return self._clock() + HOURS * 3600

    def _check_room(self, own_count: int, own_bytes: int, size: int) -> None:
        remove = "Remove one on the page “Data and uploads”, and try again."
        if own_count >= MOST_EACH:
            raise InputError(f"This browser already has {MOST_EACH} uploads, which is the limit. {remove}")
        if own_bytes + size > MOST_BYTES_EACH:
            advice = remove if size <= MOST_BYTES_EACH else "Name it to gaia-explorer serve instead."
            needs = f"This needs {size / MB:,.0f} MB, and one browser's uploads may take {MOST_BYTES_EACH / MB:,.0f} MB"
            raise InputError(f"{needs} in all. {advice}")
        if sum(upload.size for own in self._kept.values() for upload in own.values()) + size > MOST_BYTES:
            raise InputError("The server's memory for uploads is full. Remove one of yours, or try again later.")


shelf = Shelf()


def owner() -> str:
    """The secret of this browser. One that refuses cookies gets a secret that lasts as long as its tab's connection."""
    own: str = st.session_state.setdefault("browser", identity.of(st.context.cookies) or identity.new())
    return own


def keep(name: str, size: int, value: object) -> str:
    """Keep something of about `size` bytes for this browser, and return its id."""
    return shelf.add(owner(), name, size, lambda _key, _name: value)


def mine() -> dict[str, Upload]:
    """This browser's uploads by id, oldest first."""
    return shelf.of(owner())
