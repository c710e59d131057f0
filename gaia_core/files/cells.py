"""One cell of text to the value that its column declares."""

import math
import re
import unicodedata

from gaia_core.files import numbers
from gaia_core.files.schema import NUMERIC, Column, fold
from gaia_core.release.fovs import fov_ranges, fov_text
from gaia_core.text import phrases

_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", "–", "—", ".", "not reported"})
_NO_VALUE = _MISSING | {"none", "not applicable", "not_applicable"}
_FLAGS = dict.fromkeys(("1", "yes", "y", "true", "t"), 1.0) | dict.fromkeys(("0", "no", "n", "false", "f"), 0.0)
_RESPONSE = {"responder": 1.0, "r": 1.0, "non_responder": 0.0, "nonresponder": 0.0, "nr": 0.0}
_PASS = {"pass": 1.0, "passed": 1.0, "fail": 0.0, "failed": 0.0}
_MONTH = "(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(
    rf"\d{{1,2}}[-./ ]+{_MONTH}\.?([-./ ]+\d+)?|{_MONTH}[-/ ]\d\d?([-/ ,]+\d+)?"
    r"|\d{4}-\d\d-\d\d([ t].*)?|\d\d?[/.]\d\d?[/.]\d{2,4}|\d\d?/\d\d?",
    re.IGNORECASE,
)
_RANGES = {
    "percent": (0, 100, "a percentage between 0 and 100"),
    "fraction": (0, 1, "a number between 0 and 1"),
    "count": (0, 2**53, "a whole number of 0 or more"),
    "number": (-1e100, 1e100, "a number of a size that can be computed with"),
}
_GUARDED = re.compile(r"'+[=+\-@\t\r]")


def unguard(cell: str) -> str:
    """Drop the apostrophe that our own files put before text that a spreadsheet would run as a formula."""
    return cell[1:] if cell.startswith("'") and _GUARDED.match(cell) else cell


def clean(cell: str) -> str:
    """A cell without the differences that cannot be seen."""
    if not (cell.isascii() and cell.isprintable()):
        cell = re.sub(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]", "", unicodedata.normalize("NFC", cell))
        cell = re.sub(r"\s", " ", cell)
    return unguard(cell.strip())


def parse(cell: str, column: Column, mark: numbers.Mark) -> float | str:
    """The value of a cleaned cell: NaN or "" if it has none. Raises ValueError with the cause if it is wrong."""
    if cell.lower() in (_NO_VALUE if column.is_float or column.kind == "choice" else _MISSING):
        return math.nan if column.is_float else ""
    if column.kind in NUMERIC:
        return _number(cell, column, mark)
    match column.kind:
        case "flag":
            return _flag(cell, _RESPONSE if column.name == "responder" else _PASS)
        case "choice":
            if fold(cell) not in column.choices:
                allowed = phrases.listing(dict.fromkeys(column.choices.values()), joiner="or")
                raise ValueError(f"{cell[:40]} is not {allowed}.")
            return column.choices[fold(cell)]
        case "gene":
            return _not_a_date(cell, "gene symbol")
        case "genes":
            return ";".join(_not_a_date(gene, "gene symbol") for gene in _items(cell, r"[;,|]"))
        case "fovs":
            return fov_text(fov_ranges(_not_a_date(cell, "FOV list")))
        case "list":
            return ";".join(_items(cell, ";"))
    return cell


def given_decimals(cell: str, column: Column, mark: numbers.Mark) -> int:
    """How many decimal places a valid number cell gives its value to."""
    return numbers.decimals(_plain(cell, column, mark)) + 2 * _is_hundredths(cell, column)


def _plain(cell: str, column: Column, mark: numbers.Mark) -> str:
    text = numbers.tidy(cell)
    if column.kind in ("percent", "fraction"):
        return numbers.plain(text.removesuffix("%").rstrip(), mark, small=True)
    return numbers.plain(text, mark, whole=column.kind == "count")


def _is_hundredths(cell: str, column: Column) -> bool:
    return column.kind == "fraction" and cell.endswith("%")


def _number(cell: str, column: Column, mark: numbers.Mark) -> float:
    value = float(_plain(cell, column, mark)) / (100 if _is_hundredths(cell, column) else 1)
    low, high, wanted = _RANGES[column.kind]
    if not low <= value <= high or (column.kind == "count" and not value.is_integer()):
        raise ValueError(f"{cell[:40]} is not {wanted}.")
    return value


def _flag(cell: str, own_words: dict[str, float]) -> float:
    word = re.sub(r"[.,]0+$", "", numbers.tidy(cell))
    value = (_FLAGS | own_words).get(word if word.startswith("-") else fold(word))
    if value is None:
        raise ValueError(f"{cell[:40]} is not a yes or no. Use 1 or 0, yes or no, or TRUE or FALSE.")
    return value


def _items(cell: str, separators: str) -> list[str]:
    return [item.strip() for item in re.split(separators, cell) if item.strip()]


def _not_a_date(cell: str, what: str) -> str:
    if _DATE.fullmatch(cell):
        raise ValueError(f"{cell} is a {what} that a spreadsheet turned into a date. Retype it in a text column.")
    return cell
