"""The releases that a visitor can see, and the bounded memory of what has been worked out from each."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, TypeVar

import streamlit as st

from gaia_core import settings
from gaia_core.audit.verify import verify
from gaia_core.built_in import BUILT_IN
from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.memo import Memo
from gaia_core.release.model import Release
from gaia_core.ui.state import uploads

MOST_RESULTS = 128  # kept for each release
LAST_RESORT = "example"  # the one release that needs no download

T = TypeVar("T")


class View:
    """A release under the id that the URL knows it by. One made of predictions knows what they were `against`.

    `memo(function, *args)` remembers a result. Visitors share it, so it is never changed in place.
    `gone` is set when an upload is removed or replaced. A study that the form made keeps its `draft`, to be edited.
    """

    def __init__(self, key: str, release: Release, against: str = "") -> None:
        self.key, self.release, self.mark, self.against = key, release, release.mark, against
        self.gone = threading.Event()
        self.draft: object = None
        self.memo = Memo(MOST_RESULTS)
        self.ledger = verify(release)

    @property
    def is_upload(self) -> bool:
        return self.key.startswith(uploads.PREFIX)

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
    """The release that is shown when a link names none."""
    return next(iter(_hosted(settings.current().releases)))


def _uploaded() -> dict[str, View]:
    return {key: upload.value for key, upload in uploads.mine().items() if isinstance(upload.value, View)}


def choices() -> dict[str, str]:
    """The label of each release that this visitor can choose, by id."""
    hosted = _hosted(settings.current().releases)
    labels = {key: view.release.label if view else _built_in_label(key) for key, view in hosted.items()}
    return labels | {key: f"Yours: {view.release.label}" for key, view in _uploaded().items()}


def _built_in_label(key: str) -> str:
    if has_failed(key):
        return f"{key} (not available)"
    if opened := ready(key):
        return opened.release.label
    return f"{key} (simulated)" if BUILT_IN[key].simulated else key


def add_upload(
    release: Release, against: str = "", *, replacing: str = "", draft: object = None, draft_bytes: int = 0
) -> str:
    """Keep a release for this browser alone, and return its id. Raises `InputError` if there is no room.

    A name that is taken gets a number. `against` is the id of the release that its predictions were matched to, and
    `replacing` that of an upload whose place and links it takes.
    """

    def make(upload: uploads.Upload) -> View:
        manifest = replace(release.manifest, name=upload.name)
        view = View(
            upload.key, release if upload.name == release.name else replace(release, manifest=manifest), against
        )
        view.gone, view.draft = upload.gone, draft
        return view

    key = uploads.shelf.add(uploads.owner(), release.name, release.bytes_held + draft_bytes, make, replacing)
    if key == replacing:
        _forget_comparisons()
    return key


def remove_upload(key: str) -> None:
    """Forget an upload of this browser, and stop the work on it."""
    uploads.shelf.remove(uploads.owner(), key)
    _forget_comparisons()


def _forget_comparisons() -> None:
    """A browser's other uploads may remember a comparison with the one that went, or still be working on it."""
    for upload in uploads.mine().values():
        if isinstance(view := upload.value, View):
            outdated = upload.gone
            upload.gone = view.gone = threading.Event()
            view.memo = Memo(MOST_RESULTS)
            outdated.set()


def start_loading(key: str) -> _Loading | None:
    """Begin to open a release in the background, unless that has begun."""
    with _lock:
        if key in BUILT_IN and key not in _loads:
            _loads[key] = load = _Loading()
            load.view = _loader.submit(lambda: View(key, BUILT_IN[key].open(load.update)))
        return _loads.get(key)


def has_failed(key: str) -> bool:
    """Whether this built-in release was asked for and could not be had."""
    load = _loads.get(key)
    return load is not None and load.view.done() and load.view.exception() is not None


def retry() -> None:
    """Forget the built-in releases that could not be had in full, so that they are asked for again."""
    with _lock:
        for key, load in list(_loads.items()):
            if load.view.done() and (load.view.exception() or load.view.result().release.notices):
                del _loads[key]


def ready(key: str) -> View | None:
    """The release of that id, if it is already open."""
    kept = uploads.shelf.open(uploads.owner(), key) or _hosted(settings.current().releases).get(key)
    if isinstance(kept, View):
        return kept
    load = _loads.get(key)
    return load.view.result() if load and load.view.done() and not has_failed(key) else None


def view(key: str) -> View:
    """The release of that id, showing progress while it downloads. Raises `InputError` if it cannot be had."""
    if opened := ready(key):
        return opened
    if not (load := start_loading(key)):
        gone = f" {uploads.GONE}" if key.startswith(uploads.PREFIX) else ""
        raise InputError(f"There is no release “{key[:80]}” here.{gone}")
    bar: Any = None
    while wait([load.view], timeout=0.25).not_done:
        bar = bar or st.empty()
        if load.done < load.total:
            bar.progress(load.done / load.total, f"Downloading the files of {key}: {load.done} of {load.total}")
        else:
            bar.progress(1.0 if load.total else 0.0, f"Opening {key}. {BUILT_IN[key].description}")
    if bar:
        bar.empty()
    if error := load.view.exception():
        raise InputError(str(error)) if isinstance(error, InputError) else error
    return load.view.result()
