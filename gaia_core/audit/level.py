"""A level is one kind of evidence. It gives its claims' rows, its checks, its lineages and what can be searched for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gaia_core.audit.check import CheckRule, Recomputed
from gaia_core.audit.declaration import Declaration
from gaia_core.audit.lineage import Step, Subject
from gaia_core.files.schema import Table
from gaia_core.metrics.rows import ClaimRows
from gaia_core.release.model import Release
from gaia_core.release.study import Study

Observed = Mapping[str, float]  # each observed column of a table, and how far two values may differ by rounding
Steps = Callable[[Release, Subject], Iterable[Step]]


@dataclass(frozen=True)
class Hit:
    """Something that can be found by `name` or by `more`, and the page and parameters that show it."""

    kind: str
    name: str
    label: str
    page: str
    query: dict[str, str]
    more: str = ""


def _nothing(*_: object) -> tuple[()]:
    return ()


def _no_claim(release: Release, id: str) -> None:
    return None


@dataclass(frozen=True, eq=False)
class Level:
    """All that `audit/` knows of a level. Each function takes the release first."""

    id: str
    title: str
    question: str
    package: str  # levels of one package are listed together, so that a part that a release lacks shows as a gap

    results: Callable[[Release], Mapping[Table, Observed]]  # the tables that can hold its results
    rows: Mapping[str, Callable[[Release, Any], ClaimRows]]  # by a declaration's `rows`, and given its `of`
    claims: Callable[[Release], Iterable[Declaration]]  # those that the ledger lists
    unlisted: Callable[[Release, str], Declaration | None] = _no_claim  # any other, by its id
    is_standalone: Callable[[Release], bool] = lambda release: (
        False
    )  # whether its results here are no part of its package

    studies: Callable[[Release], Iterable[Study]] = _nothing  # whose scores can be ranked
    require_comparable: Callable[[Release, Release], None] = lambda a, b: None  # or else raise `InputError`

    checks: tuple[CheckRule, ...] = ()
    recomputed: Callable[[Release], Iterable[Recomputed]] | None = None

    subjects: Callable[[Release], Iterable[Subject]] = _nothing  # all that has a lineage
    holding: Callable[[Release, str], Iterable[Subject]] = _nothing  # those behind a name such as a slide's
    source: Steps = _nothing  # a lineage starts with these,
    samples: Steps = _nothing  # goes on with these from every level, whoever's the subject is,
    steps: Steps = _nothing  # and ends with these
    search: Callable[[Release], Iterable[Hit]] = _nothing

    def is_in(self, release: Release) -> bool:
        """Whether the release has any of its results."""
        return any(release.has(table) for table in self.results(release))
