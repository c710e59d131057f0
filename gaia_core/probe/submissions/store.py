"""The results file: one SQLite database, written one whole submission at a time."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import numpy as np
import platformdirs

from gaia_core.errors import InputError, Problem
from gaia_core.probe.fit.protocol import PROTOCOL
from gaia_core.probe.submissions.scoring import Scorecard
from gaia_core.probe.suite.folder import Suite

Origin = Literal["command", "upload", "baseline"]

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"Gaia")
_WAIT_SECONDS = 60
_SCHEMA = (
    """CREATE TABLE submissions (
        id INTEGER PRIMARY KEY,
        model TEXT NOT NULL,
        origin TEXT NOT NULL,
        sha256 TEXT NOT NULL,
        submitted_at TEXT NOT NULL
    )""",
    """CREATE TABLE scores (
        model TEXT NOT NULL,
        task_id TEXT NOT NULL,
        submission_id INTEGER NOT NULL REFERENCES submissions,
        labels_sha256 TEXT NOT NULL,
        protocol TEXT NOT NULL,
        metric TEXT NOT NULL,
        score REAL NOT NULL,
        repeats TEXT NOT NULL,  -- a JSON list: the score of each repeat
        resampled BLOB NOT NULL,  -- little-endian float32: the score on each shared resample
        PRIMARY KEY (model, task_id)
    )""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


@dataclass(frozen=True, eq=False)
class Score:
    """One model's latest score on one task. `tries` counts all the submissions under its name."""

    model: str
    task_id: str
    labels_sha256: str = field(repr=False)
    protocol: str
    score: float
    repeats: tuple[float, ...]
    resampled: np.ndarray = field(repr=False)
    baseline: bool
    submission_sha256: str
    submitted_at: str
    tries: int


def default_results(suite: Path) -> Path:
    """A file of the user's for this suite's folder, which may itself be read-only."""
    folder = suite.resolve()
    name = f"{folder.name[:40]}-{hashlib.sha256(bytes(folder)).hexdigest()[:12]}.sqlite"
    return platformdirs.user_data_path("gaia-explorer") / "results" / name


def prepare(path: Path) -> None:
    """Make the file, or find out that it cannot be written, before any time is spent on scoring."""
    with _transaction(path, write=True):
        pass


def record(
    path: Path, suite: Suite, model: str, card: Scorecard, origin: Origin, most_uploads: int | None = None
) -> None:
    """Store the scored tasks, all or none, in place of the model's earlier scores on just those tasks."""
    if not card.scored:
        return
    with _transaction(path, write=True) as database:
        if origin == "upload":
            check_room(_uploads(database), most_uploads)
        submission = database.execute(
            "INSERT INTO submissions (model, origin, sha256, submitted_at) VALUES (?, ?, ?, ?)",
            (model, origin, card.submission_sha256, datetime.now(UTC).isoformat(timespec="seconds")),
        ).lastrowid
        for result in card.scored:
            labels = suite.tasks[result.task_id].labels
            assert labels is not None
            made_on = (model, result.task_id, submission, labels.sha256, PROTOCOL, result.metric)
            values = (result.score, json.dumps(result.repeats), np.asarray(result.resampled, "<f4").tobytes())
            database.execute("INSERT OR REPLACE INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", made_on + values)


def check_room(uploaded: int, most_uploads: int | None) -> None:
    """Refuse one more upload past the host's cap."""
    if most_uploads is not None and uploaded >= most_uploads:
        reason = f"This benchmark has had the {most_uploads:,} that its host allows." if most_uploads else ""
        raise InputError(f"Uploads are closed. {reason}".strip())


def read_scores(path: Path) -> list[Score]:
    """Every stored score. A file that is not there yet holds none."""
    with _transaction(path, write=False) as database:
        rows = database.execute(
            """SELECT s.model, task_id, labels_sha256, protocol, score, repeats, resampled, origin, sha256,
                submitted_at, tries
            FROM scores s JOIN submissions ON id = submission_id
            JOIN (SELECT model, count(*) AS tries FROM submissions GROUP BY model) t ON t.model = s.model
            ORDER BY s.model, task_id"""
        ).fetchall()
    return [
        Score(
            model,
            task,
            labels,
            protocol,
            score,
            tuple(json.loads(repeats)),
            np.frombuffer(blob, "<f4"),
            origin == "baseline",
            *rest,
        )
        for model, task, labels, protocol, score, repeats, blob, origin, *rest in rows
    ]


def state(path: Path) -> tuple[tuple[object, ...], int]:
    """Something that changes with every submission, for caches, and the number of uploads so far."""
    with _transaction(path, write=False) as database:
        last = database.execute("SELECT * FROM submissions ORDER BY id DESC LIMIT 1").fetchone()
        return last or (), _uploads(database)


def _uploads(database: sqlite3.Connection) -> int:
    return database.execute("SELECT count(*) FROM submissions WHERE origin = 'upload'").fetchone()[0]


@contextmanager
def _transaction(path: Path, *, write: bool) -> Iterator[sqlite3.Connection]:
    """One transaction, which SQLite's journal undoes if the process dies in it.

    A writer takes the lock first, so two at once wait their turn. A reader never makes or changes the file.
    """
    try:
        if write:
            path.parent.mkdir(parents=True, exist_ok=True)
        place = path if write or path.exists() else ":memory:"
        with closing(sqlite3.connect(place, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if not _is_new(database, path):
                yield database
            elif write:
                yield _with_schema(database)
            else:
                with closing(sqlite3.connect(":memory:")) as empty:
                    yield _with_schema(empty)
            database.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(Problem(f"cannot be used as a results file: {cause}.", path.name)) from error


def _with_schema(database: sqlite3.Connection) -> sqlite3.Connection:
    for statement in _SCHEMA:
        database.execute(statement)
    return database


def _is_new(database: sqlite3.Connection, path: Path) -> bool:
    """Whether the file is still empty. Another program's, or a newer version's, is refused."""
    (owner,), (version,) = (
        database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
    )
    if not (owner or version or database.execute("SELECT 1 FROM sqlite_master").fetchone()):
        return True
    if owner != _APPLICATION_ID:
        raise InputError(Problem("is another program's database, not a results file.", path.name))
    if version > SCHEMA_VERSION:
        message = f"has schema version {version}, newer than the {SCHEMA_VERSION} read here. Upgrade gaia-explorer."
        raise InputError(Problem(message, path.name))
    return False
