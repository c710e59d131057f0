"""A release at a glance: one conclusion for each level, and each listed figure's interval and verdict."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from gaia_core import progress
from gaia_core.audit.ledger import Claim, Ledger, listed, summary
from gaia_core.audit.stress.alternatives import reference
from gaia_core.audit.stress.analyses import Analyses
from gaia_core.audit.verdict import Verdict, verdict
from gaia_core.metrics.scale import Ends
from gaia_core.text import phrases

MOST_WHOLE = 30  # figures of a level that are all shown
MOST_TROUBLED = 12  # of a level that has more, only the featured ones and this many that are not reproduced
TROUBLED = ("differs", "unavailable")


@dataclass(frozen=True)
class Tested:
    """`line` is what no skill would reach, with a name for that."""

    interval: Ends | None
    line: tuple[float, str] | None
    verdict: Verdict


def tested(every: Iterable[Analyses]) -> dict[str, Tested]:
    """By claim id."""
    return {
        tests.claim.id: Tested(tests.interval, reference(tests.statistic, tests.data), verdict(tests))
        for tests in progress.steps(list(every))
    }


def shown(ledger: Ledger) -> tuple[Claim, ...]:
    """The claims to show: none that has neither a value nor a reported figure, and few of a level that has many."""
    claims = [claim for claim in listed(ledger)[0] if claim.value is not None or claim.figure]
    kept = set(leading(ledger))
    for level in ledger.levels:
        of_level = [claim for claim in claims if claim.declared.level == level.id]
        if len(of_level) > MOST_WHOLE:
            troubled = [claim for status in TROUBLED for claim in of_level if claim.status == status]
            of_level = [*ledger.featured(), *troubled[:MOST_TROUBLED]]
        kept |= set(of_level)
    return tuple(claim for claim in claims if claim in kept)


def leading(ledger: Ledger) -> list[Claim]:
    """The one claim that speaks for each level, or for each study of a level that has its own in the manifest.

    It is the one that is declared to lead, unless that has no value and another has.
    """
    candidates: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    studies = {study.name for study in ledger.release.manifest.studies}
    for claim in ledger.featured():
        if not claim.declared.baseline and (claim.value is not None or claim.figure):
            candidates[claim.declared.level, claim.data.cohort if claim.data.cohort in studies else ""].append(claim)

    def precedence(claim: Claim) -> tuple[bool, bool]:
        return claim.value is None, not (claim.declared.leads or claim.statistic.is_interaction)

    return [min(claims, key=precedence) for claims in candidates.values()]


def heading(ledger: Ledger, claim: Claim) -> str:
    """What a leading claim speaks for."""
    studies = {study.name: study.label for study in ledger.release.manifest.studies}
    level = next(level for level in ledger.levels if level.id == claim.declared.level)
    return studies.get(claim.data.cohort, level.title)


def unlisted(ledger: Ledger, claims: Collection[Claim]) -> str:
    """A sentence that counts the figures that are not among these."""
    among = set(claims)
    rest = {id: claim for id, claim in ledger.items() if claim not in among}
    return f"Not listed: {phrases.count(len(rest), 'more figure')}, {summary(rest)}." if rest else ""
