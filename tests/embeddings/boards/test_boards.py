"""Who is ranked where, and what the comparisons say."""

import json

import numpy as np
import pandas as pd
import pytest

from gaia_core.embeddings.boards.catalog import list_boards
from gaia_core.embeddings.fit.intervals import patient_counts
from gaia_core.embeddings.submissions import store
from gaia_core.embeddings.submissions.names import GENES, RANDOM
from gaia_core.embeddings.suite.folder import read_suite
from tests.embeddings.boards.elo import plain_elo
from tests.embeddings.boards.scores import enter, fill
from tests.embeddings.suites import hidden, label_frame, labels_file, saved, task_entry, vectors, write_suite


@pytest.fixture
def board(cli, suite, results):
    return lambda *more: json.loads(cli("board", *more, "--suite", suite, "--results", results, "--json").out)


@pytest.fixture
def filled(suite, results):
    fill(results, opened := read_suite(suite))
    return opened


def ranked(board):
    return [entry["model"] for entry in board["ranked"]]


def entries(board):
    return {entry["model"]: entry for entry in board["ranked"]}


def test_boards_never_cross_modalities(board, cli, suite):
    pairs = (".dermatology.treatment-outcome", ".neurology.clinical-scores")
    assert board()["boards"] == [
        *(f"bulk-rna{scope}" for scope in ("", ".dermatology", ".neurology", ".treatment-outcome", ".clinical-scores")),
        *(f"bulk-rna{scope}" for scope in pairs),
        *(f"proteomics{scope}" for scope in ("", ".dermatology", ".treatment-outcome", pairs[0])),
    ]
    assert [family["tasks"] for family in board("Bulk RNA")["families"]] == [["t1", "t2"], ["t3"]]
    assert (board()["unsupported"], board("neurology")["board"]) == (["t5"], "bulk-rna.neurology")
    assert board("Neurology, clinical scores")["board"] == "bulk-rna.neurology.clinical-scores"
    assert "Several boards are called Dermatology" in cli("board", "Dermatology", "--suite", suite).err
    assert "There is no board eyes" in cli("board", "eyes", "--suite", suite).err


def test_the_area_other_has_no_board_but_its_tasks_count(tmp_path):
    tasks = [task_entry("t1", "d1"), task_entry("t2", "d1", therapeutic_area="OTHER")]
    folder = write_suite(tmp_path, tasks, dict.fromkeys(("t1", "t2"), label_frame(hidden()[0])))
    assert {id: len(board.tasks) for id, board in list_boards(read_suite(folder)).items()} == {
        "bulk-rna": 2,
        "bulk-rna.dermatology": 1,
        "bulk-rna.treatment-outcome": 2,
        "bulk-rna.dermatology.treatment-outcome": 1,
    }


def test_the_mean_is_of_families_and_only_full_coverage_ranks(suite, results, board):
    enter(results, read_suite(suite), "whole", t1=0.6, t2=0.8, t3=0.1)
    enter(results, read_suite(suite), "partial", t1=0.9, t2=0.9)
    (entry,), (other,) = board()["ranked"], board()["unranked"]
    assert entry["families"] == pytest.approx({"treatment_outcome": 0.7, "clinical_scores": 0.1})
    assert (entry["mean"], entry["versus"], board()["reference"]) == (pytest.approx(0.4), None, None)
    assert (other["model"], other["missing"], list(other["tasks"])) == ("partial", ["t3"], ["t1", "t2"])
    family = board("bulk-rna.treatment-outcome")
    assert (ranked(family), family["ranked"][0]["mean"]) == (["partial", "whole"], None)


def test_the_order_can_be_chosen_and_rank_keeps_its_meaning(filled, board, cli, suite):
    assert ranked(board()) == ["Lopsided", "Steady", "Steady + HVG", GENES, RANDOM]
    for order, column, sign in (("elo", "elo", -1), ("Mean rank", "mean_rank", 1)):
        rows = board("--order", order)["ranked"]
        assert (rows[0]["model"], rows[0]["rank"]) == ("Steady", 2)
        assert rows == sorted(rows, key=lambda row: sign * row[column])
    assert entries(board())["Steady"]["mean_rank"] == pytest.approx((1 + 1 + 2) / 3)
    assert "Choose rank, elo or mean_rank" in cli("board", "--suite", suite, "--order", "age").err


def played(results_of, models, tasks):
    return [[results_of[model, task] for model in models] for task in tasks]


def repeats(results):
    return {(score.model, score.task_id): score.repeats for score in store.read_scores(results)}


def test_elo_is_counted_from_the_genes_and_fitted_again_without_the_hvg_rows(filled, board, results):
    shown, hidden = board(), board("--no-hvg")
    assert [entry["hvg"] for entry in shown["ranked"]] == [False, False, True, False, False]
    assert set(ranked(shown)) - set(ranked(hidden)) == {"Steady + HVG"}
    for one in (shown, hidden):
        expected = plain_elo(played(repeats(results), ranked(one), ("t1", "t2", "t3")), ranked(one).index(GENES))
        assert [entry["elo"] for entry in one["ranked"]] == pytest.approx(expected, abs=0.01)
    assert abs(entries(shown)["Steady"]["elo"] - entries(hidden)["Steady"]["elo"]) > 10
    assert (entries(shown)[GENES]["rank"], entries(hidden)[GENES]["rank"]) == (4, 3)


def test_elo_is_centred_without_the_genes_and_counts_only_their_tasks_with_them(suite, results, board):
    opened = read_suite(suite)
    enter(results, opened, "a", t1=0.6, t2=0.6, t3=0.9)
    enter(results, opened, "b", t1=0.7, t2=0.7, t3=0.1)
    expected = plain_elo(played(repeats(results), "ab", ("t1", "t2", "t3")), None)
    assert [entry["elo"] for entry in board()["ranked"]] == pytest.approx(expected, abs=0.01)
    enter(results, opened, GENES, t3=0.5)
    expected = plain_elo(played(repeats(results), ("a", "b", GENES), ("t3",)), 2)
    assert [entry["elo"] for entry in board()["ranked"]] == pytest.approx(expected[:2], abs=0.01)


def test_each_family_has_its_own_intervals_and_groups(filled, board):
    rows = entries(board())
    lopsided, steady, genes = rows["Lopsided"], rows["Steady"], rows[GENES]
    for entry, clear, level in (
        (lopsided, "clinical_scores", "treatment_outcome"),
        (steady, "treatment_outcome", "clinical_scores"),
    ):
        assert entry["family_versus"][clear]["low"] > 0
        assert entry["family_versus"][level]["low"] < 0 < entry["family_versus"][level]["high"]
        assert entry["family_groups"][clear] == ["A"]
        assert set(entry["family_groups"][level]) & set(genes["family_groups"][level])
    alone = entries(board("bulk-rna.clinical-scores"))["Steady"]
    assert alone["versus"] == pytest.approx(steady["family_versus"]["clinical_scores"])


def test_any_model_can_be_set_against_any_other(filled, board, cli, suite, results):
    one, other = entries(board("--against", "steady")), entries(board("--against", "Lopsided"))
    there, back = (
        rows[name]["family_versus"]["clinical_scores"] for rows, name in ((one, "Lopsided"), (other, "Steady"))
    )
    assert there["value"] == pytest.approx(0.91 - 0.34)
    assert (there["low"], there["high"]) == pytest.approx((-back["high"], -back["low"]))
    assert (one["Steady"]["versus"], one["Steady"]["versus_genes"]) == (None, other["Steady"]["versus_genes"])
    ran = cli("board", "--suite", suite, "--results", results, "--against", "Steady + HVG", "--no-hvg")
    assert (ran.code, "ranks no model called “Steady + HVG”" in ran.err) == (2, True)


def test_the_label_files_receipts_are_given_when_asked_for(filled, cli, suite, results):
    command = ("board", "--suite", suite, "--results", results)
    assert "labels.csv" not in cli(*command).err
    assert "public_tasks/t1/labels.csv" in cli(*command, "--verbose").err


def test_the_terminal_has_the_answer_the_ratings_and_the_intervals(filled, cli, suite, results):
    printed = cli("board", "--suite", suite, "--results", results).out
    assert "“Lopsided” ranks first, clear of all the others." in printed
    assert "In Treatment outcome (AUROC), the leader is behind “Steady”." in printed
    assert "2 of 2 models are ahead of the gene baseline." in printed
    assert "In Clinical scores" not in printed
    assert all(part in printed for part in ("Elo", "Mean rank", "+0.600 (+0.", "Not counted: t5"))


@pytest.mark.slow
def test_models_are_compared_with_the_genes_in_pairs(submit, board, cli, suite, results):
    assert cli("suite", "baselines", suite, "--results", results).code == 0
    for name, signal in (("sharp", 8), ("twin", 8), ("noise", 0)):
        submit(vectors(signal), name)
    rows = entries(board("--no-hvg"))
    sharp, genes = rows["sharp"], rows[GENES]
    assert sharp["versus_genes"]["value"] == pytest.approx(sharp["mean"] - genes["mean"])
    assert 0 < sharp["versus_genes"]["low"] < sharp["versus_genes"]["value"] < sharp["versus_genes"]["high"]
    assert rows["noise"]["versus_genes"]["high"] < 0
    assert (genes["baseline"], genes["versus_genes"], sharp["baseline"]) == (True, None, False)
    assert [(rows[name]["rank"], rows[name]["groups"]) for name in ("sharp", "twin")] == [(1, ["A"])] * 2
    assert (genes["rank"] > 2, "A" in genes["groups"]) == (True, False)


def test_repeating_the_same_folds_narrows_no_interval(submit, suite):
    labels = pd.read_csv(labels_file(suite, "t1")).drop(columns="fold_1")
    saved(labels, labels_file(suite, "t1"))
    once = submit(vectors(1))["t1"].resampled
    saved(labels.assign(fold_1=labels.fold, fold_2=labels.fold), labels_file(suite, "t1"))
    np.testing.assert_allclose(submit(vectors(1))["t1"].resampled, once)


def test_a_patient_is_resampled_whole_and_alike_in_every_task():
    counts = patient_counts("d", np.array(["a", "b", "a"]))
    np.testing.assert_array_equal(counts[:, 0], counts[:, 2])
    np.testing.assert_array_equal(counts[:, 1], patient_counts("d", np.array(["c", "b"]))[:, 1])
    assert abs(np.corrcoef(counts[:, 0], counts[:, 1])[0, 1]) < 0.1
    assert (counts[:, 0] != patient_counts("e", np.array(["a"]))[:, 0]).any()
