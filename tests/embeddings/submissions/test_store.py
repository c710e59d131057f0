"""The results file."""

import hashlib
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gaia_core.embeddings.fit.protocol import PROTOCOL
from gaia_core.embeddings.submissions import store
from gaia_core.embeddings.suite.folder import read_suite
from gaia_core.errors import InputError
from tests.embeddings.suites import saved, vectors

pytestmark = pytest.mark.usefixtures("remembered_fits")


def stored(results):
    return {(score.model, score.task_id): score.score for score in store.read_scores(results)}


def test_a_score_records_what_it_was_made_from(submit, suite, results, tmp_path):
    name = "x'); DROP TABLE scores; --"
    card = submit(model=name)
    first = store.read_scores(results)[0]
    assert (first.model, first.score, first.repeats) == (name, card["t1"].score, card["t1"].repeats)
    assert first.submission_sha256 == hashlib.sha256((tmp_path / "vectors.csv").read_bytes()).hexdigest()
    assert (first.labels_sha256, first.protocol) == (read_suite(suite).tasks["t1"].labels.sha256, PROTOCOL)
    assert first.resampled == pytest.approx(card["t1"].resampled, abs=1e-6)


def test_a_new_submission_replaces_only_the_tasks_it_scores(submit, results):
    submit(vectors(3), "m")
    before = stored(results)
    card = submit(vectors(0, datasets=["d2", "d3"]).iloc[:-1], "m")  # d1 is missing, and d3 invalid
    assert card["t3"].score != before["m", "t3"]
    assert stored(results) == before | {("m", "t3"): card["t3"].score}
    assert {score.tries for score in store.read_scores(results)} == {2}


def test_submissions_at_once_are_all_kept_and_a_cap_holds(submit, suite, results):
    card, opened = submit(), read_suite(suite)

    def send(number):
        try:
            store.record(results, opened, f"m{number}", card, "upload" if number % 2 else "command", 3)
        except InputError as error:
            return str(error)

    with ThreadPoolExecutor(12) as pool:
        refusals = list(filter(None, pool.map(send, range(12))))
    assert refusals == ["Uploads are closed. This benchmark has had the 3 that its host allows."] * 3
    assert len(stored(results)) == 9 * 4


KILLED = """
import json, os, signal, sqlite3, sys
from gaia_core.embeddings import benchmark

class Dying(sqlite3.Connection):
    def execute(self, statement, values=()):
        if statement == "BEGIN IMMEDIATE":
            super().execute("PRAGMA cache_size = 1")  # so that half-written pages reach the file
        if "t4" in values:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().execute(statement, values)

connect = sqlite3.connect
sqlite3.connect = lambda *args, **options: connect(*args, factory=Dying, **options)
benchmark.score_submission(sys.argv[1], sys.argv[2], model="m", results=sys.argv[3])
"""


@pytest.mark.slow
def test_a_kill_midway_leaves_the_earlier_scores(submit, suite, results, tmp_path):
    submit(vectors(3), "m")
    before = stored(results)
    killed = subprocess.run([sys.executable, "-c", KILLED, saved(vectors(0), tmp_path / "b.csv"), suite, results])
    assert killed.returncode == -9
    assert results.with_name("results.sqlite-journal").exists()
    assert stored(results) == before
    submit(vectors(0), "m")
    assert stored(results) != before


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 3", "schema version 3, newer than the 2"), ("PRAGMA application_id = 0", "another prog")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(submit, cli, suite, results, statement, message):
    submit(model="m")
    with closing(sqlite3.connect(results)) as database:
        database.execute(statement)
    before = results.read_bytes()
    with pytest.raises(InputError, match=message):
        submit(model="m")
    ran = cli("board", "--suite", suite, "--results", results)
    assert (ran.code, message in ran.err, results.read_bytes()) == (2, True, before)


def test_reading_makes_no_file_and_refuses_what_is_no_database(results):
    assert store.read_scores(results) == []
    assert not results.exists()
    results.write_text("model,score\n" * 50)
    with pytest.raises(InputError, match="cannot be used as a results file"):
        store.read_scores(results)


@pytest.mark.parametrize("name", [" ", "x" * 61, "top 1,200 GENES", "Mine (Baseline)"])
def test_a_name_cannot_be_blank_long_or_a_baselines(submit, name):
    with pytest.raises(InputError, match="name"):
        submit(model=name)
