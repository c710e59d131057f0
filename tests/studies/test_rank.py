"""A study's scores, ranked and paired."""

import json

import pandas as pd
import pytest
from sklearn import metrics

from gaia_core import rank, stress, study, verify
from tests import trial

ROWS = trial.patients()


def test_rank_pairs_scores_on_the_patients_who_have_both(own_study):
    found = {row.score: row for row in rank(own_study, against="PD-L1 TPS").scores}
    rows = trial.judged(ROWS, "NLR", "PD-L1 TPS")
    expected = metrics.roc_auc_score(rows["y"], -rows["NLR"]) - metrics.roc_auc_score(rows["y"], rows["PD-L1 TPS"])
    assert (found["nlr"].difference, found["nlr"].n_paired) == (pytest.approx(expected), len(rows))
    assert (found["nlr"].n, found["pd_l1_tps"].difference) == (len(trial.judged(ROWS, "NLR")), None)
    low, high = sorted([found["model"], found["nlr"]], key=lambda row: row.p)
    assert (low.p_adjusted, high.p_adjusted) == pytest.approx((2 * low.p, max(2 * low.p, high.p)))
    (same,) = (item for item in stress(own_study, "ici.nlr.auc").differences if item.id == "PD-L1 TPS")
    assert found["nlr"].difference_interval == same.interval


def test_rank_puts_the_lowest_error_first():
    continuous = trial.release(outcome="shrinkage", responders=(), non_responders=())
    found = [row.value for row in rank(continuous, statistic="rmse").scores]
    assert found == sorted(found)


def test_a_copied_score_cannot_be_told_from_its_original_and_is_a_finding():
    release = trial.release(ROWS.assign(Copy=ROWS["Model"]), scores=["Model", "Copy", "PD-L1 TPS", "NLR"])
    copy = next(row for row in rank(release).scores if row.score == "copy")
    assert (copy.difference, copy.p) == (0, 1)
    assert "Model and Copy are equal" in verify(release).checks["study.distinct_rows"].detail


def test_below_eight_patients_rank_draws_nothing_and_says_why():
    rows = pd.DataFrame({"a": [1, 2, 4], "b": [2, 1, 3], "y": [1.5, 2, 3]})
    found = rank(study(rows, scores=["a", "b"], outcome="y"))
    assert [(row.interval, row.difference_interval, row.p) for row in found.scores] == [(None, None, None)] * 2
    assert "needs at least 8 patients" in found.method


def test_the_rank_command(cli, tmp_path):
    trial.release(output=tmp_path / "ours")
    found = json.loads(cli("rank", tmp_path / "ours", "--statistic", "c_index", "--against", "nlr", "--json").out)
    keys = {"score", "value", "interval", "n", "difference", "difference_interval", "p", "p_adjusted"}
    assert all(keys <= set(row) for row in found["scores"])
    assert (found["scores"][0]["score"], found["simulated"]) == ("model", True)
    assert "Holm's p" in cli("rank", tmp_path / "ours").out
    assert [cli("rank", tmp_path / "ours", flag, "x").code for flag in ("--study", "--statistic", "--against")] == [
        2
    ] * 3
    assert "has no study" in cli("rank", "published-earlier").err
