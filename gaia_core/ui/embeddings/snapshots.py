"""A suite and its scores as they stand now, and a bounded memory of what has been worked out from them."""

import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import streamlit as st

from gaia_core.embeddings import benchmark
from gaia_core.embeddings.boards import ranking
from gaia_core.embeddings.boards.catalog import Board, list_boards
from gaia_core.embeddings.boards.ranking import Standings
from gaia_core.embeddings.built_in import BUILT_IN
from gaia_core.embeddings.submissions import store
from gaia_core.embeddings.suite.folder import fingerprint
from gaia_core.errors import InputError
from gaia_core.memo import Memo
from gaia_core.parallel import cores
from gaia_core.progress import Progress
from gaia_core.ui.embeddings import suites
from gaia_core.ui.embeddings.suites import Offer

MOST_RESULTS = 128
_MOST_SUITES = len(BUILT_IN) + 2  # with the host's, and room for one that has just changed


class Snapshot:
    """The suite and the scores at one moment. Visitors share it, so nothing in it is changed in place.

    `get(function, *args)` remembers a result.
    """

    def __init__(self, opened: benchmark.Benchmark, last_submission: Hashable, uploads: int) -> None:
        self._last_submission = last_submission
        self.benchmark, self.suite, self.uploads = opened, opened.suite, uploads
        self.boards = list_boards(opened.suite)
        self.mark = "simulated" if opened.suite.simulated else ""
        self.scores = store.read_scores(opened.results)
        self.awaits_entries = bool(benchmark.unscored(opened))
        self.get = Memo(MOST_RESULTS)

    @property
    def is_current(self) -> bool:
        """Whether no submission has been stored since."""
        return store.state(self.benchmark.results)[0] == self._last_submission

    def standings(self, board: Board, with_genes: bool = True) -> Standings:
        return self.get(self._rank, board, with_genes)

    def _rank(self, board: Board, with_genes: bool) -> Standings:
        return ranking.rank(board.tasks, self.scores, with_genes=with_genes)


@dataclass
class _Job:
    """Work on a built-in suite. It runs in a thread, so that no visitor's click can cut it short."""

    ended: Future[object] = field(init=False)
    share: float = 0

    def update(self, done: int, total: int) -> None:
        self.share = done / max(total, 1)


_jobs: dict[tuple[Offer, str], _Job] = {}
_jobs_lock = threading.Lock()
_workers = ThreadPoolExecutor(len(BUILT_IN))


def snapshot(offer: Offer) -> Snapshot:
    """The present state. A new submission, or an edit to the suite, shows at the next click.

    A built-in suite is made and filled first. If it cannot be had, `suites.failures` says why.
    """
    if offer.built_in and not offer.built_in.is_made():
        try:
            _await(offer, "Making the suite, this once", offer.built_in.folder)
        except InputError as error:
            suites.failures[offer.key] = str(error)
            raise
    current = _read(offer)
    if not current.awaits_entries:
        return current
    # One core is left for other visitors.
    _await(
        offer,
        "Scoring the suite's own models, this once",
        partial(benchmark.score_built_in, current.benchmark, jobs=max(cores() - 1, 1)),
    )
    return _read(offer)


def _await(offer: Offer, text: str, work: Callable[[Progress], object]) -> None:
    """Start the work unless another visitor has, and show its progress until it ends."""
    with _jobs_lock:
        job = _jobs.get((offer, text))
        if job is None or job.ended.done():
            job = _jobs[offer, text] = _Job()
            job.ended = _workers.submit(work, job.update)
    bar = st.empty()
    while wait([job.ended], timeout=0.25).not_done:
        bar.progress(job.share, f"{text}: {job.share:.0%}")
    bar.empty()
    job.ended.result()


def _read(offer: Offer) -> Snapshot:
    folder = offer.source if isinstance(offer.source, Path) else offer.source.folder()
    try:
        opened = _opened(offer, offer.results or store.default_results(folder), fingerprint(folder, offer.tasks))
    except InputError as error:  # it may name the host's folders
        logging.getLogger(__name__).error("The suite cannot be read: %s", error)
        raise InputError("The suite cannot be read. Its host can see why with gaia-explorer suite check.") from None
    return _snapshot(opened, *store.state(opened.results))


@lru_cache(_MOST_SUITES)
def _opened(offer: Offer, results: Path, _fingerprint: Hashable) -> benchmark.Benchmark:
    suite = offer.source if isinstance(offer.source, Path) else offer.source.name
    return benchmark.open_benchmark(suite, offer.tasks, results)


@lru_cache(_MOST_SUITES)
def _snapshot(opened: benchmark.Benchmark, last_submission: Hashable, uploads: int) -> Snapshot:
    return Snapshot(opened, last_submission, uploads)
