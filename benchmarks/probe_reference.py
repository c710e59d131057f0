"""The probe's protocol written with scikit-learn alone: what the solver is timed against, and held to."""

import warnings
from itertools import product

import numpy as np
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler

from gaia_core.embeddings.fit.protocol import Fold, classify

Splits = list[tuple[np.ndarray, np.ndarray]]


def classifies(fold: Fold) -> bool:
    return fold.fit is classify


def inner_splits(fold: Fold) -> Splits:
    y, subjects = fold.y[~fold.held_out], fold.subjects[~fold.held_out]
    if not classifies(fold):
        return list(GroupKFold(5).split(y, y, subjects))
    names, ranks = np.unique(subjects, return_inverse=True)
    k = min(5, *(len(set(subjects[y == label])) for label in set(y)))
    return list(StratifiedGroupKFold(k).split(y, y, np.random.default_rng(0).permutation(len(names))[ranks]))


def score(fold: Fold, splits: Splits, *, tight: bool) -> float:
    """One fold's score: by L-BFGS at a tolerance of 1e-3, or if `tight` by Newton's method at 1e-12."""
    train, test = _standardised(fold.vectors, fold.held_out)
    y, truth = fold.y[~fold.held_out], fold.y[fold.held_out]
    with warnings.catch_warnings(action="ignore"):  # of ill conditioning, at the ends of the grids
        if not classifies(fold):
            return float(np.corrcoef(truth, _ridge(train, y, splits).predict(test))[0, 1])
        if tight and train.shape[1] > len(train):  # a rotation changes no prediction, and saves minutes
            axes = np.linalg.svd(train, full_matrices=False)[2].T
            train, test = train @ axes, test @ axes
        model = _logistic(train, y, splits, tight)
    if y.max() == 1:
        return float(roc_auc_score(truth, model.decision_function(test)))
    return float(roc_auc_score(truth, model.predict_proba(test), multi_class="ovr", average="weighted"))


def ridge_predictions(fold: Fold) -> np.ndarray:
    train, test = _standardised(fold.vectors, fold.held_out)
    return _ridge(train, fold.y[~fold.held_out], inner_splits(fold)).predict(test)


def leave_pair_out(vectors: np.ndarray, y: np.ndarray, subjects: np.ndarray, *, tight: bool) -> float:
    """The share of (positive, negative) pairs of samples that are in order when both their subjects are held out."""
    in_order = pairs = 0.0
    for positive, negative in product(np.unique(subjects[y == 1]), np.unique(subjects[y == 0])):
        fold = Fold(vectors, y, subjects, np.isin(subjects, [positive, negative]), classify)
        own_pairs = np.sum(subjects == positive) * np.sum(subjects == negative)
        in_order += own_pairs * score(fold, inner_splits(fold), tight=tight)
        pairs += own_pairs
    return in_order / pairs


def perturbation(
    vectors: np.ndarray, delta: np.ndarray, subjects: np.ndarray, held_out: np.ndarray, top_genes: int, own_mean: bool
) -> float:
    """One fold's mean Spearman across genes, less the training mean or, with `own_mean`, each side's test mean."""
    train, test = _standardised(vectors, held_out)
    genes = np.argsort(-np.abs(delta[~held_out].mean(axis=0)))[:top_genes]
    y, truth = delta[~held_out][:, genes], delta[held_out][:, genes]
    with warnings.catch_warnings(action="ignore"):  # of ill conditioning, and of rows that do not vary
        model = _ridge(train, y, list(GroupKFold(5).split(y, y, subjects[~held_out])))
        predicted = model.predict(np.clip(test, -20, 20))
        truth, predicted = (side - (side if own_mean else y).mean(axis=0) for side in (truth, predicted))
        by_sample = [spearmanr(one, other).statistic for one, other in zip(truth, predicted, strict=True)]
    return float(np.nan_to_num(by_sample).mean())


def _standardised(vectors: np.ndarray, held_out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scaler = StandardScaler()
    return scaler.fit_transform(vectors[~held_out]), scaler.transform(vectors[held_out])


def _ridge(train: np.ndarray, y: np.ndarray, splits: Splits) -> GridSearchCV:
    grid = {"alpha": np.logspace(-6, 6, 25)}
    return GridSearchCV(Ridge(), grid, scoring="neg_mean_squared_error", cv=splits).fit(train, y)


def _logistic(train: np.ndarray, y: np.ndarray, splits: Splits, tight: bool) -> LogisticRegression:
    cs = np.logspace(-6, 6, 13)
    solver = {"solver": "newton-cg", "tol": 1e-12} if tight else {"tol": 1e-3}
    scoring = "roc_auc" if y.max() == 1 else "roc_auc_ovr_weighted"
    search = LogisticRegressionCV(
        Cs=cs, cv=splits, scoring=scoring, l1_ratios=(0,), max_iter=1000, use_legacy_attributes=False, **solver
    ).fit(train, y)
    if not tight:
        return search
    means = search.scores_.reshape(len(splits), len(cs)).mean(axis=0)  # it lets rounding pick among equal means
    return LogisticRegression(C=cs[np.argmax(means >= means.max() - 1e-12)], max_iter=1000, **solver).fit(train, y)
