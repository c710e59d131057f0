"""What a perturbation task predicts: each pair's change in every gene, kept in `targets.npz` beside the labels."""

import hashlib
from pathlib import Path

import numpy as np

from gaia_core.files import matrix
from gaia_core.files.npz import open_arrays
from gaia_core.files.source import Source

FILE = "targets.npz"
_FEWEST_GENES = 2  # to rank


def read_targets(path: Path, pairs: int) -> np.ndarray:
    """`delta` as (pair, gene), in the order of the label file's rows. Of `gene_ids` only the length is read."""
    source = Source.from_path(path, matrix.MAX_BYTES)
    with open_arrays(source) as arrays:
        delta = arrays.numbers(arrays.find(["delta"])).astype(float)
        gene_shape, _ = arrays.header(arrays.find(["gene_ids"]))
    if len(delta) != pairs:
        raise source.error(f"has {len(delta):,} rows, and labels.csv has {pairs:,}.", column="delta")
    if gene_shape != delta.shape[1:]:
        raise source.error(f"must name each of the {delta.shape[1]:,} columns of delta.", column="gene_ids")
    if delta.shape[1] < _FEWEST_GENES:
        raise source.error(f"needs at least {_FEWEST_GENES} genes.", column="delta")
    usable = np.abs(delta) < 1e50
    if not usable.all():
        row, column = np.argwhere(~usable)[0] + 1
        raise source.error(f"row {row}, column {column} is NaN, infinite or too large.", column="delta")
    return delta


def digest(delta: np.ndarray) -> str:
    """The SHA-256 of a task's true changes, the same on any machine."""
    return hashlib.sha256(delta.astype("<f8").tobytes()).hexdigest()
