"""A study's figures by subgroup: every score in each, and one score's forest plot."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import get_args

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim, Ledger, Status
from gaia_core.audit.stress.within import within
from gaia_core.metrics.declared import statistics_of
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.model import Release
from gaia_core.release.study import Study
from gaia_core.studies.claims import claim_id, reported_figures
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of
from gaia_core.text import phrases

MOST_SUBGROUPS = 200  # of one column, the largest first; any other is reached by its id
FEW_PATIENTS, FEW_OF_A_KIND = 20, 5
EVERYONE = "All patients"
SMALL = (
    f"A small subgroup has fewer than {FEW_PATIENTS} patients, or fewer than {phrases.spelled(FEW_OF_A_KIND)} "
    "responders, non-responders or events."
)


def claim_of(ledger: Ledger, figure: Figure) -> Claim:
    """The claim of one of a study's figures."""
    return ledger[claim_id(ledger.release, figure)]


def interval_of(claim: Claim, *, resample: bool = True) -> Ends | None:
    """A claim's 95% interval. Without `resample`, only one that a formula gives."""
    if claim.value is None or (not resample and claim.statistic.is_bootstrapped):
        return None
    return claim.statistic.interval(claim.data).ends


def best_first(claim: Claim) -> float:
    """A key to sort claims of one statistic by. Those with no value come last."""
    if claim.value is None:
        return np.inf
    return -claim.value if claim.statistic.higher_is_better else claim.value


def _kinds(claim: Claim) -> dict[str, int]:
    """The patients of each kind that the figure needs enough of."""
    return claim.data.outcome.counts(*claim.data.columns[1:])


def is_small(claim: Claim) -> bool:
    """Whether a subgroup has too few patients, or too few of one outcome, to bear much."""
    return claim.n < FEW_PATIENTS or any(n < FEW_OF_A_KIND for n in _kinds(claim).values())


def remark_on(claim: Claim) -> str:
    """For example "16 patients, with 3 responders and 13 non-responders: too few to tell much."."""
    kinds = phrases.listing(phrases.count(n, kind) for kind, n in _kinds(claim).items())
    size = f"{claim.n_text}, with {kinds}" if kinds and claim.n else claim.n_text
    return f"{size}: too few to tell much." if claim.value is not None and is_small(claim) else f"{size}."


def _lack(claim: Claim) -> str:
    """Why a figure has no value, in a few words."""
    if claim.value is not None:
        return ""
    if not claim.n:
        return "no patient has these values"
    return next((f"no {kind}" for kind, n in _kinds(claim).items() if not n), "no value")


def main_group(release: Release, study: Study) -> str:
    """The group column that most of the reported figures are about, or else the first."""
    reported = Counter(figure.group for figure in reported_figures(release).values() if figure.study.name == study.name)
    return max(study.groups, key=reported.__getitem__)


def reported_summary(ledger: Ledger, study: Study) -> str:
    """For example "Of its 2,080 reported figures, 2,079 reproduce and 1 differs."."""
    ids = [id for id, figure in reported_figures(ledger.release).items() if figure.study.name == study.name]
    counts = Counter(ledger[id].status for id in ids)
    if counts["reproduced"] == len(ids) > 1:
        return f"All {len(ids):,} of its reported figures reproduce."
    verbs = {"reproduced": ("reproduces", "reproduce"), "differs": ("differs", "differ")}
    parts = [
        phrases.count(counts[status], *verbs.get(status, (f"is {status}", f"are {status}")))
        for status in get_args(Status)
        if counts[status]
    ]
    return f"Of its {phrases.count(len(ids), 'reported figure')}, {phrases.listing(parts)}." if ids else ""


def reported_statistics(release: Release, study: Study, group: str) -> list[str]:
    """The statistics that are reported for any subgroup by this column."""
    figures = reported_figures(release).values()
    return list(dict.fromkeys(f.statistic for f in figures if (f.study.name, f.group) == (study.name, group)))


def _largest(release: Release, study: Study, group: str) -> dict[str, int]:
    return dict(islice(patients_of(release, study).subgroups[group].items(), MOST_SUBGROUPS))


def by_subgroup(ledger: Ledger, study: Study, statistic: str, group: str) -> pd.DataFrame:
    """A row for each score from the best down, on all patients (whose `subgroup` is "") and then in each subgroup."""
    sizes = {"": len(patients_of(ledger.release, study))} | _largest(ledger.release, study, group)
    figures = (Figure(study, score, statistic) for score in study.scores if statistic in statistics_of(study, score))
    cells = []
    for pooled in sorted(figures, key=lambda figure: best_first(claim_of(ledger, figure))):
        for value, size in sizes.items():
            claim = claim_of(ledger, replace(pooled, group=group, value=value) if value else pooled)
            cells.append(
                {
                    "score": pooled.score.name,
                    "column": pooled.score.label,
                    "subgroup": value,
                    "heading": f"{value or EVERYONE} ({size:,})",
                    "claim": claim.id,
                    "n": claim.n,
                    "small": is_small(claim),
                    "value": claim.value,
                    "text": claim.value_text,
                    "reported": claim.reported_text,
                    "status": claim.status,
                    "remark": _lack(claim),
                }
            )
    return pd.DataFrame(cells)


def perfect_score_warning(cells: pd.DataFrame, statistic: Statistic) -> str:
    """Names the cells of `by_subgroup` in which a score orders every pair rightly, though they are not small."""
    perfect = cells[(cells["value"] == 1) & ~cells["small"]]
    if not statistic.counts_pairs or perfect.empty:
        return ""
    named = (f"{cell.column} in {cell.subgroup or EVERYONE.lower()} (n = {cell.n:,})" for cell in perfect.itertuples())
    return (
        f"{phrases.capital(statistic.name)} is exactly 1 for {phrases.listing(named, 4)}. "
        "The rows cannot show whether a score was fitted to those patients."
    )


@dataclass(frozen=True)
class Row:
    """One line of a forest plot. `lack` says why it has no value."""

    name: str
    claim: str
    n: int
    value: float | None
    interval: Ends | None
    remark: str = ""
    lack: str = ""
    is_small: bool = False


@dataclass(frozen=True, eq=False)
class Forest:
    """One score's figure in each subgroup, and then in `totals` pooled and within the groups."""

    title: str
    subgroups: tuple[Row, ...]
    totals: tuple[Row, ...]
    sentences: tuple[str, ...]
    statistic: Statistic = field(repr=False)

    @property
    def pooled(self) -> Row:
        return self.totals[0]

    @property
    def notes(self) -> list[str]:
        """What the picture needs said about its rows."""
        notes = [SMALL] if any(row.is_small for row in self.subgroups) else []
        if self.statistic.is_bootstrapped and any(r.is_small and r.interval for r in self.subgroups):
            notes.append("Its bootstrap interval tends to be too narrow.")
        if self.pooled.interval and any(row.value is not None and not row.interval for row in self.subgroups):
            notes.append("Where a line is missing, there are too few patients to resample.")
        return notes

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"subgroup": row.name, "claim": row.claim, "n": row.n, "value": row.value}
            | dict(zip(("low", "high"), row.interval or (np.nan, np.nan), strict=True))
            | {"remark": row.remark}
            for row in (*self.subgroups, *self.totals)
        )


def forest_of(ledger: Ledger, pooled: Figure, group: str, resample: bool = True) -> Forest:
    """The forest plot of a pooled figure. Without `resample`, whatever needs draws is left out."""

    def row(name: str, claim: Claim) -> Row:
        ends, small = interval_of(claim, resample=resample), claim.value is not None and is_small(claim)
        return Row(name, claim.id, claim.n, claim.value, ends, remark_on(claim), _lack(claim), small)

    whole = claim_of(ledger, pooled)
    values = _largest(ledger.release, pooled.study, group)
    rows = [row(value, claim_of(ledger, replace(pooled, group=group, value=value))) for value in values]
    totals, sentences = [row("Pooled", whole)], [_spread(whole, rows, group)]
    if whole.value is not None and not whole.statistic.is_derived:
        name, n = f"Within {group}", int(np.sum(whole.data.rows[group] != ""))
        totals.append(Row(name, whole.id, n, None, None, lack="resampling"))
        if resample:
            found = within(whole.statistic, whole.data, group)
            totals[1] = Row(name, whole.id, n, found.value, found.interval, lack="no value")
            sentences.append(f"Pooled, it is {whole.value_text}. {found.sentence}")
    return Forest(whole.title, tuple(rows), tuple(totals), tuple(sentences), whole.statistic)


def _spread(whole: Claim, rows: list[Row], group: str) -> str:
    known = sorted((row for row in rows if row.value is not None), key=lambda row: row.value or 0)
    subject = f"{whole.statistic.name} of {whole.data.owner}"
    if not known:
        return f"In no subgroup by {group} does {subject} have a value."
    low, high = (
        f"{whole.statistic.text(row.value)} ({row.name}, {phrases.count(row.n, 'patient')})"
        for row in (known[0], known[-1])
    )
    if len(known) == 1:
        return f"By {group}, {subject} has a value in one subgroup: {low}."
    return f"By {group}, {subject} runs from {low} to {high}."
