"""Checking without scoring, "+ HVG", which scores go stale, and the built-in suites: in Python and as a command."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import normalize

from benchmarks import probe_reference as reference
from gaia_core.embeddings import benchmark, built_in
from gaia_core.embeddings.benchmark import check_submission, open_benchmark, score_submission
from gaia_core.embeddings.fit import protocol
from gaia_core.embeddings.submissions import names, scoring, store
from gaia_core.embeddings.suite.expression import Expression, write_h5ad
from gaia_core.embeddings.suite.folder import read_suite
from gaia_core.errors import InputError
from tests.embeddings.suites import (
    SAMPLES,
    hidden,
    label_frame,
    labels_file,
    saved,
    scores,
    statuses,
    task_entry,
    vectors,
    write_suite,
)

RELEASED = "linear-probe-1"


def put_expression(suite, dataset, values, samples=SAMPLES):
    genes = pd.DataFrame(index=[f"g{number}" for number in range(values.shape[1])])
    write_h5ad(suite / dataset / "expression.h5ad", Expression(values, np.array(samples), genes))


def test_a_check_finds_what_scoring_would_and_fits_nothing(suite, tmp_path, monkeypatch):
    file = saved(vectors(datasets=["d1", "d2"]).drop(50), tmp_path / "mine.csv")
    scored = score_submission(file, suite, hvg=False)
    monkeypatch.delattr(protocol, "predict")
    card = check_submission(file, suite)
    assert statuses(card) == {"t1": "ready", "t2": "ready", "t3": "invalid", "t4": "missing", "t5": "unsupported"}
    assert card.problems == scored.problems != ()
    assert set(scores(card).values()) == {None}


@pytest.mark.parametrize(
    ("frame", "code", "said"),
    [
        (vectors(), 0, "Ready for 4 of 5"),
        (vectors().drop(50), 1, "Ready for 3 of 5"),
        (vectors(datasets=["d8"]), 2, ""),
    ],
)
def test_the_command_checks_without_storing(cli, suite, results, tmp_path, frame, code, said):
    ran = cli("probe", saved(frame, tmp_path / "mine.csv"), "--suite", suite, "--results", results, "--check")
    assert (ran.code, said in ran.out, "Nothing was scored or stored." in ran.out) == (code, True, True)
    assert not results.exists()
    assert not store.default_results(suite).exists()


def test_a_check_does_not_tell_which_samples_a_task_has(tmp_path):
    whole = label_frame(np.arange(48) % 2)
    suite = write_suite(tmp_path / "two", [task_entry("a", "d1"), task_entry("b", "d1")], {"a": whole, "b": whole[2:]})

    def checked(frame):
        card = check_submission(saved(frame, tmp_path / "mine.csv"), suite)
        return list(statuses(card).values()), [problem.message for problem in card.problems]

    frame = vectors(datasets=["d1"])
    assert checked(frame.drop(0)) == (["invalid", "ready"], ["d1 has no vector for 1 sample: s000."])
    assert checked(frame.drop([0, 5])) == (["invalid"] * 2, ["d1 has no vector for 2 samples: s000 and s005."])
    (message,) = checked(frame.assign(sample_id=frame.sample_id.str.upper()))[1]
    assert message.endswith("s002 and 45 more. The file has other ids, such as S000.")


def test_the_command_says_what_it_read(cli, suite, tmp_path):
    command = ("probe", saved(vectors().assign(age_group="old"), tmp_path / "mine.csv"), "--suite", suite, "--check")
    quiet, verbose = cli(*command), cli(*command, "--verbose")
    assert "age_group" in quiet.err
    assert ["144 rows used" in ran.err for ran in (quiet, verbose)] == [False, True]
    assert json.loads(cli(*command, "--json").out)["receipt"]["rows_used"] == 144


@pytest.mark.slow
def test_hvg_scores_as_a_plain_loop(suite, submit):
    random = np.random.default_rng(0)
    genes = random.normal(5, 1, (48, 1300)) * np.where(np.arange(1300) < 100, 0.01, 1)  # the first hundred are dropped
    genes[:, 100:160] += hidden()[1][:, None]
    put_expression(suite, "d2", genes[::-1].copy(), SAMPLES[::-1])
    frame = vectors(datasets=["d2"])
    rows = normalize(np.hstack([normalize(frame.iloc[:, 2:]), genes[:, 100:]]))
    labels = read_suite(suite).tasks["t3"].labels
    folds = [protocol.Fold(rows, labels.y, labels.subjects, out, protocol.regress) for out in np.vstack(labels.repeats)]
    expected = np.mean([reference.score(fold, reference.inner_splits(fold), tight=True) for fold in folds])
    card = submit(frame, hvg=True)
    assert scores(card.with_genes) == {"t3": pytest.approx(expected, abs=1e-5)}
    assert card["t3"].score == submit(frame)["t3"].score != card.with_genes["t3"].score


def test_hvg_follows_a_changed_expression_file(suite, submit):
    frame, noise = vectors(0, datasets=["d2"]), np.random.default_rng(0).normal(size=(48, 5))
    put_expression(suite, "d2", noise)
    before = submit(frame, hvg=True).with_genes["t3"].score
    put_expression(suite, "d2", noise + 3 * hidden()[1][:, None])
    assert before < 0.4 < 0.7 < submit(frame, hvg=True).with_genes["t3"].score


def test_genes_that_were_used_before_are_refused_once_one_becomes_a_label(suite, submit):
    frame, genes = vectors(0, datasets=["d2"]), np.random.default_rng(0).normal(size=(48, 5))
    put_expression(suite, "d2", genes)
    assert submit(frame, hvg=True).with_genes["t3"].status == "scored"
    label_frame(genes[:, 0]).to_csv(labels_file(suite, "t3"), index=False)
    assert submit(frame, hvg=True).with_genes["t3"].status == "unsupported"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda suite: (suite / "d2/expression.h5ad").write_text("not HDF5"),
        lambda suite: put_expression(suite, "d2", np.eye(47, 5), SAMPLES[1:]),
        lambda suite: put_expression(suite, "d2", np.column_stack([np.eye(48, 4), hidden()[1]])),
    ],
    ids=["unreadable", "lacks a sample", "holds the label"],
)
def test_expression_that_cannot_be_used_costs_only_the_hvg_score(cli, suite, results, tmp_path, spoil):
    spoil(suite)
    file = saved(vectors(datasets=["d2", "d3"]), tmp_path / "mine.csv")
    ran = cli("probe", file, "--suite", suite, "--results", results)
    assert (ran.code, "No “+ HVG” score on t3" in ran.err) == (0, True)
    stored = {(score.model, score.task_id) for score in store.read_scores(results)}
    assert stored == {("mine", "t3"), ("mine", "t4"), ("mine + HVG", "t4")}


def test_the_command_gives_intervals_and_hvg_unless_told_not_to(cli, suite, tmp_path):
    command = ("probe", saved(vectors(1, datasets=["d2"]), tmp_path / "mine.csv"), "--suite", suite, "--no-store")
    printed = json.loads(cli(*command, "--json").out)
    (joined,), alone = printed["with_genes"], printed["tasks"][2]
    assert alone["low"] < alone["score"] < alone["high"] <= 1
    shown = cli(*command).out
    assert f"{alone['low']:.3f} to {alone['high']:.3f}" in shown
    assert f"{joined['score']:.3f}" in shown
    assert "HVG" not in cli(*command, "--no-hvg").out


@pytest.mark.parametrize("options", [(), ("--check",)])
def test_the_suffix_is_reserved(cli, suite, tmp_path, options):
    ran = cli("probe", saved(vectors(), tmp_path / "mine.csv"), "--suite", suite, "--model", "Mine + HVG", *options)
    assert (ran.code, "another name" in ran.err) == (2, True)


@pytest.mark.slow
def test_only_a_score_whose_own_protocol_changed_has_another_name(suite, tmp_path):
    rows = ("Mine", names.RANDOM, names.GENES, names.PCA, "Mine + HVG")

    def unchanged(folder, task):
        return [row for row in rows if scoring.protocol(read_suite(folder).tasks[task], row) == RELEASED]

    assert unchanged(suite, "t1") == unchanged(suite, "t2") == unchanged(suite, "t3") == list(rows)
    put_expression(suite, "d1", np.random.default_rng(0).poisson(3, (96, 5)).astype(float), SAMPLES * 2)
    assert unchanged(suite, "t1") == ["Mine", names.RANDOM]
    small = write_suite(tmp_path / "small", [task_entry("t", "d")], {"t": label_frame(np.arange(24) % 2)})
    assert unchanged(small, "t") == []


@pytest.mark.slow
def test_a_built_in_suite_is_filled_once_and_again_only_where_stale(suite, results):
    saved(vectors(datasets=["d2"]), suite / "entry.csv")
    entries = replace(built_in.EXAMPLE, entries={"Entry": "entry.csv"})
    opened = benchmark.Benchmark(read_suite(suite), results, entries)
    opened = replace(opened, suite=replace(opened.suite, tasks={"t3": opened.suite.tasks["t3"]}))
    assert benchmark.unscored(opened) == [*names.BASELINES, "Entry"]
    score_submission(suite / "entry.csv", suite, model="Entry", results=results, hvg=False)
    assert "Entry" in benchmark.unscored(opened)
    benchmark.score_built_in(opened)
    assert {score.model for score in store.read_scores(results)} == {*names.BASELINES, "Entry", "Entry + HVG"}
    assert benchmark.unscored(opened) == benchmark.unscored(replace(opened, built_in=None)) == []
    task = opened.suite.tasks["t3"]
    opened.suite.tasks["t3"] = replace(task, labels=replace(task.labels, sha256="other"))
    assert benchmark.unscored(opened) == [*names.BASELINES, "Entry"]


@pytest.mark.slow
def test_compass_is_scored_by_name(cli, shared, tmp_path):
    opened = open_benchmark("compass")
    file = opened.suite.folder / next(iter(opened.built_in.entries.values()))
    assert len(check_submission(file, "compass").ready) == 6
    frame = pd.read_csv(file)
    kidney = saved(frame[frame.dataset_id == opened.suite.tasks["t002"].dataset_id], tmp_path / "kidney.csv")
    ran = cli("probe", kidney, "--suite", "compass", "--no-store", "--jobs", 1)
    score = float(re.search(r"t002 +scored +AUROC +(\S+)", ran.out)[1])
    assert (ran.code, "HVG" in ran.out, "not blind" in ran.out) == (0, False, True)
    assert score == pytest.approx(0.771, abs=0.03)


def test_a_scorecard_is_a_table_in_a_notebook(submit):
    card = submit(vectors(datasets=["d2", "<b>"]), hvg=True)
    html = card._repr_html_()
    shown = (f"{card['t3'].score:.3f}", card["t3"].interval, f"{card.with_genes['t3'].score:.3f}", "Scored on 1 of 5")
    assert all(part in html for part in (*shown, "&lt;b&gt; is not a dataset")) and "nan" not in html.lower()


def test_a_file_that_is_not_there_is_named(suite, tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv"):
        check_submission(tmp_path / "nowhere.csv", suite)
