"""Which table a file or a sheet is, by its name or else its columns."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from gaia_core.errors import InputError, Problem, Question
from gaia_core.features import LAYOUTS, RECOGNITIONS, TABLES, declared_table
from gaia_core.files import workbook
from gaia_core.files.grid import grid_of
from gaia_core.files.matching import match_columns, missing_columns
from gaia_core.files.reader import TableData, parse_grid, read_table
from gaia_core.files.rows import open_rows
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.release.declaring import MARKS
from gaia_core.release.manifest import Manifest
from gaia_core.release.recognition import TableFile, Unrecognised
from gaia_core.text import phrases

_CANDIDATES = (*TABLES.values(), *LAYOUTS)
ALL_SPELLINGS = frozenset(name for table in _CANDIDATES for name in table.spellings)

# By a table's name, or the `place` of one file whose table is known: our column -> its header, or "" if it has none.
Mappings = Mapping[str, Mapping[str, str]]
TableChoices = Mapping[
    str, Table | None
]  # by a file's or sheet's `place`: the table that it is, or None to leave it out


def table_named(stem: str) -> Table | None:
    """The table that a file name stands for."""
    return declared_table(fold(stem))


def find_tables(source: Source, manifest: Manifest, choices: TableChoices | None = None) -> list[TableFile]:
    """What a file is or, of a workbook with several sheets, what each of them is."""
    choices = choices or {}
    whole = partial(_identify, source, manifest, choices.get(source.place), (source.sheet, source.stem))
    if source.place in choices:
        return [whole() if choices[source.place] else _left_out(source, "you left it out.")]
    try:
        sheets = workbook.sheets(source) if workbook.is_workbook(source) and not source.sheet else []
    except InputError:
        sheets = []
    if sum(not sheet.hidden for sheet in sheets) < 2:
        return [whole()]
    files = []
    for sheet in sheets:
        part = replace(source, sheet=sheet.name)
        if choices.get(part.place) is None and (sheet.hidden or part.place in choices):
            files.append(_left_out(part, "is hidden." if sheet.hidden else "you left it out."))
        else:
            files.append(_identify(part, manifest, choices.get(part.place), (sheet.name,)))
    promised = _by_name(source, manifest, source.stem)
    is_chosen = any(item.source.place in choices for item in files)
    if promised and not is_chosen and not any(item.table is promised.table for item in files):
        return [promised]
    return [replace(item, is_one_of_several=True) for item in files]


def _left_out(source: Source, reason: str) -> TableFile:
    return _refused(source, None, source.error(reason))


def _refused(source: Source, table: Table | None, error: InputError) -> TableFile:
    def read() -> TableData:
        raise error if table else Unrecognised(error.problems)

    return TableFile(source, table, read)


def _as(source: Source, table: Table, manifest: Manifest) -> TableFile:
    if source.place in manifest.columns:
        manifest = replace(manifest, columns={**manifest.columns, table.name: manifest.columns[source.place]})
    for recognition in RECOGNITIONS:
        if table in recognition.readers:
            return TableFile(source, table, partial(recognition.readers[table], source, manifest), is_named=True)
    return TableFile(source, table, partial(read_table, source, table, manifest.columns.get(table.name)), is_named=True)


def _by_name(source: Source, manifest: Manifest, name: str) -> TableFile | None:
    for recognition in RECOGNITIONS:
        if file := recognition.by_name(source, manifest, name):
            return file
    return _as(source, table, manifest) if (table := table_named(name)) else None


def _identify(source: Source, manifest: Manifest, chosen: Table | None, names: tuple[str, ...]) -> TableFile:
    if chosen:
        return _as(source, chosen, manifest)
    for name in names:
        if file := _by_name(source, manifest, name):
            return file
    mapped = {fold(name) for mapping in manifest.columns.values() for name in mapping.values() if name}
    table = None
    try:
        for recognition in RECOGNITIONS:
            if file := recognition.by_content(source) or recognition.by_header(source, manifest):
                return file
        rows = open_rows(source, ALL_SPELLINGS | mapped)
        if file := _by_name(source, manifest, rows.receipt.sheet):
            return file
        table = _by_columns(source, [name.strip() for name in rows.header], rows.header_line, manifest.columns)
        grid = grid_of(source, rows)
        if table in LAYOUTS:
            return LAYOUTS[table](source, grid, manifest)
    except Question:
        raise
    except InputError as error:
        return _refused(source, None if isinstance(error, Unrecognised) else table, error)
    return TableFile(source, table, partial(parse_grid, grid, table, manifest.columns.get(table.name)))


def nearest_table(headers: list[str]) -> Table:
    """The table that a header is most like: by the columns that it has, and by the words of the others' names."""

    def likeness(table: Table) -> tuple[float, int]:
        matched = match_columns(headers, table)
        required = sum(column.required and column.name in matched for column in table.columns)
        words = {word for name in table.spellings for word in name.split("_")} - {"id", "n", "pct"}
        alike = sum(
            not words.isdisjoint(fold(header).split("_")) for header in headers if header not in matched.values()
        )
        lacking = len(table.lacks(matched)) if table.lacks and matched else 0
        return required + len(matched) + alike / 2 - lacking, -len(missing_columns(matched, table)) if matched else 0

    return max(TABLES.values(), key=likeness)


def fits(headers: list[str], table: Table, mapping: Mapping[str, str] | None = None) -> bool:
    """Whether a header has all that a table needs, and enough to tell it from the others."""
    matched = match_columns(headers, table, mapping)
    telling = set(matched) - {mark.name for mark in MARKS}
    return not missing_columns(matched, table) and (table.known_by is None or table.known_by(telling))


def _by_columns(source: Source, headers: list[str], line: int, mappings: Mappings) -> Table:
    fitting = [table for table in _CANDIDATES if fits(headers, table, mappings.get(table.name))]
    if not fitting:
        nearest = nearest_table(headers)
        matched = match_columns(headers, nearest)
        lacks = phrases.listing(missing_columns(matched, nearest)) or "more columns"
        has = phrases.listing(filter(None, headers), 4)[:120]
        hint = f"As {nearest.file} it would need {lacks}." if matched else f"It has {has}."
        raise Unrecognised(Problem(f"is not a table of a release. {hint}", source.place, line, code="unknown_table"))
    for table in LAYOUTS:
        if table in fitting:
            return table
    return max(fitting, key=lambda table: sum(column.required for column in table.columns))
