"""Folds that keep each subject's samples together.

They are the folds of scikit-learn's `GroupKFold` and `StratifiedGroupKFold`, to which a test holds them. They are
made here because its stratified splitter takes longer than all the fits that the folds are for, and so that an
upgrade of it cannot move a stored score.
"""

import math
from functools import lru_cache, reduce
from operator import add

import numpy as np

INNER_FOLDS = 5


def inner_grouped(subjects: np.ndarray) -> np.ndarray:
    """The rows that each fold of the search for a ridge penalty holds out, as (fold, row)."""
    names, subjects = np.unique(subjects, return_inverse=True)
    k = min(INNER_FOLDS, len(names))
    return grouped_folds(subjects, k) == np.arange(k)[:, None]


def inner_stratified(subjects: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The rows that each fold of the search for a logistic penalty holds out, as (fold, row)."""
    subjects = renumbered(subjects, np.random.default_rng(0))
    k = min(INNER_FOLDS, int(subjects_by_class(subjects, y).min()))
    return stratified_folds(subjects, y, k) == np.arange(k)[:, None]


def grouped_folds(subjects: np.ndarray, k: int) -> np.ndarray:
    """Each row's fold. Subjects, numbered from 0, go to the lightest fold in turn, the largest first."""
    sizes = np.bincount(subjects)
    loads, fold_of = [0] * k, np.empty(len(sizes), int)
    for subject in np.argsort(sizes, kind="stable")[::-1]:
        fold_of[subject] = fold = loads.index(min(loads))
        loads[fold] += sizes[subject]
    return fold_of[subjects]


def stratified_folds(subjects: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """Each row's fold. Subjects, the most one-sided first, go where they leave the classes most evenly spread."""
    counts = class_counts(subjects, y)
    totals = counts.sum(axis=0).tolist()
    held = [(0,) * k] * len(totals)  # a class's samples in each fold
    fold_of = np.empty(len(counts), int)
    for subject in np.argsort(-counts.std(axis=1), kind="stable"):
        own = counts[subject].tolist()
        fold_of[subject] = fold = _evenest_fold(held, own, totals)
        held = [_added(row, fold, more) for row, more in zip(held, own, strict=True)]
    return fold_of[subjects]


def class_counts(subjects: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The number of samples of each subject (rows) in each class (columns)."""
    counts = np.zeros((subjects.max() + 1, y.max() + 1), int)
    np.add.at(counts, (subjects, y), 1)
    return counts


def subjects_by_class(subjects: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The number of subjects with a sample in each class."""
    return (class_counts(subjects, y) > 0).sum(axis=0)


def renumbered(subjects: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The subjects, sorted and then numbered in a random order."""
    names, ranks = np.unique(subjects, return_inverse=True)
    return random.permutation(len(names))[ranks]


def _added(row: tuple[int, ...], fold: int, more: int) -> tuple[int, ...]:
    return (*row[:fold], row[fold] + more, *row[fold + 1 :]) if more else row


def _evenest_fold(held: list[tuple[int, ...]], own: list[int], totals: list[int]) -> int:
    """The fold that leaves the least mean spread; of two that are as good, the smaller."""
    spreads = zip(*map(_spreads, held, own, totals), strict=True)
    best, least, smallest = 0, math.inf, math.inf
    for fold, (each, size) in enumerate(zip(spreads, map(sum, zip(*held, strict=True)), strict=True)):
        spread = _total(each) / len(each)
        if spread < least or (spread - least <= 1e-8 + 1e-5 * least and size < smallest):
            best, least, smallest = fold, spread, size
    return best


@lru_cache(maxsize=4096)
def _spreads(row: tuple[int, ...], more: int, total: int) -> list[float]:
    """The standard deviation of a class's shares of the folds, had each fold in turn `more` of its samples."""
    shares = (np.array(row)[:, None] + more * np.eye(len(row))) / total
    shares -= shares.sum(axis=0) / len(row)
    return np.sqrt((shares * shares).sum(axis=0) / len(row)).tolist()


def _total(values: tuple[float, ...]) -> float:
    """A sum that rounds as NumPy's does, since rounding settles ties between folds. `sum` compensates."""
    return float(np.sum(values)) if len(values) > 7 else reduce(add, values)
