"""One workbook in each format. A sheet is a list of rows, and a `Percent` is a number shown as a percentage."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import xlwt


class Percent(float):
    pass


def xlsx(sheets, hidden=(), merges=(), hidden_rows=()):
    """A merge is (first row, last row, column) of the first sheet, counted from 0, as its hidden rows are."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                sheet.cell(line, column, value).number_format = "0.0%" if isinstance(value, Percent) else "General"
    for first, last, column in merges:
        book.worksheets[0].merge_cells(None, first + 1, column + 1, last + 1, column + 1)
    for line in hidden_rows:
        book.worksheets[0].row_dimensions[line + 1].hidden = True
    book.save(data := io.BytesIO())
    return data.getvalue()


def xls(sheets, hidden=(), merges=(), hidden_rows=()):
    book, percent = xlwt.Workbook(), xlwt.easyxf(num_format_str="0.0%")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        sheet.visibility = int(name in hidden)
        for line, row in enumerate(rows):
            for column, value in enumerate(row):
                sheet.write(line, column, value, *([percent] if isinstance(value, Percent) else []))
    for first, last, column in merges:
        book.get_sheet(0).merge(first, last, column, column)
    for line in hidden_rows:
        book.get_sheet(0).row(line).hidden = True
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(sheets, hidden=(), merges=(), hidden_rows=()):
    spans = {(first, column): last - first + 1 for first, last, column in merges}

    def cell(value, span):
        if value is None:
            return "<table:covered-table-cell/>"
        kind = "string" if isinstance(value, str) else "percentage" if isinstance(value, Percent) else "float"
        stored = "" if kind == "string" else f'office:value="{value}"'
        return (
            f'<table:table-cell table:number-rows-spanned="{span}" office:value-type="{kind}" {stored}>'
            f"<text:p>{escape(str(value))}</text:p></table:table-cell>"
        )

    body = '<style:style style:name="off"><style:table-properties table:display="false"/></style:style>'
    for name, rows in sheets.items():
        body += f'<table:table table:name="{name}" table:style-name="{"off" if name in hidden else "on"}">'
        for line, row in enumerate(rows):
            cells = "".join(cell(value, spans.get((line, column), 1)) for column, value in enumerate(row))
            visibility = "filter" if line in hidden_rows else "visible"
            body += f'<table:table-row table:visibility="{visibility}">{cells}</table:table-row>'
        body += '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
        body += "</table:table>"
    prefixes = ("office", "style", "table", "text")
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in prefixes)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return data.getvalue()


FORMATS = {"xlsx": xlsx, "xls": xls, "ods": ods}
