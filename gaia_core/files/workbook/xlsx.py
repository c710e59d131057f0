"""xlsx. openpyxl streams the cells. It then leaves out merged cells and hidden rows, which are read from the XML."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import repeat
from typing import Any
from xml.etree.ElementTree import iterparse

from gaia_core.files.cells import UNSTORED
from gaia_core.files.formats import Row
from gaia_core.files.workbook.sheet import Budget, Merge, Sheet, make_sheet, shown

_LAST_ROW = 1_048_576  # of any sheet that Excel can hold
_STRICT = b"http://purl.oclc.org/ooxml/"
_USUAL_NAMESPACES = {
    _STRICT + b"spreadsheetml/main": b"http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    _STRICT + b"officeDocument/relationships": b"http://schemas.openxmlformats.org/officeDocument/2006/relationships",
}
_FORMULA = re.compile(rb"<(\w+:)?f[ >]")
_MERGED_OR_HIDDEN = re.compile(rb"""mergeCell |hidden=["'](1|true)""")
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')


def sheets(data: bytes, budget: Budget) -> Iterator[Sheet]:
    """The sheets of an Excel workbook, within a budget of cells."""
    import openpyxl

    data = _as_transitional(data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    books = (name for name in archive.namelist() if name.endswith("workbook.xml"))
    never_calculated = any(_NEVER_CALCULATED.search(archive.read(name)) for name in books)
    formulas = None
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and extensions
        values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    for sheet in values.worksheets:
        xml = archive.read(sheet._worksheet_path)
        if (has_formulas := bool(_FORMULA.search(xml))) and not formulas:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
        merges, hidden_rows = _layout(xml) if _MERGED_OR_HIDDEN.search(xml) else ([], [])
        rows = _rows(sheet, formulas[sheet.title] if formulas and has_formulas else None, never_calculated, budget)
        yield make_sheet(sheet.title, sheet.sheet_state != "visible", rows, merges, hidden_rows, budget)


def _as_transitional(data: bytes) -> bytes:
    """Excel's Strict Open XML keeps cells as the usual form does, under namespaces that openpyxl does not know."""
    with zipfile.ZipFile(io.BytesIO(data)) as strict:
        parts = [name for name in strict.namelist() if name.endswith((".xml", ".rels"))]
        if not any(_STRICT in strict.read(name) for name in parts if name.endswith(".rels")):
            return data
        with zipfile.ZipFile(rewritten := io.BytesIO(), "w") as usual:
            for name in parts:
                part = strict.read(name)
                for namespace, usual_namespace in _USUAL_NAMESPACES.items():
                    part = part.replace(namespace, usual_namespace)
                usual.writestr(name, part)
    return rewritten.getvalue()


def _layout(xml: bytes) -> tuple[list[Merge], list[int]]:
    """A sheet's merged cells, and the lines of its hidden rows."""
    from openpyxl.utils import range_boundaries

    merges, hidden, line = [], [], 0
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}row"):
            line = int(element.get("r", line + 1))
            if element.get("hidden") in ("1", "true"):
                hidden.append(line)
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            left, top, _, bottom = range_boundaries(element.attrib["ref"])
            if left and top and bottom:
                merges.append(Merge(top, bottom, left - 1))
    return merges, hidden


def _rows(values: Any, formulas: Any, never_calculated: bool, budget: Budget) -> Iterator[Row]:
    values.reset_dimensions()
    if formulas:
        formulas.reset_dimensions()
    typed_rows = formulas.iter_rows() if formulas else repeat(())
    for line, (row, typed) in enumerate(zip(values.iter_rows(), typed_rows, strict=False), start=1):
        if line > _LAST_ROW:
            raise budget.source.error(f"has a row past {_LAST_ROW:,}, the last of a sheet. The file may be damaged.")
        if not row:
            continue
        cells = ["" if cell.value is None else shown(cell.value, cell.number_format) for cell in row]
        for index, cell in enumerate(typed):
            if cell.data_type == "f" and _is_unstored(row[index], never_calculated):
                cells[index] = UNSTORED
        yield line, cells


def _is_unstored(cell: Any, never_calculated: bool) -> bool:
    """A program that writes formulas stores no result, or else a 0 that it asks the spreadsheet to replace."""
    is_empty_text = cell.data_type == "str"
    return (cell.value is None and not is_empty_text) or (never_calculated and cell.value == 0)
