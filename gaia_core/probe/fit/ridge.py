"""Ridge regression for a whole grid of penalties from one factorisation."""

import numpy as np

from gaia_core.probe.fit.features import principal_axes


def ridge_path(train: np.ndarray, y: np.ndarray, test: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """Predictions for `test`, one row an alpha, that minimise ‖y − Xw − b‖² + α‖w‖².

    On principal axes each weight stands alone: wⱼ = xⱼᵀy / (xⱼᵀxⱼ + α).
    """
    centre = train.mean(axis=0)
    train, test = principal_axes(train - centre, test - centre)
    weights = (y - y.mean()) @ train / (np.square(train).sum(axis=0) + alphas[:, None])
    return weights @ test.T + y.mean()
