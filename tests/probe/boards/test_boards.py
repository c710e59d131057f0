"""Who is ranked where, and what the comparisons say."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaia_core.probe.boards import comparison
from gaia_core.probe.fit import metrics, resamples
from gaia_core.probe.submissions.names import GENES
from tests.probe.suites import labels_file, saved, vectors


@pytest.fixture
def board(cli, suite, results):
    return lambda *name: json.loads(cli("board", *name, "--suite", suite, "--results", results, "--json").out)


def ranked(board):
    return [entry["model"] for entry in board["ranked"]]


def test_boards_never_cross_modalities(board, cli, suite):
    assert board()["boards"] == [
        *(f"bulk-rna{scope}" for scope in ("", ".dermatology", ".neurology", ".treatment-outcome", ".clinical-scores")),
        *(f"proteomics{scope}" for scope in ("", ".dermatology", ".treatment-outcome")),
    ]
    assert [family["tasks"] for family in board("Bulk RNA")["families"]] == [["t1", "t2"], ["t3"]]
    assert (board()["unsupported"], board("neurology")["board"]) == (["t5"], "bulk-rna.neurology")
    assert "Several boards are called Dermatology" in cli("board", "Dermatology", "--suite", suite).err
    assert "There is no board eyes" in cli("board", "eyes", "--suite", suite).err


def test_the_mean_is_of_families_and_only_full_coverage_ranks(submit, board):
    card = submit(vectors(1), "whole")
    submit(vectors(5, datasets=["d1"]), "partial")
    (entry,), (other,) = board()["ranked"], board()["unranked"]
    families = {"treatment_outcome": (card["t1"].score + card["t2"].score) / 2, "clinical_scores": card["t3"].score}
    assert entry["families"] == pytest.approx(families)
    assert entry["mean"] == pytest.approx(np.mean(list(families.values())))
    assert (other["model"], other["missing"], list(other["tasks"])) == ("partial", ["t3"], ["t1", "t2"])
    family = board("bulk-rna.treatment-outcome")
    assert (ranked(family), family["ranked"][0]["mean"]) == (["partial", "whole"], None)


def test_a_score_on_changed_labels_or_protocol_is_not_ranked(submit, board, suite, monkeypatch):
    submit(model="old")
    labels = pd.read_csv(labels_file(suite, "t1"))
    labels.loc[0, "label"] = "better"
    saved(labels, labels_file(suite, "t1"))
    submit(model="new")
    assert (ranked(board()), board()["unranked"][0]["outdated"]) == (["new"], ["t1"])
    assert sorted(ranked(board("neurology"))) == ["new", "old"]
    monkeypatch.setattr("gaia_core.probe.boards.ranking.PROTOCOL", "linear-probe-2")
    assert ranked(board("neurology")) == []


def test_models_are_compared_with_the_genes_in_pairs(submit, board, cli, suite, results):
    assert cli("suite", "baselines", suite, "--results", results).code == 0
    for name, signal in (("sharp", 8), ("twin", 8), ("noise", 0)):
        submit(vectors(signal), name)
    entries = {entry["model"]: entry for entry in board()["ranked"]}
    sharp, genes = entries["sharp"], entries[GENES]
    assert sharp["versus_genes"]["value"] == pytest.approx(sharp["mean"] - genes["mean"])
    assert 0 < sharp["versus_genes"]["low"] < sharp["versus_genes"]["value"] < sharp["versus_genes"]["high"]
    assert entries["noise"]["versus_genes"]["high"] < 0
    assert (genes["baseline"], genes["versus_genes"], sharp["baseline"]) == (True, None, False)
    assert [(entries[name]["rank"], entries[name]["groups"]) for name in ("sharp", "twin")] == [(1, ["A"])] * 2
    assert (genes["rank"] > 2, "A" in genes["groups"]) == (True, False)


def test_repeating_the_same_folds_narrows_no_interval(submit, suite):
    labels = pd.read_csv(labels_file(suite, "t1")).drop(columns="fold_1")
    saved(labels, labels_file(suite, "t1"))
    once = submit(vectors(1))["t1"].resampled
    saved(labels.assign(fold_1=labels.fold, fold_2=labels.fold), labels_file(suite, "t1"))
    np.testing.assert_allclose(submit(vectors(1))["t1"].resampled, once)


def test_a_patient_is_resampled_whole_and_alike_in_every_task():
    counts = resamples.patient_counts("d", np.array(["a", "b", "a"]))
    np.testing.assert_array_equal(counts[:, 0], counts[:, 2])
    np.testing.assert_array_equal(counts[:, 1], resamples.patient_counts("d", np.array(["c", "b"]))[:, 1])
    assert abs(np.corrcoef(counts[:, 0], counts[:, 1])[0, 1]) < 0.1
    assert (counts[:, 0] != resamples.patient_counts("e", np.array(["a"]))[:, 0]).any()


def test_the_paired_interval_is_scipys_bootstrap():
    random = np.random.default_rng(0)
    y = np.arange(150) % 2
    a = y + random.normal(size=150)
    b = a + random.normal(size=150)
    counts = resamples.patient_counts("d", np.arange(150).astype(str)).astype(float)
    ours = comparison.intervals((metrics.auroc(y, a[None], counts) - metrics.auroc(y, b[None], counts))[None])

    def difference(y, a, b, axis):
        """By the rank sums of the Mann-Whitney test."""
        gain = (y * (stats.rankdata(a, axis=axis) - stats.rankdata(b, axis=axis))).sum(axis)
        return gain / (y.sum(axis) * (1 - y).sum(axis))

    theirs = stats.bootstrap((y, a, b), difference, paired=True, n_resamples=4000, method="percentile", rng=random)
    assert ours[:, 0] == pytest.approx(theirs.confidence_interval, abs=0.01)


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_two_models_share_a_letter_exactly_when_alike(seed, n):
    same = np.triu(np.random.default_rng(seed).random((n, n)) < 0.5)
    same |= same.T | np.eye(n, dtype=bool)
    letters = comparison.group_letters(same)
    assert [[bool(set(a) & set(b)) for a in letters] for b in letters] == same.tolist()
    assert letters[0][0] == "A"
