"""A fair contest: who is ahead, out of fold or not, and above the noise ceiling or not."""

import json

import numpy as np
import pytest

from gaia_core import compare, open_predictions, open_release


def saved(tmp_path, release, prediction, **more):
    rows = release.tables["cohort_orr"]
    rows[["target_id"]].assign(prediction=prediction, **more).to_csv(path := tmp_path / "mine.csv", index=False)
    return path


def test_a_copy_of_the_answers_is_ahead_and_remarked_on(published, tmp_path):
    copy = saved(tmp_path, published, published.tables["cohort_orr"]["observed_orr_pct"])
    result = compare(published, open_predictions(copy, published))
    assert result.verdicts[0].startswith("On 44 shared targets, mine is ahead: Pearson is 1.000 against 0.650, and")
    assert result.verdicts[0].endswith("settles it.")
    assert result.remarks[0].startswith("Pearson is 1.000 for mine, above the noise ceiling of about 0.947.")
    assert "not known to be out of fold" in result.remarks[1]


def test_a_lead_that_is_not_settled_and_what_the_other_side_wins(published):
    result = compare(published, open_release("published-earlier"))
    assert "published is ahead: Pearson is 0.656 against 0.585, but" in result.verdicts[0]
    assert "so it is not settled. On Spearman, the MAE and the RMSE, published-earlier is ahead." in result.verdicts[0]
    assert not result.above_ceiling


def test_a_release_against_itself_has_no_leader(example):
    assert all("neither is ahead" in sentence for sentence in compare(example, example).verdicts)


def test_out_of_fold_needs_a_fold_on_every_row(example, tmp_path):
    rows = example.tables["cohort_orr"]
    folds = "drug:" + rows["drug"]
    whole = compare(example, open_predictions(saved(tmp_path, example, rows["prior_orr_pct"], fold=folds), example))
    assert (whole.out_of_fold, whole.held_out_by) == (True, ["drug"])
    folds[0] = ""
    part = compare(example, open_predictions(saved(tmp_path, example, rows["prior_orr_pct"], fold=folds), example))
    assert not part.out_of_fold


def test_the_text_adds_the_rmse_and_leaves_out_shared_baselines(cli):
    text, printed = cli("compare", "example", "example").out, cli("compare", "example", "example", "--json").out
    assert ("cohort.rmse" in text, "prior.pearson" in text) == (True, False)
    assert "prior.pearson" in {claim["id"] for claim in json.loads(printed)["claims"]}


def test_stress_takes_a_file_of_predictions_with_the_releases_baselines(example, cli, tmp_path):
    rows = example.tables["cohort_orr"]
    mine = rows["predicted_orr_pct"][::-1].to_numpy()
    ran = cli("stress", "cohort.pearson", "--release", saved(tmp_path, example, mine), "--against", "example", "--json")
    printed = json.loads(ran.out)
    assert printed["value"] == pytest.approx(np.corrcoef(mine, rows["observed_orr_pct"])[0, 1])
    assert (printed["simulated"], printed["held_fixed"][0]["id"]) == (True, "the historical prior")
    assert "is read as predictions" in ran.err


@pytest.mark.slow
def test_report_takes_a_file_of_predictions_and_calls_it_nothing_of_gaias(published, cli, tmp_path):
    mine = saved(tmp_path, published, published.tables["cohort_orr"]["prior_orr_pct"])
    assert cli("report", mine, "--output", tmp_path / "r.html").code == 0
    text = (tmp_path / "r.html").read_text("utf-8").partition("<script>")[0]
    assert "Pearson is 0.465" in text
    assert "0.650" not in text
    assert "for Gaia" not in text
