"""The probe's protocol written with scikit-learn alone: what the solver is timed against, and held to."""

import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, StratifiedGroupKFold
from sklearn.preprocessing import StandardScaler

from gaia_core.probe.fit.protocol import Fold, classify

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
    scaler = StandardScaler()
    train = scaler.fit_transform(fold.vectors[~fold.held_out])
    test = scaler.transform(fold.vectors[fold.held_out])
    y, truth = fold.y[~fold.held_out], fold.y[fold.held_out]
    with warnings.catch_warnings(action="ignore"):  # of ill conditioning, at the ends of the grids
        if not classifies(fold):
            grid = {"alpha": np.logspace(-6, 6, 25)}
            search = GridSearchCV(Ridge(), grid, scoring="neg_mean_squared_error", cv=splits).fit(train, y)
            return float(np.corrcoef(truth, search.predict(test))[0, 1])
        if tight and train.shape[1] > len(train):  # a rotation changes no prediction, and saves minutes
            axes = np.linalg.svd(train, full_matrices=False)[2].T
            train, test = train @ axes, test @ axes
        model = _logistic(train, y, splits, tight)
    if y.max() == 1:
        return float(roc_auc_score(truth, model.decision_function(test)))
    return float(roc_auc_score(truth, model.predict_proba(test), multi_class="ovr", average="weighted"))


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
