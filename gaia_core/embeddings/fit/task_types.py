"""The types of task. Each is one record, with its fit, metric, label rules and resampling.

To add one, write its record here and list it in `TASK_TYPES`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gaia_core.embeddings.fit import designs, folds, metrics, protocol
from gaia_core.embeddings.fit.designs import Design, SplitFault
from gaia_core.embeddings.fit.ridge import predict_profiles
from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.metrics.outcomes import CHANGES, MEASUREMENT, Outcome
from gaia_core.metrics.scale import Scale
from gaia_core.metrics.statistic import Kernel, Statistic
from gaia_core.text import phrases

FEWEST_TO_CORRELATE = 5  # patients a fold; on fewer, r is near ±1 whatever the model
TOP_GENES = 600  # of a perturbation task that does not give n_top_de_genes

CLASSES = Outcome("classes", is_number=False)  # two or more, counted from 0
_CORRELATION = Scale(chance=0, limits=(-1.0, 1.0))

Settings = Mapping[str, object]  # a task's entry in the task list


class Unsupported(InputError):
    """A task that the probe cannot score. Anybody may read the message."""


@dataclass(frozen=True)
class TaskType:
    """All that the benchmark knows about a type of task.

    Attributes:
        name: Its `task_type` in a task list.
        fit: Predicts one fold's held-out rows from its training rows.
        metric: Scores what `fit` predicted. Its outcome says what a label is, and its formula how it is fitted.
        split_fault: Says why a split of such labels cannot be used.
        stratify: For the folds of a new task, gives what to balance and the most folds that the patients allow.
        metric_spellings: What else a task list may call the metric.
        resampling: Chooses what to hold out, given the frozen folds.
        transfer_fit: Takes the place of `fit` on a task with one fixed split.
        families: The families whose tasks are of this type unless they say otherwise.
        configure: Gives the type as a task's own settings make it, or raises Unsupported.
        variant: What those settings add to the name of the protocol.
    """

    name: str
    fit: protocol.Fit
    metric: Statistic
    split_fault: SplitFault
    stratify: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, int]]
    metric_spellings: tuple[str, ...] = ()
    resampling: Callable[[np.ndarray, np.ndarray, tuple[np.ndarray, ...], SplitFault], Design] = designs.as_frozen
    transfer_fit: protocol.Fit | None = None
    families: tuple[str, ...] = ()
    configure: Callable[["TaskType", Settings], "TaskType"] | None = None
    variant: str = ""

    def design(self, y: np.ndarray, subjects: np.ndarray, frozen: tuple[np.ndarray, ...]) -> Design:
        """What the probe holds out of these labels. `frozen` has each repeat's held-out rows as (fold, row)."""
        return self.resampling(y, _numbered(subjects), frozen, self.split_fault)

    def folds(self, vectors: np.ndarray, design: Design) -> list[protocol.Fold]:
        """The work of probing these vectors: one fold for each of the design's splits."""
        fit = self.transfer_fit if self.transfer_fit and len(design.splits) == 1 else self.fit
        return [protocol.Fold(vectors, design.y, design.subjects, out, fit) for out in design.splits]

    def strata(self, y: np.ndarray, subjects: np.ndarray) -> tuple[np.ndarray, int]:
        """Each row's stratum, and the most folds that the patients allow. Raises InputError if they are too few."""
        return self.stratify(y, _numbered(subjects))


def _numbered(subjects: np.ndarray) -> np.ndarray:
    return np.unique(subjects, return_inverse=True)[1]


_ONE_LABEL = "all the held-out samples of one fold have the same label, so it cannot be scored."


def _class_fault(y: np.ndarray, subjects: np.ndarray, held_out: np.ndarray) -> str:
    if len(set(y[held_out])) < 2:
        return _ONE_LABEL
    if any(len(set(subjects[~held_out & (y == label)])) < 2 for label in range(y.max() + 1)):
        return "in one fold a class has fewer than 2 training patients, so no penalty can be chosen."
    return ""


def _ridge_fault(y: np.ndarray, subjects: np.ndarray, held_out: np.ndarray) -> str:
    if len(set(subjects[~held_out])) < folds.INNER_FOLDS:
        return f"one fold has fewer than {folds.INNER_FOLDS} training patients, so no penalty can be chosen."
    return ""


def _number_fault(y: np.ndarray, subjects: np.ndarray, held_out: np.ndarray) -> str:
    return _ONE_LABEL if len(set(y[held_out])) < 2 else _ridge_fault(y, subjects, held_out)


def _by_class(y: np.ndarray, subjects: np.ndarray) -> tuple[np.ndarray, int]:
    fewest = int(folds.subjects_by_class(subjects, y).min())
    if fewest < 3:
        raise InputError(f"Every class needs at least 3 patients, and the smallest has {fewest}.")
    return y, fewest


def _by_third(y: np.ndarray, subjects: np.ndarray) -> tuple[np.ndarray, int]:
    """The third of the values that each patient's mean lies in."""
    most = (int(subjects.max()) + 1) // FEWEST_TO_CORRELATE
    if most < 2:
        raise InputError(f"A regression needs at least {2 * FEWEST_TO_CORRELATE} patients.")
    means = (np.bincount(subjects, y) / np.bincount(subjects))[subjects]
    return _numbered(np.searchsorted(np.quantile(means, [1 / 3, 2 / 3]), means)), most


def _by_size_of_change(y: np.ndarray, subjects: np.ndarray) -> tuple[np.ndarray, int]:
    return _by_third(np.linalg.norm(y, axis=1), subjects)


def _configure_perturbation(kind: TaskType, settings: Settings) -> TaskType:
    texts = {name: str(value).strip() for name, value in settings.items() if value is not None}
    if fold(texts.get("pairing", "paired")) != "paired":
        raise Unsupported("The probe does perturbation tasks only with pairing: paired.")
    genes = texts.get("n_top_de_genes", str(TOP_GENES)).removesuffix(".0")
    if not (genes.isdecimal() and len(genes) < 10 and int(genes) >= 2):
        raise Unsupported("A perturbation task's n_top_de_genes must be a whole number of at least 2.")
    own_mean = {"true": True, "false": False}.get(fold(texts.get("target_centered", "false")))
    if own_mean is None:
        raise Unsupported("A perturbation task's target_centered must be true or false.")
    fit = partial(predict_profiles, top_genes=int(genes))
    variant = f"top-{int(genes)}" + ("-target-centered" if own_mean else "")
    return replace(kind, fit=fit, transfer_fit=partial(fit, own_mean=own_mean), variant=variant)


CLASSIFICATION = TaskType(
    name="classification",
    fit=protocol.classify,
    metric=Statistic(
        "auroc",
        "AUROC",
        "Classes are predicted by L2 logistic regression and scored by AUROC.",
        CLASSES,
        Kernel(metrics.auroc),
        Scale(chance=0.5, limits=(0.0, 1.0)),
    ),
    metric_spellings=("roc_auc", "auc"),
    split_fault=_class_fault,
    stratify=_by_class,
    resampling=designs.pairs_if_few,
    families=("treatment_outcome", "endotype"),
)
REGRESSION = TaskType(
    name="regression",
    fit=protocol.regress,
    metric=Statistic(
        "pearson",
        "Pearson r",
        "Values are predicted by ridge regression and scored by Pearson r.",
        MEASUREMENT,
        Kernel(metrics.pearson),
        _CORRELATION,
    ),
    metric_spellings=("pearson_r", "pearsonr"),
    split_fault=_number_fault,
    stratify=_by_third,
    families=("clinical_scores",),
)
PERTURBATION = TaskType(
    name="perturbation",
    fit=partial(predict_profiles, top_genes=TOP_GENES),
    metric=Statistic(
        "centered_spearman",
        "Centred Spearman",
        "The changes of the most affected genes are predicted by ridge regression, and scored by Spearman's ρ "
        "across those genes once the mean change is taken off.",
        CHANGES,
        Kernel(metrics.centered_spearman),
        _CORRELATION,
    ),
    split_fault=_ridge_fault,
    stratify=_by_size_of_change,
    configure=_configure_perturbation,
)

TASK_TYPES = {kind.name: kind for kind in (CLASSIFICATION, REGRESSION, PERTURBATION)}
METRICS = {kind.metric.id: kind.metric for kind in TASK_TYPES.values()}


def metric_name(id: str) -> str:
    """A metric in words. One that the probe lacks keeps the task list's spelling."""
    return METRICS[id].name if id in METRICS else id


def find_task_type(name: str, metric: str = "", settings: Settings | None = None) -> TaskType:
    """The type that a task list means. An empty `metric` is the type's own. Raises Unsupported for any other.

    >>> find_task_type("Classification", "ROC AUC").metric.name
    'AUROC'
    """
    kind = TASK_TYPES.get(fold(name))
    if kind is None or fold(metric) not in ("", kind.metric.id, *kind.metric_spellings):
        known = phrases.listing(f"{kind.name} by {kind.metric.name}" for kind in TASK_TYPES.values())
        asked = name + (f" scored by {metric}" if metric else "")
        raise Unsupported(f"The probe does {known}, not {asked}.")
    return kind.configure(kind, settings or {}) if kind.configure else kind
