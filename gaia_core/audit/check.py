"""The result of checking a release against itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from gaia_core.files.schema import Table
from gaia_core.release.model import Release
from gaia_core.text import phrases

CheckStatus = Literal["pass", "gap", "fail"]
_COLUMNS = ["status", "id", "problem", "file", "line"]


@dataclass(frozen=True, eq=False)
class Check:
    """A `gap` means that something is absent, and a `fail` that the release contradicts itself.

    `rows` lists the rows concerned, with columns `status, id, problem, file, line`.
    """

    id: str
    status: CheckStatus
    detail: str
    rows: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_COLUMNS), repr=False)
    title: str = field(default="", repr=False)  # its rule's


@dataclass(frozen=True)
class CheckRule:
    """A check apart from any release. Checks are listed by their `order`.

    One that says when it `applies` is run then and only then. Any other is run where its level is listed.
    """

    order: int
    id: str
    title: str
    run: Callable[[Release], Check]
    applies: Callable[[Release], bool] | None = None


def findings(
    release: Release, table: Table, status: CheckStatus, ids: pd.Series, problem: str | Iterable[str]
) -> pd.DataFrame:
    """What is wrong with some rows of a table. `ids` names them, and is indexed as the table is."""
    if ids.empty:
        return pd.DataFrame(columns=_COLUMNS)
    places = release.data[table.name].places.loc[ids.index]
    problems = problem if isinstance(problem, str) else list(problem)
    return places.assign(status=status, id=ids.to_numpy(), problem=problems)[_COLUMNS]


def gather(found: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Findings as one table, failures first."""
    parts = [part for part in found if len(part)]
    rows = pd.concat(parts) if parts else pd.DataFrame(columns=_COLUMNS)
    return rows.sort_values("status", kind="stable", ignore_index=True)


def conclude(check: str, found: Iterable[pd.DataFrame], summary: str) -> Check:
    """The check that these findings amount to. A failure's detail names the first rows at fault."""
    rows = gather(found)
    failed = rows[rows["status"] == "fail"]
    if failed.empty:
        return Check(check, "gap" if len(rows) else "pass", summary, rows)
    first = [f"{row.file}, line {row.line}, {row.id}: {row.problem}" for row in failed.head(3).itertuples()]
    more = [f"And {len(failed) - 3:,} more."] if len(failed) > 3 else []
    return Check(check, "fail", " ".join([f"{phrases.count(len(failed), 'contradiction')}.", *first, *more]), rows)


def absent(check: str, release: Release, *tables: Table) -> Check | None:
    """A gap, if any of these tables is absent."""
    return Check(check, "gap", sentence) if (sentence := release.absence(*tables)) else None


@dataclass(frozen=True, eq=False)
class Recomputed:
    """A stored column beside what its inputs give, indexed as its table is. NaN is not compared."""

    table: Table
    column: str
    values: pd.Series
    tolerance: float | None = None  # by default, the digits that each value was stored to
