"""Work that a page must not wait on. It runs once in the background, however many visitors and clicks ask for it."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

import streamlit as st

from gaia_core.ui.state.releases import View

PATIENCE = 2.0  # seconds; what takes longer is drawn when it is ready
GLANCE = 0.05  # the share of that which `ready` waits

T = TypeVar("T")

_workers = ThreadPoolExecutor(4)


def result(view: View, function: Callable[..., T], *args: Hashable) -> T | None:
    """`function(*args)`, or None with a note in its place. The page then runs again once it is ready."""
    return _within(PATIENCE, view.memo(_workers.submit, function, *args))


def ready(view: View, function: Callable[..., T], *args: Hashable) -> T | None:
    """Like `result`, for a place that has more of the page under it, and so hardly waits."""
    return _within(GLANCE * PATIENCE, view.memo(_workers.submit, function, *args))


def _within(seconds: float, future: "Future[T]") -> T | None:
    if wait([future], seconds).done:
        return future.result()

    @st.fragment(run_every=1)
    def watch() -> None:
        if future.done():
            st.rerun()
        st.html('<p class="gx-note gx-working" role="status">Resampling. The rest of the page works meanwhile.</p>')

    watch()
    return None
