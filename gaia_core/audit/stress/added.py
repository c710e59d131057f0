"""Does a prediction add anything to a baseline, or to knowing each row's group?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from gaia_core import progress
from gaia_core.errors import Undefined
from gaia_core.metrics import correlation, weighted
from gaia_core.metrics.adjustment import COPIED
from gaia_core.metrics.outcomes import shortage
from gaia_core.metrics.rows import ClaimRows, Rival
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import BootstrapInputs, Statistic
from gaia_core.metrics.survival import logrank_scores
from gaia_core.metrics.weighted import Array
from gaia_core.text import phrases

FEWEST_HELD = 5  # rows
FEWEST_A_RIVAL = 10  # rows, events or patients of the rarer response


@dataclass(frozen=True)
class HeldFixed:
    """The correlation of prediction and outcome, once the `rivals` are regressed out of both. `id` names them."""

    id: str
    value: float
    interval: Ends | None
    n: int
    sentence: str
    rivals: tuple[str, ...] = ()
    is_copy: bool = False  # whether the rivals determine the prediction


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


@dataclass(frozen=True, kw_only=True)
class _Partial(correlation.Correlation):
    """Ranks are taken once, on all the rows. A time with its event enters as its log-rank score."""

    held: tuple[str, ...]
    of_ranks: bool

    fewest_to_bootstrap = 40

    def bootstrap_inputs(self, data: ClaimRows) -> BootstrapInputs:
        columns = [*data.columns[:2], *(data.rows[column].to_numpy(float) for column in self.held)]
        if self.of_ranks:
            columns = [weighted.ranks(values) for values in columns]
        if data.event:
            columns[1] = logrank_scores(*data.columns[1:])
        return BootstrapInputs(tuple(columns))

    def value(self, data: ClaimRows) -> float:
        return self.kernel.value(*self.bootstrap_inputs(data).columns)


def baselines(statistic: Statistic, data: ClaimRows) -> list[Rival]:
    """The rivals that can be held fixed in this statistic."""
    return [rival for rival in data.rivals if rival.is_baseline] if statistic.is_correlation else []


def held_fixed(statistic: Statistic, data: ClaimRows, by: str = "") -> Iterator[HeldFixed]:
    """A partial correlation for each baseline, on the rows that have it."""
    for rival in progress.steps(baselines(statistic, data)):
        shared = data.only(rival.column, by).having(rival.column)
        if len(shared.rows) >= FEWEST_HELD and shared.rows[rival.column].nunique() > 1:
            with suppress(Undefined):
                yield _held(statistic, shared, [rival], by)


def held_fixed_together(statistic: Statistic, data: ClaimRows, by: str = "") -> HeldFixed:
    """With every baseline held fixed at once, on the rows that have all. Raises `Undefined` with the reason if not."""
    rivals = baselines(statistic, data)
    columns = [rival.column for rival in rivals]
    shared = data.only(*columns, by).take(np.flatnonzero(data.rows[columns].notna().all(axis=1)))
    if lack := shortage(shared.scarcest, FEWEST_A_RIVAL * len(rivals)):
        raise Undefined(f"Holding {phrases.count(len(rivals), 'rival')} fixed {lack} with every value.")
    values = shared.rows[columns].to_numpy(float).T
    values = np.array([weighted.ranks(column) for column in values]) if statistic.is_of_ranks else values
    if flat := [rival.phrase for rival, column in zip(rivals, values, strict=True) if np.ptp(column) == 0]:
        raise Undefined(f"On the {data.noun}s with every value, {flat[0]} does not vary.")
    inflation = np.diag(np.linalg.inv(np.atleast_2d(np.corrcoef(values)) + 1e-9 * np.eye(len(rivals))))
    if bound := [rival.phrase for rival, factor in zip(rivals, inflation, strict=True) if factor > 1 / (1 - COPIED)]:
        raise Undefined(f"Of its rivals, {phrases.listing(bound)} determine each other.")
    try:
        return _held(statistic, shared, rivals, by)
    except Undefined:
        raise Undefined("Its rivals leave nothing of it, or of the outcome.") from None


def _held(statistic: Statistic, data: ClaimRows, rivals: list[Rival], by: str) -> HeldFixed:
    name = "the rank correlation" if statistic.is_of_ranks else statistic.name
    held, names = tuple(rival.column for rival in rivals), tuple(rival.phrase for rival in rivals)
    declaration = "", name, "", data.outcome, correlation.PARTIAL, correlation.CORRELATION
    partial = _Partial(*declaration, held=held, of_ranks=statistic.is_of_ranks)
    value, ends = partial.value(data), partial.interval(data, by).ends
    plain = correlation.PARTIAL.value(*partial.bootstrap_inputs(data).columns[:2])
    id = phrases.listing(names) if len(names) < 4 else f"all {phrases.spelled(len(names))} rivals"
    span = f" (95%: {partial.span(ends)})" if ends else ""
    sentence = (
        f"With {id} held fixed{' together' if names[1:] else ''}, {name} is {partial.text(value)}{span}, against "
        f"{partial.text(plain)} without that, on {phrases.count(len(data.rows), data.noun)}."
    )
    is_copy = len(rivals) > 1 and _is_made_of(data.columns[0], [data.rows[column].to_numpy(float) for column in held])
    if is_copy:
        sentence = f"It adds nothing: it can be worked out from its rivals. {sentence}"
    return HeldFixed(id, value, ends, len(data.rows), sentence, names, is_copy)


def _is_made_of(x: Array, rivals: list[Array]) -> bool:
    """Whether it is a weighted sum of the rivals and their ranks. Ranking such a sum bends it, which can look new."""
    left = correlation.residuals(x, *rivals, *map(weighted.ranks, rivals))
    return bool(left.var() < (1 - COPIED) * x.var())


def _grouped(data: ClaimRows) -> Iterator[tuple[str, ClaimRows, weighted.Codes]]:
    """Each stratum that has several groups, not all of one row: its name, the rows that have a group, and theirs."""
    for by in data.strata:
        known = data.only(by).take(np.flatnonzero(data.rows[by] != ""))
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
    if not statistic.is_correlation or data.event:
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
    member = replace(data, rows=data.only().rows.assign(**{"is a member": data.rows[by] == group}), x="is a member")
    value = statistic.value(member)
    sentence = (
        f"Answering only whether the {data.phrase(by)} is {phrases.spaced(group)} gives {statistic.text(value)}. "
        f"That is the best of {tried:,} groups, picked on these same rows."
    )
    return GroupAlone(by, group, value, sentence)
