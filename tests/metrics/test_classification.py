"""Each kernel against scikit-learn, on resamples written out row by row."""

import numpy as np
import pytest
from sklearn import metrics as sk

from gaia_core.metrics import calibration, curves, precision_recall
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.multiple import holm

NAN = {"zero_division": np.nan}


def trapezoid(labels, scores):
    precision, recall, _ = sk.precision_recall_curve(labels, scores)
    return sk.auc(recall, precision)


OF_SCORES = {"average_precision": sk.average_precision_score, "pr_auc": trapezoid, "brier": sk.brier_score_loss}
OF_CALLS = {
    "sensitivity": sk.recall_score,
    "specificity": lambda y, calls: sk.recall_score(y, calls, pos_label=0),
    "ppv": lambda y, calls: sk.precision_score(y, calls, **NAN),
    "npv": lambda y, calls: sk.precision_score(y, calls, pos_label=0, **NAN),
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "f1": sk.f1_score,
    "mcc": sk.matthews_corrcoef,
}


def tied_rows(n=40, seed=0):
    rng = np.random.default_rng(seed)
    scores = rng.integers(0, 11, n) / 10
    return scores, (rng.random(n) < scores).astype(float), rng.poisson(1, (8, n)).astype(float)


@pytest.mark.parametrize("name", [*OF_SCORES, *OF_CALLS])
def test_a_kernel_equals_scikit_learn_on_each_resample(name):
    scores, labels, counts = tied_rows()
    counts[0, scores >= 0.5] = 0  # nobody is called, and the top scores are absent
    given = scores if name in OF_SCORES else (scores >= 0.5).astype(float)
    reference = (OF_SCORES | OF_CALLS)[name]
    expected = [reference(labels.repeat(row), given.repeat(row)) for row in counts.astype(int)]
    np.testing.assert_allclose(STATISTICS[name].kernel.function(given, labels, counts), expected, atol=1e-12)


@pytest.mark.parametrize("name", [*OF_SCORES, *OF_CALLS])
def test_a_resample_without_rows_has_no_value(name):
    assert np.isnan(STATISTICS[name].kernel.function(np.array([0.0, 1]), np.array([0.0, 1]), np.zeros((1, 2)))).all()


@pytest.mark.parametrize("kernel", [precision_recall.average_precision, precision_recall.pr_auc])
def test_precision_and_recall_need_both_outcomes(kernel):
    scores, labels, _ = tied_rows()
    assert np.isnan(kernel(scores, labels, np.stack([labels, 1 - labels]))).all()
    assert np.isnan(kernel(scores, 0 * labels, np.ones((1, len(scores))))).all()


def test_the_rate_alone_has_the_brier_score_of_a_constant_answer():
    _, labels, _ = tied_rows()
    expected = sk.brier_score_loss(labels, np.full(len(labels), labels.mean()))
    assert calibration.brier_of_rate(labels, np.ones((1, len(labels))))[0] == pytest.approx(expected)


def test_the_curves_enclose_their_statistics():
    scores, labels, _ = tied_rows()
    roc, pr = curves.roc(scores, labels), curves.precision_recall(scores, labels)
    assert np.trapezoid(roc["sensitivity"], roc["false_positive_rate"]) == pytest.approx(
        sk.roc_auc_score(labels, scores)
    )
    assert np.trapezoid(pr["precision"], pr["recall"]) == pytest.approx(trapezoid(labels, scores))
    for point in pr[1:].itertuples():
        assert labels[scores >= point.threshold].mean() == pytest.approx(point.precision)


@pytest.mark.parametrize("seed", range(5))
def test_calibration_bins_hold_every_patient_despite_ties(seed):
    scores, labels, _ = tied_rows(seed=seed)
    bins = curves.calibration(scores, labels)
    assert (bins["n"] @ bins[["predicted", "observed"]]).tolist() == pytest.approx([scores.sum(), labels.sum()])
    assert (bins["low"] <= bins["observed"]).all() and (bins["observed"] <= bins["high"]).all()


def test_holm_steps_down_and_passes_over_missing_tests():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.005, 0.9]))
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.025, 0.9])
    assert holm(np.array([0.6, 0.7])).tolist() == [1, 1]
