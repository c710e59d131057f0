"""A file's header, and the rows under it one at a time, whatever its format."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise, takewhile

from gaia_core.errors import Option, Problem, Question
from gaia_core.files import formats, layout, workbook
from gaia_core.files.formats import Row
from gaia_core.files.receipt import Receipt, lines_text
from gaia_core.files.schema import fold
from gaia_core.files.source import MAX_BYTES, Source
from gaia_core.files.workbook.sheet import Sheet
from gaia_core.text import phrases

SUFFIXES = (".csv", ".tsv", ".txt", ".tab", *workbook.SUFFIXES, ".parquet", ".pq", ".jsonl", ".ndjson")
OTHER_DATA = (
    *(".numbers", ".xlsb", ".json", ".h5ad", ".h5", ".npz", ".npy", ".feather", ".pkl", ".sqlite"),
    *(".rds", ".rdata", ".rda", ".sav", ".dta", ".sas7bdat", ".zip", ".tar", ".tgz", ".7z", ".bz2", ".xz", ".zst"),
)
_NO_TABLES = (*OTHER_DATA, ".pdf", ".docx")

Fits = Callable[[list[str]], bool]  # whether a sheet with this header could be the table


@dataclass(frozen=True)
class Rows:
    """`header` has an empty name for R's row names. `body` has the rows that hold anything, and can be read once."""

    header: list[str]
    header_line: int
    separator: str  # empty unless the file is delimited text
    body: Iterator[Row]
    receipt: Receipt
    hidden: frozenset[int] = frozenset()  # the lines that a spreadsheet does not show


def open_rows(
    source: Source,
    known: Collection[str] = (),
    limit: int = MAX_BYTES,
    *,
    fits: Fits | None = None,
    sheet_option: str = "",
) -> Rows:
    """Open delimited text, a workbook, Parquet or JSONL. `known` folded column names tell the header from a title.

    Of a workbook, `source.sheet` is read, or else the one visible sheet whose header `fits` or, failing any, has a
    known name. If there is no such one sheet, the user is asked.
    """
    if source.suffix in _NO_TABLES:
        raise source.error("is not a format that tables are read from. Use CSV, TSV, a workbook, Parquet or JSONL.")
    if workbook.is_workbook(source):
        return _workbook_rows(source, known, limit, fits, sheet_option)
    if source.sheet:
        raise replace(source, sheet="").error(f"is no workbook, so it has no sheet {source.sheet}.")
    if source.suffix in (".parquet", ".pq", ".jsonl", ".ndjson"):
        read = formats.parquet_rows if source.suffix in (".parquet", ".pq") else formats.jsonl_rows
        (line, header), *body = read(source, limit)
        return Rows(
            header,
            line,
            "",
            (row for row in body if layout.filled(row[1])),
            _with_encoding(source, Receipt(source.name)),
        )
    return text_rows(source, source.text(limit), known)


def text_rows(source: Source, text: str, known: Collection[str] = ()) -> Rows:
    """As `open_rows`, for delimited text that is already in hand."""
    separator, line, header = layout.find_layout(source, text, known)
    above = takewhile(lambda row: row[0] < line, layout.split_rows(source, text, separator, strict=False))
    receipt = Receipt(source.name, header_line=line, details=(f"separated by {layout.SEPARATORS[separator]}.",))
    receipt = _with_rows_above(source, _with_encoding(source, receipt), list(above), header, known)
    body = islice(layout.split_rows(source, text, separator, line), 1, None)
    head = list(islice(body, layout.HEADER_WITHIN))
    if _has_row_names(header, head, separator, known):
        header = ["", *header]
        receipt = receipt.detailing("the header is one cell short, so the first column holds row names.")
    return Rows(header, line, separator, chain(head, body), receipt)


def _with_encoding(source: Source, receipt: Receipt) -> Receipt:
    encoding = source.parsed.get("encoding") or "utf-8"
    return receipt if encoding == "utf-8" else receipt.noting(f"is not plain UTF-8, and is read as {encoding}.")


def _has_row_names(header: list[str], head: list[Row], separator: str, known: Collection[str]) -> bool:
    """R's write.table gives its row names no header cell. An unquoted decimal comma also adds a cell to each row."""
    rows = [cells for _, cells in head]
    if any(len(cells) != len(header) + 1 for cells in rows) or not any(cells[-1] for cells in rows):
        return False
    if separator != "," or fold(header[0]) not in known or len(header) == 1:
        return True
    columns = list(zip(*rows, strict=True))
    if len(rows) > 1 and columns[0] == tuple(str(number + 1) for number in range(len(rows))):
        return True
    is_whole = [all(cell.strip("-% ").isdigit() for cell in column) for column in columns[1:]]
    return not any(left and right for left, right in pairwise(is_whole))


def _with_rows_above(
    source: Source, receipt: Receipt, above: list[Row], header: list[str], known: Collection[str]
) -> Receipt:
    """A title is ordinary. Full rows above the header are not, and may be another table."""
    width = layout.filled(header)
    full = [row for row in above if layout.filled(row[1]) > max(width / 2, 2) and not row[1][0].startswith("#")]
    for line, cells in full[:-1]:
        if layout.known_names(cells, known) > layout.filled(cells) / 2:
            message = f"has a header here and another on line {receipt.header_line}. Keep one table in a file or sheet."
            raise source.error(message, line)
    if titles := [row[0] for row in above if row not in full]:
        receipt = receipt.detailing(f"{lines_text(titles)} taken for a title or comments.")
    return receipt.leaving_out((line for line, _ in full), "for standing above the header")


def _workbook_rows(source: Source, known: Collection[str], limit: int, fits: Fits | None, option: str) -> Rows:
    sheets = workbook.sheets(source, limit)
    sheet = _asked_for(source, sheets) if source.sheet else _only_one(source, sheets, known, fits)
    index = layout.find_header(sheet.rows, known)
    line, header = sheet.rows[index]
    receipt = Receipt(source.name, sheet.name, line)
    receipt = _with_rows_above(source, receipt, sheet.rows[:index], header, known)
    if not source.sheet and (others := [other for other in sheets if other is not sheet]):
        receipt = receipt.noting(
            f"passed over {sheets_text(others)}. {option or source.name + '#SHEET'} chooses another."
        )
    if merged := [merge for merge in sheet.merges if merge.first > line]:
        spans = phrases.listing(f"{merge.first} to {merge.last}" for merge in merged)
        columns = phrases.listing(dict.fromkeys("".join(header[merge.column :][:1]) for merge in merged))
        receipt = receipt.noting(f"merged cells in {columns} count for each of their rows (lines {spans}).")
    body = ((number, list(cells)) for number, cells in sheet.rows[index + 1 :])
    return Rows(list(header), line, "", body, receipt, sheet.hidden_rows)


def sheets_text(sheets: Iterable[Sheet]) -> str:
    """For example "the sheets Notes and Old (hidden)"."""
    names = [f"{sheet.name} (hidden)" if sheet.hidden else sheet.name for sheet in sheets]
    return f"the {'sheet' if len(names) == 1 else 'sheets'} {phrases.listing(names, 12)}"


def _asked_for(source: Source, sheets: list[Sheet]) -> Sheet:
    for sheet in sheets:
        if sheet.name.strip().casefold() == source.sheet.strip().casefold():  # as spreadsheets compare them
            return sheet
    has = f"It has {sheets_text(sheets)}." if sheets else "It is empty."
    raise replace(source, sheet="").error(f"has no sheet {source.sheet} with anything in it. {has}")


def _only_one(source: Source, sheets: list[Sheet], known: Collection[str], fits: Fits | None) -> Sheet:
    if not sheets:
        raise source.error("is empty.")
    visible = [sheet for sheet in sheets if not sheet.hidden] or sheets
    headers = [(sheet, sheet.rows[layout.find_header(sheet.rows, known)][1]) for sheet in visible]
    fitting = [sheet for sheet, header in headers if fits and fits([name.strip() for name in header])]
    candidates = fitting or [sheet for sheet, header in headers if layout.known_names(header, known)] or visible
    if len(candidates) > 1:
        names = [sheet.name for sheet in candidates]
        cause = Problem(f"the table could be on sheet {phrases.listing(names, 12, 'or')}.", source.name)
        options = [Option(name, shortcut=f"{source.name}#{name}") for name in names]
        return candidates[names.index(source.answers.to(Question(cause, f"{source.name}:sheet", options)))]
    return candidates[0]
