"""A study's scores ranked by one statistic, each with its paired difference from one of them."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.stress.alternatives import ZERO_NOTE, difference
from gaia_core.errors import Undefined
from gaia_core.metrics import resample as resampling
from gaia_core.metrics.discrimination import reversal_hint
from gaia_core.metrics.multiple import holm, two_sided_p
from gaia_core.metrics.resample import FEWEST_ROWS
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.studies.ids import Figure
from gaia_core.studies.subgroups import best_first, claim_of, interval_of
from gaia_core.text import phrases

ALPHA = 0.05


def _least_p() -> float:
    return 2 / (resampling.DRAWS + 1)


@dataclass(frozen=True)
class Ranked:
    """One score. `difference` is its value less the other's, on the `n_paired` patients who have both."""

    score: str
    column: str
    claim: str
    value: float | None
    interval: Ends | None
    n: int
    difference: float | None = None
    difference_interval: Ends | None = None
    p: float | None = None
    p_adjusted: float | None = None
    n_paired: int | None = None
    title: str = ""

    @property
    def is_told_apart(self) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < ALPHA


@dataclass(frozen=True, eq=False)
class Ranking:
    """Public: `scores`, best first, `sentences` and `frame()`."""

    scores: tuple[Ranked, ...]
    figure: Figure = field(repr=False)  # of the score that the others are set against
    statistic: Statistic = field(repr=False)
    cautions: tuple[str, ...] = field(default=(), repr=False)

    @property
    def label(self) -> str:
        return self.figure.definition.title

    @property
    def is_paired(self) -> bool:
        return any(row.difference is not None for row in self.scores)

    @property
    def sentences(self) -> list[str]:
        """Which score leads, which can be told from the one that they are set against, and which may be reversed."""
        backward = [row.title for row in self.scores if self.statistic.is_reversed(row.interval)]
        return list(filter(None, [self._leader(), *self._contests(), reversal_hint(backward)]))

    def _leader(self) -> str:
        best, statistic = self.scores[0], self.statistic
        if best.value is None:
            return f"No score has a value of {statistic.name}."
        span = f" (95%: {statistic.span(best.interval)})" if best.interval else ""
        figure = f"{statistic.text(best.value)}{span}, on {phrases.count(best.n, 'patient')}"
        if len(self.scores) == 1:
            return f"{phrases.capital(statistic.name)} of {best.title} is {figure}."
        most = f"{'highest' if statistic.higher_is_better else 'lowest'} {statistic.name.removeprefix('the ')}"
        level = [row.title for row in self.scores[1:] if row.value == best.value]
        tie = f" It is tied with {phrases.listing(level, 4)}." if level else ""
        return f"Of {phrases.spelled(len(self.scores))} scores, {best.title} has the {most}: {figure}.{tie}"

    def _contests(self) -> list[str]:
        tested, other = [row for row in self.scores if row.p_adjusted is not None], self.figure.score.label
        sides = {
            "higher than": [row for row in tested if row.is_told_apart and (row.difference or 0) > 0],
            "lower than": [row for row in tested if row.is_told_apart and (row.difference or 0) < 0],
        }
        adjusted = "After Holm's adjustment, " if len(tested) > 1 else "On the same patients, "
        parts = [
            f"{_named(rows)} {'is' if len(rows) == 1 else 'are'} {side} {other}" for side, rows in sides.items() if rows
        ]
        if level := [row for row in tested if not row.is_told_apart]:
            parts.append(f"{_named(level)} cannot be told from {'it' if parts else other}")
        return [f"{adjusted}{'; '.join(parts)}."] if parts else []

    @property
    def method(self) -> str:
        """How the differences were worked out, and what limits them."""
        tested = sum(row.p is not None for row in self.scores)
        method = (
            f"A difference is the score's value less that of {self.figure.score.label}, on the patients who have "
            f"both. Its interval and two-sided p come from {resampling.DRAWS:,} paired bootstrap draws, so no p is "
            f"below {_least_p():.4f}. Holm's adjustment is for {phrases.count(tested, 'test')}. {ZERO_NOTE}"
        )
        return " ".join([method if tested else "", *self.cautions]).strip()

    def table(self) -> tuple[list[str], list[list[str]]]:
        """Headers and rows of text, for a terminal or a report."""
        text, span = self.statistic.text, self.statistic.span
        headers = ["Score", "n", self.label, "95% interval", "Difference", "95% interval", "p", "Holm's p"]
        rows = []
        for row in self.scores:
            cells = [row.title, f"{row.n:,}", "no value" if row.value is None else text(row.value), span(row.interval)]
            on = "" if row.n_paired in (None, row.n) else f" on {row.n_paired:,}"
            cells.append("" if row.difference is None else text(row.difference, sign=True) + on)
            cells.append(span(row.difference_interval, sign=True))
            bound = (
                "≤\N{NO-BREAK SPACE}" if row.p is not None and row.p <= _least_p() else ""
            )  # no draw fell on the other side
            rows.append(cells + ["" if p is None else f"{bound}{p:.4f}" for p in (row.p, row.p_adjusted)])
        used = [place for place in range(len(headers)) if any(cells[place] for cells in rows)]
        return [headers[place] for place in used], [[cells[place] for place in used] for cells in rows]

    def frame(self) -> pd.DataFrame:
        """A row a score, with the ends of each interval as columns."""
        rows = [
            {"score": row.score, "column": row.column, "claim": row.claim, "n": row.n, "value": row.value}
            | dict(zip(("low", "high"), row.interval or (None, None), strict=True))
            | {"against": self.figure.score.name, "n_paired": row.n_paired, "difference": row.difference}
            | dict(zip(("difference_low", "difference_high"), row.difference_interval or (None, None), strict=True))
            | {"p": row.p, "p_adjusted": row.p_adjusted}
            for row in self.scores
        ]
        frame = pd.DataFrame(rows)
        return frame.astype(dict.fromkeys(frame.columns.drop(["score", "column", "claim", "n", "against"]), float))


def _named(rows: list[Ranked]) -> str:
    return phrases.listing(row.title for row in rows) if len(rows) <= 5 else f"{phrases.spelled(len(rows))} scores"


def ranking_of(ledger: Ledger, against: Figure, resample: bool = True) -> Ranking:
    """Every score that has this figure's statistic, set against it. Without `resample`, nothing is drawn."""
    study, other = against.study, claim_of(ledger, against)
    rows, cautions = [], []
    for score in study.scores:
        if not against.definition.lacks(study, score):
            claim = claim_of(ledger, replace(against, score=score))
            row = Ranked(
                score.name,
                score.column,
                claim.id,
                claim.value,
                interval_of(claim, resample=resample),
                claim.n,
                title=score.label,
            )
            caution = f"{score.label}: {claim.detail}" if claim.value is None else ""
            if score != against.score and not claim.statistic.is_derived:
                with suppress(Undefined):
                    row, caution = _paired(row, claim, other, resample=resample)
            rows.append(row)
            cautions.append(caution)
    if any(row.value is not None and not row.interval and row.n < FEWEST_ROWS for row in rows):
        cautions.append(f"A bootstrap of fewer than {phrases.spelled(FEWEST_ROWS)} patients is far too narrow to give.")
    if sum(row.p is not None for row in rows) * _least_p() >= ALPHA:
        cautions.append(f"With so many scores no adjusted p can fall below {ALPHA}, so go by the intervals.")
    adjusted = holm(np.array([row.p for row in rows], float))
    rows = [row if row.p is None else replace(row, p_adjusted=float(p)) for row, p in zip(rows, adjusted, strict=True)]
    rows.sort(key=lambda row: best_first(ledger[row.claim]))
    return Ranking(tuple(rows), against, other.statistic, tuple(dict.fromkeys(filter(None, cautions))))


def _paired(row: Ranked, claim: Claim, other: Claim, *, resample: bool) -> tuple[Ranked, str]:
    """The row with its difference, and any caution about that."""
    statistic, own = claim.statistic, claim.data.having(other.data.x)
    theirs = replace(own, x=other.data.x)
    row = replace(row, difference=statistic.value(own) - statistic.value(theirs), n_paired=len(own.rows))
    if not resample:
        return row, ""
    found = difference(row.score, statistic, own, theirs, (row.title, other.data.owner))
    p = two_sided_p(found.draws) if found.interval and found.draws is not None else None
    return replace(row, difference_interval=found.interval, p=p), found.caution
