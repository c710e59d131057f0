"""What a model has to beat: plain genes, their principal components, and noise. None of them sees a label.

The "+ HVG" rows join those genes to an embedding, to ask whether it adds anything to them.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit.features import unit_length
from gaia_core.embeddings.submissions import names
from gaia_core.embeddings.submissions.vectors import Submission
from gaia_core.embeddings.suite.folder import Dataset, Suite, Task
from gaia_core.errors import InputError, Problem

TOP_GENES = 1200
COMPONENTS = 50
RANDOM_DIMENSIONS = 50
_CACHED_DATASETS = 32  # datasets, so that a server reads no expression file for each upload


def baseline_names(suite: Suite) -> tuple[str, ...]:
    """The baselines that a suite can have. Without expression, that is random vectors alone."""
    return names.BASELINES if suite.has_expression else (names.RANDOM,)


def baseline_submissions(suite: Suite) -> tuple[dict[str, Submission], list[Problem]]:
    """The suite's baselines by name, and what kept any dataset out of them."""
    vectors: dict[str, dict[str, pd.DataFrame]] = {name: {} for name in baseline_names(suite)}
    problems: list[Problem] = []
    for name in dict.fromkeys(task.dataset_id for task in suite.tasks.values() if task.labels):
        if not suite.datasets[name].has_expression:
            vectors[names.RANDOM][name] = random_vectors(name, pd.Index(suite.labelled(name)))
            continue
        try:
            genes = gene_baseline(suite, suite.datasets[name])
        except InputError as error:
            problems += [replace(problem, file=f"the expression file of {name}") for problem in error.problems]
            continue
        vectors[names.GENES][name] = genes
        vectors[names.PCA][name] = principal_components(genes)
        vectors[names.RANDOM][name] = random_vectors(name, genes.index)
    submissions = {
        name: Submission(
            "the suite's expression files", digest(frames.values()), frames, keep_scale=name == names.GENES
        )
        for name, frames in vectors.items()
    }
    return submissions, problems


def gene_baseline(suite: Suite, dataset: Dataset) -> pd.DataFrame:
    """A dataset's 1,200 most variable genes as unscaled logs, one row a sample.

    Raises InputError if its matrix cannot be read, or holds a label: a score made with that would mean nothing.
    """
    from gaia_core.embeddings.suite.checks import check_features
    from gaia_core.embeddings.suite.expression import named_means

    if not dataset.digest:  # taken before the file is read, so that a change from here on makes the scores stale
        raise InputError(Problem("is not a file on this machine.", str(dataset.path)))
    expression = dataset.expression()
    if faults := check_features(suite, dataset, named_means(expression))[0]:
        raise InputError(faults)
    return top_genes(dataset.logs(expression))


def top_genes(values: pd.DataFrame) -> pd.DataFrame:
    """The genes of greatest variance over all the dataset's samples."""
    return values.iloc[:, np.argsort(-values.to_numpy().var(axis=0), kind="stable")[:TOP_GENES]]


def principal_components(genes: pd.DataFrame) -> pd.DataFrame:
    """The samples' scores on the first 50 principal components of those genes, or on as many as have any variance.

    The probe standardises each column, so a component that is only rounding would become a feature.
    """
    from sklearn.decomposition import PCA

    values = genes.to_numpy()
    if not np.ptp(values, axis=0).any():
        return pd.DataFrame(np.zeros((len(genes), 1)), genes.index)
    pca = PCA(min(COMPONENTS, *values.shape), svd_solver="full")
    scores = pca.fit_transform(values)
    rounding = pca.explained_variance_[0] * min(values.shape) * np.finfo(float).eps
    return pd.DataFrame(scores[:, pca.explained_variance_ > rounding], genes.index)


def random_vectors(dataset_id: str, samples: pd.Index) -> pd.DataFrame:
    """Standard normal noise, the same at every run."""
    random = np.random.default_rng(list(dataset_id.encode()))
    return pd.DataFrame(random.normal(size=(len(samples), RANDOM_DIMENSIONS)), samples)


def digest(frames: Iterable[pd.DataFrame]) -> str:
    """A hash for vectors that were never a file."""
    hashed = hashlib.sha256()
    for frame in frames:
        hashed.update(frame.to_numpy().tobytes())
    return hashed.hexdigest()


def joined_with_genes(vectors: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """unit(unit(v), g): each vector at unit length, followed by its sample's unscaled log genes, at unit length.

    >>> joined_with_genes(np.array([[30.0, 40]]), np.array([[1.0, 1, 1]]))
    array([[0.3, 0.4, 0.5, 0.5, 0.5]])
    """
    return unit_length(np.hstack([unit_length(vectors), genes]))


def genes_by_task(suite: Suite, tasks: Iterable[Task]) -> dict[str, pd.DataFrame]:
    """The gene baseline's vectors, for each task whose samples all have one. `suite check` says why another has not."""
    by_task = {}
    for task in tasks:
        assert task.dataset and task.labels
        genes = _usable_genes(suite, task.dataset)
        if genes is not None and set(task.labels.samples) <= set(genes.index):
            by_task[task.id] = genes
    return by_task


@dataclass(frozen=True)
class _DatasetVersion:
    """Equal for as long as a dataset's file and its tasks' labels are, since the genes may hold none of those."""

    suite: Suite = field(compare=False)
    dataset: Dataset
    digest: str
    labels: tuple[str, ...]


def _usable_genes(suite: Suite, dataset: Dataset) -> pd.DataFrame | None:
    if not dataset.has_expression:
        return None
    labels = tuple(task.labels.sha256 for task in suite.tasks.values() if task.labels and task.dataset_id == dataset.id)
    try:
        return _cached_genes(_DatasetVersion(suite, dataset, dataset.digest, labels))
    except InputError:
        return None


@lru_cache(_CACHED_DATASETS)
def _cached_genes(version: _DatasetVersion) -> pd.DataFrame:
    return gene_baseline(version.suite, version.dataset).copy()  # a view would hold all the other genes
