"""What each browser has sent to the boards. It runs in the background, so no click, reload or close stops it."""

import copy
import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from gaia_core.embeddings import uploads
from gaia_core.embeddings.benchmark import Benchmark
from gaia_core.embeddings.submissions import names
from gaia_core.embeddings.uploads import CheckedUpload, ScoredUpload
from gaia_core.errors import InputError
from gaia_core.files.source import Source
from gaia_core.ui.state.uploads import HOURS

WORKERS = 2  # of their own, so that scoring holds up no other page; a browser uses one at a time
MOST_UNDER_WAY = 8  # each holds its file in memory


@dataclass(frozen=True)
class Request:
    """One press of a button."""

    benchmark: Benchmark
    source: Source
    model: str
    key: str = field(repr=False)
    modality: str | None
    only_check: bool
    most_uploads: int | None

    @property
    def signature(self) -> tuple[object, ...]:
        """What two presses share if the second would only repeat the first."""
        return self.benchmark, self.source.sha256, self.source.answers, self.model, self.modality, self.only_check


@dataclass(eq=False)
class Sender:
    """One browser at one suite: its last request, what came of that, and the keys that it was given."""

    model: str = ""
    only_check: bool = False
    sent: int = 0  # requests so far
    share: float = 0
    outcome: CheckedUpload | ScoredUpload | InputError | None = None
    is_seen: bool = False  # whether the outcome has been on screen
    keys: dict[str, str] = field(default_factory=dict, repr=False)
    job: Future[None] | None = None
    signature: tuple[object, ...] = ()
    expires: float = 0

    @property
    def is_working(self) -> bool:
        return self.job is not None and not self.job.done()

    @property
    def status(self) -> str:
        if self.job and not self.job.running():
            return "Waiting for other submissions to be scored"
        return "Reading the file" if self.only_check else f"Scoring “{self.model}”: {self.share:.0%}"

    def report(self, done: int, total: int) -> None:
        self.share = done / total


_senders: dict[tuple[str, Path], Sender] = {}
_lock = threading.Lock()
_workers = ThreadPoolExecutor(WORKERS)


def sender(browser: str, benchmark: Benchmark) -> Sender:
    """What this browser has sent to this suite. It is kept as an upload is, from when it was last looked at."""
    with _lock:
        for place in [place for place, one in _senders.items() if one.expires < time.time() and not one.is_working]:
            del _senders[place]
        known = _senders.get((browser, benchmark.results), Sender())
        known.expires = time.time() + HOURS * 3600
        return known


def send(browser: str, request: Request) -> None:
    """Start on a request, unless it repeats the last. Raises InputError if the browser or the server is busy."""
    signature = request.signature
    with _lock:
        known = _senders.setdefault((browser, request.benchmark.results), Sender(expires=time.time() + HOURS * 3600))
        if known.signature == signature and (known.is_working or isinstance(known.outcome, ScoredUpload)):
            return
        if known.is_working:
            raise InputError("Your last file is still being worked on. Send this one when it is done.")
        if sum(one.is_working for one in _senders.values()) >= MOST_UNDER_WAY:
            raise InputError("Many submissions are waiting to be scored. Try again in a few minutes.")
        known.model, known.only_check, known.signature = request.model, request.only_check, signature
        known.share, known.outcome, known.is_seen = 0, None, False
        known.sent += 1
        known.job = _workers.submit(_work, known, request)


def _work(known: Sender, request: Request) -> None:
    try:
        if request.only_check:
            known.outcome = uploads.check(request.benchmark.suite, request.source, request.modality)
            return
        outcome = uploads.upload(
            request.benchmark,
            request.source,
            request.model,
            key=request.key.strip() or known.keys.get(names.visitors_name(request.model), ""),
            modality=request.modality,
            most=request.most_uploads,
            progress=known.report,
        )
        if isinstance(outcome, ScoredUpload) and (outcome.key or (outcome.model in known.keys and request.key.strip())):
            known.keys[outcome.model] = outcome.key or request.key.strip()
        known.outcome = outcome
    except InputError as error:
        known.outcome = copy.copy(error)  # without its traceback, which holds the file
    except Exception:
        logging.getLogger(__name__).exception("A submission could not be scored.")
        known.outcome = InputError(
            "The server failed on this file, and nothing was stored. Its log tells the host why."
        )
