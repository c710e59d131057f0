"""xlsx. openpyxl gives formats and formulas; calamine gives the merged cells, which openpyxl cannot stream."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from gaia_core.files.cells import UNSTORED
from gaia_core.files.formats import Row, check_shape
from gaia_core.files.workbook.sheet import Budget, Merge, Sheet, make_sheet, shown


def sheets(data: bytes, budget: Budget) -> Iterator[Sheet]:
    """The sheets of an Excel workbook, within a budget of cells."""
    import openpyxl
    from python_calamine import CalamineWorkbook

    has_formulas, has_merges, never_calculated = _features(data)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and extensions
        values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True) if has_formulas else None
    merged = CalamineWorkbook.from_filelike(io.BytesIO(data)) if has_merges else None
    for sheet in values.worksheets:
        hidden = sheet.sheet_state != "visible"
        rows = _rows(sheet, formulas[sheet.title] if formulas else None, never_calculated)
        plain = make_sheet(sheet.title, hidden, rows, [], budget)
        if not merged or not plain.rows:
            yield plain
            continue
        # calamine holds the whole rectangle, however little of it is filled.
        check_shape(budget.source, plain.rows[-1][0], max(len(cells) for _, cells in plain.rows))
        ranges = merged.get_sheet_by_name(sheet.title).merged_cell_ranges or []
        merges = [Merge(top + 1, bottom + 1, left) for (top, left), (bottom, _) in ranges]
        yield make_sheet(sheet.title, hidden, plain.rows, merges, Budget(budget.source, budget.limit))


def _features(data: bytes) -> tuple[bool, ...]:
    """Whether there are formulas, merged cells, and a request to calculate on opening. Each costs another pass."""
    patterns = (rb"<(\w+:)?f[ >]", rb"<(\w+:)?mergeCell ", rb'fullCalcOnLoad="(1|true)"')
    found: set[bytes] = set()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if name.endswith(".xml"):
                part = archive.read(name)
                found.update(pattern for pattern in patterns if pattern not in found and re.search(pattern, part))
    return tuple(pattern in found for pattern in patterns)


def _rows(values: Any, formulas: Any, never_calculated: bool) -> Iterator[Row]:
    values.reset_dimensions()
    if formulas:
        formulas.reset_dimensions()
    typed_rows = formulas.iter_rows() if formulas else repeat(())
    for line, (row, typed) in enumerate(zip(values.iter_rows(), typed_rows, strict=False), start=1):
        cells = ["" if cell.value is None else shown(cell.value, cell.number_format) for cell in row]
        for index, cell in enumerate(typed):
            if cell.data_type == "f" and _is_unstored(row[index], never_calculated):
                cells[index] = UNSTORED
        yield line, cells


def _is_unstored(cell: Any, never_calculated: bool) -> bool:
    """A program that writes formulas stores no result, or else a 0 that it asks the spreadsheet to replace."""
    is_empty_text = cell.data_type == "str"
    return (cell.value is None and not is_empty_text) or (never_calculated and cell.value == 0)
