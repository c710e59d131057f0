"""A figure beside what simpler answers reach on the same rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import pandas as pd

from gaia_core.claims.samples import Sample
from gaia_core.claims.statistics import STATISTICS, Statistic
from gaia_core.claims.stress.intervals import FEWEST_ROWS, group_codes, held_fixed
from gaia_core.errors import Undefined
from gaia_core.levels.biology.rates import trivial_sentence
from gaia_core.stats import metrics, resample, weighted
from gaia_core.stats.weighted import Array
from gaia_core.text import phrases

ZERO_NOTE = "An interval that includes zero is no proof that two are equal."
AUC_NOTE = "With a dozen patients, a bootstrap interval of a difference in AUC tends to be too narrow."


@dataclass(frozen=True)
class Difference:
    """One statistic of two answers on the same `n` rows. `difference` is a − b, and `interval` its 95% interval."""

    id: str
    a: float
    b: float
    difference: float
    interval: tuple[float, float] | None
    n: int
    sentence: str = field(repr=False)
    statistic: Statistic = field(repr=False)

    @property
    def texts(self) -> tuple[str, ...]:
        """a, b, the difference, its interval and n, as they are shown."""
        text, span = self.statistic.text, self.statistic.span(self.interval, sign=True)
        return text(self.a), text(self.b), text(self.difference, sign=True), span or "none", f"{self.n:,}"


def difference(id: str, statistic: Statistic, a: Sample, b: Sample, names: tuple[str, str], by: str = "") -> Difference:
    """A paired bootstrap: each draw scores both samples, which hold the same ids, on the same rows."""
    first, second = statistic.value(a), statistic.value(b)
    ends = None
    if statistic.family not in ("p", "step") and len(a.rows) >= FEWEST_ROWS:
        of_a, of_b, order = held_fixed(statistic, a), held_fixed(statistic, b), pd.Index(a.ids).get_indexer(b.ids)
        draws = resample.bootstrap(lambda counts: of_a(counts) - of_b(counts[:, order]), group_codes(a, by))
        ends = resample.percentile_interval(draws)
    span = f" (95%: {statistic.span(ends, sign=True)})" if ends else ""
    if ends and max(map(abs, ends)) < 1e-12:
        ends, span = (0.0, 0.0), ", as on the resamples"
    sentence = (
        f"On {phrases.count(len(a.rows), a.noun)}, {statistic.name} is {statistic.text(first)} for {names[0]} and "
        f"{statistic.text(second)} for {names[1]}: a difference of {statistic.text(first - second, sign=True)}{span}."
    )
    return Difference(id, first, second, first - second, ends, len(a.rows), sentence, statistic)


def differences(statistic: Statistic, sample: Sample, by: str = "") -> list[Difference]:
    """Against each rival column, and for an error also against trivial answers, on the rows that both have."""
    answers: list[tuple[Statistic, str, Array]] = [
        (statistic, rival.phrase, sample.rows[rival.column].to_numpy())
        for rival in sample.rivals
        if statistic.family in ("correlation", "auc") or (statistic.family == "error" and rival.is_orr)
    ]
    if statistic.family == "error":
        observed = sample.columns[1]
        trivial = {
            "the other rows' median": metrics.others_median(observed),
            "the mean of the disease's other rows": metrics.others_mean(observed, group_codes(sample, "disease")),
        }
        answers += [(STATISTICS[kind], name, values) for kind in ("mae", "rmse") for name, values in trivial.items()]
    found = []
    for kind, name, values in answers:
        shared = replace(sample, rows=sample.rows.assign(rival=values).dropna(subset="rival"))
        with suppress(Undefined):
            found.append(difference(name, kind, shared, replace(shared, x="rival"), (sample.owner, name), by))
    return found


def remarks(statistic: Statistic, sample: Sample, by: str = "") -> Iterator[tuple[str, float, str]]:
    """The name, value and sentence of each other yardstick that applies."""
    if sample.is_orr and len(sample.rows) >= FEWEST_ROWS:
        with suppress(Undefined):
            yield from _calibration(sample, by)
    if statistic.weighted is weighted.pearson:
        known = sample.rows[sample.rows["evaluable_n"] > 1]
        with suppress(Undefined):
            ceiling = metrics.noise_ceiling(known[sample.y].to_numpy() / 100, known["evaluable_n"].to_numpy())
            yield (
                "noise_ceiling",
                ceiling,
                f"Binomial noise in the observed ORRs would hold a perfect model to a Pearson of about "
                f"{phrases.number(ceiling)}, going by the {len(known):,} targets whose denominator is known.",
            )
    if (vectors := sample.vectors) and len(sample.rows) > 1:
        held_out, baseline = vectors.held_out_cosine(), vectors.baseline_at_best
        yield (
            "held_out_step",
            held_out,
            f"With each patient's step picked on the other patients, the mean cosine is {phrases.defined(held_out)}.",
        )
        yield (
            "others_mean_change",
            baseline,
            f"Answering the other patients' mean measured change gives a mean cosine of {phrases.defined(baseline)}. "
            "That answer uses treated tissue, which the model's prediction does not.",
        )
    if statistic.family == "rate" and (trivial := trivial_sentence(sample.rows, sample.x.removesuffix("_pass"))):
        yield "constant_answer", *trivial


def _calibration(sample: Sample, by: str) -> Iterator[tuple[str, float, str]]:
    for name, function, template in (
        ("mean_error", weighted.mean_error, "Predictions differ from observed ORR by {} points on average{}."),
        (
            "calibration_slope",
            weighted.slope,
            "Observed ORR changes by {} points per predicted point{}; 1 is calibrated.",
        ),
    ):
        value = metrics.value(function, *sample.columns)
        draws = resample.bootstrap(partial(function, *sample.columns), group_codes(sample, by))
        ends = resample.percentile_interval(draws)
        span = f" (95%: {' to '.join(phrases.number(end, 2, sign=True) for end in ends)})" if ends else ""
        yield name, value, template.format(phrases.number(value, 2, sign=True), span)
