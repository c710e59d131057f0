"""A score's curves, at a threshold that the reader moves."""

import pandas as pd
import pytest
from sklearn import metrics

from gaia_core import study, verify
from gaia_core.studies.curves import Curves
from gaia_core.studies.ids import figure_of
from gaia_core.studies.survival import by_threshold
from tests import trial

ROWS = trial.patients()


def test_a_moved_threshold_is_the_readers_own(own_study):
    curves, rows = Curves(verify(own_study), figure_of(own_study, "ici.nlr.auc")), trial.judged(ROWS, "NLR")
    assert "study's own" in curves.origin(3)
    assert "NLR ≤ 4 is your own choice" in curves.origin(4)
    assert curves.calls(4).on_roc[1] == pytest.approx(metrics.recall_score(rows["y"], rows["NLR"] <= 4))
    called, rest = by_threshold(curves, 4).curves
    followed = ROWS.dropna(subset=["NLR", "os_months"])
    assert (called.at_risk[0], rest.at_risk[0]) == ((followed["NLR"] <= 4).sum(), (followed["NLR"] > 4).sum())
    assert "Every patient meets the threshold" in by_threshold(curves, 99).sentence


@pytest.mark.parametrize(("score", "against", "rival"), [("nlr", "pd_l1_tps", "pd_l1_tps"), ("nlr", "nlr", "model")])
def test_the_second_curve_is_the_chosen_score_or_else_the_best_other(own_study, score, against, rival):
    assert Curves(verify(own_study), figure_of(own_study, f"ici.{score}.auc"), against).rival.score.name == rival


def test_each_threshold_of_the_download_gives_its_own_row(own_study):
    rows = trial.judged(ROWS, "NLR")
    for point in Curves(verify(own_study), figure_of(own_study, "ici.nlr.auc")).roc[1:].itertuples():
        expected = metrics.recall_score(rows["y"], rows["NLR"] <= point.threshold, average=None)
        assert [1 - point.false_positive_rate, point.sensitivity] == pytest.approx(expected)


def test_a_declared_threshold_that_splits_these_patients_best_is_marked():
    rows = pd.DataFrame({"s": range(1, 11), "y": [0, 0, 1, 0, 0, 0, 1, 1, 0, 1]})
    origins = {}
    for cut in (5, 7):
        release = study(rows, scores="s", outcome="y", thresholds={"s": cut})
        origins[cut] = Curves(verify(release), figure_of(release, "study.s.auc")).origin(cut)
    assert ["If it was chosen on them" in origins[cut] for cut in (5, 7)] == [False, True]


@pytest.mark.parametrize("lower", [(), "s"])
@pytest.mark.parametrize("values", [[0, 0, 0, 0, 1, 1], [1, 1, 1, 1, 0, 0], [1.00001, 1.00002, 1.00003, 1.00004, 2, 0]])
def test_without_a_threshold_the_curves_start_from_one_that_splits_the_patients(values, lower):
    release = study(pd.DataFrame({"s": values, "y": [0, 1] * 3}), scores="s", outcome="y", lower_is_better=lower)
    curves = Curves(verify(release), figure_of(release, "study.s.auc"))
    assert 2 <= curves.rows("sensitivity", curves.start).columns[0].sum() <= 4
