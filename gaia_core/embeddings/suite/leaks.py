"""Features that give a task's label away. Submitters get the matrix, so the label must not be in it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln
from scipy.stats import rankdata

_COPY = 0.999  # of a feature's variance that the label explains
_CLOSE = 0.8
_FEWEST_FOR_CLOSE = 20  # samples; among fewer, some real gene is close by chance
_CHANCE = 0.01
_BLOCK = 2_000_000  # numbers that are worked on at a time


@dataclass(frozen=True)
class Leaks:
    """The places of the features that repeat the label, and of those that follow it so closely as to need a look."""

    copies: np.ndarray
    close: np.ndarray


def find_leaks(values: np.ndarray, y: np.ndarray, *, classes: bool) -> Leaks:
    """Judge each column of `values`, which has a row for each label in `y`.

    A feature is a copy if the label explains 99.9% of its variance, and close from 80%. For classes that share is
    the variance of the class means over the whole variance, so any coding counts. For numbers it is the greater of
    Pearson's and Spearman's squared correlation, so the label's logarithm counts too.

    In a tiny task a rare gene can be 1 in one class and 0 in the other by chance. A copy is therefore only close if
    shuffled labels would make one in more than 1% of cases.

    >>> y = np.arange(40) % 2
    >>> find_leaks(np.column_stack([np.arange(40), 5 - 3 * y]), y, classes=True).copies.tolist()
    [1]
    """
    step = max(1, _BLOCK // len(y))
    levels = np.unique(y, return_counts=True)[1]
    explained, lookalikes = [], 0
    for start in range(0, values.shape[1], step):
        block = np.asarray(values[:, start : start + step], float)
        explained.append(_between_classes(block, y) if classes else _along(block, y))
        distinct = 1 + (np.diff(np.sort(block, axis=0), axis=0) != 0).sum(axis=0)
        lookalikes += int(((distinct > 1) & (distinct <= len(levels))).sum())
    share = np.concatenate(explained)
    arrangement = np.exp(gammaln(levels + 1).sum() - gammaln(len(y) + 1))  # the chance of this very order of labels
    is_copy = (share >= _COPY) & (2 * lookalikes * arrangement < _CHANCE)
    is_close = ~is_copy & (share >= (_CLOSE if len(y) >= _FEWEST_FOR_CLOSE else _COPY))
    return Leaks(np.flatnonzero(is_copy), np.flatnonzero(is_close))


def _standardised(values: np.ndarray) -> np.ndarray:
    """Columns with mean 0 and length 1. A constant one is all 0."""
    centred = np.where(np.ptp(values, axis=0) > 0, values - values.mean(axis=0), 0)
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 0, lengths, 1)


def _between_classes(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    members = y == np.unique(y)[:, None]
    return ((members @ _standardised(values)) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)


def _along(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    pearson = _standardised(y) @ _standardised(values)
    spearman = _standardised(rankdata(y)) @ _standardised(rankdata(values, axis=0))
    return np.maximum(pearson**2, spearman**2)
