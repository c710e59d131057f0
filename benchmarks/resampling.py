"""10,000 bootstrap draws against SciPy, scikit-learn and R's pROC, and the memory of every stress test."""

import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.common import Targets, best_time, in_new_process, scaled_release
from gaia_core import open_release, verify
from gaia_core.metrics import discrimination, resample
from gaia_core.metrics.weighted import Array

_EVERY_TEST = """
from gaia_core import open_release, stress, verify
release = open_release({!r})
sentences = [stress(release, claim).sentences for claim in verify(release)]"""

_PROC = """
rows <- read.csv(file("stdin"), header = FALSE)
curve <- pROC::roc(rows[[2]], rows[[1]], direction = "<", quiet = TRUE)
taken <- system.time(ends <- pROC::ci.auc(curve, method = "bootstrap", boot.n = 10000, progress = "none"))
cat(taken[["elapsed"]], ends[1], ends[3])"""
_PATIENTS = 1133


def _pearson(x: Array, y: Array, axis: int = -1) -> Array:
    return stats.pearsonr(x, y, axis=axis).statistic


def _spearman(x: Array, y: Array, axis: int = -1) -> Array:
    return _pearson(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis)


def _auc(scores: Array, labels: Array, axis: int = -1) -> Array:
    positives = labels.sum(axis)
    won = (stats.rankdata(scores, axis=axis) * labels).sum(axis) - positives * (positives + 1) / 2
    return won / (positives * (labels.shape[axis] - positives))


def _once_a_draw(function: Callable[[Array, Array], object], x: Array, y: Array) -> None:
    for picks in np.random.default_rng(0).integers(len(x), size=(resample.DRAWS, len(x))):
        function(x[picks], y[picks])


def _from_scratch(prepare: Callable[[], resample.OfCounts], n: int) -> Array:
    """A bootstrap that shares no draw with an earlier one."""
    resample.forget()
    return resample.bootstrap(prepare(), np.arange(n))


def _against_proc(targets: Targets) -> None:
    rng = np.random.default_rng(0)
    labels = (rng.random(_PATIENTS) < 0.3).astype(float)
    scores = rng.normal(labels)
    rows = "".join(f"{score},{label}\n" for score, label in zip(scores, labels, strict=True))
    theirs, *ends = map(float, subprocess.check_output(["Rscript", "-e", _PROC], input=rows, text=True).split())
    first = partial(_from_scratch, partial(discrimination.Auc, scores, labels), _PATIENTS)
    ours = best_time(first)
    shared = best_time(lambda: resample.bootstrap(discrimination.Auc(scores, labels), np.arange(_PATIENTS)))
    name = f"AUC, n = {_PATIENTS:,}"
    targets.at_least(f"{name}: times faster than pROC", theirs / ours, 60, f"{ours:.3f} s against {theirs:.1f} s")
    targets.at_least(f"{name}: the same for a further score", theirs / shared, 60, f"{shared:.3f} s")
    gap = np.abs(np.percentile(first(), [2.5, 97.5]) - ends).max()
    targets.at_most(f"{name}: largest gap from pROC's ends, in thousandths", 1000 * gap, 3)


def main() -> None:
    warnings.simplefilter("ignore")  # the references warn of each draw that has one class
    targets, ledger = Targets("Resampling: 10,000 draws, one thread"), verify(open_release("example"))
    cases: tuple[tuple[str, Callable[[Array, Array], object], Callable[..., Array], int], ...] = (
        ("cohort.pearson", stats.pearsonr, _pearson, 50),
        ("cohort.spearman", stats.spearmanr, _spearman, 30),
        ("crc.auc", lambda scores, labels: roc_auc_score(labels, scores), _auc, 50),
    )
    with threadpool_limits(1):
        for id, single, vectorised, wanted in cases:
            claim = ledger[id]
            name, columns = f"{claim.statistic.label}, n = {claim.n}", claim.data.columns
            ours = best_time(partial(_from_scratch, partial(claim.statistic.on, claim.data), claim.n))
            loop = best_time(partial(_once_a_draw, single, *columns), 1)
            scipys = best_time(partial(stats.bootstrap, columns, vectorised, paired=True, method="percentile"))
            targets.at_least(f"{name}: times faster than a call a draw", loop / ours, wanted, f"{1000 * ours:.1f} ms")
            targets.at_least(f"{name}: times faster than scipy.stats.bootstrap", scipys / ours, 1)
        _against_proc(targets)
    with tempfile.TemporaryDirectory() as scratch:
        (peak,) = in_new_process(_EVERY_TEST.format(str(scaled_release(Path(scratch), 100))))
    targets.at_most("Every stress test at 100 times the rows: peak MB", peak, 500)
    targets.exit()


if __name__ == "__main__":
    main()
