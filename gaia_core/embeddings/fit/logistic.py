"""L2 logistic regression along a grid of C, for several subsets of the rows at once.

Each fit minimises Σᵢ mᵢ·loss(yᵢ, xᵢW + b) + ‖W‖²/2C, where m is 1 for the rows of its subset and 0 for the others.
The method is Newton's, with each step solved by conjugate gradients. Four things make it quick:

- The subsets share one matrix, so a single matrix product serves them all.
- That matrix has orthogonal columns, so the Hessian is near its diagonal, which preconditions it.
- Each C starts from the better of two guesses, made from the solutions before it.
- Products with the Hessian are in single precision. They only steer, and gradients decide the answer.

Classes that are barely separable slow conjugate gradients down. A fit with few unknowns then solves each step exactly.

With few rows, one pair that changes order can change the choice of C, so gradients are in double precision and the
tolerance is tight. A large matrix has no such steps in its AUROC, and gets single precision and a looser tolerance.

Arrays are laid out as (subset, output, row or column). Two classes have one output, and more have one each.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

TOLERANCE = 1e-3  # a fit is done when a step moves no logit by more than this share of their range
LARGE = 10**6  # numbers in the matrix
_LARGE_TOLERANCE = 1e-2  # the step is still taken, which leaves about a tenth of this
_FORCING = 0.1  # how far conjugate gradients shrink a step's residual
_MOST_STEPS = 100
_LEAST_PATIENCE = 24  # products with the Hessian, for one C
_HOPELESS = 5  # patience is divided by this once the C before has been given up
_PATIENT_WORK = 10**8  # or as many as touch this many numbers: thousands, for a few hundred samples
_MOST_FACTORISED = 600  # unknowns in one fit
_SQUARES_A_PRODUCT = 1000  # measured: entries of the Hessian that can be formed and factorised in a product's time
_LEAST_LOG_CHANCE = -46  # smaller chances would turn subnormal, which is slow
_BLOCK_WORK = 10**6  # multiplications in one block of a product
_BLOCK_ROWS = (8, 64)  # at least and at most
_LEAST_CURVATURE = 1e-12  # keeps a Hessian invertible when every row is fitted with certainty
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
    design = np.column_stack([train, np.ones(len(train), train.dtype)])
    rough, large = _Matrix.of(design.astype(np.float32, copy=False)), train.size > LARGE
    unknowns = len(targets) * design.shape[1]
    problem = _Problem(
        design=rough if large else _Matrix.of(design),
        rough=rough,
        squares=np.square(rough.columns),
        targets=targets,
        masks=subsets[:, None, :].astype(float),
        penalty=np.zeros(design.shape[1]),
        tolerance=_LARGE_TOLERANCE if large else TOLERANCE,
        exact_from=math.inf if large or unknowns > _MOST_FACTORISED else 3 + unknowns**2 / _SQUARES_A_PRODUCT,
    )
    shape = (len(subsets), len(targets))
    fit = before = problem.at(np.zeros((*shape, design.shape[1])), np.zeros((*shape, len(design))))
    path: list[np.ndarray] = []
    done, patience = True, max(_LEAST_PATIENCE, _PATIENT_WORK // design.size)
    for c in cs:
        last_penalty = problem.penalty
        problem = replace(problem, penalty=np.append(np.full(train.shape[1], 1 / c), 0))
        start = problem.guess(fit, before, last_penalty) if done and path else problem.at(fit.weights, fit.logits)
        before = fit
        fit, done = problem.solve(start, patience if done else patience // _HOPELESS)
        if not done and (not path or contends(fit.weights, path)):
            fit, done = problem.solve(fit, sys.maxsize)
        path.append(fit.weights)
    return np.array(path)


def class_scores(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """What AUROC ranks, as (..., output, row): the logit for two classes, and probabilities for more."""
    logits = np.tensordot(weights[..., :-1], rows.T, 1) + weights[..., -1:]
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
    """`stack @ matrix.T` in the matrix's precision, and as one product where NumPy would make one a subset.

    BLAS copies a large matrix before it multiplies, which for so few vectors takes longer than the arithmetic.
    Blocks that fit the processor's cache avoid that.
    """
    vectors = stack.reshape(-1, matrix.shape[1]).astype(matrix.dtype, copy=False)
    if matrix.size <= LARGE:
        product = vectors @ matrix.T
    else:
        rows = int(np.clip(_BLOCK_WORK // vectors.size, *_BLOCK_ROWS))
        product = np.vstack([matrix[start : start + rows] @ vectors.T for start in range(0, len(matrix), rows)]).T
    return np.ascontiguousarray(product, float).reshape(*stack.shape[:2], -1)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One inner product a subset."""
    return a.reshape(len(a), 1, -1) @ b.reshape(len(b), -1, 1)


class _Matrix(NamedTuple):
    """A matrix laid out both ways, since a product is quickest along rows."""

    rows: np.ndarray
    columns: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray) -> "_Matrix":
        return cls(np.ascontiguousarray(matrix), np.ascontiguousarray(matrix.T))


class _Fit(NamedTuple):
    weights: np.ndarray
    logits: np.ndarray
    loss: np.ndarray  # each subset's objective
    chances: np.ndarray


@dataclass
class _Problem:
    design: _Matrix
    rough: _Matrix  # the design in single precision
    squares: np.ndarray
    targets: np.ndarray
    masks: np.ndarray
    penalty: np.ndarray
    tolerance: float
    exact_from: float  # products with the Hessian that take as long as forming and factorising it
    exact: bool = False  # set by the first step that needs so many, since a larger C will need more

    def at(self, weights: np.ndarray, logits: np.ndarray) -> _Fit:
        """The fit with these weights, whose logits are already known."""
        partition = _log_partition(logits)
        losses = partition - (self.targets * logits).sum(axis=1, keepdims=True)
        loss = _dot(self.masks, losses) + _dot(weights, self.penalty * weights) / 2
        return _Fit(weights, logits, loss, np.exp(np.maximum(logits - partition, _LEAST_LOG_CHANCE)))

    def guess(self, last: _Fit, before: _Fit, last_penalty: np.ndarray) -> _Fit:
        """A start for this C. Separable rows move along a straight line in log C, and others as a ridge's would."""
        straight = self.at(2 * last.weights - before.weights, 2 * last.logits - before.logits)
        diagonal = self._diagonal(last.chances)
        weights = last.weights * (diagonal + last_penalty) / (diagonal + self.penalty)
        unshrunk = self.at(weights, _times(weights, self.design.rows))
        better = unshrunk.loss < straight.loss
        return _Fit(*(np.where(better, one, other) for one, other in zip(unshrunk, straight, strict=True)))

    def solve(self, fit: _Fit, patience: int) -> tuple[_Fit, bool]:
        """A better fit, and whether it converged within `patience` products with the Hessian."""
        for _ in range(_MOST_STEPS):
            errors = self.masks * (fit.chances - self.targets)
            gradient = _times(errors, self.design.columns) + self.penalty * fit.weights
            if self.exact:
                step = self._exact_step(gradient, fit.chances)
                shift = _times(step, self.design.rows)
            else:
                step, shift, used = self._newton_step(gradient, fit.chances, patience)
                patience -= used
                self.exact = used > self.exact_from
            enough = self.tolerance * np.ptp(fit.logits, axis=2) + 1e-12
            if patience and (np.abs(shift).max(axis=2) <= enough).all():
                return self.at(fit.weights + step, fit.logits + shift), True
            size = np.ones_like(fit.loss)
            while True:  # halve the steps that overshoot
                trial = self.at(fit.weights + size * step, fit.logits + size * shift)
                if not (worse := trial.loss > fit.loss * (1 + 1e-9)).any():
                    break
                size[worse] /= 2
            fit = trial
            if not patience:
                break
        return fit, False

    def _diagonal(self, chances: np.ndarray) -> np.ndarray:
        """The diagonal of the Hessian without the penalty, averaged over the outputs."""
        curvature = self.masks * chances * (1 - chances)
        return _times(curvature.mean(axis=1, keepdims=True), self.squares) + _TINY

    def _exact_step(self, gradient: np.ndarray, chances: np.ndarray) -> np.ndarray:
        """Solve Hs = −g by forming H, one block for each pair of outputs."""
        subsets, outputs, width = gradient.shape
        hessian = np.empty((subsets, outputs, width, outputs, width))
        for one, other in combinations_with_replacement(range(outputs), 2):
            curvature = self.masks[:, 0] * chances[:, one] * ((one == other) - chances[:, other])
            block = (self.design.columns * curvature[:, None]) @ self.design.rows
            hessian[:, one, :, other] = hessian[:, other, :, one] = block + (one == other) * np.diag(self.penalty)
        if outputs > 1:  # moving all intercepts together changes nothing, which would leave H singular
            hessian[:, :, -1, :, -1] += hessian[:, :1, -1, :1, -1].copy()
        hessian = hessian.reshape(subsets, outputs * width, -1) + _LEAST_CURVATURE * np.eye(outputs * width)
        return _contrasts(np.linalg.solve(hessian, -gradient.reshape(subsets, -1, 1)).reshape(gradient.shape))

    def _newton_step(self, gradient: np.ndarray, chances: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray, int]:
        """Solve Hs = −g for H = Xᵀ(diag p − ppᵀ)X + I/C, which is never formed. Gives s, Xs and the products used."""
        masked = self.masks * chances
        curvature = masked * (1 - chances)
        diagonal = self._diagonal(chances) + self.penalty
        step, moved, residual = np.zeros_like(gradient), np.zeros_like(chances), -_contrasts(gradient)
        direction = residual / diagonal
        error = _dot(residual, direction)
        goal = _FORCING**2 * error
        used, most = 0, min(most, 2 * gradient[0].size)
        while used < most:
            used += 1
            shift = _times(direction, self.rough.rows)
            if len(self.targets) == 1:
                pull = curvature * shift
            else:
                pull = masked * (shift - (chances * shift).sum(axis=1, keepdims=True))
            bent = _contrasts(_times(pull, self.rough.columns)) + self.penalty * direction
            size = (error > goal) * error / (_dot(direction, bent) + _TINY)
            step += size * direction
            moved += size * shift
            residual -= size * bent
            scaled = residual / diagonal
            error, last = _dot(residual, scaled), error
            if (error <= goal).all():
                break
            direction = scaled + error / (last + _TINY) * direction
        return step, moved, used
