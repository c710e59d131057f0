"""The "+ HVG" rows, which ask whether an embedding adds anything to the most variable genes."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd

from gaia_core.errors import InputError
from gaia_core.probe.fit.features import unit_length
from gaia_core.probe.submissions import baselines
from gaia_core.probe.suite.datasets import Dataset
from gaia_core.probe.suite.folder import Task

_REMEMBERED = 32  # datasets, so that a server reads no expression file for each upload


def joined(vectors: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """unit(unit(v), g): each vector at unit length, followed by its sample's unscaled log genes, at unit length.

    >>> joined(np.array([[30.0, 40]]), np.array([[1.0, 1, 1]]))
    array([[0.3, 0.4, 0.5, 0.5, 0.5]])
    """
    return unit_length(np.hstack([unit_length(vectors), genes]))


def genes_by_task(tasks: Iterable[Task]) -> dict[str, pd.DataFrame]:
    """The gene baseline's vectors, for each task whose samples all have one. `suite check` says why another has not."""
    found = {}
    for task in tasks:
        assert task.dataset and task.labels
        genes = _genes(task.dataset)
        if genes is not None and set(task.labels.samples) <= set(genes.index):
            found[task.id] = genes
    return found


def _genes(dataset: Dataset) -> pd.DataFrame | None:
    if not dataset.has_expression:
        return None
    try:
        stat = dataset.path.stat()
        return _remembered(dataset, (stat.st_ino, stat.st_mtime_ns, stat.st_size))
    except (InputError, OSError):
        return None


@lru_cache(_REMEMBERED)
def _remembered(dataset: Dataset, _version: tuple[int, ...]) -> pd.DataFrame:
    return baselines.gene_baseline(dataset).copy()  # a view would keep all the other genes in memory
