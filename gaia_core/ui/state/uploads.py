"""What visitors have uploaded: kept in memory for one browser each, within fixed limits, until it expires.

A full shelf refuses an upload. Nothing is ever dropped to make room.
"""

import gc
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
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
_COLLECT_AFTER = (0, 15, 60, 600)  # seconds
_MAKE_ROOM = "Remove one on the page “Data and uploads”, and try again."
GONE = f"An upload is seen only by the browser that sent it, and lasts until {HOURS} hours after it was last opened."


@dataclass(eq=False)
class Upload:
    key: str
    name: str
    value: object
    size: int
    expires: float  # seconds since 1970
    gone: threading.Event = field(default_factory=threading.Event)  # set as it leaves, so that work on it stops


class Shelf:
    """Every browser's uploads. Each method takes the browser's secret, and sees only what was kept under it.

    A browser also has drafts: the files and choices of a form. They take memory, but are not listed or counted.
    """

    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock, self._lock = clock, threading.RLock()
        self._kept: dict[str, dict[str, Upload]] = {}
        self._collections: list[float] = []  # the moments at which to collect garbage

    def of(self, owner: str) -> dict[str, Upload]:
        """One browser's uploads by id, oldest first."""
        return {key: upload for key, upload in self._with_drafts(owner).items() if key.startswith(PREFIX)}

    def add(self, owner: str, name: str, size: int, make: Callable[[Upload], object], replacing: str = "") -> str:
        """Keep `make(upload)` under a name that is the browser's alone, and return its id.

        If `replacing` is the id of one of its uploads, the new one takes that id and place.
        """
        with self._lock:
            uploads = self.of(owner)
            key = replacing if uploads.pop(replacing, None) else f"{PREFIX}{secrets.token_hex(4)}"
            if len(uploads) >= MOST_EACH:
                raise InputError(f"This browser already has {MOST_EACH} uploads, which is the limit. {_MAKE_ROOM}")
            taken = {upload.name for upload in uploads.values()}
            names = (name if number == 1 else f"{name} ({number})" for number in count(1))
            name = next(free for free in names if free not in taken)
            upload = Upload(key, name, None, max(size, LEAST_BYTES), self._expiry())
            self._check_room(owner, upload)
            upload.value = make(upload)
            self._put(owner, upload)
            return key

    def keep_draft(self, owner: str, key: str, size: int, draft: object) -> None:
        """Keep a form's draft, in place of its last."""
        upload = Upload(key, key, draft, max(size, LEAST_BYTES), self._expiry())
        with self._lock:
            self._check_room(owner, upload)
            self._put(owner, upload)

    def open(self, owner: str, key: str) -> object:
        """The value of an upload or draft, or None. Opening it puts off its expiry."""
        if upload := self._with_drafts(owner).get(key):
            upload.expires = self._expiry()
        return upload.value if upload else None

    def remove(self, owner: str, key: str) -> None:
        with self._lock:
            self._let_go(self._kept.get(owner, {}).pop(key, None))

    def sweep(self) -> None:
        """Forget what has expired, and free the memory of what has gone.

        A release and its results refer to each other, so only a full collection frees them, and those are rare. It is
        repeated, since a tab that showed the release holds it until its session ends.
        """
        self._expire()
        now = self._clock()
        if any(moment <= now for moment in self._collections):
            self._collections = [moment for moment in self._collections if moment > now]
            gc.collect()

    def _with_drafts(self, owner: str) -> dict[str, Upload]:
        with self._lock:
            self._expire()
            return dict(self._kept.get(owner, {}))

    def _put(self, owner: str, upload: Upload) -> None:
        kept = self._kept.setdefault(owner, {})
        self._let_go(kept.get(upload.key))
        kept[upload.key] = upload

    def _let_go(self, upload: Upload | None) -> None:
        if upload:
            upload.gone.set()
            self._collections = [self._clock() + wait for wait in _COLLECT_AFTER]

    def _expire(self) -> None:
        with self._lock:
            now = self._clock()
            for owner, kept in list(self._kept.items()):
                for key in [key for key, upload in kept.items() if upload.expires <= now]:
                    self._let_go(kept.pop(key))
                if not kept:
                    del self._kept[owner]

    def _expiry(self) -> float:
        return self._clock() + HOURS * 3600

    def _check_room(self, owner: str, new: Upload) -> None:
        kept = self._with_drafts(owner)
        more = new.size - (kept[new.key].size if new.key in kept else 0)
        if sum(upload.size for upload in kept.values()) + more > MOST_BYTES_EACH:
            advice = _MAKE_ROOM if new.size <= MOST_BYTES_EACH else "Name it to gaia-explorer serve instead."
            limit = f"one browser's uploads may take {MOST_BYTES_EACH / MB:,.0f} MB in all"
            raise InputError(f"This needs {new.size / MB:,.0f} MB, and {limit}. {advice}")
        if sum(upload.size for kept in self._kept.values() for upload in kept.values()) + more > MOST_BYTES:
            raise InputError("The server's memory for uploads is full. Remove one of yours, or try again later.")


shelf = Shelf()


def owner() -> str:
    """The secret of this browser. One that refuses cookies gets a secret that lasts as long as its tab's connection."""
    secret: str = st.session_state.setdefault("browser", identity.of(st.context.cookies) or identity.new())
    return secret


def keep(name: str, size: int, value: object) -> str:
    """Keep something of about `size` bytes for this browser, and return its id."""
    return shelf.add(owner(), name, size, lambda _: value)


def mine() -> dict[str, Upload]:
    """This browser's uploads by id, oldest first."""
    return shelf.of(owner())
