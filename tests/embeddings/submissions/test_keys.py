"""A name belongs to whoever first used it."""

import hashlib
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gaia_core.embeddings import uploads
from gaia_core.embeddings.benchmark import open_benchmark
from gaia_core.embeddings.submissions import names, scoring, store
from gaia_core.embeddings.suite.folder import read_suite
from gaia_core.errors import InputError
from gaia_core.files.source import Source
from tests.embeddings.boards.scores import enter
from tests.embeddings.suites import vectors
from tests.support import ROOT


@pytest.fixture
def send(suite, results):
    opened = read_suite(suite)
    return lambda name, key="", score=0.6, origin="upload": enter(
        results, opened, name, origin=origin, key=key, t1=score
    )


def stored(results):
    return {score.model: score.score for score in store.read_scores(results)}


def test_the_first_upload_gives_a_key_that_later_ones_need(send, results):
    key, other = send("Mine"), send("Theirs")
    for wrong, message in (
        ("", "is taken"),
        (other, "not the key"),
        ("é\ud800", "not the key"),
        (key[1:], "not the key"),
    ):
        with pytest.raises(InputError, match=message):
            send("Mine", wrong, 0.1)
    assert (stored(results)["Mine"], store.state(results)[1]) == (0.6, 2)
    assert send("Mine", f" {key.upper()}\n", 0.9) == ""
    assert stored(results) == {"Mine": 0.9, "Theirs": 0.6}


def test_only_the_hash_is_stored_and_the_hash_is_no_key(send, results):
    key = send("Mine")
    hashed = hashlib.sha256(key.encode()).hexdigest()
    assert (len(key), key.encode() in results.read_bytes(), hashed.encode() in results.read_bytes()) == (
        32,
        False,
        True,
    )
    with pytest.raises(InputError, match="not the key"):
        send("Mine", hashed)


def test_the_host_needs_no_key_and_leaves_it_as_it_was(send, results):
    key = send("Mine")
    assert send("Mine", score=0.7, origin="command") == send("Host's", origin="command") == ""
    assert stored(results)["Mine"] == 0.7
    send("Mine", key)
    with pytest.raises(InputError, match="ask the host for a key"):
        send("Host's")


def test_the_host_can_give_a_new_key_which_ends_the_old(send, cli, suite, results):
    old = send("Mine")
    where = ("board", "--suite", suite, "--results", results, "--new-key")
    new = cli(*where, "Mine").out.strip()
    with pytest.raises(InputError, match="not the key"):
        send("Mine", old)
    send("Mine", new)
    send("Mine", json.loads(cli(*where, "Mine", "--json").out)["key"])
    ran = cli(*where, "mine")
    assert (ran.code, ran.out, "The results file has “Mine”" in ran.err) == (2, "", True)


def test_of_several_first_uploads_at_once_one_gets_the_name(send, results):
    def attempt(score):
        try:
            return send("Mine", score=score) and score
        except InputError:
            return None

    with ThreadPoolExecutor(6) as pool:
        (winner,) = filter(None, pool.map(attempt, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]))
    assert stored(results) == {"Mine": winner}


@pytest.mark.parametrize("name", ["my model", "My-Model", "My ModeI", "My M\u043edel", "Ｍy Model", "My Modél."])
def test_a_name_that_would_pass_for_a_taken_one_is_refused(send, name):
    send("My Model")
    with pytest.raises(InputError, match="would pass for “My Model”"):
        send(names.visitors_name(name))


def test_names_that_differ_are_not_confused_and_a_key_starts_none(send):
    keys = [send(names.visitors_name(name)) for name in ("Net v1.1", "Net v11", "Net v1", "Net v1+", "模型", "模形")]
    assert len(set(keys)) == 6
    with pytest.raises(InputError, match="No model is called “Nett” yet"):
        send("Nett", keys[0])


@pytest.mark.parametrize("name", ["Mine + HVG", "Mine+hvg", "Mine ＋ HVG.", "P\u0421A", "Mine [Base1ine]", "!!!"])
def test_a_visitor_cannot_take_a_reserved_name(name):
    with pytest.raises(InputError, match="name"):
        names.visitors_name(name)


def test_an_upload_without_the_key_is_refused_before_anything_is_fitted(send, suite, results, monkeypatch):
    send("Mine")
    monkeypatch.setattr(scoring, "score", lambda *_, **__: pytest.fail("it was scored"))
    with pytest.raises(InputError, match="is taken"):
        uploads.upload(open_benchmark(suite, None, results), Source("a.csv", vectors().to_csv().encode()), " Mine ")


def of_schema(number, results):
    with closing(sqlite3.connect(results)) as database:
        database.executescript((ROOT / "tests" / "stored" / f"results-{number}.sql").read_text())


def contents(results):
    with closing(sqlite3.connect(results)) as database:
        rows = [database.execute(f"SELECT * FROM {table}").fetchall() for table in ("submissions", "scores")]
        return database.execute("PRAGMA user_version").fetchone()[0], rows


def test_schema_1_is_read_untouched_and_upgraded_whole_by_the_first_write(send, cli, suite, results):
    of_schema(1, results)
    before, (_, rows) = results.read_bytes(), contents(results)
    assert (stored(results), store.state(results)[1], results.read_bytes()) == ({"SIM-encoder": 0.75}, 0, before)
    with pytest.raises(InputError, match="older than keys"):
        send("SIM-encoder")
    assert contents(results) == (1, rows)  # the refusal undid the upgrade too
    key = cli("board", "--suite", suite, "--results", results, "--new-key", "SIM-encoder").out
    assert contents(results) == (2, rows)
    send("SIM-encoder", key)
    assert [(score.task_id, score.tries) for score in store.read_scores(results)] == [("t001", 2), ("t1", 2)]


def test_a_model_that_bore_the_suffix_before_it_was_reserved_keeps_its_scores(send, suite, results):
    send("Mine + HVG", origin="command", score=0.4)
    enter(results, read_suite(suite), "Mine", t1=0.8, with_genes={"t1": 0.9})
    assert stored(results) == {"Mine": 0.8, "Mine + HVG": 0.4}
    assert not any(score.with_genes for score in store.read_scores(results))


def test_an_hvg_row_goes_with_the_scores_that_it_was_made_beside(suite, results):
    enter(results, read_suite(suite), "Mine", t1=0.8, t2=0.8, with_genes={"t1": 0.9, "t2": 0.9})
    enter(results, read_suite(suite), "Mine", t1=0.5)
    assert [(one.task_id, one.tries) for one in store.read_scores(results) if one.with_genes] == [("t2", 2)]
