"""The probe of a perturbation task, which predicts how each gene of a sample will change."""

from dataclasses import dataclass

import numpy as np

from gaia_core.embeddings.fit.ridge import tuned_ridge

FARTHEST = 20  # standard deviations from the training mean, for a held-out value


@dataclass(frozen=True, eq=False)
class Profiles:
    """Predicted `changes` as (sample, gene), for the columns `genes` of the labels, with the usual change taken off.

    The usual change is `centre`, the training mean. Where that is None, it is the held-out samples' own mean.
    """

    genes: np.ndarray
    centre: np.ndarray | None
    changes: np.ndarray

    def centred(self, y: np.ndarray) -> np.ndarray:
        """The true changes of the same genes, centred in the same way."""
        return _less(y[:, self.genes], self.centre)


def predict_profiles(
    train: np.ndarray, y: np.ndarray, subjects: np.ndarray, test: np.ndarray, *, top_genes: int, own_mean: bool = False
) -> Profiles:
    """Ridge for the `top_genes` genes with the largest absolute mean change in training, with one alpha for all."""
    genes = np.argsort(-np.abs(y.mean(axis=0)), kind="stable")[:top_genes]
    y = y[:, genes]
    predicted = tuned_ridge(train, y, subjects, np.clip(test, -FARTHEST, FARTHEST))
    centre = None if own_mean else y.mean(axis=0)
    return Profiles(genes, centre, _less(predicted, centre))


def _less(changes: np.ndarray, centre: np.ndarray | None) -> np.ndarray:
    if centre is not None:
        return changes - centre
    shifted = changes - changes[0]  # first, so that equal rows give exactly 0 and no rounding gets ranked
    return shifted - shifted.mean(axis=0)
