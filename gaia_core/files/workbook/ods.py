"""ods, the workbook of LibreOffice. Its XML is read directly, since libraries drop its percent signs or merges."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from gaia_core.files.cells import UNSTORED
from gaia_core.files.formats import Row
from gaia_core.files.workbook.sheet import Budget, Merge, Sheet, make_sheet, shown

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_ERROR = re.compile(r"#[^#\d]\S*|(Err|Fehler|Erreur|Errore):\d+")


def sheets(data: bytes, budget: Budget) -> Iterator[Sheet]:
    """The sheets of an OpenDocument workbook, within a budget of cells."""
    hidden_styles = set()
    rows: list[Row] = []
    merges: list[Merge] = []
    hidden_rows: list[int] = []
    line = 1
    for element in _elements(data):
        if element.tag == f"{_STYLE}style" and any(part.get(f"{_TABLE}display") == "false" for part in element):
            hidden_styles.add(element.get(f"{_STYLE}name"))
        elif element.tag == f"{_TABLE}table-row":
            times = _count(element, "rows-repeated")
            if cells := _cells(element, line, merges, budget):
                budget.spend(line + times - 1, (times - 1) * len(cells))
                rows += [(line + offset, list(cells)) for offset in range(times)]
                if element.get(f"{_TABLE}visibility") in ("collapse", "filter"):
                    hidden_rows += range(line, line + times)
            line += times
            element.clear()
        elif element.tag == f"{_TABLE}table":
            hidden = element.get(f"{_TABLE}style-name") in hidden_styles
            yield make_sheet(element.get(f"{_TABLE}name", ""), hidden, rows, merges, hidden_rows, budget)
            rows, merges, hidden_rows, line = [], [], [], 1


def _elements(data: bytes) -> Iterator[Element]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("content.xml") as content:
        yield from (element for _, element in iterparse(content))


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _cells(row: Element, line: int, merges: list[Merge], budget: Budget) -> list[str]:
    """A row's cells up to the last that is filled. Its merged cells are added to `merges`."""
    cells: list[str] = []
    column = 0
    for cell in row:
        times = _count(cell, "columns-repeated")
        if cell.tag == f"{_TABLE}table-cell" and (text := _text(cell)).strip():
            budget.spend(line, column + times - len(cells) - 1)
            cells += [""] * (column - len(cells)) + [text] * times
            if (span := _count(cell, "rows-spanned")) > 1:
                merges.append(Merge(line, line + span - 1, column))
        column += times
    return cells


def _text(cell: Element) -> str:
    if (error := cell.findtext(f"{_TEXT}p", "")) and _ERROR.fullmatch(error):  # older writers store 0 beneath it
        return error
    match cell.get(f"{_OFFICE}value-type"):
        case "float" | "currency" | "percentage" as kind if f"{_OFFICE}value" in cell.attrib:
            return shown(float(cell.attrib[f"{_OFFICE}value"]), "%" if kind == "percentage" else "")
        case "date":
            return cell.get(f"{_OFFICE}date-value", "").removesuffix("T00:00:00")
        case "boolean":
            return cell.get(f"{_OFFICE}boolean-value", "")
    paragraphs = cell.findall(f"{_TEXT}p")
    if not paragraphs and f"{_TABLE}formula" in cell.attrib:
        return cell.get(f"{_OFFICE}string-value", UNSTORED)
    for space in cell.iter(f"{_TEXT}s"):
        space.text = " "
    return "\n".join("".join(paragraph.itertext()) for paragraph in paragraphs)
