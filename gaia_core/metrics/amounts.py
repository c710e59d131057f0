"""Statistics of a predicted number against an observed one."""

from dataclasses import replace

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics import intervals, nulls
from gaia_core.metrics.kernels import metrics, permuted, weighted
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases


def _noise_ceiling(data: ClaimRows) -> Remark | None:
    if not data.denominator:
        return None
    known = data.rows[data.rows[data.denominator] > 1]
    try:
        ceiling = metrics.noise_ceiling(known[data.y].to_numpy() / 100, known[data.denominator].to_numpy())
    except Undefined:
        return None
    sentence = (
        f"Binomial noise in the {phrases.uncapital(data.observed)} would hold a perfect model to a Pearson of about "
        f"{phrases.number(ceiling)}, going by the {phrases.count(len(known), data.noun)} whose denominator is known."
    )
    return Remark("noise_ceiling", ceiling, sentence)


PEARSON = Statistic(
    "Pearson",
    weighted.pearson,
    ("amounts",),
    intervals.bootstrap,
    nulls.shuffled,
    needs=metrics.three_rows,
    chance=0.0,
    ceiling=_noise_ceiling,
    correlates=np.asarray,
    weighable=True,
    prepare=weighted.Pearson,
    permuted=permuted.pearson,
)
SPEARMAN = replace(
    PEARSON,
    name="Spearman",
    kernel=weighted.spearman,
    ceiling=None,
    correlates=metrics.ranks,
    prepare=weighted.Spearman,
    permuted=permuted.spearman,
)
RMSE = Statistic(
    "the RMSE",
    weighted.rmse,
    ("amounts",),
    intervals.bootstrap,
    nulls.shuffled,
    higher_is_better=False,
    is_error=True,
    weighable=True,
    permuted=permuted.rmse,
)
MAE = replace(RMSE, name="the MAE", kernel=weighted.mae, companions=(("rmse", RMSE),), permuted=permuted.mae)

DECLARED = {"pearson": PEARSON, "spearman": SPEARMAN, "mae": MAE, "rmse": RMSE}
