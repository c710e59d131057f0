"""The one way that a file becomes a header and cells of text, however it was saved."""

import difflib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files import formats
from gaia_core.files.asking import Answers
from gaia_core.files.formats import Row
from gaia_core.files.layout import footnotes_start
from gaia_core.files.receipt import Receipt
from gaia_core.files.rows import SUFFIXES as SUFFIXES
from gaia_core.files.rows import Fits, Rows, open_rows
from gaia_core.files.schema import fold
from gaia_core.files.source import MAX_BYTES, Source
from gaia_core.files.spreadsheet import as_text
from gaia_core.text import phrases

_ROW_NAMES = ("Unnamed: 0", "...1")  # as we, pandas and readr call an unnamed first column


@dataclass(frozen=True)
class Grid:
    """Cells of text under the file's own headers, indexed by their line in the file."""

    file: str
    cells: pd.DataFrame
    header_line: int
    separator: str = ""
    receipt: Receipt = Receipt("")  # noqa: RUF009 (it is frozen)
    answers: Answers = field(default_factory=Answers)
    hidden: frozenset[int] = frozenset()  # the lines that a spreadsheet does not show
    repeated: frozenset[str] = frozenset()  # headers that stand over two different columns, the second as "NAME (2)"

    def __post_init__(self) -> None:
        if not self.receipt.file:
            object.__setattr__(self, "receipt", Receipt(self.file, header_line=self.header_line))

    @property
    def headers(self) -> list[str]:
        return list(self.cells.columns)

    @property
    def row_names(self) -> str:
        """The header of an unnamed first column, which holds R's row names or pandas' index. Empty if none."""
        return next((name for name in self.headers[:1] if name in _ROW_NAMES), "")

    @property
    def row_numbers(self) -> bool:
        """Whether the row names only count the rows from 0 or 1, in any order."""
        if not self.row_names:
            return False
        names = set(self.cells[self.row_names].str.strip())
        return any(names == set(map(str, range(first, first + len(self.cells)))) for first in (0, 1))

    def error(self, message: str, line: int | None = None, column: str = "") -> InputError:
        return InputError(Problem(message, self.file, line, column))

    def settle(self, question: Question) -> tuple[str, "Grid"]:
        """The answer to a question, which is raised if it has none, and the grid whose receipt has the answer."""
        answer, receipt = self.answers.settle(question, self.receipt)
        return answer, replace(self, receipt=receipt)

    def header(self, name: str) -> str:
        """The header that a user named, in any spelling that fits only one."""
        try:
            return one_named(name, self.headers)
        except ValueError as error:
            raise self.error(f"no one column has this name. {error}", self.header_line, name) from error

    def choose(self, what: str, candidates: Sequence[str], keyword: str, reason: str = "") -> str:
        """The column of `what`: the one candidate, or else the one that the setting `keyword` is asked to name."""
        if len(candidates) == 1:
            return candidates[0]
        message = f"{reason}the column of {what} could be {phrases.listing(candidates, 8, 'or')}."
        options = [Option(header, shortcut=setting(keyword, header)) for header in candidates]
        return self.answers.to(Question(Problem(message, self.file, self.header_line), keyword, options))


def one_named(name: str, names: Sequence[str]) -> str:
    """Which of `names` a user means. Raises ValueError, with a sentence that helps, unless it is just one."""
    alike = [name] if name in names else [other for other in names if fold(other) == fold(name)]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise ValueError(f"It could be {phrases.listing(alike, joiner='or')}: type one exactly.")
    near = difflib.get_close_matches(name, names)
    raise ValueError(f"Did you mean {near[0]}?" if near else f"There are {phrases.listing(names, 12)}.")


def read_grid(
    source: Source,
    known: Collection[str] = (),
    limit: int = MAX_BYTES,
    *,
    fits: Fits | None = None,
    sheet_option: str = "",
) -> Grid:
    """Read a whole table. The arguments are those of `open_rows`.

    >>> read_grid(Source("a.csv", b"Our results\\nid;score\\nP1;0,5\\n")).cells.to_dict("index")
    {3: {'id': 'P1', 'score': '0,5'}}
    """
    return grid_of(source, open_rows(source, known, limit, fits=fits, sheet_option=sheet_option))


def grid_of(source: Source, rows: Rows) -> Grid:
    """The rest of a table whose header has been looked at."""
    seen: dict[str, str] = {}  # most cells repeat another, and can be the same object
    body, widest = [], len(rows.header)
    for line, texts in rows.body:
        body.append((line, list(map(seen.setdefault, texts, texts))))
        widest = max(widest, len(texts))
        formats.check_shape(source, len(body), widest)
    end = footnotes_start(body)
    receipt = rows.receipt.leaving_out((line for line, _ in body[end:]), "as notes below the table")
    body = body[:end]
    width = max([len(rows.header), *(len(cells) for _, cells in body)])
    if rows.separator:
        _check_widths(source, rows.header, body, rows.separator)
        width = len(rows.header)
    formats.check_shape(source, len(body), width)
    even = [cells if len(cells) == width else [*cells, *[""] * (width - len(cells))][:width] for _, cells in body]
    cells = pd.DataFrame(even, index=[line for line, _ in body], columns=range(width), dtype=object)
    names = [name.strip() for name in rows.header] + [""] * (width - len(rows.header))
    return _named(
        Grid(source.place, cells, rows.header_line, rows.separator, receipt, source.answers, rows.hidden), names
    )


def frame_grid(frame: pd.DataFrame, name: str, answers: Mapping[str, object] | None = None) -> Grid:
    """A DataFrame as the grid of the CSV file that it would be saved as. An index that only counts is left out."""
    only_counts = frame.index.name is None and pd.api.types.is_integer_dtype(frame.index)
    names = [str(column).strip() for column in frame.columns]
    levels = [] if only_counts else [level for level in frame.index.names if level is None or level not in frame]
    if levels:
        names = ["" if level is None else str(level) for level in frame.index.names] + names
        frame = pd.concat([frame.index.to_frame(index=False), frame.reset_index(drop=True)], axis=1)
    formats.check_shape(Source(name, b""), *frame.shape)
    cells = as_text(frame.set_axis(range(len(names)), axis=1)).set_axis(range(2, len(frame) + 2))
    return _named(Grid(name, cells, header_line=1, answers=Answers.of(answers)), names)


def _named(grid: Grid, names: list[str]) -> Grid:
    """The grid under these headers, less the columns that have neither a name nor a value."""
    columns = grid.cells.to_numpy().T
    keep = [index for index, name in enumerate(names) if name or "".join(columns[index]).strip()]
    places: dict[str, int] = {}
    uses: Counter[str] = Counter()
    repeated = set()
    for place, index in enumerate(keep):
        name = header = names[index] or f"Unnamed: {index if place else 0}"
        while header in places:
            uses[name] += 1
            header = f"{name} ({uses[name] + 1})"
        places[header] = index
        if header != name and (columns[index] != columns[places[name]]).any():
            repeated.add(name)
    return replace(grid, cells=grid.cells[keep].set_axis(list(places), axis=1), repeated=frozenset(repeated))


def _check_widths(source: Source, header: list[str], body: list[Row], separator: str) -> None:
    """A row of another length may have its values under the wrong headers, so it is never guessed at."""
    named = max((index + 1 for index, name in enumerate(header) if name.strip()), default=0)
    hint = " A decimal comma or a comma in a name needs quotation marks." if separator == "," else ""
    problems = [
        Problem(
            f"has {phrases.count(len(cells), 'cell')} where the header has {named}."
            + (hint if len(cells) > named else " Write every cell, even an empty one, and remove footnotes."),
            source.name,
            line,
        )
        for line, cells in body
        if len(cells) < named or "".join(cells[len(header) :]).strip()
    ]
    if problems:
        raise InputError(problems)
