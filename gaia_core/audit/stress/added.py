"""Does a prediction add anything to a baseline, or to knowing each row's group?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics import correlation, resample, weighted
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases


@dataclass(frozen=True)
class HeldFixed:
    """The correlation of prediction and outcome, once the baseline `id` is regressed out of both."""

    id: str
    value: float
    interval: tuple[float, float] | None
    n: int
    sentence: str


@dataclass(frozen=True)
class Explained:
    """The `share` of the predictions' variance that lies between the `groups` of a column, beside that `by_chance`."""

    by: str
    share: float
    groups: int
    by_chance: float
    sentence: str


@dataclass(frozen=True)
class GroupAlone:
    """The figure of answering only whether a row is in one group."""

    by: str
    group: str
    value: float
    sentence: str


def held_fixed(statistic: Statistic, data: ClaimRows, by: str = "") -> Iterator[HeldFixed]:
    """A partial correlation for each baseline, on the rows that have it. Ranks are taken once, on all those rows."""
    if not statistic.is_correlation:
        return
    name = "the rank correlation" if statistic.is_of_ranks else statistic.name
    for rival in (rival for rival in data.rivals if rival.is_baseline):
        shared = data.having(rival.column)
        raw = (*shared.columns[:2], shared.rows[rival.column].to_numpy(float))
        columns = [weighted.ranks(values) if statistic.is_of_ranks else values for values in raw]
        with suppress(Undefined):
            value = weighted.value(correlation.partial_pearson, *columns, needs=_five_rows)
            plain = weighted.value(correlation.pearson, *columns[:2])
            ends = resample.interval(correlation.Pearson, columns, shared.codes(by))
            span = f" (95%: {phrases.span(ends)})" if ends else ""
            sentence = (
                f"With {rival.phrase} held fixed, {name} is {phrases.number(value)}{span}, against "
                f"{phrases.number(plain)} without that, on {phrases.count(len(shared.rows), data.noun)}."
            )
            yield HeldFixed(rival.phrase, value, ends, len(shared.rows), sentence)


def _five_rows(*columns: weighted.Array) -> None:
    if len(columns[0]) < 5:
        raise Undefined("It needs at least 5 rows.")


def _grouped(data: ClaimRows) -> Iterator[tuple[str, ClaimRows, weighted.Codes]]:
    """Each stratum that has several groups, not all of one row: its name, the rows that have a group, and theirs."""
    for by in data.strata:
        known = data.take(np.flatnonzero(data.rows[by] != ""))
        groups = known.codes(by)
        if 0 < groups.max(initial=0) < len(groups) - 1:
            yield by, known, groups


def explained(statistic: Statistic, data: ClaimRows) -> Iterator[Explained]:
    """R² of the predictions on each group column. k random groups of n rows explain (k − 1) / (n − 1) on average."""
    if not statistic.is_correlation:
        return
    for by, known, groups in _grouped(data):
        centred = known.columns[0] - known.columns[0].mean()
        if np.ptp(centred) > 0:
            share = float(np.sum(np.bincount(groups, centred) ** 2 / np.bincount(groups)) / (centred @ centred))
            size, by_chance = int(groups.max()) + 1, groups.max() / (len(groups) - 1)
            sentence = (
                f"The {phrases.spelled(size)} groups by {data.phrase(by)} explain {phrases.percent(share)} of the "
                "variance of the predictions. As many random groups would explain "
                f"{phrases.percent(by_chance)} on average."
            )
            yield Explained(by, share, size, float(by_chance), sentence)


def group_alone(statistic: Statistic, data: ClaimRows) -> GroupAlone | None:
    """The one group whose membership goes best with the outcome."""
    if not statistic.is_correlation:
        return None
    candidates, tried = [], 0
    for by, known, groups in _grouped(data):
        mean, sizes = data.columns[1].mean(), np.bincount(groups)
        lead = np.bincount(groups, known.columns[1] - mean) / np.sqrt(sizes * (len(data.rows) - sizes))
        candidates.append((float(lead.max()), by, known.rows[by].iloc[int(np.argmax(groups == lead.argmax()))]))
        tried += len(sizes)
    if not candidates:
        return None
    _, by, group = max(candidates, key=lambda candidate: candidate[0])
    member = replace(data, rows=data.rows.assign(**{"is a member": data.rows[by] == group}), x="is a member")
    value = statistic.value(member)
    sentence = (
        f"Answering only whether the {data.phrase(by)} is {phrases.spaced(group)} gives {statistic.text(value)}. "
        f"That is the best of {tried:,} groups, picked on these same rows."
    )
    return GroupAlone(by, group, value, sentence)
