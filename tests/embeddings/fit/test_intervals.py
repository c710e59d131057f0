"""Intervals from stored resamples. `benchmarks.probe_intervals` measures their error rates in full."""

import numpy as np
import pytest
from scipy import stats

from benchmarks import probe_intervals
from benchmarks.probe_cohorts import SCENARIOS
from gaia_core.embeddings.fit import intervals
from gaia_core.embeddings.fit.intervals import Estimate, patient_counts
from gaia_core.embeddings.fit.task_types import CLASSIFICATION, REGRESSION

Z = stats.norm.ppf(0.975)


def design(kind=REGRESSION, patients=100, positives=50, repeats=1, folds=5, transfer=False, samples=1):
    subjects = np.arange(patients).repeat(samples)
    held_out = subjects % folds == np.arange(1 if transfer else folds)[:, None]
    return kind.design((subjects < positives).astype(int), subjects, (held_out,) * repeats)


def estimate(value, seed, spread=0.05):
    return Estimate.of(value, value + np.random.default_rng(seed).normal(0, spread, 1000), design())


@pytest.mark.parametrize(
    ("options", "variance", "freedom"),
    [
        ({}, 1 + 100 / 80, 99),
        ({"samples": 3}, 1 + 100 / 80, 99),
        ({"repeats": 10}, 1 + 100 / 80 + 0.45, 99),
        ({"transfer": True}, 1 + 20 / 80 / 2, 19),
        ({"kind": CLASSIFICATION}, 1 + 100 / 80, 98),
        ({"kind": CLASSIFICATION, "patients": 20, "positives": 10}, 1 + 20 / 18 + 0.5, 18),
    ],
)
def test_widening_follows_the_design(options, variance, freedom):
    expected = np.sqrt(variance) * stats.t.ppf(0.975, freedom) / Z
    assert intervals.widening(design(**options)) == pytest.approx(expected)


def test_a_rare_class_has_welchs_degrees_of_freedom():
    rare, common = (stats.zscore(np.arange(size), ddof=1) for size in (10, 90))
    freedom = stats.ttest_ind(rare, common, equal_var=False).df
    expected = 1.5 * stats.t.ppf(0.975, freedom) / Z
    assert intervals.widening(design(CLASSIFICATION, positives=10)) == pytest.approx(expected)


def test_a_perfect_score_on_few_patients_is_not_certain():
    few = design(CLASSIFICATION, patients=12, positives=5)
    perfect, nearly = (Estimate.of(score, np.full(1000, score), few) for score in (1.0, 0.9))
    assert perfect.low == pytest.approx(0.7)
    assert not (perfect - nearly).excludes_zero
    assert intervals.mean_of([perfect] * 4).margin == pytest.approx(0.15)


def test_differences_are_paired():
    assert (estimate(0.70, seed=0) - estimate(0.69, seed=0)).excludes_zero
    assert not (estimate(0.70, seed=0) - estimate(0.60, seed=1)).excludes_zero
    same = intervals.alike([estimate(0.9, 0), estimate(0.7, 1), estimate(0.5, 2)])
    assert same.tolist() == [[True, True, False], [True, True, True], [False, True, True]]


def test_a_family_gains_from_other_patients_but_not_from_the_same_again():
    one = estimate(0.7, 0)
    assert intervals.mean_of([one] * 4).margin == pytest.approx(one.margin)
    others = [estimate(0.7, seed) for seed in range(4)]
    assert intervals.mean_of(others).margin == pytest.approx(one.margin / 2, rel=0.1)


def test_a_score_does_not_differ_from_its_stored_copy():
    resampled = np.random.default_rng(0).normal(0.7, 0.05, 1000)
    fresh, stored = (Estimate.of(0.7, own, design()) for own in (resampled, resampled.astype("<f4")))
    assert not (fresh - stored).excludes_zero


def test_resamples_without_a_score_are_passed_over():
    assert Estimate.of(0.5, np.array([0.4, np.nan, 0.6]), design()).margin > 0
    unknown = Estimate.of(0.5, np.full(3, np.nan), design(CLASSIFICATION))
    assert np.isnan(unknown.margin)
    assert not unknown.excludes_zero


def test_a_patient_is_drawn_alike_in_every_task_of_a_dataset():
    whole = patient_counts("d", np.array(["a", "b", "b", "c"]))
    np.testing.assert_array_equal(patient_counts("d", np.array(["c", "b"])), whole[:, [3, 1]])
    np.testing.assert_array_equal(whole[:, 1], whole[:, 2])


@pytest.mark.slow
def test_equal_models_are_seldom_told_apart_and_better_ones_often_are():
    regression = next(scenario for scenario in SCENARIOS if scenario.name == "regression")
    widened, plain = probe_intervals.measure(regression, 100, cohorts=6)
    assert widened.false.mean() <= probe_intervals.MOST_FALSE < plain.false.mean()
    assert widened.power.mean() > 0.25
