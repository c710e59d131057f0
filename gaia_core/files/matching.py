"""Which of a file's columns is which of a table's."""

import re
from collections import Counter
from collections.abc import Mapping

from gaia_core.errors import Problem
from gaia_core.files.columns import read_column
from gaia_core.files.grid import Grid
from gaia_core.files.schema import Table, fold
from gaia_core.text import phrases


def match_columns(headers: list[str], table: Table, mapping: Mapping[str, str] | None = None) -> dict[str, str]:
    """The file's header for each of our columns that it has: by mapping, then name, then alias, then ending.

    A column that is mapped to "" is not in the file, whatever its headers say.
    """
    mapping = mapping or {}
    folded = {fold(header): header for header in reversed(headers)}
    mapped = {
        ours: theirs if theirs in headers else folded.get(fold(theirs)) for ours, theirs in mapping.items() if theirs
    }
    matched = {ours: theirs for ours, theirs in mapped.items() if theirs}
    for column in table.named.values():
        options = [folded[name] for name in (column.name, *column.aliases) if name in folded]
        options = [header for header in options if header not in matched.values()]
        if options and column.name not in mapping:
            matched[column.name] = options[0]
    taken = set(matched.values())
    for header in headers:
        if header not in taken and fold(header) not in (*table.named, *mapping) and table.column(fold(header)):
            matched[fold(header)] = header
    return matched


def match_grid(grid: Grid, table: Table, mapping: Mapping[str, str] | None = None) -> dict[str, str]:
    """As `match_columns`, and row names stand in for a column that allows it, unless they only count the rows."""
    matched = match_columns(grid.headers, table, mapping)
    absent = [name for name, column in table.named.items() if column.row_names and name not in matched]
    is_free = grid.row_names and grid.row_names not in matched.values()
    if absent and absent[0] not in (mapping or {}) and is_free and not grid.row_numbers:
        matched = {absent[0]: grid.row_names, **matched}
    return matched


def missing_columns(matched: Mapping[str, str], table: Table) -> list[str]:
    """The columns that a header lacks."""
    missing = [column.name for column in table.columns if column.required and column.name not in matched]
    return [*missing, *(table.lacks(matched) if table.lacks else ())]


def header_problems(grid: Grid, table: Table, matched: Mapping[str, str], mapping: Mapping[str, str]) -> list[Problem]:
    """Columns that are missing, wrongly mapped or there twice."""
    faults = {
        name: f"this column is missing. The header has {phrases.listing(grid.headers, 8)}."
        for name in missing_columns(matched, table)
    }
    codes = dict.fromkeys(faults, "missing_column")
    faults |= table.lacks(matched) if table.lacks else {}
    for ours, theirs in mapping.items():
        if table.column(ours) is None:
            faults[ours] = f"is mapped to {theirs}, but {table.name} has no such column."
        elif theirs and ours not in matched:
            faults[ours] = f"is mapped to {theirs}, which the header lacks."
    for theirs, times in Counter(matched.values()).items():
        if times > 1:
            fields = phrases.listing(ours for ours, header in matched.items() if header == theirs)
            faults[theirs] = f"is mapped to {fields}. One column can be only one of them."
    spellings = Counter(map(fold, grid.headers))
    for theirs in matched.values():
        if theirs in grid.repeated:
            faults[theirs] = "this column name is used twice, over different values. Rename one of the two."
        elif spellings[fold(theirs)] > 1 and theirs not in mapping.values():
            faults[theirs] = "two columns have this name, apart from case and spacing. Keep one."
    return [
        Problem(message, grid.file, grid.header_line, name, codes.get(name, "")) for name, message in faults.items()
    ]


def rivals(grid: Grid, table: Table, matched: Mapping[str, str], mapping: Mapping[str, str]) -> dict[str, list[str]]:
    """For each of our columns, the headers that also name it, were not taken, and hold other values."""
    spare = {fold(header): header for header in grid.headers if header not in matched.values()}
    differing = {}
    for name, column in table.named.items():
        others = [header for folded, header in spare.items() if folded in column.aliases or _is_copy(folded, name)]
        if others and name in matched and name not in mapping:
            taken = read_column(grid.cells[matched[name]], column).values
            differing[name] = [
                other for other in others if not read_column(grid.cells[other], column).values.equals(taken)
            ]
    return {name: others for name, others in differing.items() if others}


def _is_copy(folded: str, name: str) -> bool:
    """Whether a header is what pandas or R make of a second column of this name, such as `score.1`."""
    return bool(re.fullmatch(rf"{re.escape(name)}_(\d|x|y)", folded))
