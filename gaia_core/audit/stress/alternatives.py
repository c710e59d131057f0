"""A figure beside what simpler answers reach on the same rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from gaia_core import progress
from gaia_core.errors import Undefined
from gaia_core.metrics.paired import ALIKE, paired_test
from gaia_core.metrics.rows import ClaimRows, Remark
from gaia_core.metrics.statistic import Statistic
from gaia_core.metrics.weighted import Array
from gaia_core.text import phrases

ZERO_NOTE = "An interval that includes zero is no proof that two are equal."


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
    caution: str = field(default="", repr=False)
    p: float | None = field(default=None, repr=False)  # two-sided
    method: str = field(default="", repr=False)
    least_p: float = field(default=0.0, repr=False)  # that its draws can give

    @property
    def texts(self) -> tuple[str, ...]:
        """a, b, the difference, its interval and n, as they are shown."""
        text, span = self.statistic.text, self.statistic.span(self.interval, sign=True)
        return text(self.a), text(self.b), text(self.difference, sign=True), span or "none", f"{self.n:,}"

    @property
    def lead(self) -> float:
        """How far a is ahead of b, whichever way the statistic runs."""
        return self.difference if self.statistic.higher_is_better else -self.difference

    @property
    def is_settled(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.interval is not None and not self.interval[0] <= 0 <= self.interval[1]


def difference(
    id: str, statistic: Statistic, a: ClaimRows, b: ClaimRows, names: tuple[str, str], by: str = ""
) -> Difference:
    """`a` and `b` hold the same rows in the same order."""
    first, second, test = statistic.value(a), statistic.value(b), paired_test(statistic, a, b, by)
    start = f"On {phrases.count(len(a.rows), a.noun)}, {statistic.name} is {statistic.text(first)} for"
    span = f" (95%: {statistic.span(test.ends, sign=True)})" if test.ends else ""
    sentence = (
        f"{start} {names[0]} and {statistic.text(second)} for {names[1]}: a difference of "
        f"{statistic.text(first - second, sign=True)}{span}."
    )
    if test.caution == ALIKE:
        sentence = f"{start} both {names[0]} and {names[1]}, as on every resample."
    details = test.caution, test.p, test.method, test.least_p
    return Difference(id, first, second, first - second, test.ends, len(a.rows), sentence, statistic, *details)


def _answered_by(data: ClaimRows, answers: Array, by: str = "") -> tuple[ClaimRows, ClaimRows]:
    """The rows for which there is another answer: as they are, and with that answer in the model's place."""
    shared = replace(data, rows=data.only(by).rows.assign(**{"other answer": answers})).having("other answer")
    return shared, replace(shared, x="other answer")


def differences(statistic: Statistic, data: ClaimRows, by: str = "") -> list[Difference]:
    """Against each rival column and each trivial answer, on the rows that both have."""
    if not statistic.is_paired:
        return []
    rivals = [rival for rival in data.rivals if rival.same_scale or not statistic.is_error]
    contests = [(statistic, rival.phrase, data.rows[rival.column].to_numpy()) for rival in rivals]
    for kind in (statistic, *(companion.of(data) for companion in statistic.companions)):
        contests += [(kind, answer.phrase, answer.answers(data)) for answer in kind.trivial_answers(data)]
    paired = []
    for kind, name, answers in progress.steps(contests):
        with suppress(Undefined):
            paired.append(difference(name, kind, *_answered_by(data, answers, by), (data.owner, name), by))
    return paired


def remarks(statistic: Statistic, data: ClaimRows, by: str = "") -> Iterator[Remark]:
    """Each other yardstick that the rows or the statistic have."""
    for yardstick in data.yardsticks:
        yield from yardstick(data, by)
    yield from filter(None, (statistic.ceiling(data), statistic.no_skill(data)))


def reference(statistic: Statistic, data: ClaimRows) -> tuple[float, str] | None:
    """What no skill reaches on these rows, and a word or two for it: the mark to draw beside a figure's interval."""
    if statistic.scale.chance is not None:
        return statistic.scale.chance, "no effect" if statistic.scale.kind == "ratio" else "chance"
    if remark := statistic.no_skill(data):
        return remark.value, phrases.spaced(remark.name)
    if statistic.is_error and data.trivial and np.isfinite(answers := data.trivial[0].answers(data)).any():
        return statistic.value(_answered_by(data, answers)[1]), data.trivial[0].phrase
    return None
