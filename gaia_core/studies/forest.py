"""The rows of a forest plot: one score's figure in each subgroup, and in all of them together."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.stress.within import within
from gaia_core.metrics.heterogeneity import Heterogeneity, heterogeneity
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.studies.ids import Estimand
from gaia_core.studies.subgroups import (
    EVERYONE,
    SMALL,
    claim_of,
    interval_of,
    is_small,
    lack_of,
    largest_subgroups,
    remark_on,
)
from gaia_core.text import phrases


@dataclass(frozen=True)
class ForestRow:
    """`text` is its value and interval as they are printed, or else why it has none."""

    name: str
    claim: str
    n: int
    value: float | None
    interval: Ends | None
    text: str
    remark: str = ""
    is_small: bool = False


@dataclass(frozen=True, eq=False)
class Forest:
    """One score's figure in each subgroup by one column. The `totals` are drawn as diamonds."""

    title: str
    by: str  # that column, in words
    subgroups: tuple[ForestRow, ...]
    totals: tuple[ForestRow, ...]
    heterogeneity: Heterogeneity | None
    sentences: tuple[str, ...]
    statistic: Statistic = field(repr=False)

    @property
    def pooled(self) -> ForestRow:
        return self.totals[0]

    @property
    def notes(self) -> list[str]:
        """What is said under the picture."""
        notes = [self.heterogeneity.sentence] if self.heterogeneity else []
        if any(row.is_small for row in self.subgroups):
            notes.append(SMALL)
        if self.pooled.interval and any(row.value is not None and not row.interval for row in self.subgroups):
            notes.append("Where a line is missing, there are too few patients or events for an interval.")
        return notes

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"subgroup": row.name, "claim": row.claim, "n": row.n, "value": row.value}
            | dict(zip(("low", "high"), row.interval or (np.nan, np.nan), strict=True))
            | {"remark": row.remark}
            for row in (*self.subgroups, *self.totals)
        )


def with_interval(statistic: Statistic, value: float | None, ends: Ends | None, *, sign: bool = False) -> str:
    """For example "0.652 (0.465 to 0.915)"."""
    return statistic.text(value, sign=sign) + (f" ({statistic.span(ends, sign=sign)})" if ends else "")


def forest_of(ledger: Ledger, pooled: Estimand, group: str, resample: bool = True) -> Forest:
    """The forest plot of a pooled figure. Without `resample`, whatever needs draws is left out."""
    whole, by = claim_of(ledger, pooled), pooled.study.title_of(group)
    statistic = whole.statistic
    rows = tuple(
        _row(value, claim_of(ledger, replace(pooled, group=group, value=value)), resample=resample)
        for value in largest_subgroups(ledger.release, pooled.study, group)
    )
    totals, sentences = [_row(f"{EVERYONE}, pooled", whole, resample=resample)], [_spread(whole, rows, by)]
    if whole.value is not None and not statistic.is_derived:
        name, n = _mean_name(statistic, by), int(np.sum(whole.data.rows[group] != ""))
        totals.append(ForestRow(name, whole.id, n, None, None, "resampling"))
        if resample:
            mean = within(statistic, whole.data, group)
            text = "no value" if mean.value is None else with_interval(statistic, mean.value, mean.interval)
            totals[1] = ForestRow(name, whole.id, n, mean.value, mean.interval, text, mean.sentence)
            sentences.append(f"Pooled, it is {whole.value_text}. {mean.sentence}")
    differences = heterogeneity(statistic.scale, ((row.value, row.interval) for row in rows))
    return Forest(pooled.title, by, rows, tuple(totals), differences, tuple(sentences), statistic)


def _row(name: str, claim: Claim, *, resample: bool) -> ForestRow:
    if claim.value is None:
        return ForestRow(name, claim.id, claim.n, None, None, lack_of(claim), claim.detail)
    ends = interval_of(claim, resample=resample)
    text = with_interval(claim.statistic, claim.value, ends)
    return ForestRow(name, claim.id, claim.n, claim.value, ends, text, remark_on(claim), is_small(claim))


def _mean_name(statistic: Statistic, by: str) -> str:
    if statistic.counts_pairs:
        return f"Pairs within {by}"
    return "Inverse-variance mean" if statistic.is_fitted else "Mean, weighted by size"


def _spread(whole: Claim, rows: tuple[ForestRow, ...], by: str) -> str:
    known = sorted((row for row in rows if row.value is not None), key=lambda row: row.value or 0)
    subject = f"{whole.statistic.name} of {whole.data.owner}"
    if not known:
        return f"In no subgroup by {by} does {subject} have a value."
    low, high = (
        f"{whole.statistic.text(row.value)} ({row.name}, {phrases.count(row.n, 'patient')})"
        for row in (known[0], known[-1])
    )
    if len(known) == 1:
        return f"By {by}, {subject} has a value in one subgroup: {low}."
    return f"By {by}, {subject} runs from {low} to {high}."
