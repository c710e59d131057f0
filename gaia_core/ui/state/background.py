"""Work that a page must not wait on. It runs once in the background, however many visitors and clicks ask for it."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

import streamlit as st

from gaia_core.ui.state.releases import View

PATIENCE = 2.0  # seconds; what takes longer is drawn when it is ready

T = TypeVar("T")

_workers = ThreadPoolExecutor(4)


def result(view: View, function: Callable[..., T], *args: Hashable) -> T | None:
    """`function(*args)`, or None with a note in its place. The page then runs again once it is ready."""
    future: Future[T] = view.memo(_workers.submit, function, *args)
    if wait([future], PATIENCE).done:
        return future.result()

    @st.fragment(run_every=1)
    def watch() -> None:
        if future.done():
            st.rerun()
        st.html('<p class="gx-note gx-working" role="status">Resampling. The rest of the page works meanwhile.</p>')

    watch()
    return None
