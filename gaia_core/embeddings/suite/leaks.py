"""Features that give a task's label away, or may be no genes. Submitters get the matrix, so it must hold neither."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import gammaln
from scipy.stats import rankdata

from gaia_core.embeddings.fit.task_types import CLASSES, TOP_GENES
from gaia_core.embeddings.suite.annotations import in_a_series, named_unlike_genes
from gaia_core.errors import InputError, Option, Problem, Question
from gaia_core.metrics.outcomes import CHANGES, MEASUREMENT, Outcome
from gaia_core.text import phrases

_COPY = 0.999  # of a feature's variance that the label explains
_CLOSE = 0.8
_FEWEST_FOR_CLOSE = 20  # samples; among fewer, some real gene is close by chance
_MOST_CLOSE = 3  # features; more of them are a programme of genes, as between tumour and normal tissue
_FEWEST_FOR_CHANGES = 10  # distinct values; a rare gene can match a change by chance
_FAR_BELOW_ZERO = -20  # which no logarithm of expression reaches
_CHANCE = 0.01
_BLOCK = 2_000_000  # numbers that are worked on at a time


@dataclass(frozen=True)
class Leaks:
    """The features that repeat a label, and the few that follow it so closely that they may be made from it."""

    copies: list[str] = field(default_factory=list)
    close: list[str] = field(default_factory=list)


def find_leaks(means: pd.DataFrame, samples: Sequence[str], y: np.ndarray, outcome: Outcome) -> Leaks:
    """Judge each column of `means` against the labels `y` of these samples. Samples that it lacks are passed over.

    A feature is a copy if the label explains 99.9% of its variance, and close from 80%. In a tiny task a rare gene can
    be 1 in one class and 0 in the other by chance, so nothing is a copy if shuffled labels would make one in more than
    1% of cases. Raises InputError for a type of outcome that it cannot judge.

    >>> y = np.arange(40) % 2
    >>> find_leaks(pd.DataFrame({"A": np.arange(40), "B": 5 - 3 * y}), range(40), y, CLASSES).copies
    ['B']
    """
    if outcome not in _EXPLAINED:
        raise InputError(f"Genes cannot be checked against {outcome.name}, so they could give such a label away.")
    rows = means.index.get_indexer(pd.Index(samples))
    rows, y = rows[rows >= 0], y[rows >= 0]
    levels = np.unique(y, axis=0, return_counts=True)[1]
    if len(levels) < 2:
        return Leaks()

    values, step = means.to_numpy(), max(1, _BLOCK // max(len(y), TOP_GENES))
    explained, lookalikes = [], 0
    for start in range(0, values.shape[1], step):
        block = np.asarray(values[rows, start : start + step], float)
        explained.append(_EXPLAINED[outcome](block, y))
        distinct = _distinct(block)
        lookalikes += int(((distinct > 1) & (distinct <= len(levels))).sum())
    share, names = np.concatenate(explained), means.columns.astype(str)
    arrangement = np.exp(gammaln(levels + 1).sum() - gammaln(len(y) + 1))  # the chance of this very order of labels
    is_copy = (share >= _COPY) & (2 * lookalikes * arrangement < _CHANCE)
    close = names[~is_copy & (share >= _CLOSE)]
    if len(close) > _MOST_CLOSE or len(y) < _FEWEST_FOR_CLOSE or 2 * len(names) * arrangement > _CHANCE:
        close = close[:0]
    return Leaks(list(names[is_copy]), list(close))


def copy_problem(copies: Sequence[str], label: str) -> Problem:
    """What is said of features that repeat a label."""
    return Problem(f"has {label} among its genes, as {phrases.listing(copies)}, and submitters would get it.")


def doubtful_features(means: pd.DataFrame, close: Iterable[str], measured: Iterable[str] = ()) -> dict[str, str]:
    """Why each feature could be a clinical fact and no gene. The host has vouched for those that are `measured`."""
    names, values = means.columns.astype(str), means.to_numpy()
    lowest, is_whole = values.min(axis=0), (values == np.floor(values)).all(axis=0)
    reasons = dict.fromkeys(named_unlike_genes(list(names)), "not named as a gene is")
    odd_ones = (
        (close, "follows the label closely"),
        (names[~is_whole] if is_whole.mean() > 0.8 and (~is_whole).sum() <= _MOST_CLOSE else (), "not a count"),
        (names[lowest < _FAR_BELOW_ZERO] if (lowest >= 0).mean() > 0.8 else (), "far below zero"),
    )
    numbered = in_a_series(list(names))
    for features, reason in odd_ones:
        reasons |= {name: reason for name in features if name not in numbered}
    vouched = set(measured)
    return {name: reason for name, reason in reasons.items() if name not in vouched}


def features_question(reasons: Mapping[str, str], file: str, key: str = "features") -> Question:
    """Whether these features may go to submitters."""
    listed = phrases.listing((f"{name} ({reason})" for name, reason in reasons.items()), 20)
    options = [Option("keep", "Each is a measured feature."), Option("drop", "They are no genes. Leave them out.")]
    return Question(Problem(f"submitters would get {listed}, which could be clinical facts.", file), key, options)


def _distinct(values: np.ndarray) -> np.ndarray:
    return 1 + (np.diff(np.sort(values, axis=0), axis=0) != 0).sum(axis=0)


def _standardised(values: np.ndarray) -> np.ndarray:
    """Columns with mean 0 and length 1. A constant one is all 0."""
    centred = np.where(np.ptp(values, axis=0) > 0, values - values.mean(axis=0), 0)
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 0, lengths, 1)


def _between_classes(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The variance of the class means over the whole variance, so that any coding counts.

    A feature whose range in one class overlaps no other's is at least close: the class may have been cut from it.
    """
    members = y == np.unique(y)[:, None]
    share = ((members @ _standardised(values)) ** 2 / members.sum(axis=1, keepdims=True)).sum(axis=0)
    lows, highs = (np.sort([end(values[rows], axis=0) for rows in members], axis=0) for end in (np.min, np.max))
    return np.where((highs[:-1] < lows[1:]).all(axis=0), np.maximum(share, _CLOSE), share)


def _along(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The greater of Pearson's and Spearman's squared correlation, so that the label's logarithm counts too."""
    pearson = _standardised(y) @ _standardised(values)
    spearman = _standardised(rankdata(y)) @ _standardised(rankdata(values, axis=0))
    return np.maximum(pearson**2, spearman**2)


def _as_a_change(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Whether a feature repeats the change of one of the most affected genes.

    Nothing less counts, and no falling line, since a gene's change does follow its own baseline.
    """
    changes = y[:, np.argsort(-np.abs(y.mean(axis=0)), kind="stable")[:TOP_GENES]]
    best = (_standardised(changes).T @ _standardised(values)).max(axis=0)
    return ((best > np.sqrt(_COPY)) & (_distinct(values) >= _FEWEST_FOR_CHANGES)).astype(float)


# For each type of outcome, the share of each column's variance that the labels explain.
_EXPLAINED: dict[Outcome, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    CLASSES: _between_classes,
    MEASUREMENT: _along,
    CHANGES: _as_a_change,
}
