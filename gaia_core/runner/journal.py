"""The answers so far, kept beside the output so that a killed run can go on. SQLite makes each one durable."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from gaia_core.errors import InputError, Problem, setting
from gaia_core.runner.outputs import ModelOutput
from gaia_core.text import phrases

_TABLES = {"run", "answers"}
_SETUP = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS run (what TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS answers (position INTEGER PRIMARY KEY, answer TEXT);
"""


@dataclass
class Journal:
    """Only good answers are kept, so a case that failed is tried again."""

    database: sqlite3.Connection
    answers: dict[int, ModelOutput]
    finished: bool = False  # set once the output holds everything; the file is then removed

    def add(self, position: int, answer: ModelOutput) -> None:
        with self.database:
            self.database.execute("INSERT INTO answers VALUES (?, ?)", (position, json.dumps(answer)))
        self.answers[position] = answer


def journal_path(output: Path) -> Path:
    """Where a run keeps its progress, beside its output."""
    return output.with_name(f"{output.name}.progress")


@contextmanager
def open_journal(output: Path, run: Mapping[str, str], restart: bool) -> Iterator[Journal]:
    """Hold the journal for this run alone. `run` has what must be the same to resume, under words for a change.

    A journal from before one of those entries existed counts as having it empty.
    """
    path, journal = journal_path(output), None
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            journal = _resume(database, path, run, restart)
            yield journal
    except sqlite3.DatabaseError as error:
        advice = {
            sqlite3.SQLITE_BUSY: "Another run is writing this output.",
            sqlite3.SQLITE_FULL: "Make room, and the same command goes on from the finished cases.",
            sqlite3.SQLITE_IOERR_WRITE: "The disk may be full. Make room, and the same command goes on.",
            sqlite3.SQLITE_NOTADB: "Delete it to start again.",
            sqlite3.SQLITE_CORRUPT: "Delete it to start again.",
        }.get(error.sqlite_errorcode, "")
        raise InputError(Problem(f"cannot be used: {error}. {advice}".strip(), path.name)) from error
    finally:
        if journal and (journal.finished or not journal.answers):
            path.unlink(missing_ok=True)


def _resume(database: sqlite3.Connection, path: Path, run: Mapping[str, str], restart: bool) -> Journal:
    if {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")} - _TABLES:
        raise InputError(Problem("is a database that no run wrote. Choose another output.", path.name))
    database.executescript(_SETUP)
    with database:
        if restart:
            database.execute("DELETE FROM answers")
        answers = {position: json.loads(answer) for position, answer in database.execute("SELECT * FROM answers")}
        earlier = dict(database.execute("SELECT * FROM run"))
        if answers and (changes := [what for what, value in run.items() if earlier.get(what, "") != value]):
            message = (
                f"holds {phrases.count(len(answers), 'finished case')} of a run with {phrases.listing(changes)}. "
                f"Resume it as it was, choose another output, or discard it with {setting('restart', True)}."
            )
            raise InputError(Problem(message, path.name))
        database.executemany("REPLACE INTO run VALUES (?, ?)", run.items())
    return Journal(database, answers)
