"""L2 logistic regression along a grid of C, for several subsets of the rows at once.

Each fit minimises Σᵢ mᵢ·loss(yᵢ, xᵢW + b) + ‖W‖²/2C, where m is 1 for the rows of its subset and 0 for the others.
The method is Newton's, with each step solved by conjugate gradients. Four things make it quick:

- The subsets share one matrix, so a single matrix product serves them all.
- That matrix has orthogonal columns, so the Hessian is near its diagonal, which preconditions it.
- Each C starts from a straight line through the two solutions before it.
- Products with the Hessian are in single precision. They only steer; gradients, which decide the answer, are in double.

Arrays are laid out as (subset, output, row or column). Two classes have one output, and more have one each.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

TOLERANCE = 1e-3  # a fit is done when a step moves no logit by more than this share of their range
_FORCING = 0.1  # how far conjugate gradients shrink a step's residual
_MOST_STEPS = 100
_LEAST_PATIENCE = 40  # products with the Hessian, for one C
_PATIENT_WORK = 10**8  # or as many as touch this many numbers: thousands, for a few hundred samples
_TINY = 1e-300


def logistic_path(
    train: np.ndarray,
    y: np.ndarray,
    subsets: np.ndarray,
    cs: np.ndarray,
    contends: Callable[[np.ndarray, list[np.ndarray]], bool] = lambda *_: True,
) -> np.ndarray:
    """Weights as (C, subset, output, column), the intercept last. `y` counts classes from 0, and `cs` ascend.

    Thousands of rows that are barely separable take very long to fit at a large C, which then seldom wins. So a fit
    that outlasts its patience is finished only if `contends(its weights so far, the weights before it)`.
    """
    classes = np.arange(y.max() + 1)
    targets = (y == (classes[1:] if len(classes) == 2 else classes)[:, None]).astype(float)
    design = np.column_stack([train, np.ones(len(train))])
    shared = (
        design,
        design.astype(np.float32),
        np.square(design, dtype=np.float32),
        targets,
        subsets[:, None, :].astype(float),
    )
    path = [np.zeros((len(subsets), len(targets), design.shape[1]))]
    done, patience = True, max(_LEAST_PATIENCE, _PATIENT_WORK // design.size)
    for c in cs:
        problem = _Problem(*shared, penalty=np.append(np.full(train.shape[1], 1 / c), 0))
        weights, done = problem.solve(2 * path[-1] - path[-2] if done and len(path) > 2 else path[-1], patience)
        if not done and (len(path) == 1 or contends(weights, path[1:])):
            weights, done = problem.solve(weights, sys.maxsize)
        path.append(weights)
    return np.array(path[1:])


def class_scores(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """What AUROC ranks, as (..., output, row): the logit for two classes, and probabilities for more."""
    logits = weights[..., :-1] @ rows.T + weights[..., -1:]
    return logits if logits.shape[-2] == 1 else np.exp(logits - _log_partition(logits))


def _log_partition(logits: np.ndarray) -> np.ndarray:
    """log Σₖ exp(zₖ) over the classes; with one output, the other class has a logit of 0."""
    if logits.shape[-2] == 1:
        return np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    top = logits.max(axis=-2, keepdims=True)
    return top + np.log(np.exp(logits - top).sum(axis=-2, keepdims=True))


def _contrasts(stack: np.ndarray) -> np.ndarray:
    """Less the mean over the outputs. Adding to every logit changes nothing, so rounding must not steer that way."""
    return stack if stack.shape[1] == 1 else stack - stack.sum(axis=1, keepdims=True) / stack.shape[1]


def _times(stack: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`stack @ matrix` in the matrix's precision, and as one product where NumPy would make one a subset."""
    product = stack.reshape(-1, len(matrix)).astype(matrix.dtype, copy=False) @ matrix
    return product.astype(float, copy=False).reshape(*stack.shape[:2], -1)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One inner product a subset."""
    return a.reshape(len(a), 1, -1) @ b.reshape(len(b), -1, 1)


@dataclass(frozen=True)
class _Problem:
    design: np.ndarray
    rough: np.ndarray  # the design in single precision
    squares: np.ndarray
    targets: np.ndarray
    masks: np.ndarray
    penalty: np.ndarray

    def solve(self, weights: np.ndarray, patience: int) -> tuple[np.ndarray, bool]:
        """Better weights, and whether they converged within `patience` products with the Hessian."""
        logits = _times(weights, self.design.T)
        loss, chances = self._evaluate(weights, logits)
        for _ in range(_MOST_STEPS):
            gradient = _times(self.masks * (chances - self.targets), self.design) + self.penalty * weights
            step, used = self._newton_step(gradient, chances, patience)
            patience -= used
            shift = _times(step, self.design.T)
            if patience and (np.abs(shift).max(axis=2) <= TOLERANCE * np.ptp(logits, axis=2) + 1e-12).all():
                return weights + step, True
            size = np.ones_like(loss)
            while True:  # halve the steps that overshoot
                trial = weights + size * step, logits + size * shift
                new_loss, chances = self._evaluate(*trial)
                if not (worse := new_loss > loss * (1 + 1e-9)).any():
                    break
                size[worse] /= 2
            (weights, logits), loss = trial, new_loss
            if not patience:
                break
        return weights, False

    def _evaluate(self, weights: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each subset's objective, and the probabilities."""
        partition = _log_partition(logits)
        losses = partition - (self.targets * logits).sum(axis=1, keepdims=True)
        return _dot(self.masks, losses) + _dot(weights, self.penalty * weights) / 2, np.exp(logits - partition)

    def _newton_step(self, gradient: np.ndarray, chances: np.ndarray, most: int) -> tuple[np.ndarray, int]:
        """Solve Hs = −g, and count the products with H = Xᵀ(diag p − ppᵀ)X + I/C, which is never formed."""
        masked = self.masks * np.maximum(chances, 1e-20)  # smaller ones would turn subnormal, which is slow
        curvature = masked * (1 - chances)
        diagonal = _times(curvature.mean(axis=1, keepdims=True), self.squares) + self.penalty + _TINY
        step, residual = np.zeros_like(gradient), -_contrasts(gradient)
        direction = residual / diagonal
        error = _dot(residual, direction)
        goal = _FORCING**2 * error
        used, most = 0, min(most, 2 * gradient[0].size)
        while used < most:
            used += 1
            shift = _times(direction, self.rough.T)
            if len(self.targets) == 1:
                shift *= curvature
            else:
                shift = masked * (shift - (chances * shift).sum(axis=1, keepdims=True))
            bent = _contrasts(_times(shift, self.rough)) + self.penalty * direction
            size = (error > goal) * error / (_dot(direction, bent) + _TINY)
            step += size * direction
            residual -= size * bent
            scaled = residual / diagonal
            error, last = _dot(residual, scaled), error
            if (error <= goal).all():
                break
            direction = scaled + error / (last + _TINY) * direction
        return step, used
