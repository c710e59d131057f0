"""What a figure would be if the predictions had nothing to do with the rows that they are set against."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from gaia_core.claims.samples import Sample
from gaia_core.claims.statistics import APPROXIMATE_P, STATISTICS, Statistic
from gaia_core.levels.patients.alignment import Alignment
from gaia_core.stats import metrics, resample, weighted
from gaia_core.stats.exact import AucNull, auc_null
from gaia_core.stats.resample import DRAWS
from gaia_core.stats.weighted import Array, Codes
from gaia_core.text import phrases


@dataclass(frozen=True, eq=False)
class Null:
    """A null distribution. `p` is one-sided, towards the better result. Public: `name`, `p` and `sentence`."""

    name: str
    p: float
    sentence: str
    statistic: Statistic = field(repr=False)
    real: float = field(repr=False)
    values: Array = field(repr=False)
    shares: Array | None = field(default=None, repr=False)  # of each value, where they were counted, not drawn


def nulls(statistic: Statistic, sample: Sample, value: float) -> list[Null]:
    match statistic.family:
        case "correlation" | "error":
            return _shuffled_labels(statistic, sample, value)
        case "auc" | "p":
            scores, labels = sample.columns
            auc = metrics.value(weighted.auc, scores, labels)
            return [counted(auc_null(scores, labels), auc, int(labels.sum()), len(labels))]
        case "cosine" | "step" if sample.vectors and len(sample.rows) > 1:
            return [_shuffled_pairings(sample.vectors)]
    return []


def of_orders(statistic: Statistic, x: Array, y: Array) -> Callable[[Codes], Array]:
    """The statistic with `y` taken in each of many orders. A shuffle changes no rank, mean or spread."""
    if statistic.family == "error":
        return lambda orders: np.abs(x - y[orders]).mean(axis=1)
    a, b = (metrics.ranks(v) if statistic.weighted is weighted.spearman else v for v in (x, y))
    a, b = ((v - v.mean()) / v.std() for v in (a, b))
    return lambda orders: b[orders] @ a / len(a)


def _shuffled_labels(statistic: Statistic, sample: Sample, value: float) -> list[Null]:
    diseases = np.unique(sample.rows["disease"].to_numpy(str), return_inverse=True)[1]
    strata = {"Observed ORRs shuffled": np.zeros_like(diseases)}
    if diseases.max() > 0:
        strata["Observed ORRs shuffled within disease"] = diseases
    shuffled = of_orders(statistic, *sample.columns)
    return [_drawn(name, statistic, value, resample.shuffle(shuffled, groups)) for name, groups in strata.items()]


def _shuffled_pairings(vectors: Alignment) -> Null:
    def best_mean(orders: Codes) -> Array:
        cosines = metrics.cosine(vectors.predicted, vectors.observed[orders])
        return np.fmax.reduce(weighted.ratio(np.nansum(cosines, axis=1), np.sum(~np.isnan(cosines), axis=1)), axis=1)

    patients = np.arange(len(vectors.patients))
    draws = resample.shuffle(best_mean, np.zeros_like(patients), width=vectors.predicted[0].size)
    name = "Patient pairings shuffled, and the best step picked anew"
    return _drawn(name, STATISTICS["best_cosine"], float(best_mean(patients[None])[0]), draws)


def _drawn(name: str, statistic: Statistic, real: float, draws: Array) -> Null:
    higher = statistic.higher_is_better
    p, edge = resample.sampled_p(draws, real, higher=higher), np.nanpercentile(draws, 95 if higher else 5)
    sentence = (
        f"With {name[0].lower()}{name[1:]}, {statistic.name} is at {'most' if higher else 'least'} "
        f"{statistic.text(edge)} in 95% of {DRAWS:,} draws. The real {statistic.text(real)} has p = "
        f"{phrases.number(p, 4 if p < 0.01 else 3)}."
    )
    return Null(name, p, sentence, statistic, real, draws[~np.isnan(draws)])


def counted(null: AucNull, real: float, responders: int, n: int) -> Null:
    """Every way of giving n patients as many responders."""
    share = null.fraction.replace("/", " of the ") or f"A share of {phrases.precise(null.p)} of the"
    sentence = (
        f"{share} ways to pick {phrases.count(responders, 'responder')} among {n:,} patients give an AUC of "
        f"{phrases.number(real)} or more: p = {phrases.precise(null.p)}. {'' if null.assignments else APPROXIMATE_P}"
    )
    return Null("All label assignments", null.p, sentence.strip(), STATISTICS["auc"], real, null.aucs, null.shares)
