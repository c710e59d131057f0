"""The results file as SQLite: its schema, the steps from each older one, and transactions on it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gaia_core.errors import InputError, Problem

_APPLICATION_ID = int.from_bytes(b"Gaia")
_WAIT_SECONDS = 60
_STEPS = (  # the statements that lead to schema 1, to schema 2, and so on; a released step never changes
    (
        """CREATE TABLE submissions (
            id INTEGER PRIMARY KEY,
            model TEXT NOT NULL,
            origin TEXT NOT NULL,
            sha256 TEXT NOT NULL,
            submitted_at TEXT NOT NULL
        )""",
        """CREATE TABLE scores (
            model TEXT NOT NULL,  -- its submission's, or that with " + HVG"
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
    ),
    (
        """CREATE TABLE keys (
            model TEXT PRIMARY KEY,
            sha256 TEXT NOT NULL,
            issued_at TEXT NOT NULL
        )""",
    ),
)
SCHEMA_VERSION = len(_STEPS)


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which SQLite's journal undoes if the process dies in it. It makes or upgrades the file.

    The lock is taken first, so two writers at once wait their turn.
    """
    with _explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with _connect(path) as database:
            database.execute("BEGIN IMMEDIATE")
            _upgrade(database, _version(database, path))
            yield database
            database.execute("COMMIT")


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """The file at one moment, in the present schema. A reader never makes or changes it, so it may be read-only.

    A file that is absent or older is upgraded as a copy in memory.
    """
    with _explained(path), _connect(path if path.exists() else ":memory:") as database:
        database.execute("BEGIN")
        version = _version(database, path)
        if version == SCHEMA_VERSION:
            yield database
            return
        with _connect(":memory:") as copy:
            database.backup(copy)
            _upgrade(copy, version)
            yield copy


def _connect(place: Path | str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(place, timeout=_WAIT_SECONDS, isolation_level=None))


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(Problem(f"cannot be used as a results file: {cause}.", path.name)) from error


def _upgrade(database: sqlite3.Connection, version: int) -> None:
    for reached, step in enumerate(_STEPS[version:], start=version + 1):
        for statement in step:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {reached}")


def _version(database: sqlite3.Connection, path: Path) -> int:
    """The file's schema, or 0 if it is still empty. Another program's, or a newer version's, is refused."""
    (owner,) = database.execute("PRAGMA application_id").fetchone()
    (version,) = database.execute("PRAGMA user_version").fetchone()
    is_empty = not (owner or version or database.execute("SELECT 1 FROM sqlite_master").fetchone())
    if owner != _APPLICATION_ID and not is_empty:
        raise InputError(Problem("is another program's database, not a results file.", path.name))
    if version > SCHEMA_VERSION:
        message = f"has schema version {version}, newer than the {SCHEMA_VERSION} read here. Upgrade gaia-explorer."
        raise InputError(Problem(message, path.name))
    return version
