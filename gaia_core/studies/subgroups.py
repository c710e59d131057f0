"""A study's figures by subgroup."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import get_args

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim, Ledger, Status
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.model import Release
from gaia_core.release.study import Study
from gaia_core.studies.claims import claim_id, reported_figures
from gaia_core.studies.ids import Estimand, distinct_scores
from gaia_core.studies.patients import patients_of
from gaia_core.text import phrases

MOST_SUBGROUPS = 200  # of one column, the largest first; any other is reached by its id
FEW_PATIENTS, FEW_OF_A_KIND = 20, 5
EVERYONE = "All patients"
SMALL = (
    f"A small subgroup has fewer than {FEW_PATIENTS} patients, or fewer than {phrases.spelled(FEW_OF_A_KIND)} "
    "responders, non-responders or events."
)


def claim_of(ledger: Ledger, estimand: Estimand) -> Claim:
    """The claim of one of a study's figures."""
    return ledger[claim_id(ledger.release, estimand)]


def interval_of(claim: Claim, *, resample: bool = True) -> Ends | None:
    """A claim's 95% interval. Without `resample`, only one that a formula gives."""
    if claim.value is None or (not resample and claim.statistic.takes_draws(claim.data)):
        return None
    return claim.statistic.interval(claim.data).ends


def best_first(claim: Claim) -> float:
    """A key to sort claims of one statistic by. Those with no value come last."""
    if claim.value is None:
        return np.inf
    return -claim.statistic.scale.merit(claim.value)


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


def lack_of(claim: Claim) -> str:
    """Why a figure has no value, in a few words."""
    if claim.value is not None:
        return ""
    if not claim.n:
        return "no data"
    return next((f"no {kind}" for kind, n in _kinds(claim).items() if not n), "no value")


def main_group(release: Release, study: Study) -> str:
    """The group column that most of the reported figures are about, or else the first."""
    reported = Counter(
        estimand.group for estimand in reported_figures(release).values() if estimand.study.name == study.name
    )
    return max(study.groups, key=reported.__getitem__)


def reported_claims(ledger: Ledger, study: Study) -> list[Claim]:
    """The claims of one study that have a reported figure."""
    return [
        ledger[id] for id, estimand in reported_figures(ledger.release).items() if estimand.study.name == study.name
    ]


def reported_summary(ledger: Ledger, study: Study) -> str:
    """For example "Of its 2,080 reported figures, 2,079 reproduce and 1 differs."."""
    claims = reported_claims(ledger, study)
    counts = Counter(claim.status for claim in claims)
    if counts["reproduced"] == len(claims) > 1:
        return f"All {len(claims):,} of its reported figures reproduce."
    verbs = {"reproduced": ("reproduces", "reproduce"), "differs": ("differs", "differ")}
    parts = [
        phrases.count(counts[status], *verbs.get(status, (f"is {status}", f"are {status}")))
        for status in get_args(Status)
        if counts[status]
    ]
    return f"Of its {phrases.count(len(claims), 'reported figure')}, {phrases.listing(parts)}." if claims else ""


def reported_statistics(release: Release, study: Study, group: str) -> list[str]:
    """The statistics that are reported for any subgroup by this column."""
    figures = reported_figures(release).values()
    return list(dict.fromkeys(f.statistic for f in figures if (f.study.name, f.group) == (study.name, group)))


def largest_subgroups(release: Release, study: Study, group: str) -> dict[str, int]:
    """The size of each subgroup that is listed."""
    return dict(islice(patients_of(release, study).subgroups[group].items(), MOST_SUBGROUPS))


def by_subgroup(ledger: Ledger, study: Study, statistic: str, group: str) -> pd.DataFrame:
    """A row for each score from the best down, on all patients (whose `subgroup` is "") and then in each subgroup."""
    sizes = {"": len(patients_of(ledger.release, study))} | largest_subgroups(ledger.release, study, group)
    estimands = (Estimand(study, score, statistic) for score in distinct_scores(study, STATISTICS[statistic]))
    cells = []
    for pooled in sorted(estimands, key=lambda estimand: best_first(claim_of(ledger, estimand))):
        for value, size in sizes.items():
            claim = claim_of(ledger, replace(pooled, group=group, value=value) if value else pooled)
            cells.append(
                {
                    "score": pooled.score.name,
                    "column": pooled.score_title,
                    "subgroup": value,
                    "heading": f"{value or EVERYONE} ({size:,})",
                    "claim": claim.id,
                    "n": claim.n,
                    "small": is_small(claim),
                    "value": claim.value,
                    "merit": -best_first(claim) if claim.value is not None else np.nan,
                    "text": claim.value_text,
                    "reported": claim.reported_text,
                    "status": claim.status,
                    "remark": lack_of(claim),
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
