"""What the stress tests add to the ledger: each interval, and the few findings that a reader should meet first."""

from collections.abc import Callable, Iterator
from itertools import islice

from gaia_core.claims.ledger import Ledger
from gaia_core.claims.stress.suite import Stress


def _weightiest_group(tests: Stress) -> str:
    found = [tests.influence(by) for by in tests.groups if tests.influence(by).ends]
    return max(found, key=lambda item: abs(item.rows["change"][0])).sentence if found else ""


def _nearest_rival(tests: Stress) -> str:
    return min(tests.differences, key=lambda item: item.difference).sentence if tests.differences else ""


def _interval(tests: Stress) -> str:
    return tests.estimate.sentence if tests.interval else ""


def _last_remark(tests: Stress) -> str:
    return tests.remarks[-1][2] if tests.remarks else ""


_CANDIDATES: tuple[tuple[str, Callable[[Stress], str]], ...] = (
    ("cohort.pearson", _weightiest_group),
    ("cohort.pearson", _nearest_rival),
    ("crc.auc", _interval),
    ("biology.ko_pass_rate", _last_remark),
    ("cohort.pearson", _interval),
    ("biology.ko_pass_rate", _weightiest_group),
    ("cscc.auc", _interval),
    ("crc.best_cosine", _last_remark),
    ("crc.panel_auc", _interval),
    ("biology.ko_median_decreased", _interval),
)


def highlights(ledger: Ledger, most: int = 3) -> list[tuple[str, str]]:
    """The claim and sentence of the first findings that this release has the rows for."""

    def found() -> Iterator[tuple[str, str]]:
        for id, finding in _CANDIDATES:
            if ledger[id].value is not None and (sentence := finding(Stress(ledger[id]))):
                yield id, sentence

    return list(islice(found(), most))


def interval_texts(ledger: Ledger) -> dict[str, str]:
    """The 95% interval of each claim that has one, as it is shown."""
    found = {id: Stress(claim).interval for id, claim in ledger.items() if claim.value is not None}
    return {id: ledger[id].statistic.span(ends) for id, ends in found.items() if ends}
