"""What the stress tests add to the ledger: each interval, and the few findings that a reader should meet first."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.stress.alternatives import reference
from gaia_core.audit.stress.suite import Stress


class Worded(Protocol):
    @property
    def sentence(self) -> str: ...


FINDINGS: dict[str, Callable[[Stress], Worded | None]] = {
    "weightiest_group": lambda tests: tests.weightiest_group,
    "nearest_rival": lambda tests: tests.nearest_rival,
    "least_added": lambda tests: tests.least_added,
    "farthest_within": lambda tests: tests.farthest_within,
    "interval": lambda tests: tests.estimate if tests.interval else None,
    "last_yardstick": lambda tests: tests.remarks[-1] if tests.remarks else None,
}


def highlights(ledger: Ledger, most: int = 4) -> list[tuple[str, str]]:
    """The claim and sentence of the first findings that this release has the rows for."""
    wanted = [item for level in ledger.levels for item in level.highlights(ledger.release)]

    def worded() -> Iterator[tuple[str, str]]:
        for item in sorted(wanted, key=lambda item: item.order):
            claim = ledger[item.claim]
            if claim.value is not None and (finding := FINDINGS[item.finding](Stress(claim))):
                yield claim.id, finding.sentence

    return list(islice(worded(), most))


@dataclass(frozen=True)
class Span:
    """A figure's 95% interval, as numbers and as it is shown, and what no skill would reach, with a name for that."""

    ends: tuple[float, float]
    text: str
    reference: tuple[float, str] | None


def spans(claims: Iterable[Claim]) -> dict[str, Span]:
    """The interval of each of these claims that has one, by id."""
    by_id = {}
    for claim in claims:
        if claim.value is not None and (ends := Stress(claim).interval):
            by_id[claim.id] = Span(ends, claim.statistic.span(ends), reference(claim.statistic, claim.data))
    return by_id
