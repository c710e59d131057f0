"""A study's scores ranked by one statistic. Each is set against one of them, or a ratio against no effect."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from gaia_core import progress
from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.stress.alternatives import ZERO_NOTE, Difference, difference
from gaia_core.errors import Undefined
from gaia_core.metrics.discrimination import reversal_hint
from gaia_core.metrics.multiple import benjamini_hochberg, holm
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.study import Score
from gaia_core.studies.ids import Estimand
from gaia_core.studies.subgroups import claim_of
from gaia_core.text import phrases
from gaia_core.text.notebook import result_html

ALPHA = 0.05
MOST_NAMED = 5  # scores, in one sentence
PROGNOSTIC = "This pools the arms, so it does not say who benefits from the treatment. The interaction does."


@dataclass(frozen=True)
class Ranked:
    """One score. `difference` is its value less the other's, on the `n_paired` patients who have both.

    `p` is two-sided: of that difference, or of a ratio against no effect.
    """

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
    estimand: Estimand = field(repr=False)  # of the score that the others are set against
    statistic: Statistic = field(repr=False)
    method: str = field(repr=False)  # how the intervals and tests were worked out, and what limits them
    least_p: float = field(repr=False)  # that the bootstrap can give
    mark: str = field(repr=False)  # its release's

    def _repr_html_(self) -> str:
        headers, rows = self.table()
        mark = f"{phrases.capital(self.mark)}. " if self.mark else ""
        return result_html(mark + " ".join(self.sentences), pd.DataFrame(rows, columns=headers), [self.method])

    @property
    def label(self) -> str:
        return self.estimand.definition.title

    @property
    def is_paired(self) -> bool:
        return any(row.difference is not None for row in self.scores)

    @property
    def _distinct(self) -> list[Ranked]:
        """One row for the scores that are the same figure."""
        return list({row.title: row for row in self.scores}.values())

    @property
    def sentences(self) -> list[str]:
        """Which score leads, which can be told from the other score or from no effect, and which may be reversed."""
        tests = self._effects() if self.statistic.is_fitted else self._contests()
        if self.estimand.study.arm:
            advice = "" if self.statistic.compares_arms else PROGNOSTIC
        else:
            advice = reversal_hint([row.title for row in self._distinct if self.statistic.is_reversed(row.interval)])
        return list(filter(None, [self._leader(), tests, advice]))

    def _leader(self) -> str:
        (best, *others), statistic = self._distinct, self.statistic
        if best.value is None:
            return f"No score has a value of {statistic.name}."
        span = f" (95%: {statistic.span(best.interval)})" if best.interval else ""
        figure = f"{statistic.text(best.value)}{span}, on {phrases.count(best.n, 'patient')}"
        if not others:
            return f"{phrases.capital(statistic.name)} of {best.title} is {figure}."
        most = "most favourable" if statistic.is_fitted else "highest" if statistic.higher_is_better else "lowest"
        level = [row.title for row in others if row.value == best.value]
        tie = f" It is tied with {phrases.listing(level, 4)}." if level else ""
        name = statistic.name.removeprefix("the ")
        return f"Of {phrases.spelled(len(others) + 1)} scores, {best.title} has the {most} {name}: {figure}.{tie}"

    def _effects(self) -> str:
        p = {row: (row.p, row.p_adjusted) for row in self._distinct if row.p is not None and row.p_adjusted is not None}
        if len(p) < 2:
            return "".join(f"Its two-sided p is {phrases.precise(alone)}." for alone, _ in p.values())
        below = sum(alone < ALPHA for alone, _ in p.values())
        count = {0: "None has", 1: "One has"}.get(below, f"{phrases.capital(phrases.spelled(below))} have")
        if standing := [row for row in p if row.is_told_apart]:
            outcome = f"{_named(standing)} still {'does' if len(standing) == 1 else 'do'}"
        else:
            least = phrases.precise(min(adjusted for _, adjusted in p.values()))
            outcome = f"{'none does, and ' if below else ''}the least p is {least}"
        return f"{count} p below {ALPHA}. After Benjamini and Hochberg's adjustment for {len(p):,} tests, {outcome}."

    def _contests(self) -> str:
        tested = [row for row in self._distinct if row.p_adjusted is not None]
        other = next(row.title for row in self.scores if row.score == self.estimand.score.name)
        if not tested:
            return ""
        sides = {
            "higher than": [row for row in tested if row.is_told_apart and (row.difference or 0) > 0],
            "lower than": [row for row in tested if row.is_told_apart and (row.difference or 0) < 0],
        }
        parts = [
            f"{_named(rows)} {'is' if len(rows) == 1 else 'are'} {side} {other}" for side, rows in sides.items() if rows
        ]
        if level := [row for row in tested if not row.is_told_apart]:
            parts.append(f"{_named(level)} cannot be told from {'it' if parts else other}")
        start = "After Holm's adjustment" if len(tested) > 1 else "On the same patients"
        return f"{start}, {'; '.join(parts)}."

    def table(self) -> tuple[list[str], list[list[str]]]:
        """Headers and rows of text, for a terminal or a report."""
        text, span = self.statistic.text, self.statistic.span
        adjusted = "Adjusted p (BH)" if self.statistic.is_fitted else "Holm's p"
        headers = ["Score", "n", self.label, "95% interval", "Difference", "95% interval", "p", adjusted]
        rows = []
        for row in self.scores:
            cells = [row.title, f"{row.n:,}", "no value" if row.value is None else text(row.value), span(row.interval)]
            on = "" if row.n_paired in (None, row.n) else f" on {row.n_paired:,}"
            cells.append("" if row.difference is None else text(row.difference, sign=True) + on)
            cells.append(span(row.difference_interval, sign=True))
            rows.append(cells + [_p_text(p, is_bound=row.p == self.least_p) for p in (row.p, row.p_adjusted)])
        used = [place for place in range(len(headers)) if any(cells[place] for cells in rows)]
        return [headers[place] for place in used], [[cells[place] for place in used] for cells in rows]

    def frame(self) -> pd.DataFrame:
        """A row a score, with the ends of each interval as columns."""
        rows = [
            {"score": row.score, "column": row.column, "claim": row.claim, "n": row.n, "value": row.value}
            | dict(zip(("low", "high"), row.interval or (None, None), strict=True))
            | {"against": self.estimand.score.name, "n_paired": row.n_paired, "difference": row.difference}
            | dict(zip(("difference_low", "difference_high"), row.difference_interval or (None, None), strict=True))
            | {"p": row.p, "p_adjusted": row.p_adjusted}
            for row in self.scores
        ]
        frame = pd.DataFrame(rows)
        return frame.astype(dict.fromkeys(frame.columns.drop(["score", "column", "claim", "n", "against"]), float))


def _p_text(p: float | None, *, is_bound: bool) -> str:
    """A bound is the least p that the draws can give: none fell on the other side."""
    if p is None:
        return ""
    return f"≤\N{NO-BREAK SPACE}{p:.4f}" if is_bound else f"{p:.4f}" if p >= 0.0001 else "<\N{NO-BREAK SPACE}0.0001"


def _named(rows: list[Ranked]) -> str:
    if len(rows) > MOST_NAMED:
        return f"{phrases.spelled(len(rows))} scores"
    return phrases.listing(row.title for row in rows)


def _titles(statistic: Statistic, scores: list[Score]) -> dict[str, str]:
    """Thresholds of one column share a title where they are one figure, and otherwise each goes by its threshold."""
    form = statistic.form
    figures = {score.name: (score.column, score.sign, form.calls(score) and form.header(score)) for score in scores}
    titles: dict[object, str] = {}
    uses = Counter(score.column for score in scores)
    for score in scores:
        is_shared = uses[score.column] > 1 and not score.title
        titles.setdefault(figures[score.name], form.header(score) if is_shared else score.label)
    repeats = Counter(titles.values())
    return {
        score.name: title if repeats[title := titles[figures[score.name]]] == 1 else f"{title} ({score.name})"
        for score in scores
    }


def ranking_of(ledger: Ledger, against: Estimand, resample: bool = True) -> Ranking:
    """Every score that has this figure's statistic, set against it. Without `resample`, nothing is drawn."""
    against = replace(against, statistic=against.definition.ranked_as)
    other = claim_of(ledger, against)
    statistic = other.statistic
    scores = [score for score in against.study.scores if not statistic.lacks(against.study, score)]
    titles = _titles(statistic, scores)
    rows, merits, methods, cautions = [], {}, [], []
    differences: list[Difference] = []
    for score in progress.steps(scores):
        claim, title = claim_of(ledger, replace(against, score=score)), titles[score.name]
        row = Ranked(score.name, score.column, claim.id, claim.value, None, claim.n, title=title)
        merits[score.name] = -np.inf if claim.value is None else claim.statistic.scale.merit(claim.value)
        if claim.value is None:
            cautions.append(f"{title}: {claim.detail}")
        elif resample or not statistic.takes_draws(claim.data):
            interval = statistic.interval(claim.data)
            row = replace(row, interval=interval.ends, p=statistic.p(claim.data))
            methods.append(f"Intervals are by {interval.method}." if interval.ends else interval.sentence)
        if statistic.is_paired and score.column != against.score.column:
            with suppress(Undefined):
                row, paired = _paired(row, claim, other, resample=resample)
                differences += filter(None, [paired])
        rows.append(row)
    rows = sorted(_with_adjusted_p(rows, statistic), key=lambda row: -merits[row.score])
    least_p = max((paired.least_p for paired in differences), default=0.0)
    if statistic.is_fitted:
        methods.append(_effects_method(ledger, rows))
    else:
        methods += _differences_method(rows, differences, titles[against.score.name], least_p)
    if len(cautions) > MOST_NAMED:
        cautions[MOST_NAMED:] = [f"{phrases.count(len(cautions) - MOST_NAMED, 'more score')} have no value."]
    method = " ".join(dict.fromkeys(filter(None, methods + cautions)))
    return Ranking(tuple(rows), against, statistic, method, least_p, ledger.release.mark)


def _paired(row: Ranked, claim: Claim, other: Claim, *, resample: bool) -> tuple[Ranked, Difference | None]:
    """The row with its difference from the other score."""
    statistic, shared = claim.statistic, claim.data.having(other.data.x)
    rival = replace(shared, x=other.data.x)
    row = replace(row, n_paired=len(shared.rows))
    if not resample:
        return replace(row, difference=statistic.value(shared) - statistic.value(rival)), None
    paired = difference(row.score, statistic, shared, rival, (row.title, other.data.owner))
    return replace(row, difference=paired.difference, difference_interval=paired.interval, p=paired.p), paired


def _with_adjusted_p(rows: list[Ranked], statistic: Statistic) -> list[Ranked]:
    """Scores that are one figure count as one test."""
    tests = {row.title: row.p for row in rows if row.p is not None}
    adjust = benjamini_hochberg if statistic.is_fitted else holm
    adjusted = dict(zip(tests, adjust(np.array(list(tests.values()), float)).tolist(), strict=True))
    return [replace(row, p_adjusted=adjusted.get(row.title)) for row in rows]


def _effects_method(ledger: Ledger, rows: list[Ranked]) -> str:
    claims = {row.title: ledger[row.claim] for row in rows if row.p is not None}
    if not claims:
        return ""
    method = (
        f"Each p is two-sided, and Benjamini and Hochberg's adjustment is for {phrases.count(len(claims), 'test')}."
    )
    drifting = [title for title, claim in claims.items() if claim.statistic.caution(claim.data)]
    return method + (f" The hazards are not proportional for {phrases.listing(drifting)}." if drifting else "")


def _differences_method(rows: list[Ranked], differences: list[Difference], other: str, least_p: float) -> list[str]:
    cautions = [paired.caution for paired in differences]
    if not (tests := len({row.title for row in rows if row.p is not None})):
        return cautions
    methods = phrases.listing(dict.fromkeys(paired.method for paired in differences if paired.method), joiner="or")
    if tests * least_p >= ALPHA:
        cautions.append(f"With so many scores no adjusted p can fall below {ALPHA}, so go by the intervals.")
    floor = f", so no p is below {least_p:.4f}" if least_p else ""
    source = f" Its interval and two-sided p come from {methods}{floor}." if methods else ""
    method = (
        f"A difference is the score's value less that of {other}, on the patients who have both.{source} "
        f"Holm's adjustment is for {phrases.count(tests, 'test')}."
    )
    return [method, ZERO_NOTE, *cautions]
