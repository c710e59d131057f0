"""Scores in the results file, written one whole submission at a time."""

import hashlib
import json
import sqlite3
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import numpy as np
import platformdirs

from gaia_core.embeddings.submissions import keys, names, scoring
from gaia_core.embeddings.submissions.database import reading, writing
from gaia_core.embeddings.submissions.scorecard import Scorecard
from gaia_core.embeddings.suite.folder import Suite
from gaia_core.errors import InputError

_ON = "@"  # in the column of protocols, comes before the digest of the expression that a row was scored on

Origin = Literal["command", "upload", "baseline"]


@dataclass(frozen=True, eq=False)
class StoredScore:
    """One row's latest score on one task.

    `submitter` is the name that the file was sent under, and `tries` counts all the submissions under that name.
    """

    model: str
    task_id: str
    labels_sha256: str = field(repr=False)
    protocol: str
    expression_digest: str  # "" if the row holds no genes, or was stored without one
    score: float
    repeats: tuple[float, ...]
    resampled: np.ndarray = field(repr=False)
    submitter: str
    origin: Origin
    submission_sha256: str
    submitted_at: str
    tries: int

    @property
    def baseline(self) -> bool:
        return self.origin == "baseline"

    @property
    def with_genes(self) -> bool:
        """Whether this is a "+ HVG" row. A model that was given such a name before it was reserved is none."""
        return self.model != self.submitter


def default_results(suite: Path) -> Path:
    """A file of the user's for this suite's folder, which may itself be read-only."""
    folder = suite.resolve()
    name = f"{folder.name[:40]}-{hashlib.sha256(bytes(folder)).hexdigest()[:12]}.sqlite"
    return platformdirs.user_data_path("gaia-explorer") / "results" / name


def prepare(path: Path) -> None:
    """Make or upgrade the file, or find out that it cannot be written, before any time is spent on scoring."""
    with writing(path) as database:
        database.execute("DELETE FROM keys WHERE 0")  # a read-only file refuses only when a statement would write


def record(
    path: Path,
    suite: Suite,
    model: str,
    card: Scorecard,
    origin: Origin,
    most_uploads: int | None = None,
    key: str = "",
) -> str:
    """Store the scored tasks, all or none, in place of the model's earlier scores on just those tasks.

    Its "+ HVG" rows go with them, as part of the same submission. An upload must fit under the cap and have the
    name's `key`, both checked under the file's lock. Returns the new key if this upload starts a name, or else "".
    """
    if not card.scored:
        return ""
    with writing(path) as database:
        is_new = origin == "upload" and _admit(database, model, key, most_uploads)
        submission = database.execute(
            "INSERT INTO submissions (model, origin, sha256, submitted_at) VALUES (?, ?, ?, ?)",
            (model, origin, card.submission_sha256, datetime.now(UTC).isoformat(timespec="seconds")),
        ).lastrowid
        database.executemany(
            "DELETE FROM scores WHERE task_id = ? AND submission_id IN (SELECT id FROM submissions WHERE model = ?)",
            [(result.task_id, model) for result in card.scored],
        )
        _insert(database, suite, model, card, submission)
        second = names.with_genes(model)
        is_a_models_own = database.execute("SELECT 1 FROM submissions WHERE model = ?", (second,)).fetchone()
        if card.with_genes and not is_a_models_own:
            _insert(database, suite, second, card.with_genes, submission)
        return keys.issue(database, model) if is_new else ""


def check_upload(path: Path, model: str, key: str, most_uploads: int | None) -> None:
    """Refuse now an upload that `record` would refuse, before any time is spent on scoring it."""
    prepare(path)
    with reading(path) as database:
        _admit(database, model, key, most_uploads)


def check_room(uploaded: int, most_uploads: int | None) -> None:
    """Refuse one more upload past the host's cap."""
    if most_uploads is not None and uploaded >= most_uploads:
        reason = f"This benchmark has had the {most_uploads:,} that its host allows." if most_uploads else ""
        raise InputError(f"Uploads are closed. {reason}".strip())


def read_scores(path: Path) -> list[StoredScore]:
    """Every stored score. A file that is not there yet holds none."""
    with reading(path) as database:
        rows = database.execute(
            """SELECT scores.model, task_id, labels_sha256, protocol, score, repeats, resampled,
                submissions.model, origin, sha256, submitted_at, tries
            FROM scores JOIN submissions ON id = submission_id
            JOIN (SELECT model AS name, count(*) AS tries FROM submissions GROUP BY model) ON name = submissions.model
            ORDER BY scores.model, task_id"""
        ).fetchall()
    scores = []
    for model, task, labels, protocol, score, repeats, blob, *sent in rows:
        name, _, digest = protocol.partition(_ON)
        values = score, tuple(json.loads(repeats)), np.frombuffer(blob, "<f4")
        scores.append(StoredScore(model, task, labels, name, digest, *values, *sent))
    return scores


def state(path: Path) -> tuple[tuple[object, ...], int]:
    """Something that changes with every submission, for caches, and the number of uploads so far."""
    with reading(path) as database:
        last = database.execute("SELECT * FROM submissions ORDER BY id DESC LIMIT 1").fetchone()
        return last or (), _uploads(database)


def _admit(database: sqlite3.Connection, model: str, key: str, most_uploads: int | None) -> bool:
    check_room(_uploads(database), most_uploads)
    return keys.check(database, model, key)


def _insert(database: sqlite3.Connection, suite: Suite, model: str, card: Scorecard, submission: int | None) -> None:
    for result in card.scored:
        task = suite.tasks[result.task_id]
        assert task.labels is not None
        protocol = _ON.join(filter(None, (scoring.protocol(task, model), scoring.expression_digest(task, model))))
        made_on = (model, task.id, submission, task.labels.sha256, protocol, result.metric)
        values = (result.score, json.dumps(result.repeats), np.asarray(result.resampled, "<f4").tobytes())
        database.execute("INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", made_on + values)


def _uploads(database: sqlite3.Connection) -> int:
    return database.execute("SELECT count(*) FROM submissions WHERE origin = 'upload'").fetchone()[0]
