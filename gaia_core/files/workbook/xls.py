"""xls, the workbook of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from typing import Any

from gaia_core.files.workbook.sheet import Budget, Merge, Sheet, make_sheet, shown


def sheets(data: bytes, budget: Budget) -> Iterator[Sheet]:
    """The sheets of an Excel 97 workbook, within a budget of cells."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
    )
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        rows = ((line, [_text(cell, book) for cell in row]) for line, row in enumerate(sheet.get_rows(), start=1))
        merges = [Merge(top + 1, end, left) for top, end, left, _ in sheet.merged_cells]
        hidden_rows = [place + 1 for place, row in sheet.rowinfo_map.items() if row.hidden]
        yield make_sheet(sheet.name, bool(sheet.visibility), rows, merges, hidden_rows, budget)
        book.unload_sheet(index)


def _text(cell: Any, book: Any) -> str:
    import xlrd

    match cell.ctype:
        case xlrd.XL_CELL_NUMBER:
            return shown(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)
        case xlrd.XL_CELL_DATE:
            return shown(xlrd.xldate_as_datetime(cell.value, book.datemode), "")
        case xlrd.XL_CELL_BOOLEAN:
            return str(bool(cell.value))
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
    return cell.value
