"""Statistics of a score against a yes-or-no outcome."""

from collections.abc import Iterator

import numpy as np

from gaia_core.metrics import intervals, nulls
from gaia_core.metrics.kernels import metrics, permuted, weighted
from gaia_core.metrics.kernels.exact import EXACT_UP_TO, AucNull, auc_null
from gaia_core.metrics.kernels.weighted import Array
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Null, Shuffle, Statistic
from gaia_core.text import phrases

APPROXIMATE_P = (
    f"Beyond {EXACT_UP_TO} patients, p comes from the normal approximation, corrected for ties and continuity."
)
_FEW = 30  # patients


def counted(null: AucNull, real: float, responders: int, n: int) -> Null:
    """Every way of giving n patients as many responders."""
    share = null.fraction.replace("/", " of the ") or f"A share of {phrases.precise(null.p)} of the"
    sentence = (
        f"{share} ways to pick {phrases.count(responders, 'responder')} among {n:,} patients give an AUC of "
        f"{phrases.number(real)} or more: p = {phrases.precise(null.p)}. {'' if null.assignments else APPROXIMATE_P}"
    )
    return Null("All label assignments", null.p, sentence.strip(), AUC, real, null.aucs, null.shares)


def _all_assignments(statistic: Statistic, data: ClaimRows, value: float) -> Iterator[Null | Shuffle]:
    (scores, labels), auc = data.columns, AUC.value(data)
    yield counted(auc_null(scores, labels), auc, int(labels.sum()), len(labels))
    yield from nulls.shuffled_within(AUC, data, auc)


def _narrow_difference(data: ClaimRows) -> str:
    is_few = len(data.rows) < _FEW
    return "With so few patients, a bootstrap interval of a difference in AUC tends to be too narrow." if is_few else ""


def _exact_p(scores: Array, labels: Array, counts: Array) -> Array:
    drawn = ((scores.repeat(row), labels.repeat(row)) for row in counts.astype(int))
    return np.array([auc_null(x, y).p if 0 < y.sum() < len(y) else np.nan for x, y in drawn])


AUC = Statistic(
    "the AUC",
    weighted.auc,
    ("labels", "probabilities"),
    intervals.newcombe,
    _all_assignments,
    needs=metrics.both_classes,
    difference_caution=_narrow_difference,
    chance=0.5,
    correlates=metrics.ranks,
    ranks_labels=True,
    prepare=weighted.Auc,
    pairs=True,
    permuted=permuted.auc,
)
EXACT_P = Statistic(
    "p",
    _exact_p,
    AUC.accepts,
    intervals.none("A p has no interval of its own. The AUC that it tests has one."),
    _all_assignments,
    higher_is_better=False,
    needs=metrics.both_classes,
    can_be_tiny=True,
    caution=lambda data: APPROXIMATE_P if len(data.rows) > EXACT_UP_TO else "",
    ranks_labels=True,
    is_derived=True,
    most_left_out=60,  # it has to be counted anew each time
)

DECLARED = {"auc": AUC, "exact_p": EXACT_P}
