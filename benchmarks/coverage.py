"""How often each 95% interval holds the true value, on simulated rows of the benchmark's sizes."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import ndtri

from gaia_core.stats import metrics, resample, weighted
from gaia_core.stats.intervals import newcombe, wilson
from gaia_core.stats.weighted import Array

RUNS, DRAWS = 2_000, 2_000
RHO, AUC, RATE = 0.6, 0.8, 0.9

Ends = tuple[float, float] | None


def _bootstrap(statistic: metrics.Weighted, seed: int, *columns: Array) -> Ends:
    draws = resample.bootstrap(partial(statistic, *columns), np.arange(len(columns[0])), DRAWS, seed)
    return resample.percentile_interval(draws)


def _intervals(n: int, seed: int) -> Iterator[tuple[str, float, Ends]]:
    """Each interval on one sample, beside the value in the population that the sample is from."""
    rng = np.random.default_rng([n, seed])
    x, y = rng.multivariate_normal([0, 0], [[1, RHO], [RHO, 1]], n).T
    yield "Pearson, bootstrap", RHO, _bootstrap(weighted.pearson, seed, x, y)
    yield "Spearman, bootstrap", 6 / np.pi * np.arcsin(RHO / 2), _bootstrap(weighted.spearman, seed, x, y)
    yield "MAE, bootstrap", np.sqrt(4 * (1 - RHO) / np.pi), _bootstrap(weighted.mae, seed, x, y)
    yield "Mean, bootstrap", 0, _bootstrap(weighted.mean, seed, x)
    labels = (np.arange(n) < n // 2).astype(float)
    scores = rng.normal(np.sqrt(2) * ndtri(AUC) * labels)
    yield "AUC, Newcombe", AUC, newcombe(metrics.value(weighted.auc, scores, labels), n // 2, n - n // 2)
    yield "AUC, bootstrap", AUC, _bootstrap(weighted.auc, seed, scores, labels)
    low, high = wilson(rng.binomial(n, RATE) / n, n)
    yield "Pass rate, Wilson", RATE, (float(low), float(high))


def main() -> None:
    print(f"\nCoverage of 95% intervals: {RUNS:,} samples, {DRAWS:,} draws each")
    for n in (11, 44):
        held: dict[str, int] = {}
        for seed in range(RUNS):
            for name, truth, ends in _intervals(n, seed):
                held[name] = held.get(name, 0) + bool(ends and ends[0] <= truth <= ends[1])
        for name, times in held.items():
            print(f"  n = {n}, {name:<22}{times / RUNS:7.1%}")


if __name__ == "__main__":
    main()
