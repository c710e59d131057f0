"""The score of one fold, for many weightings of its rows at once.

Each function takes the held-out labels, what the probe predicted, and `counts` as (weighting, row): all ones for the
score itself, and a resample's counts for its interval. A weighting on which a metric has no value gives NaN.
"""

import numpy as np

from gaia_core.embeddings.fit.ridge import Profiles
from gaia_core.metrics import correlation, discrimination, weighted


def auroc(y: np.ndarray, scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The chance that a sample of a class outranks one from outside it, with ties as half.

    `scores` has one row for two classes, and otherwise one a class; those are averaged by class size.

    >>> auroc(np.array([0, 0, 1, 1]), np.array([[0.1, 0.6, 0.4, 0.9]]), np.ones((1, 4)))
    array([0.75])
    """
    if len(scores) == 1:
        return discrimination.auc(scores[0], (y == 1).astype(float), counts)
    members = (y == np.arange(len(scores))[:, None]).astype(float)
    areas = np.array([discrimination.auc(row, member, counts) for member, row in zip(members, scores, strict=True)])
    sizes = members @ counts.T
    return weighted.ratio(np.where(sizes > 0, sizes * areas, 0).sum(axis=0), sizes.sum(axis=0))


def auroc_of_each(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The AUROC of several fits, whose scores are (fit, output, row). Side by side, each is a weighting of its own.

    >>> auroc_of_each(np.array([0, 1]), np.array([[[0.2, 0.7]], [[0.7, 0.2]]]))
    array([1., 0.])
    """
    return auroc(np.tile(y, len(scores)), np.hstack(list(scores)), np.eye(len(scores)).repeat(len(y), axis=1))


def pearson(y: np.ndarray, predicted: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """r = cov(y, ŷ) / (sd y · sd ŷ). A prediction that does not vary tells nothing, and scores 0.

    >>> pearson(np.array([1.0, 2, 3]), np.array([5.0, 5, 5]), np.ones((1, 3)))
    array([0.])
    """
    labels_vary = ~np.isnan(correlation.pearson(y, y, counts))
    return np.where(labels_vary, np.nan_to_num(correlation.pearson(y, predicted, counts)), np.nan)


def centered_spearman(y: np.ndarray, predicted: Profiles, counts: np.ndarray) -> np.ndarray:
    """The mean over samples of Spearman's ρ across genes, between the centred true and predicted changes.

    A sample whose ρ is undefined counts as 0.

    >>> predicted = Profiles(genes=np.arange(3), centre=np.zeros(3), changes=np.array([[1.0, 2, 3], [0, 0, 0]]))
    >>> centered_spearman(np.array([[2.0, 5, 9], [3, 1, 2]]), predicted, np.ones((1, 2)))
    array([0.5])
    """
    once = np.ones((1, len(predicted.genes)))
    pairs = zip(predicted.centred(y), predicted.changes, strict=True)
    by_sample = np.array([correlation.spearman(truth, guess, once)[0] for truth, guess in pairs])
    return weighted.mean(np.nan_to_num(by_sample), counts)
