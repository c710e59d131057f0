"""Work that a page must not wait on. It runs once in the background, however many visitors and clicks ask for it.

No browser can hold all the workers, a long job gives way to other browsers' pages, and work on an upload stops when the
upload goes. The last two happen at the core's `progress.steps`.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import streamlit as st

from gaia_core.progress import Cancelled, watched
from gaia_core.ui.state import polling, uploads
from gaia_core.ui.state.releases import View

PATIENCE = 2.0  # seconds; what takes longer is drawn when it is ready
GLANCE = 0.05  # the share of that which `ready` waits
WORKERS = 4
LONG = 2.0  # seconds, after which work shows its progress and gives way
PAUSE = 0.05  # seconds for which a long job gives way, after it has worked for a fifth of that

T = TypeVar("T")


@dataclass(eq=False)
class Job(Generic[T]):
    """Work that a browser asked for. It stops once `is_cancelled`, and its future then holds `Cancelled`."""

    owner: str
    work: Callable[[], T]
    is_cancelled: Callable[[], bool]
    future: "Future[T]" = field(default_factory=Future)
    share_done: float = 0.0
    started: float = 0.0


class Workers:
    """Runs jobs in threads. A browser's second job starts only while half of the workers are free."""

    def __init__(self, size: int = WORKERS) -> None:
        self._size, self._lock = size, threading.Lock()
        self._waiting: list[Job[Any]] = []
        self._running: list[Job[Any]] = []
        self._pages: list[str] = []  # the owner of each page that is being drawn

    def add(self, job: Job[Any]) -> None:
        with self._lock:
            self._waiting.append(job)
            self._start_more()

    @contextmanager
    def drawing(self, owner: str) -> Iterator[None]:
        """Have other browsers' long jobs give way during the block."""
        self._pages.append(owner)
        try:
            yield
        finally:
            self._pages.remove(owner)

    def _start_more(self) -> None:
        for job in [job for job in self._waiting if job.is_cancelled()]:
            self._waiting.remove(job)
            job.future.set_exception(Cancelled())
        while self._waiting and len(self._running) < self._size:
            held = Counter(job.owner for job in self._running)
            owner = min((job.owner for job in self._waiting), key=held.__getitem__)
            if held[owner] and len(self._running) >= self._size // 2:
                return
            job = [job for job in self._waiting if job.owner == owner][-1]  # the latest is for the page on screen
            self._waiting.remove(job)
            job.started = time.monotonic()
            self._running.append(job)
            threading.Thread(target=self._run, args=(job,), daemon=True).start()

    def _others_are_waiting(self, job: Job[Any], now: float) -> bool:
        short = (other.owner for other in tuple(self._running) if now - other.started < LONG)
        return any(owner != job.owner for owner in (*self._pages, *short))

    def _run(self, job: Job[Any]) -> None:
        resumed = job.started

        def step(done: int, total: int) -> None:
            nonlocal resumed
            if job.is_cancelled():
                raise Cancelled
            job.share_done, now = done / total, time.monotonic()
            if now - job.started > LONG and now - resumed > PAUSE / 5 and self._others_are_waiting(job, now):
                time.sleep(PAUSE)
                resumed = time.monotonic()

        try:
            with watched(step):
                job.future.set_result(job.work())
        except Cancelled:
            job.future.set_exception(Cancelled())  # a new one, since a traceback would hold the upload's rows
        except Exception as error:
            job.future.set_exception(error)
        finally:
            with self._lock:
                self._running.remove(job)
                self._start_more()


workers = Workers()


def start(owner: str, gone: threading.Event, function: Callable[..., T], *args: object) -> Job[T]:
    """Begin `function(*args)` in this browser's turn. It stops once its release is `gone`."""
    job = Job(owner, partial(function, *args), gone.is_set)
    workers.add(job)
    return job


def _start_for_this_browser(gone: threading.Event, function: Callable[..., T], *args: Hashable) -> Job[T]:
    return start(uploads.owner(), gone, function, *args)


def result(view: View, function: Callable[..., T], *args: Hashable) -> T | None:
    """`function(*args)`, or None with a note in its place. The page then runs again once it is ready."""
    return _within(PATIENCE, view.memo(_start_for_this_browser, view.gone, function, *args))


def ready(view: View, function: Callable[..., T], *args: Hashable) -> T | None:
    """Like `result`, for a place that has more of the page under it, and so hardly waits."""
    return _within(GLANCE * PATIENCE, view.memo(_start_for_this_browser, view.gone, function, *args))


def _note(text: str, share_done: float, style: str = "") -> str:
    bar = f'<progress value="{share_done:.2f}"></progress>' if share_done else "<progress></progress>"
    return f'<p class="gx-note gx-working {style}" role="status">{bar} {text}</p>'


def _within(seconds: float, job: Job[T]) -> T | None:
    if wait([job.future], seconds).done:
        return job.future.result()

    @st.fragment(run_every=0.5)
    def watch() -> None:
        polling.mark()
        if job.future.done():
            st.rerun()
        doing = "Computing intervals and tests." if job.started else "Waiting for earlier work to finish."
        st.html(_note(f"{doing} The rest of the page works meanwhile.", job.share_done))

    watch()
    return None


@contextmanager
def page_running() -> Iterator[None]:
    """Around a page's own work, which shows its progress if it is long. It starts again if its upload goes."""
    due, bar = time.monotonic() + LONG, None

    def step(done: int, total: int) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        if (gone := st.session_state.get("release_gone")) and gone.is_set():
            raise Cancelled
        due, bar = time.monotonic() + 0.3, bar or st.empty()
        bar.html(_note("Working…", done / total, "gx-floating"))

    try:
        with workers.drawing(uploads.owner()), watched(step):
            yield
    except Cancelled:
        st.rerun()
    finally:
        if bar:
            bar.empty()
