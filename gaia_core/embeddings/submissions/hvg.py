"""The "+ HVG" rows, which ask whether an embedding adds anything to the most variable genes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pandas as pd

from gaia_core.embeddings.fit.features import unit_length
from gaia_core.embeddings.submissions import baselines
from gaia_core.embeddings.suite.datasets import Dataset
from gaia_core.embeddings.suite.folder import Suite, Task
from gaia_core.errors import InputError

_REMEMBERED = 32  # datasets, so that a server reads no expression file for each upload


def joined(vectors: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """unit(unit(v), g): each vector at unit length, followed by its sample's unscaled log genes, at unit length.

    >>> joined(np.array([[30.0, 40]]), np.array([[1.0, 1, 1]]))
    array([[0.3, 0.4, 0.5, 0.5, 0.5]])
    """
    return unit_length(np.hstack([unit_length(vectors), genes]))


def genes_by_task(suite: Suite, tasks: Iterable[Task]) -> dict[str, pd.DataFrame]:
    """The gene baseline's vectors, for each task whose samples all have one. `suite check` says why another has not."""
    found = {}
    for task in tasks:
        assert task.dataset and task.labels
        genes = _genes(suite, task.dataset)
        if genes is not None and set(task.labels.samples) <= set(genes.index):
            found[task.id] = genes
    return found


@dataclass(frozen=True)
class _Version:
    """Equal for as long as a dataset's file and its tasks' labels are, since the genes may hold none of those."""

    suite: Suite = field(compare=False)
    dataset: Dataset
    file: tuple[int, ...]
    labels: tuple[str, ...]


def _genes(suite: Suite, dataset: Dataset) -> pd.DataFrame | None:
    if not dataset.has_expression:
        return None
    labels = tuple(task.labels.sha256 for task in suite.tasks.values() if task.labels and task.dataset_id == dataset.id)
    try:
        stat = dataset.path.stat()
        return _remembered(_Version(suite, dataset, (stat.st_ino, stat.st_mtime_ns, stat.st_size), labels))
    except (InputError, OSError):
        return None


@lru_cache(_REMEMBERED)
def _remembered(version: _Version) -> pd.DataFrame:
    return baselines.gene_baseline(version.suite, version.dataset).copy()  # a view would hold all the other genes
