"""The solver, folds and metrics against scikit-learn and SciPy."""

import warnings

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import pearsonr
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler, normalize

from benchmarks import probe as benchmark
from benchmarks import probe_reference as reference
from gaia_core.embeddings.fit import features, folds, logistic, metrics, protocol
from gaia_core.embeddings.fit.logistic import class_scores, logistic_path
from gaia_core.embeddings.fit.ridge import ALPHAS, ridge_path

pytestmark = pytest.mark.slow

seeds = st.integers(0, 10_000)


@pytest.mark.parametrize("shape", [(60, 8), (30, 90)])
def test_ridge_predicts_as_scikit_learn(shape):
    random = np.random.default_rng(0)
    train, test, y = random.normal(2, 1, shape), random.normal(size=(7, shape[1])), random.normal(5, 1, shape[0])
    expected = [Ridge(alpha, solver="svd").fit(train, y).predict(test) for alpha in ALPHAS]
    np.testing.assert_allclose(list(ridge_path(train, y, test, ALPHAS)), expected, atol=1e-7)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("shape", [(90, 6), (40, 70)])
def test_logistic_fits_each_subset_as_scikit_learn(shape, classes):
    random = np.random.default_rng(1)
    y = np.arange(shape[0]) % classes
    raw = random.normal(size=shape) + 0.7 * np.eye(classes, shape[1])[y]
    raw -= raw.mean(axis=0)
    train, _ = features.principal_axes(raw, raw)
    subsets = np.array([np.arange(len(y)) % 5 > 0, np.ones(len(y), bool)])
    path = logistic_path(train, y, subsets, protocol.CS)
    for step in (0, 4, 6, 9, 12):
        for index, rows in enumerate(subsets):
            with warnings.catch_warnings(action="ignore"):
                model = LogisticRegression(C=protocol.CS[step], solver="newton-cg", tol=1e-13).fit(raw[rows], y[rows])
            expected = model.decision_function(raw)[None] if classes == 2 else model.predict_proba(raw).T
            atol = 2e-3 * np.ptp(expected, axis=1).max()
            np.testing.assert_allclose(class_scores(path[step, index], train), expected, atol=atol, rtol=0)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("shape", [(60, 10), (45, 120)])
def test_a_fold_scores_as_the_tight_reference(shape, classes):
    fold = benchmark.simulate(*shape, classes)[0]
    fold = protocol.Fold(fold.vectors, fold.y, np.arange(shape[0]) // 2, np.arange(shape[0]) < 16, fold.fit)
    expected = reference.score(fold, reference.inner_splits(fold), tight=True)
    assert benchmark.score(fold) == pytest.approx(expected, abs=1e-6)


@given(seeds, st.integers(2, 9), st.integers(2, 5), st.booleans())
def test_folds_are_scikit_learns(seed, classes, k, pure):
    random = np.random.default_rng(seed)
    subjects = np.unique(random.integers(0, 40, 70), return_inverse=True)[1]
    y = np.unique((subjects if pure else random.integers(0, 99, 70)) % classes, return_inverse=True)[1]
    with warnings.catch_warnings(action="ignore"):
        pairs = [
            (folds.stratified_folds(subjects, y, k), list(StratifiedGroupKFold(k).split(y, y, subjects))),
            (folds.grouped_folds(subjects, k), list(GroupKFold(k).split(y, y, subjects))),
        ]
    for ours, theirs in pairs:
        assert [np.flatnonzero(ours == part).tolist() for part in range(k)] == [test.tolist() for _, test in theirs]


@given(seeds, st.integers(2, 4))
def test_weighted_auroc_is_auroc_of_the_repeated_rows(seed, classes):
    random = np.random.default_rng(seed)
    y, counts = np.arange(24) % classes, random.poisson(1, 24)
    assume(len(set(y[counts > 0])) == classes)
    chances = random.integers(1, 4, (24, classes)).astype(float)  # with ties
    chances /= chances.sum(axis=1, keepdims=True)
    shown = chances[:, 1] if classes == 2 else chances
    expected = roc_auc_score(y.repeat(counts), shown.repeat(counts, axis=0), multi_class="ovr", average="weighted")
    assert metrics.auroc(y, np.atleast_2d(shown.T), counts[None].astype(float))[0] == pytest.approx(expected)


@given(seeds)
def test_weighted_pearson_is_pearson_of_the_repeated_rows(seed):
    random = np.random.default_rng(seed)
    (y, predicted), counts = random.normal(size=(2, 20)), random.poisson(1, 20)
    expected = pearsonr(y.repeat(counts), predicted.repeat(counts)).statistic
    assert metrics.pearson(y, predicted, counts[None].astype(float))[0] == pytest.approx(expected)


def test_metrics_without_two_labels_have_no_value():
    y, weights = np.array([0, 1, 1]), np.array([[0, 2, 1], [0, 0, 0.0]])
    assert np.isnan(metrics.auroc(y, np.array([[0.1, 0.2, 0.3]]), weights)).all()
    assert np.isnan(metrics.pearson(y * 0.1, np.array([0.1, 0.2, 0.3]), weights)).all()


def test_scaling_is_scikit_learns():
    vectors = np.random.default_rng(0).normal(size=(20, 4))
    vectors[3] = 0
    np.testing.assert_allclose(features.unit_length(vectors * 1e200), normalize(vectors))
    held_out = np.arange(20) < 5
    scaler = StandardScaler().fit(vectors[~held_out])
    np.testing.assert_allclose(features.standardise(vectors, held_out)[1], scaler.transform(vectors[held_out]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("classes", "chance"), [(0, 0.0), (2, 0.5), (3, 0.5)])
@pytest.mark.parametrize("value", [0.0, 0.1])
def test_constant_vectors_score_exactly_chance(classes, chance, value):
    fold = benchmark.simulate(45, 4, classes)[0]
    constant = protocol.Fold(np.full((45, 4), value), fold.y, fold.subjects, fold.held_out, fold.fit)
    assert benchmark.score(constant) == pytest.approx(chance, abs=1e-12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classes", [2, 3])
def test_vectors_that_are_the_label_score_one(classes):
    fold = benchmark.simulate(45, 4, classes)[0]
    exact = protocol.Fold(np.eye(classes)[fold.y], fold.y, fold.subjects, fold.held_out, fold.fit)
    assert benchmark.score(exact) == 1


def test_held_out_rows_do_not_reach_the_fit():
    fold = benchmark.simulate(50, 8, 2)[0]
    vectors, y = fold.vectors.copy(), np.where(fold.held_out, 1 - fold.y, fold.y)
    vectors[np.flatnonzero(fold.held_out)[0]] *= 50
    changed = protocol.predict(protocol.Fold(vectors, y, fold.subjects, fold.held_out, fold.fit))
    np.testing.assert_allclose(changed[:, 1:], protocol.predict(fold)[:, 1:], rtol=1e-9)


@pytest.mark.parametrize("best_c", ["small", "large"])
def test_slow_fits_that_are_left_unfinished_change_no_prediction(monkeypatch, best_c):
    fold = benchmark.simulate(400, 96, 2)[0]
    if best_c == "large":  # the label hides in the small difference between two columns
        fold.vectors[:, 1] = fold.vectors[:, 0] + 1e-3 * (fold.y + np.random.default_rng(0).normal(0, 0.5, 400))
    finished, solve = [], logistic._Problem.solve
    expected = protocol.predict(fold)
    monkeypatch.setattr(logistic, "_PATIENT_WORK", 0)
    monkeypatch.setattr(logistic._Problem, "solve", lambda *args: finished.append(solve(*args)) or finished[-1])
    np.testing.assert_allclose(protocol.predict(fold), expected, atol=2e-3 * np.ptp(expected))
    assert not all(done for _, done in finished)
