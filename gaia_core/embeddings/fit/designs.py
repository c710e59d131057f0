"""Which rows a task holds out in turn, and how the scores of those folds become one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from gaia_core.metrics import weighted
from gaia_core.text import phrases

FEWEST_FOR_FOLDS = 30  # patients; a smaller task of two classes leaves pairs out
_AVERAGED_AWAY = 0.5

# (labels, subjects, the rows held out) -> why a probe could not be tuned or scored on that split, or else ""
SplitFault = Callable[[np.ndarray, np.ndarray, np.ndarray], str]
# (held-out labels, what was predicted, counts as (weighting, row)) -> one score a weighting
FoldScore = Callable[[np.ndarray, Any, np.ndarray], np.ndarray]


class TaskScores(NamedTuple):
    """One model on one task."""

    mean: float
    repeats: tuple[float, ...]
    resampled: np.ndarray  # the mean on each resample, NaN where no fold has a score


@dataclass(frozen=True, eq=False)
class Design:
    """Cross-validation on a task's frozen folds. The subclasses are the other ways to hold rows out."""

    y: np.ndarray = field(repr=False)
    subjects: np.ndarray = field(repr=False)  # numbered from 0
    held_out: tuple[np.ndarray, ...] = field(repr=False)  # for each repeat, (fold, row): is the row held out?
    split_fault: SplitFault = field(repr=False)
    classes: bool = False  # whether `y` holds classes

    variant = ""  # what it adds to the name of the protocol

    @property
    def words(self) -> str:
        return f"{len(self.held_out[0])} folds by patient, {phrases.count(self.repeats, 'repeat')}"

    @property
    def repeats(self) -> int:
        return len(self.held_out)

    @property
    def splits(self) -> list[np.ndarray]:
        """The rows held out by each fold of each repeat."""
        return [out for repeat in self.held_out for out in repeat]

    @property
    def fault(self) -> str:
        """Why the probe could not be tuned or scored on one of the splits, or else ""."""
        faults = (self.split_fault(self.y, self.subjects, out) for out in self.splits)
        return next(filter(None, faults), "")

    @cached_property
    def tested(self) -> int:
        """The number of patients whom the score rests on."""
        return len(np.unique(self.subjects[self._scored]))

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """Those patients by class if there are two, since the rarer then limits what is known. Otherwise, all."""
        if not self.classes or self.y.max() != 1:
            return (self.tested,)
        return tuple(len(np.unique(self.subjects[self._scored & (self.y == label)])) for label in (0, 1))

    @property
    def _scored(self) -> np.ndarray:
        return np.asarray(self.held_out[0].any(axis=0))

    @cached_property
    def trained(self) -> float:
        """The mean number of patients that a probe is fitted on."""
        one_row_each = np.unique(self.subjects, return_index=True)[1]
        return float((~np.vstack(self.held_out)[:, one_row_each]).sum(axis=1).mean())

    @property
    def refitting(self) -> float:
        """The variance that comes of fitting on these patients and not others, over the variance that resampling sees.

        The first term is Nadeau and Bengio's. The second was set by simulation: repeats average away the luck of the
        folds, which shrinks what resampling sees and leaves the rest as it was.
        """
        return self.tested / self.trained + _AVERAGED_AWAY * (1 - 1 / self.repeats)

    def scores(self, metric: FoldScore, predictions: Iterator[Any], resamples: np.ndarray) -> TaskScores:
        """Score a prediction for each of `splits`, on the rows as they are and on counts given as (resample, row).

        A fold that a resample leaves without a score drops out of that resample's mean, for every model alike.
        """
        counts = np.vstack([np.ones(len(self.y), resamples.dtype), resamples])
        by_repeat = np.array([self._repeat_score(repeat, metric, predictions, counts) for repeat in self.held_out])
        overall = weighted.column_means(by_repeat, np.ones((1, self.repeats)))[0]
        return TaskScores(float(overall[0]), tuple(by_repeat[:, 0].tolist()), overall[1:])

    def _repeat_score(
        self, repeat: Iterable[np.ndarray], metric: FoldScore, predictions: Iterator[Any], counts: np.ndarray
    ) -> np.ndarray:
        total, weight = np.zeros((2, len(counts)))
        for out in repeat:
            y, fold_counts = self.y[out], counts[:, out].astype(float)
            score = metric(y, next(predictions), fold_counts)
            share = np.where(np.isnan(score), 0, self._weight(y, fold_counts))
            total += share * np.nan_to_num(score)
            weight += share
        return weighted.ratio(total, weight)

    def _weight(self, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """How much a fold counts in each weighting."""
        return np.ones(len(counts))


class Transfer(Design):
    """One fixed split."""

    @property
    def words(self) -> str:
        return f"Transfer: fitted once on {self.trained:,.0f} patients, scored on {self.tested:,} others"

    @property
    def refitting(self) -> float:
        """Half of Nadeau and Bengio's term, as set by simulation: no patient is both fitted on and scored."""
        return self.tested / self.trained / 2


class LeavePairOut(Design):
    """Each pair of a positive and a negative patient in turn. The score is the share of sample pairs in order."""

    variant = "pairs"

    @property
    def words(self) -> str:
        return f"Leave-pair-out: each of {len(self.held_out[0])} pairs of patients, one of each class, held out in turn"

    @property
    def refitting(self) -> float:
        """As for endless repeats, since every split is used."""
        return self.tested / self.trained + _AVERAGED_AWAY

    def _weight(self, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
        return (counts @ (y == 1)) * (counts @ (y == 0))


def as_frozen(y: np.ndarray, subjects: np.ndarray, frozen: tuple[np.ndarray, ...], split_fault: SplitFault) -> Design:
    """The folds or the split that the labels give."""
    design = Transfer if len(frozen[0]) == 1 else Design
    return design(y, subjects, frozen, split_fault)


def pairs_if_few(
    y: np.ndarray, subjects: np.ndarray, frozen: tuple[np.ndarray, ...], split_fault: SplitFault
) -> Design:
    """The design for classes: leave-pair-out takes the place of folds for two classes and under 30 patients.

    Each patient must then have one label.
    """
    negative, positive = (np.unique(subjects[y == label]) for label in (0, 1))
    patients = subjects.max() + 1
    one_label_each = len(negative) + len(positive) == patients
    if len(frozen[0]) == 1 or y.max() != 1 or not one_label_each or patients >= FEWEST_FOR_FOLDS:
        return replace(as_frozen(y, subjects, frozen, split_fault), classes=True)
    pairs = np.array([(subjects == one) | (subjects == other) for one, other in product(positive, negative)])
    return LeavePairOut(y, subjects, (pairs,), split_fault, classes=True)
