"""10,000 bootstrap draws against SciPy and scikit-learn, and the memory of every stress test at 100 times the rows."""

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
from gaia_core.stats import resample
from gaia_core.stats.weighted import Array

_EVERY_TEST = """
from gaia_core import open_release, stress, verify
release = open_release({!r})
sentences = [stress(release, claim).sentences for claim in verify(release)]"""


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
            ours = best_time(partial(resample.bootstrap, claim.statistic.on(claim.data), np.arange(claim.n)))
            loop = best_time(partial(_once_a_draw, single, *columns), 1)
            scipys = best_time(partial(stats.bootstrap, columns, vectorised, paired=True, method="percentile"))
            targets.at_least(f"{name}: times faster than a call a draw", loop / ours, wanted, f"{1000 * ours:.1f} ms")
            targets.at_least(f"{name}: times faster than scipy.stats.bootstrap", scipys / ours, 1)
    with tempfile.TemporaryDirectory() as scratch:
        (peak,) = in_new_process(_EVERY_TEST.format(str(scaled_release(Path(scratch), 100))))
    targets.at_most("Every stress test at 100 times the rows: peak MB", peak, 500)
    targets.exit()


if __name__ == "__main__":
    main()
