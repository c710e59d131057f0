"""Which stored scores go stale, and what the host is told."""

import json
import shlex
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd

from gaia_core.embeddings.submissions.names import GENES, RANDOM
from gaia_core.embeddings.suite.folder import fingerprint, read_suite
from tests.embeddings.boards.scores import enter
from tests.embeddings.suites import label_frame, labels_file, saved, task_entry, vectors, write_suite


def board(cli, suite, results, *more):
    ran = cli("board", *more, "--suite", suite, "--results", results, "--json")
    return json.loads(ran.out), ran.err


def as_first_released(results):
    """Make the file what the first release would have written: schema 1, and one name for every protocol."""
    with closing(sqlite3.connect(results)) as database:
        database.executescript(
            "UPDATE scores SET protocol = 'linear-probe-1'; DROP TABLE keys; PRAGMA user_version = 1"
        )


def test_only_the_scores_whose_own_protocol_changed_go_stale(cli, tmp_path, results):
    tasks = [task_entry("large", "d1"), task_entry("small", "d1", "endotype")]
    labels = {"large": label_frame(np.arange(48) % 2), "small": label_frame(np.arange(24) % 2)}
    opened = read_suite(suite := write_suite(tmp_path / "own", tasks, labels))
    enter(results, opened, "Sent", origin="upload", large=0.8, small=0.7)
    enter(results, opened, RANDOM, large=0.5, small=0.5)
    as_first_released(results)
    whole, told = board(cli, suite, results)
    assert [(row["outdated"], list(row["tasks"])) for row in whole["unranked"]] == [(["small"], ["large"])] * 2
    assert [row["model"] for row in board(cli, suite, results, "treatment outcome")[0]["ranked"]] == ["Sent", RANDOM]
    assert [(one["models"], one["tasks"], one["cause"]) for one in whole["stale"]] == [
        ([RANDOM], ["small"], "protocol"),
        (["Sent"], ["small"], "protocol"),
    ]
    assert f"gaia-explorer suite baselines {suite} --results={results}" in told
    assert "its SHA-256 begins abababababab. It was uploaded" in told


def test_on_single_cells_only_the_rows_that_hold_genes_go_stale(cli, suite, results):
    listing = suite / "datasets.yaml"
    listing.write_text(
        listing.read_text().replace("- id: d1", "- id: d1\n  observation_level: cell\n  input_normalization: counts")
    )
    for name in (GENES, RANDOM, "Mine"):
        enter(results, read_suite(suite), name, t1=0.6, t2=0.6, t3=0.2)
    as_first_released(results)
    whole, _ = board(cli, suite, results)
    assert [(row["model"], row["outdated"]) for row in whole["unranked"]] == [(GENES, ["t1", "t2"])]
    assert len(whole["ranked"]) == 2


def test_scores_that_hold_genes_go_stale_when_the_expression_changes(cli, suite, results):
    scores = {"t1": 0.6, "t2": 0.6, "t3": 0.2}
    for name, joined in ((GENES, None), (RANDOM, None), ("Mine", scores)):
        enter(results, read_suite(suite), name, **scores, with_genes=joined)
    path, before = suite / "d2" / "expression.h5ad", fingerprint(suite)
    original = path.read_bytes()
    shutil.copy(suite / "d1" / "expression.h5ad", path)
    whole, told = board(cli, suite, results)
    assert [(row["model"], row["outdated"]) for row in whole["unranked"]] == [("Mine + HVG", ["t3"]), (GENES, ["t3"])]
    assert ("whose expression changed" in told, fingerprint(suite) != before) == (True, True)
    path.write_bytes(original)
    assert board(cli, suite, results)[0]["unranked"] == []
    path.unlink()  # scoring needs no expression, so a host may keep it elsewhere
    assert board(cli, suite, results)[0]["unranked"] == []


def test_the_command_that_the_host_is_told_mends_it(cli, suite, results, tmp_path, monkeypatch):
    name = "-old $(x) 'one'"
    enter(results, read_suite(suite), name, t1=0.6, t2=0.6, t3=0.2)
    labels = pd.read_csv(labels_file(suite, "t1"))
    labels.loc[0, "label"] = "better"
    saved(labels, labels_file(suite, "t1"))
    (stale,) = board(cli, suite, results)[0]["stale"]
    assert (stale["tasks"], stale["cause"]) == (["t1"], "labels")
    assert board(cli, suite, results, "neurology")[0]["ranked"][0]["model"] == name

    monkeypatch.setattr("gaia_core.ui.server.serve", lambda *args, **options: None)
    monkeypatch.setattr("gaia_core.settings.configure", lambda settings: None)
    assert stale["command"] in cli("serve", "--suite", suite, "--results", results).err

    file = saved(vectors(datasets=["d1"]), tmp_path / "again.csv")
    cli(*(file if word == "FILE" else word for word in shlex.split(stale["command"])[1:]))
    whole, told = board(cli, suite, results, "--no-hvg")
    assert ([row["model"] for row in whole["ranked"]], whole["stale"], told) == ([name], [], "")
