"""The probe's speed against scikit-learn, and its agreement with a tightly converged reference.

Run `python -m benchmarks.probe`. Both sides fit the same five outer folds of the same simulated vectors on one
thread, fold by fold in turn, and are timed in CPU seconds. scikit-learn runs `LogisticRegressionCV` at a tolerance of
1e-3, or `Ridge` under `GridSearchCV`. It is handed its inner folds, while the probe's time includes making its own.
At 5,000 samples a tight reference takes too long, so scores are held to the timed run. Leave-pair-out is timed as a
whole task against a plain loop, and the probe's time includes its 1,000 resamples. The exit code is 1 if a target is
missed.
"""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import probe_reference as reference
from gaia_core.embeddings.fit import features, folds, metrics, protocol
from gaia_core.embeddings.fit.intervals import patient_counts
from gaia_core.embeddings.fit.protocol import Fold
from gaia_core.embeddings.fit.task_types import CLASSIFICATION, REGRESSION

SHAPES = ((100, 50), (240, 512), (240, 1200), (100, 20_000))
LARGE = ((5000, 512), (5000, 1200))  # one fold of each; the second is barely separable, which is the hardest case
KINDS = {"two classes": 2, "three classes": 3, "regression": 0}
PAIRED = ((29, 50), (29, 512))  # the most patients that leave pairs out: 210 pairs
LEAST_RATIO, LEAST_MEAN_RATIO, LEAST_LARGE_RATIO, LEAST_PAIRED_RATIO = 3, 8, 2, 10
MOST_DIFFERENCE = 0.005


@dataclass(frozen=True)
class Outcome:
    ours: float  # seconds a fold, or a task of pairs
    theirs: float
    score: float
    difference: float  # from the reference

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def simulate(samples: int, dimensions: int, classes: int, seed: int = 0) -> list[Fold]:
    """Vectors with twenty shared factors of falling strength, and a noisy label that follows five of them."""
    random = np.random.default_rng([seed, samples, dimensions, classes])
    factors = random.normal(size=(samples, 20))
    vectors = factors / np.sqrt(np.arange(1, 21)) @ random.normal(size=(20, dimensions))
    vectors = features.unit_length(vectors + random.normal(size=vectors.shape))
    y = factors[:, :5].sum(axis=1) + 2 * random.normal(size=samples)
    y = y.argsort().argsort() * classes // samples if classes else y
    subjects = np.arange(samples)
    kind = CLASSIFICATION if classes else REGRESSION
    parts = folds.stratified_folds(folds.renumbered(subjects, random), kind.strata(y, subjects)[0], 5)
    return [Fold(vectors, y, subjects, parts == part, kind.fit) for part in range(5)]


def score(fold: Fold) -> float:
    metric = metrics.auroc if reference.classifies(fold) else metrics.pearson
    return float(metric(fold.y[fold.held_out], protocol.predict(fold), np.ones((1, fold.held_out.sum())))[0])


def timed(function: Callable[[], float]) -> tuple[float, float]:
    start = time.process_time()
    value = function()
    return time.process_time() - start, value


def measure(outer: list[Fold], *, tight: bool = True) -> Outcome:
    """Without `tight`, the score is held to the timed run's. Ridge is solved exactly either way."""
    rows = []
    for fold in outer:
        splits = reference.inner_splits(fold)
        ours, value = timed(partial(score, fold))
        theirs, loose = timed(partial(reference.score, fold, splits, tight=False))
        expected = reference.score(fold, splits, tight=True) if tight and reference.classifies(fold) else loose
        rows.append((ours, theirs, value, value - expected))
    return Outcome(*np.mean(rows, axis=0).tolist())


def measure_pairs(fold: Fold) -> Outcome:
    """Leave-pair-out on all of a fold's rows."""
    vectors, y, subjects = fold.vectors, fold.y, fold.subjects

    def probe() -> float:
        design = CLASSIFICATION.design(y, subjects, (np.array([fold.held_out, ~fold.held_out]),))
        predictions = map(protocol.predict, CLASSIFICATION.folds(vectors, design))
        return design.scores(metrics.auroc, predictions, patient_counts("", subjects)).mean

    ours, value = timed(probe)
    theirs, _ = timed(partial(reference.leave_pair_out, vectors, y, subjects, tight=False))
    return Outcome(ours, theirs, value, value - reference.leave_pair_out(vectors, y, subjects, tight=True))


def report(kind: str, shape: tuple[int, int], outcome: Outcome, least: float) -> bool:
    met = outcome.ratio >= least and abs(outcome.difference) <= MOST_DIFFERENCE
    print(
        f"{kind:14}{shape[0]:6,} x {shape[1]:<7,}{1000 * outcome.ours:9.0f}{1000 * outcome.theirs:17.0f}"
        f"{outcome.ratio:8.1f}{outcome.score:8.3f}{outcome.difference:+z12.4f}{'' if met else '  MISSED'}",
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip-large", action="store_true", help="leave out the 5,000 samples")
    parser.add_argument("--skip-pairs", action="store_true", help="leave out leave-pair-out")
    options = parser.parse_args()
    met = []
    with threadpool_limits(1):
        for classes in KINDS.values():  # imports and first calls are no part of a fit
            measure(simulate(40, 5, classes)[:1])
        print(
            f"{'task':14}{'shape':16}{'probe ms':>9}{'scikit-learn ms':>17}{'ratio':>8}{'score':>8}{'difference':>12}"
        )
        for kind, classes in KINDS.items():
            ratios = []
            for shape in SHAPES:
                outcome = measure(simulate(*shape, classes))
                met.append(report(kind, shape, outcome, LEAST_RATIO))
                ratios.append(outcome.ratio)
            met.append(geometric_mean(ratios) >= LEAST_MEAN_RATIO)
            print(f"{kind:14}{'geometric mean':42}{geometric_mean(ratios):8.1f}{'' if met[-1] else '  MISSED'}")
        for shape, (kind, classes) in product(() if options.skip_large else LARGE, KINDS.items()):
            met.append(report(kind, shape, measure(simulate(*shape, classes)[:1], tight=False), LEAST_LARGE_RATIO))
        for shape in () if options.skip_pairs else PAIRED:
            met.append(report("leave-pair-out", shape, measure_pairs(simulate(*shape, 2)[0]), LEAST_PAIRED_RATIO))
    print(
        f"Targets: {LEAST_RATIO} on every shape, {LEAST_MEAN_RATIO} in geometric mean, {LEAST_LARGE_RATIO} at 5,000 "
        f"samples and {LEAST_PAIRED_RATIO} leaving pairs out, with scores within {MOST_DIFFERENCE}."
    )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
