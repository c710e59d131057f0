"""What was read from a file, so that a user can check it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace

from gaia_core.errors import Problem
from gaia_core.text import phrases


def lines_text(lines: Iterable[int]) -> str:
    """For example "line 4", "lines 4, 5 and 9" or "lines 2 to 21"."""
    lines = list(lines)
    if len(lines) > 3 and lines == list(range(lines[0], lines[-1] + 1)):
        return f"lines {lines[0]} to {lines[-1]}"
    return f"{'line' if len(lines) == 1 else 'lines'} {phrases.listing(lines)}"


@dataclass(frozen=True)
class LeftOut:
    """Rows that were not used. `reason` completes "left out ...", as in "as a row of totals"."""

    lines: tuple[int, ...]
    reason: str

    def __str__(self) -> str:
        return f"{lines_text(self.lines)} left out {self.reason}."


@dataclass(frozen=True)
class Receipt:
    """The facts of how one file or sheet was read. `left_out` and `unusual` are shown unasked, and the rest on request.

    >>> Receipt("a.csv").leaving_out([9], "as a row of totals").notices
    ('a.csv: line 9 left out as a row of totals.',)
    """

    file: str
    sheet: str = ""
    header_line: int | None = None
    read_as: str = ""  # the title of the table
    columns: Mapping[str, str] = field(default_factory=dict)  # our name -> the file's name
    other_columns: tuple[str, ...] = ()  # the file's own, which no figure uses
    rows_used: int | None = None
    left_out: tuple[LeftOut, ...] = ()
    unusual: tuple[str, ...] = ()
    details: tuple[str, ...] = ()  # ordinary facts, such as the separator
    answers: Mapping[str, str] = field(default_factory=dict)  # by the key of each question that was settled
    doubts: tuple[Problem, ...] = ()  # what a stored release would have been asked

    @property
    def place(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    @property
    def notices(self) -> tuple[str, ...]:
        """What is unusual, each with the file's name."""
        return tuple(f"{self.place}: {notice}" for notice in (*self.left_out, *self.unusual))

    @property
    def headline(self) -> str:
        """For example "a.csv: Cohort response rates, 8 rows used, header on line 1"."""
        facts = [self.read_as] if self.read_as else []
        if self.rows_used is not None:
            facts.append(f"{phrases.count(self.rows_used, 'row')} used")
        if self.left_out:
            facts.append(f"{sum(len(rows.lines) for rows in self.left_out):,} left out")
        if self.header_line:
            facts.append(f"header on line {self.header_line}")
        return f"{self.place}: {', '.join(facts)}" if facts else self.place

    def noting(self, *unusual: str) -> "Receipt":
        """With more that must be shown unasked."""
        return replace(self, unusual=(*self.unusual, *unusual))

    def detailing(self, *details: str) -> "Receipt":
        """With more ordinary facts."""
        return replace(self, details=(*self.details, *details))

    def leaving_out(self, lines: Iterable[int], reason: str) -> "Receipt":
        """With these rows, if there are any, listed as left out."""
        rows = LeftOut(tuple(map(int, lines)), reason)
        return replace(self, left_out=(*self.left_out, rows)) if rows.lines else self

    def lines(self) -> list[str]:
        """All of it: the headline, and the rest indented."""
        taken = [ours if ours == theirs else f"{ours} from {theirs}" for ours, theirs in self.columns.items()]
        body = [f"columns: {phrases.listing(taken, 60)}."] if taken else []
        if self.other_columns:
            body.append(f"other columns: {phrases.listing(self.other_columns, 20)}.")
        body += [*self.details, *map(str, self.left_out), *self.unusual]
        return [self.headline, *(f"  {line}" for line in body)]

    def as_json(self) -> dict[str, object]:
        return asdict(replace(self, columns=dict(self.columns), answers=dict(self.answers)))
