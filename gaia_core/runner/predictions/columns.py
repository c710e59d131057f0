"""Which column of a user's file has the ids, and which the predictions. Where two fit, the user is asked."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from gaia_core.errors import Option, Problem, Question, setting
from gaia_core.files import numbers
from gaia_core.files.columns import read_column
from gaia_core.files.grid import Grid
from gaia_core.files.schema import Column, Table, fold
from gaia_core.release.identify import ALL_SPELLINGS
from gaia_core.text import phrases

ID, PREDICTION, FOLD_HEADER, COHORT_HEADER = "id", "prediction", "fold", "cohort"
ID_NAMES = (ID, "target", "patient", "row")
PREDICTION_NAMES = (PREDICTION, "predictions", "predicted", "predicted_orr", "pred", "score")
_ID = Column(ID, "Id", "id")


@dataclass(frozen=True)
class Settings:
    """What the user says of a file of predictions: the arguments of `open_predictions`."""

    id_column: str | None = None
    prediction_column: str | None = None
    lower_is_better: str | None = None
    missing: Sequence[str] = ()

    @property
    def are_default(self) -> bool:
        return not (self.id_column or self.prediction_column or self.lower_is_better or self.missing)

    def is_lower_better(self, grid: Grid, header: str) -> bool:
        """Whether `lower_is_better` is given, which must then name this column of predictions."""
        if self.lower_is_better and grid.header(self.lower_is_better) != header:
            raise grid.error(f"{setting('lower_is_better')} names another column than the predictions, {header}.")
        return bool(self.lower_is_better)


def headers_like(grid: Grid, *names: str) -> list[str]:
    """The headers that fold to one of these names."""
    return [header for header in grid.headers if fold(header) in names]


def ids_in(grid: Grid, header: str) -> pd.Series:
    """A column as ids are read."""
    return read_column(grid.cells[header], _ID).values


def has_numbers(grid: Grid, header: str) -> bool:
    """Whether any cell of a column is a number."""
    return any(numbers.is_number(cell.strip()) for cell in grid.cells[header].unique())


def with_first_row(grid: Grid, known: Collection[str]) -> Grid:
    """A file may have no header, and then its first line is a row too. Its columns are then named by their place."""
    if (place := _id_on_first_line(grid, known)) is None:
        return grid
    first = ["" if header.startswith("Unnamed: ") else header for header in grid.headers]
    cells = pd.concat([pd.DataFrame([first], [grid.header_line], grid.headers, object), grid.cells])
    names = [PREDICTION if len(first) == 2 else f"column {number + 1}" for number in range(len(first))]
    names[place] = ID
    receipt = replace(grid.receipt, header_line=None).noting("has no header, so it is read as ids and predictions.")
    return replace(grid, cells=cells.set_axis(names, axis=1), receipt=receipt)


def _id_on_first_line(grid: Grid, known: Collection[str]) -> int | None:
    """The column of ids, if what was taken for the header is a row: a known id above others, or an id and a decimal."""
    if grid.row_names or len(grid.headers) < 2 or headers_like(grid, *ID_NAMES, *PREDICTION_NAMES, *ALL_SPELLINGS):
        return None
    for place, header in enumerate(grid.headers):
        if header in known and ids_in(grid, header).isin(known).mean() > 0.5:
            return place
    id, value, *others = grid.headers
    return 0 if not others and numbers.is_number(value) and (id in known or not value.isdigit()) else None


def id_column(grid: Grid, tables: Iterable[Table], known: Collection[str], taken: str = "") -> str:
    """The one column that holds `known` ids: of those that are named for ids, or else of the rest.

    Row names that only count the rows are never ids. If no column has a known id, this is the likeliest one.
    """
    keys = [table.named[table.key[0]] for table in tables]
    named = headers_like(grid, *ID_NAMES, *(name for key in keys for name in (key.name, *key.aliases)))
    reserved = {*ALL_SPELLINGS, *PREDICTION_NAMES, FOLD_HEADER}
    rest = [header for header in grid.headers if header not in (*named, taken) and fold(header) not in reserved]
    if grid.row_numbers:
        rest.remove(grid.row_names)
    for headers in (named, rest):
        columns = {header: ids for header in headers if (ids := ids_in(grid, header)).isin(known).any()}
        columns = {header: ids for header, ids in columns.items() if ids[ids != ""].is_unique} or columns
        if len({tuple(ids) for ids in columns.values()}) > 1:
            return grid.choose("ids", list(columns), "id_column")
        if columns and not (grid.row_numbers and len(grid.headers) == 2 and not named):
            return next(iter(columns))
    if grid.row_numbers and len(grid.headers) == 2 and not named:
        cause = Problem(
            "has no ids, only what look like row numbers. Add a column of ids, unless these are.", grid.file
        )
        option = Option(grid.row_names, "The row numbers are the ids.", setting("id_column", grid.row_names))
        return grid.answers.to(Question(cause, "id_column", [option]))
    return next(iter([*named, *rest, *grid.headers]))


def prediction_column(grid: Grid, spare: list[str]) -> str:
    """The one of the `spare` columns that is named for predictions, or else the one that could hold them."""
    named = [header for header in spare if fold(header) in PREDICTION_NAMES]
    fitting = named or [header for header in spare if has_numbers(grid, header)] or spare
    if not fitting:
        raise grid.error(f"needs a column of predictions. Name it {PREDICTION}.", grid.header_line)
    return grid.choose("predictions", fitting, "prediction_column")


def near_misses(ids: Iterable[str], known: Collection[str]) -> str:
    """A sentence on the ids that would be known but for their case, or zeros that a spreadsheet dropped."""
    spellings = {id.casefold().lstrip("0"): id for id in known}
    near = [(id, spellings[key]) for id in ids if id not in known and (key := id.casefold().lstrip("0")) in spellings]
    pairs = phrases.listing((f"{id} is not {other}" for id, other in near if id), 3)
    return f"ids must match as typed, so {pairs}." if pairs else ""
