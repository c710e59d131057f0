"""Folds that keep each subject's samples together.

They are the folds of scikit-learn's `GroupKFold` and `StratifiedGroupKFold`, to which a test holds them. They are
made here because its stratified splitter takes longer than all the fits that the folds are for, and so that an
upgrade of it cannot move a stored score.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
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
    sizes, fold_of, by_subject = [0] * k, np.empty(len(counts), int), counts.tolist()
    for subject in np.argsort(-counts.std(axis=1), kind="stable").tolist():
        subject_counts = by_subject[subject]
        fold_of[subject] = fold = _evenest_fold(list(map(_spreads, held, subject_counts, totals)), sizes)
        held = [_added(row, fold, more) for row, more in zip(held, subject_counts, strict=True)]
        sizes[fold] += sum(subject_counts)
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


def _evenest_fold(spreads: list[list[float]], sizes: list[int]) -> int:
    """The fold that leaves the least mean of `spreads`, given as (class, fold); of two as good, the smaller."""
    best, least, smallest = 0, math.inf, math.inf
    for fold, total in enumerate(_totals(spreads)):
        spread = total / len(spreads)
        if spread < least or (spread - least <= 1e-8 + 1e-5 * least and sizes[fold] < smallest):
            best, least, smallest = fold, spread, sizes[fold]
    return best


@lru_cache(maxsize=4096)
def _spreads(row: tuple[int, ...], more: int, total: int) -> list[float]:
    """The standard deviation of a class's shares of the folds, had each fold in turn `more` of its samples."""
    if not more:
        return [_deviation([count / total for count in row])] * len(row)
    shares, spreads = [count / total for count in row], []
    for fold, count in enumerate(row):
        trial = shares.copy()
        trial[fold] = (count + more) / total
        spreads.append(_deviation(trial))
    return spreads


# Rounding settles ties between folds, so the two functions below add in NumPy's order. `sum` would compensate.


def _deviation(values: list[float]) -> float:
    mean = squares = 0.0
    for value in values:
        mean += value
    mean /= len(values)
    for value in values:
        squares += (value - mean) * (value - mean)
    return math.sqrt(squares / len(values))


def _totals(rows: list[list[float]]) -> Iterable[float]:
    """The sum of each column."""
    if len(rows) > 7:
        return [float(np.sum(column)) for column in zip(*rows, strict=True)]
    totals: Iterable[float] = rows[0]
    for row in rows[1:]:
        totals = map(add, totals, row)
    return totals
