"""Each reported figure beside the value that the rows give."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, get_args

import pandas as pd

from gaia_core.audit.check import Check
from gaia_core.audit.checking import run_checks
from gaia_core.audit.declaration import Declaration
from gaia_core.audit.level import Level
from gaia_core.errors import InputError, Problem, Undefined
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.manifest import FILE, Origin
from gaia_core.release.model import Release
from gaia_core.release.reported import Reported
from gaia_core.text import phrases
from gaia_core.text.notebook import result_html

MOST_OTHERS = 30

Status = Literal["reproduced", "consistent", "differs", "unavailable", "computed"]
MEANINGS: dict[Status, str] = {
    "reproduced": "The rows give the reported figure, at its precision and on its number of rows.",
    "consistent": "Equal, but resting on an inference of ours or on stored scores whose inputs are absent.",
    "differs": "The rows give another figure, or there is another number of them.",
    "unavailable": "The rows that it needs are absent.",
    "computed": "Computed from the rows. This release reports no such figure.",
}


@dataclass(frozen=True, eq=False)
class Claim:
    """One figure. Public: `id`, `title`, `value`, `n`, `status`, `detail`, `reported`, `rows` and `left_out`."""

    id: str
    value: float | None
    n: int
    status: Status
    detail: str  # why it has that status
    figure: Reported | None = field(repr=False)
    declared: Declaration = field(repr=False)
    statistic: Statistic = field(repr=False)
    data: ClaimRows = field(repr=False)
    qualification: str = field(repr=False)
    release: Release = field(repr=False)

    def _repr_html_(self) -> str:
        headline = f"{self.title}, in {self.release.label}: {self.value_text} on {self.n_text}"
        return result_html(headline, self.data.rows, [self.detail, self.qualification])

    @property
    def origins(self) -> tuple[Origin, ...]:
        """The files that its rows came from."""
        return tuple(origin for table in self.data.tables for origin in self.release.origins(table))

    @property
    def title(self) -> str:
        return self.declared.title

    @property
    def reported(self) -> float | None:
        """The reported figure, with a rate or p as a fraction."""
        return self.figure.value if self.figure else None

    @property
    def rows(self) -> pd.DataFrame:
        """The rows that enter the figure."""
        return self.data.rows.copy()

    @property
    def left_out(self) -> pd.DataFrame:
        """The rows that do not, each with its reason."""
        return self.data.left_out.copy()

    @property
    def value_text(self) -> str:
        """The value with its unit."""
        if self.value is None:
            return "no value"
        return self.statistic.text(self.value) + (" points" if self.statistic.scale.unit == "points" else "")

    @property
    def reported_text(self) -> str:
        """The reported figure as written, with the decimal value of a fraction."""
        if not self.figure:
            return "none"
        decimal = f" = {self.statistic.text(self.reported)}" if "/" in self.figure.text else ""
        return self.figure.shown.replace("-", "−") + decimal

    @property
    def n_text(self) -> str:
        return phrases.count(self.n, self.data.noun)


class Ledger(Mapping[str, Claim]):
    """A release's claims by id, and its `checks` by id. Each is worked out when it is first asked for.

    A level may also answer to ids that are not listed, such as that of a study's subgroup.
    """

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, release: Release, levels: Sequence[Level], every_level: Collection[Level]) -> None:
        self.release, self.levels, self._every_level = release, levels, every_level
        builders = {level.id: level.rows for level in levels}
        self.declarations = {declared.id: declared for level in self.levels for declared in level.claims(release)}
        if unknown := [id for id in release.manifest.reported if id not in self.declarations]:
            raise InputError(Problem(f"{unknown[0]} is not a claim.", FILE, column="reported"))
        self._rows = cache(lambda level, rows, of: builders[level][rows](release, of))
        self._claim = cache(lambda declared: judge(release, declared, self.rows_of(declared)))

    def __getitem__(self, id: str) -> Claim:
        try:
            return self._claim(self.declaration(id))
        except _NoClaim:
            raise KeyError(id) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self.declarations)

    def __len__(self) -> int:
        return len(self.declarations)

    def __repr__(self) -> str:
        return f"<Ledger of {self.release.name!r}: {summary(self)}>"

    def _repr_html_(self) -> str:
        claims, unlisted = listed(self)
        rows = [
            (claim.id, claim.title, claim.reported_text, claim.value_text, claim.n, claim.status) for claim in claims
        ]
        table = pd.DataFrame(rows, columns=["Claim", "Figure", "Reported", "Recomputed", "n", "Status"])
        return result_html(f"{self.release.label}: {summary(self)}", table, [unlisted])

    @cached_property
    def checks(self) -> dict[str, Check]:
        return run_checks(self.release, self.levels, self._every_level)

    def declaration(self, id: str) -> Declaration:
        """What the claim of this id is. Raises `InputError`, with what is wrong or what is near, if there is none."""
        if id in self.declarations:
            return self.declarations[id]
        try:
            for level in self.levels:
                if declared := level.unlisted(self.release, id):
                    return self.declarations.get(declared.id, declared)
        except InputError as error:
            raise _NoClaim(error.problems) from None
        known = [declared.id for declared in self.declarations.values() if declared.headline]
        near = difflib.get_close_matches(id.lower(), known) or known
        raise _NoClaim(f"{id} is not a claim. Try {phrases.listing(near, 20, 'or')}.")

    def rows_of(self, declared: Declaration) -> ClaimRows:
        """The rows that enter a claim. Claims on the same rows get the same object."""
        return self._rows(declared.level, declared.rows, declared.of)

    def headlines(self) -> list[Claim]:
        """The claims to list for a reader. The others can be thousands, and are only counted."""
        return [self[id] for id, declared in self.declarations.items() if declared.headline]

    def featured(self) -> list[Claim]:
        """The few headline claims that are stress-tested unasked."""
        return [self[id] for id, declared in self.declarations.items() if declared.headline and declared.featured]

    def of_level(self, level: str) -> list[Claim]:
        """The headline claims of one level."""
        return [self[id] for id, declared in self.declarations.items() if declared.headline and declared.level == level]


class _NoClaim(InputError):
    """An id that names no claim, as against rows that cannot be read."""


def judge(release: Release, declared: Declaration, data: ClaimRows, exclude: Collection[str] = ()) -> Claim:
    """A claim on these rows. With some excluded it is a subset, which is never compared with the reported figure."""
    manifest, statistic = release.manifest, STATISTICS[declared.statistic].of(data)
    figure = manifest.reported.get(declared.id) or (declared.reported if manifest.reported_from else None)
    data = data.without(exclude) if exclude else data
    status: Status
    try:
        value = statistic.value(data)
        status, detail = _status(value, None if exclude else figure, data, statistic)
    except Undefined as error:
        value, status = None, "unavailable"
        detail = str(error) if len(data.rows) or exclude else _absence(release, data)
    if exclude and value is not None:
        detail = "A subset of the rows, not the reported figure."
    detail = f"{detail} {statistic.caution(data)}".strip()
    about_gaia = declared.about_gaia if manifest.reported_from else ""
    qualification = " ".join(filter(None, [about_gaia, declared.by_chance, declared.qualification]))
    return Claim(
        declared.id, value, len(data.rows), status, detail, figure, declared, statistic, data, qualification, release
    )


def _status(value: float, figure: Reported | None, data: ClaimRows, statistic: Statistic) -> tuple[Status, str]:
    if figure is None:
        return "computed", " ".join([MEANINGS["computed"], *data.caveats])
    if figure.n not in (None, len(data.rows)):
        return "differs", f"It was reported on {figure.n:,} rows, and {len(data.rows):,} enter here."
    if not figure.matches(value):
        return "differs", f"The rows give {statistic.text(value)}, not the reported {figure.text}."
    return ("consistent", " ".join(data.caveats)) if data.caveats else ("reproduced", MEANINGS["reproduced"])


def _absence(release: Release, data: ClaimRows) -> str:
    table = data.tables[0]
    return release.absence(table) or data.absence or f"No {data.noun} in this release has {data.needs}."


def tally(ledger: Mapping[str, Claim]) -> dict[Status, int]:
    """How many claims have each status that occurs."""
    counts = Counter(claim.status for claim in ledger.values())
    return {status: counts[status] for status in get_args(Status) if counts[status]}


def summary(ledger: Mapping[str, Claim]) -> str:
    """For example "9 reproduced, 5 consistent and 5 unavailable"."""
    return phrases.listing(
        f"{n:,} {'differ' if status == 'differs' and n > 1 else status}" for status, n in tally(ledger).items()
    )


def listed(ledger: Ledger) -> tuple[list[Claim], str]:
    """The claims to list for a reader, and a sentence that counts any others.

    They are the headline claims, and then as many of the rest as make a short list, starting with those that differ.
    """
    others = [claim for claim in ledger.values() if not claim.declared.headline]
    troubled = [claim for status in ("differs", "unavailable") for claim in others if claim.status == status]
    more = others if len(others) <= MOST_OTHERS else troubled[:MOST_OTHERS]
    rest = {claim.id: claim for claim in others if claim not in more}
    sentence = f"Not listed: {phrases.count(len(rest), 'more figure')}, {summary(rest)}." if rest else ""
    return [*ledger.headlines(), *more], sentence


def as_frame(ledger: Ledger) -> pd.DataFrame:
    """One row a claim."""
    keys = ("id", "title", "reported", "value", "n", "status", "detail", "qualification")
    return pd.DataFrame([{key: getattr(claim, key) for key in keys} for claim in ledger.values()])
