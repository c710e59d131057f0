"""What a study's page and its part of the report open with: the answer in words, and one score's figures."""

from collections.abc import Iterable
from dataclasses import replace

from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.errors import Undefined
from gaia_core.metrics.adjustment import adjusted
from gaia_core.metrics.declared import statistics_of
from gaia_core.metrics.scale import Ends
from gaia_core.studies import benefit
from gaia_core.studies.forest import with_interval
from gaia_core.studies.ids import Estimand
from gaia_core.studies.ranking import Ranking
from gaia_core.studies.subgroups import claim_of, interval_of
from gaia_core.text import phrases


def headline(ledger: Ledger, estimand: Estimand, ranking: Ranking | None) -> str:
    """The answer for the estimand's subgroup: who gains from the treatment, or else how the scores rank."""
    if ranking is None:
        sentences = benefit.sentences(ledger, estimand)
    else:
        sentences = [*_difference(ranking, estimand), *ranking.sentences]
    return " ".join([f"In {estimand.subgroup} alone.", *sentences] if estimand.group else sentences)


def _difference(ranking: Ranking, estimand: Estimand) -> list[str]:
    """Of the chosen score from the one that it is set against, if those are two."""
    row = next((row for row in ranking.scores if row.score == estimand.score.name), None)
    if not row or row.difference is None:
        return []
    lead = with_interval(ranking.statistic, row.difference, row.difference_interval, sign=True)
    other = ranking.estimand.score_title
    return [f"In {ranking.statistic.name.removeprefix('the ')}, {row.title} differs from {other} by {lead}."]


def figures_of(
    ledger: Ledger, estimand: Estimand, is_all: bool = False, resample: bool = True
) -> list[tuple[Claim, Ends | None]]:
    """The score's claims with their intervals: all, or those that a clinical reader looks for on this outcome."""
    figures = []
    for id, statistic in statistics_of(estimand.study, estimand.score).items():
        is_main = statistic.prominence != "other" and statistic.outcome is estimand.definition.outcome
        if is_all or is_main or id == estimand.statistic:
            claim = claim_of(ledger, replace(estimand, statistic=id))
            figures.append((claim, interval_of(claim, resample=resample)))
    return figures


def gaps(claims: Iterable[Claim]) -> list[str]:
    """Why each of these figures that has no value has none. A reason that several share is given once."""
    by_reason: dict[str, list[str]] = {}
    for claim in claims:
        if claim.value is None:
            by_reason.setdefault(claim.detail, []).append(claim.statistic.name)
    return [f"There is no value for {phrases.listing(names, joiner='or')}. {why}" for why, names in by_reason.items()]


def adjustment(ledger: Ledger, estimand: Estimand) -> str:
    """The score's effect with the study's covariates in one model, or why there is none. Empty without covariates."""
    claim = claim_of(ledger, estimand)
    if not claim.data.covariates or not claim.n:
        return ""
    try:
        return adjusted(claim.statistic, claim.data).sentence
    except Undefined as error:
        return f"It is not adjusted for {phrases.listing(map(claim.data.phrase, claim.data.covariates))}. {error}"
