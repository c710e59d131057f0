"""Each reported figure beside the value that the rows give."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal, get_args

import pandas as pd

from gaia_core.claims.checks import run_checks
from gaia_core.claims.declared import Declaration, declaration, declarations
from gaia_core.claims.samples import SAMPLES, Sample
from gaia_core.claims.statistics import APPROXIMATE_P, STATISTICS, Statistic
from gaia_core.errors import InputError, Problem, Undefined
from gaia_core.levels.check import Check
from gaia_core.release.manifest import FILE, Origin, Reported
from gaia_core.release.model import Release
from gaia_core.stats.exact import EXACT_UP_TO
from gaia_core.text import phrases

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
    data: Sample = field(repr=False)
    qualification: str = field(repr=False)
    origins: tuple[Origin, ...] = field(repr=False)

    @property
    def declared(self) -> Declaration:
        return declaration(self.id)

    @property
    def statistic(self) -> Statistic:
        return STATISTICS[self.declared.statistic]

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
        return self.statistic.text(self.value) + (" points" if self.statistic.unit == "points" else "")

    @property
    def reported_text(self) -> str:
        """The reported figure as written, with the decimal value of a fraction."""
        if not self.figure:
            return "none"
        decimal = f" = {self.statistic.text(self.reported)}" if "/" in self.figure.text else ""
        return self.figure.text.replace("-", "−") + decimal

    @property
    def n_text(self) -> str:
        return phrases.count(self.n, self.data.noun)


class Ledger(Mapping[str, Claim]):
    """A release's claims by id, and its `checks` by id. Each is worked out when it is first asked for."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, release: Release) -> None:
        if unknown := [id for id in release.manifest.reported if id not in declarations()]:
            raise InputError(Problem(f"{unknown[0]} is not a claim.", FILE, column="reported"))
        self._release = release
        self._sample = cache(lambda rows, of: SAMPLES[rows](release, of))
        self._claim = cache(self._judge)

    def __getitem__(self, id: str) -> Claim:
        if id not in declarations():
            raise KeyError(id)
        return self._claim(id)

    def __iter__(self) -> Iterator[str]:
        return iter(declarations())

    def __len__(self) -> int:
        return len(declarations())

    def __repr__(self) -> str:
        return f"<Ledger of {self._release.name!r}: {summary(self)}>"

    @cached_property
    def checks(self) -> dict[str, Check]:
        return run_checks(self._release)

    def of_level(self, level: str) -> list[Claim]:
        return [self[id] for id, declared in declarations().items() if declared.level == level]

    def _judge(self, id: str) -> Claim:
        declared = declaration(id)
        return judge(self._release, declared, self._sample(declared.rows, declared.of))


def verify(release: Release) -> Ledger:
    """Recompute every claim from a release's rows, and check the release against itself."""
    return Ledger(release)


def judge(release: Release, declared: Declaration, sample: Sample, exclude: Collection[str] = ()) -> Claim:
    """A claim on a sample. With rows excluded it is a subset, which is never compared with the reported figure."""
    manifest, statistic = release.manifest, STATISTICS[declared.statistic]
    figure = manifest.reported.get(declared.id) or (declared.reported if manifest.reported_from else None)
    sample = sample.without(exclude) if exclude else sample
    status: Status
    try:
        value = statistic.value(sample)
        status, detail = _status(value, None if exclude else figure, sample, statistic)
    except Undefined as error:
        value, status = None, "unavailable"
        detail = str(error) if len(sample.rows) or exclude else _absence(release, sample)
    if exclude and value is not None:
        detail = "A subset of the rows, not the reported figure."
    if statistic.family == "p" and len(sample.rows) > EXACT_UP_TO:
        detail += f" {APPROXIMATE_P}"
    qualification = f"{declared.about_gaia if manifest.reported_from else ''} {declared.qualification}".strip()
    origins = tuple(origin for table in sample.tables for origin in release.origins(table))
    return Claim(declared.id, value, len(sample.rows), status, detail, figure, sample, qualification, origins)


def _status(value: float, figure: Reported | None, sample: Sample, statistic: Statistic) -> tuple[Status, str]:
    if figure is None:
        return "computed", " ".join([MEANINGS["computed"], *sample.caveats])
    if figure.n not in (None, len(sample.rows)):
        return "differs", f"It was reported on {figure.n:,} rows, and {len(sample.rows):,} enter here."
    if not figure.matches(value):
        return "differs", f"The rows give {statistic.text(value)}, not the reported {figure.text}."
    return ("consistent", " ".join(sample.caveats)) if sample.caveats else ("reproduced", MEANINGS["reproduced"])


def _absence(release: Release, sample: Sample) -> str:
    table = sample.tables[0]
    return release.absence(table) or f"No row of {table.file} has {sample.needs}."


def tally(ledger: Ledger) -> dict[Status, int]:
    """How many claims have each status that occurs."""
    counts = Counter(claim.status for claim in ledger.values())
    return {status: counts[status] for status in get_args(Status) if counts[status]}


def summary(ledger: Ledger) -> str:
    """For example "9 reproduced, 5 consistent and 5 unavailable"."""
    return phrases.listing(
        f"{n} {'differ' if status == 'differs' and n > 1 else status}" for status, n in tally(ledger).items()
    )


def as_frame(ledger: Ledger) -> pd.DataFrame:
    """One row a claim."""
    keys = ("id", "title", "reported", "value", "n", "status", "detail", "qualification")
    return pd.DataFrame([{key: getattr(claim, key) for key in keys} for claim in ledger.values()])
