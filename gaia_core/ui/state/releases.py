"""The releases that a visitor can see, and the bounded memory of what has been worked out from each."""

import secrets
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, TypeVar

import streamlit as st

from gaia_core import settings
from gaia_core.claims.ledger import verify
from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.release.model import Release
from gaia_core.sources import BUILT_IN
from gaia_core.sources.opening import open_release

MOST_RESULTS = 128  # kept for each release
MOST_UPLOADS = 4  # kept for each visitor
UPLOAD = "upload-"
UPLOAD_GONE = "An upload lasts only until its tab is closed or reloaded, and no other visitor can see it."

T = TypeVar("T")


@dataclass(frozen=True)
class _Itself:
    identity: int
    value: object = field(compare=False)  # held, so that no other object can take its identity


def _unwrapped(argument: object) -> object:
    return argument.value if isinstance(argument, _Itself) else argument


class View:
    """A release under the id that the URL knows it by."""

    def __init__(self, key: str, release: Release) -> None:
        self.key, self.release, self.mark = key, release, release.mark
        self._results = lru_cache(MOST_RESULTS)(lambda function, *args: function(*map(_unwrapped, args)))
        self.ledger = verify(release)

    def memo(self, function: Callable[..., T], *args: object) -> T:
        """`function(*args)`, remembered. Visitors share the result, so it is never changed in place.

        An argument that cannot be hashed, such as a frame, is known by its identity: pass one that is remembered too.
        """
        return self._results(function, *(arg if isinstance(arg, Hashable) else _Itself(id(arg), arg) for arg in args))

    def get(self, function: Callable[..., T], *args: Hashable) -> T:
        """`function(release, *args)`, remembered."""
        return self.memo(function, self.release, *args)


@dataclass
class _Loading:
    """A built-in release on its way. It loads in a thread, so that no visitor's click can cut a download short."""

    view: "Future[View]" = field(init=False)
    done: int = 0
    total: int = 0

    def update(self, done: int, total: int) -> None:
        self.done, self.total = done, total


_loads: dict[str, _Loading] = {}
_lock = threading.Lock()
_loader = ThreadPoolExecutor(len(BUILT_IN))


@cache
def _hosted(chosen: tuple[Release | str, ...]) -> dict[str, View | None]:
    """The host's releases and then the built-in ones, which have no view until they are asked for."""
    views: dict[str, View | None] = {}
    for release in chosen:
        if isinstance(release, str):
            views[release] = None
            continue
        key = fold(release.name).replace("_", "-") or "release"
        while key in views or key in BUILT_IN:
            key += "-own"
        views[key] = View(key, release)
    return views | dict.fromkeys(BUILT_IN)


def default_key() -> str:
    return next(iter(_hosted(settings.current().releases)))


def _uploads() -> dict[str, View]:
    return st.session_state.setdefault("uploads", {})


def choices() -> dict[str, str]:
    """The label of each release that this visitor can choose, by id."""
    hosted = _hosted(settings.current().releases)
    labels = {key: view.release.label if view else key for key, view in hosted.items()}
    uploaded = {key: f"Yours: {view.release.label}" for key, view in _uploads().items()}
    return labels | {"example": "example (simulated)"} | uploaded


def add_upload(release: Release) -> str:
    """Keep a release for this visitor alone, dropping their oldest past the limit. Returns its id."""
    uploads, key = _uploads(), f"{UPLOAD}{secrets.token_hex(3)}"
    uploads[key] = View(key, release)
    for old in list(uploads)[:-MOST_UPLOADS]:
        del uploads[old]
    return key


def start_loading(key: str) -> _Loading | None:
    with _lock:
        if key in BUILT_IN and key not in _loads:
            _loads[key] = load = _Loading()
            load.view = _loader.submit(lambda: View(key, open_release(key, progress=load.update)))
        return _loads.get(key)


def retry() -> None:
    """Forget the built-in releases that could not be had in full, so that they are asked for again."""
    with _lock:
        for key, load in list(_loads.items()):
            if load.view.done() and (load.view.exception() or load.view.result().release.notices):
                del _loads[key]


def view(key: str) -> View:
    """The release of that id, showing progress while it downloads. Raises `InputError` if it cannot be had."""
    if found := _uploads().get(key) or _hosted(settings.current().releases).get(key):
        return found
    if not (load := start_loading(key)):
        gone = f" {UPLOAD_GONE}" if key.startswith(UPLOAD) else ""
        raise InputError(f"There is no release “{key[:80]}” here.{gone}")
    bar: Any = None
    while wait([load.view], timeout=0.25).not_done:
        if load.total:
            bar = bar or st.empty()
            bar.progress(load.done / load.total, f"Downloading Gaia's files: {load.done} of {load.total}")
    if bar:
        bar.empty()
    if error := load.view.exception():
        raise InputError(str(error)) if isinstance(error, InputError) else error
    return load.view.result()
