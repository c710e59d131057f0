"""How often each 95% interval holds the true value, on simulated rows of the benchmark's and of studies' sizes."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from scipy.special import expit, ndtri

from gaia_core.metrics import (
    calibration,
    classification,
    correlation,
    discrimination,
    precision_recall,
    prediction_error,
    resample,
    survival,
    weighted,
)
from gaia_core.metrics.discrimination import newcombe
from gaia_core.metrics.intervals import wilson
from gaia_core.metrics.resample import OfCounts
from gaia_core.metrics.weighted import Array

RUNS, DRAWS = 2_000, 2_000
RHO, AUC, RATE = 0.6, 0.8, 0.9
POPULATION = 1_000_000  # patients, whose figures are taken as the true values of a study

Ends = tuple[float, float] | None


def _bootstrap(statistic: weighted.Weighted, seed: int, *columns: Array) -> Ends:
    draws = resample.bootstrap(partial(statistic, *columns), np.arange(len(columns[0])), DRAWS, seed)
    return resample.percentile_interval(draws)


def _intervals(n: int, seed: int) -> Iterator[tuple[str, float, Ends]]:
    """Each interval on one sample, beside the value in the population that the sample is from."""
    rng = np.random.default_rng([n, seed])
    x, y = rng.multivariate_normal([0, 0], [[1, RHO], [RHO, 1]], n).T
    yield "Pearson, bootstrap", RHO, _bootstrap(correlation.pearson, seed, x, y)
    yield "Spearman, bootstrap", 6 / np.pi * np.arcsin(RHO / 2), _bootstrap(correlation.spearman, seed, x, y)
    yield "MAE, bootstrap", np.sqrt(4 * (1 - RHO) / np.pi), _bootstrap(prediction_error.mae, seed, x, y)
    yield "Mean, bootstrap", 0, _bootstrap(weighted.mean, seed, x)
    labels = (np.arange(n) < n // 2).astype(float)
    scores = rng.normal(np.sqrt(2) * ndtri(AUC) * labels)
    yield "AUC, Newcombe", AUC, newcombe(weighted.value(discrimination.auc, scores, labels), n // 2, n - n // 2)
    yield "AUC, bootstrap", AUC, _bootstrap(discrimination.auc, seed, scores, labels)
    low, high = wilson(rng.binomial(n, RATE) / n, n)
    yield "Pass rate, Wilson", RATE, (float(low), float(high))


def _study(n: int, rng: np.random.Generator) -> tuple[dict[str, OfCounts], dict[str, Array]]:
    """A study in which a third respond: its bootstrapped statistics, and the 1s and 0s behind each share."""
    benefit, site = rng.normal(size=n), rng.integers(2, size=n)
    probability, weaker = expit(1.3 * benefit + 0.5 * site - 1.2), benefit + 1.5 * rng.normal(size=n)
    labels, calls = (rng.random(n) < probability).astype(float), (probability >= 0.4).astype(float)
    lives, followed = rng.exponential(np.exp(0.7 * benefit)), rng.exponential(2, n)
    times, events = np.minimum(lives, followed), (lives <= followed).astype(float)
    auc, other = discrimination.Auc(probability, labels), discrimination.Auc(weaker, labels)
    drawn: dict[str, OfCounts] = {
        "Average precision": partial(precision_recall.average_precision, probability, labels),
        "Precision–recall AUC": partial(precision_recall.pr_auc, probability, labels),
        "Brier score": partial(calibration.brier, probability, labels),
        "Balanced accuracy": partial(classification.balanced_accuracy, calls, labels),
        "F1": partial(classification.f1, calls, labels),
        "MCC": partial(classification.mcc, calls, labels),
        "C-index": survival.Concordance(probability, times, events),
        "AUC within site": discrimination.Auc(probability, labels, site),
        "AUC difference": lambda counts: auc(counts) - other(counts),
    }
    shares = {
        "Sensitivity": calls[labels == 1],
        "Specificity": 1 - calls[labels == 0],
        "PPV": labels[calls == 1],
        "NPV": 1 - labels[calls == 0],
        "Accuracy": (calls == labels).astype(float),
    }
    return drawn, shares


@cache
def _true_values() -> dict[str, float]:
    drawn, shares = _study(POPULATION, np.random.default_rng(0))
    values = {name: float(statistic(np.ones((1, POPULATION)))[0]) for name, statistic in drawn.items()}
    return values | {name: float(hits.mean()) for name, hits in shares.items()}


def _study_intervals(n: int, seed: int) -> Iterator[tuple[str, float, Ends]]:
    (drawn, shares), truth = _study(n, np.random.default_rng([n, seed])), _true_values()
    for name, statistic in drawn.items():
        draws = resample.bootstrap(statistic, np.arange(n), DRAWS, seed)
        yield f"{name}, bootstrap", truth[name], resample.percentile_interval(draws)
    for name, hits in shares.items():
        low, high = wilson(hits.mean() if len(hits) else 0, len(hits))
        yield f"{name}, Wilson", truth[name], (float(low), float(high)) if len(hits) else None


def _report(intervals: Callable[[int, int], Iterator[tuple[str, float, Ends]]], sizes: tuple[int, ...]) -> None:
    """The share of the intervals that hold the truth. A sample that gets no interval is not counted."""
    for n in sizes:
        held: dict[str, list[bool]] = {}
        for seed in range(RUNS):
            for name, truth, ends in intervals(n, seed):
                held.setdefault(name, []).extend([ends[0] <= truth <= ends[1]] if ends else [])
        for name, each in held.items():
            print(f"  n = {n:<5}{name:<34}{np.mean(each):7.1%}", flush=True)


def main() -> None:
    print(f"\nCoverage of 95% intervals: {RUNS:,} samples, {DRAWS:,} draws each")
    _report(_intervals, (11, 44))
    _report(_study_intervals, (16, 44, 200))


if __name__ == "__main__":
    main()
