"""How often the boards' 95% intervals tell apart two models that are equally good.

Run `python -m benchmarks.probe_intervals`. Each simulated cohort has 100 patients in five folds, three times over.
Each model has ten dimensions of its own noise, with the same signal in the first. A calibrated interval would tell
5% of pairs apart; the excess is the refitting noise that resampling stored scores cannot see. There is no target.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.probe.boards import comparison
from gaia_core.probe.submissions import scoring
from gaia_core.probe.submissions.vectors import Submission
from gaia_core.probe.suite.folder import Suite, Task
from gaia_core.probe.suite.labels import Labels
from gaia_core.probe.suite.splits import repeated_folds

PATIENTS, DIMENSIONS, MODELS, COHORTS = 100, 10, 6, 40


def share_told_apart(metric: str, signal: float, random: np.random.Generator) -> float:
    """Of all pairs of models on one new cohort."""
    ids, classify = np.arange(PATIENTS).astype(str), metric == "auroc"
    y = np.arange(PATIENTS) % 2 if classify else random.normal(size=PATIENTS)
    folds = repeated_folds(y, ids, classify=classify, k=5, repeats=3, random=random)
    labels = Labels(tuple(ids), ids, y, (), tuple(parts == np.arange(5)[:, None] for parts in folds), "")
    task = Task(
        "t", "d", "", "", "", "classification" if classify else "regression", metric, "", "", "", "", labels=labels
    )
    suite = Suite(Path(), {}, {"t": task}, (), simulated=True)
    resampled = []
    for _ in range(MODELS):
        vectors = random.normal(size=(PATIENTS, DIMENSIONS))
        vectors[:, 0] += signal * (y - y.mean()) / y.std()
        resampled.append(scoring.score(suite, Submission("", "", {"d": pd.DataFrame(vectors, ids)}))["t"].resampled)
    return float((~comparison.alike(np.array(resampled)))[np.triu_indices(MODELS, 1)].mean())


def main() -> None:
    random = np.random.default_rng(0)
    for metric in ("auroc", "pearson"):
        for signal in (0, 0.6):
            shares = [share_told_apart(metric, signal, random) for _ in range(COHORTS)]
            error = np.std(shares, ddof=1) / np.sqrt(COHORTS)
            print(
                f"{metric:8} signal {signal:.1f}: {np.mean(shares):.1%} of pairs (standard error {error:.1%})",
                flush=True,
            )


if __name__ == "__main__":
    main()
