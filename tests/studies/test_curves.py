"""A score's curves, at a threshold that the reader moves."""

import pytest
from sklearn import metrics

from gaia_core import verify
from gaia_core.studies.curves import Curves
from gaia_core.studies.ids import figure_of
from tests import trial

ROWS = trial.patients()


def test_a_moved_threshold_is_the_readers_own(own_study):
    curves, rows = Curves(verify(own_study), figure_of(own_study, "ici.nlr.auc")), trial.judged(ROWS, "NLR")
    assert "study's own" in curves.origin(3)
    assert "NLR ≤ 4 is your own choice" in curves.origin(4)
    assert curves.calls(4).on_roc[1] == pytest.approx(metrics.recall_score(rows["y"], rows["NLR"] <= 4))
    called, rest = curves.arms(4).curves
    followed = ROWS.dropna(subset=["NLR", "os_months"])
    assert (called.at_risk[0], rest.at_risk[0]) == ((followed["NLR"] <= 4).sum(), (followed["NLR"] > 4).sum())
    assert "one arm" in curves.arms(99).sentence


@pytest.mark.parametrize(("score", "against", "rival"), [("nlr", "pd_l1_tps", "pd_l1_tps"), ("nlr", "nlr", "model")])
def test_the_second_curve_is_the_chosen_score_or_else_the_best_other(own_study, score, against, rival):
    assert Curves(verify(own_study), figure_of(own_study, f"ici.{score}.auc"), against).rival.score.name == rival


def test_each_threshold_of_the_download_gives_its_own_row(own_study):
    rows = trial.judged(ROWS, "NLR")
    for point in Curves(verify(own_study), figure_of(own_study, "ici.nlr.auc")).thresholds().itertuples():
        expected = metrics.recall_score(rows["y"], rows["NLR"] <= point.threshold, average=None)
        assert [point.specificity, point.sensitivity] == pytest.approx(expected)
