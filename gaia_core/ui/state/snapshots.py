"""The host's benchmark as it stands now, and a bounded memory of what has been worked out from it."""

import logging
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import streamlit as st

from gaia_core import settings
from gaia_core.errors import InputError
from gaia_core.probe import benchmark
from gaia_core.probe.boards import ranking
from gaia_core.probe.boards.catalog import list_boards
from gaia_core.probe.boards.ranking import Standings
from gaia_core.probe.submissions import store
from gaia_core.probe.submissions.scoring import Progress
from gaia_core.probe.suite.folder import Task, fingerprint

MOST_RESULTS = 128

T = TypeVar("T")
_scoring = threading.Lock()


class Snapshot:
    """The suite and the scores at one moment. Visitors share it, so nothing in it is changed in place."""

    def __init__(self, opened: benchmark.Benchmark, uploads: int) -> None:
        self.benchmark, self.suite, self.uploads = opened, opened.suite, uploads
        self.boards = list_boards(opened.suite)
        self.mark = "simulated" if opened.suite.simulated else ""
        self.scores = store.read_scores(opened.results)
        self.awaits_example = opened.is_example and bool(benchmark.unscored_examples(opened))
        self._results = lru_cache(MOST_RESULTS)(lambda function, *args: function(*args))

    def get(self, function: Callable[..., T], *args: Hashable) -> T:
        """`function(*args)`, remembered."""
        return self._results(function, *args)

    def standings(self, tasks: tuple[Task, ...]) -> Standings:
        return self.get(self._rank, tasks)

    def _rank(self, tasks: tuple[Task, ...]) -> Standings:
        return ranking.rank(tasks, self.scores)


def snapshot() -> Snapshot:
    """The present state. A new submission, or an edit to the suite, shows at the next click."""
    host = settings.current()
    if host.suite is None:
        with st.spinner("Simulating a suite"):
            folder = benchmark.suite_folder(benchmark.EXAMPLE)
    folder, tasks = (host.suite, host.tasks) if host.suite else (folder, None)
    try:
        opened = _opened(host.suite, tasks, host.results or store.default_results(folder), fingerprint(folder, tasks))
    except InputError as error:  # it may name the host's folders
        logging.getLogger(__name__).error("The suite cannot be read: %s", error)
        raise InputError("The suite cannot be read. Its host can see why with gaia-explorer suite check.") from None
    now = _snapshot(opened, *store.state(opened.results))
    if not now.awaits_example:
        return now
    with scoring("Scoring the simulated models, this once") as progress:
        benchmark.score_example(opened, progress)
    return _snapshot(opened, *store.state(opened.results))


@contextmanager
def scoring(text: str) -> Iterator[Progress]:
    """A turn at the probe, with a progress bar. Visitors take turns, so only one submission is unpacked at a time."""
    bar, shown = st.empty(), -1

    def update(done: int, total: int) -> None:
        nonlocal shown
        if (percent := 100 * done // total) != shown:
            bar.progress(shown := percent, f"{text}: {percent}%")

    while not _scoring.acquire(timeout=0.5):
        bar.progress(0, "Waiting for another submission to be scored")
    try:
        update(0, 1)
        yield update
    finally:
        _scoring.release()
        bar.empty()


@lru_cache(maxsize=2)
def _opened(suite: Path | None, tasks: Path | None, results: Path, _fingerprint: Hashable) -> benchmark.Benchmark:
    return benchmark.open_benchmark(suite or benchmark.EXAMPLE, tasks, results)


@lru_cache(maxsize=2)
def _snapshot(opened: benchmark.Benchmark, _last_submission: Hashable, uploads: int) -> Snapshot:
    return Snapshot(opened, uploads)
