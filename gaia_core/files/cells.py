"""One cell of text to the value that its column declares."""

import math
import re
import unicodedata
from collections.abc import Mapping

from gaia_core.files import numbers
from gaia_core.files.schema import NUMERIC, Column, Kind, fold
from gaia_core.text import phrases

UNSTORED = "#NO STORED VALUE"  # the text of a workbook's formula that was never calculated
DASHES = frozenset({"-", "–", "—"})
_MISSING = DASHES | {"", "na", "n/a", "#n/a", "<na>", "nan", "null", ".", "not reported"}
# cBioPortal's and TCGA's bracketed words, GDC's dashes, and the error values of SPSS and spreadsheets.
_EXPORTED_MISSING = re.compile(
    r"\[(not (available|applicable|evaluated|reported)|unknown|discrepancy|pending|completed)\]|'?--+|n\.a\.?|#na"
    r"|#null!|\$null\$|\\n"
)
_LOCAL_NA = frozenset(  # #N/A, as Excel writes it in other languages
    {"#nv", "#n/d", "#n/d!", "#n/b", "#i/t", "#saknas!", "#puuttuu!", "#hiányzik", "#není_k_dispozici", "#yok"}
    | {"#н/д", "#δ/υ"}
)
_TYPED_MISSING = re.compile(r"\?+|n\. ?d\.?|n/d|k\. ?a\.?|not[ _](done|determined|measured|assessed|tested)|no data")
_SPREADSHEET_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!"})
_WORDS_FOR_MISSING = frozenset(
    {"unknown", "missing", "not_available", "not_applicable", "not_evaluated", "not_reported"}
)
_FLAGS = dict.fromkeys(("1", "yes", "y", "true", "t"), 1.0) | dict.fromkeys(("0", "no", "n", "false", "f"), 0.0)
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


def value_key(value: str) -> str:
    """What two spellings of one class share: "cr" is "CR" and "1.0" is "1", while "ER+" is not "ER-"."""
    text = " ".join(numbers.tidy(value).casefold().split())
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", text)


def is_plainly_missing(cell: str) -> bool:
    """Whether a cleaned cell is empty, NA, a dash or the like, which no column takes for a value."""
    return cell.lower() in _MISSING


def is_missing(cell: str, kind: Kind = "label") -> bool:
    """Whether a cleaned cell stands for no value. A word such as "unknown" can name a group, but is no outcome.

    >>> [is_missing(cell) for cell in ("[Not Available]", "Unknown", "None")], is_missing("Unknown", "group")
    ([True, True, False], False)
    """
    lower = cell.lower()
    if lower in _MISSING or lower in _LOCAL_NA or _EXPORTED_MISSING.fullmatch(lower):
        return True
    is_typed = kind in NUMERIC or kind in ("flag", "choice")
    if is_typed and lower in ("none", "nd"):
        return True
    if (is_typed or kind in ("group", "label")) and _TYPED_MISSING.fullmatch(lower):
        return True
    if not is_typed and lower in _SPREADSHEET_ERRORS:  # where a number belongs, these are refused
        return True
    return (is_typed or kind == "label") and lower[:1] in "umn" and fold(cell) in _WORDS_FOR_MISSING


def parse(cell: str, column: Column, mark: numbers.Mark) -> float | str:
    """The value of a cleaned cell: NaN or "" if it has none. Raises ValueError with the cause if it is wrong."""
    if is_missing(cell, column.kind) and fold(cell) not in column.choices and fold(cell) not in column.words:
        return math.nan if column.is_float else ""
    return value_of(cell, column, mark)


def value_of(cell: str, column: Column, mark: numbers.Mark) -> float | str:
    """As `parse`, for a cell that is not to be taken as missing."""
    if cell == UNSTORED:
        raise ValueError("is a formula with no stored value. Open the workbook in a spreadsheet and save it again.")
    if column.kind in NUMERIC:
        return _number(cell, column, mark)
    match column.kind:
        case "flag":
            return _flag(cell, column.words)
        case "choice":
            if fold(cell) not in column.choices:
                allowed = phrases.listing(dict.fromkeys(column.choices.values()), joiner="or")
                raise ValueError(f"{cell[:40]} is not {allowed}.")
            return column.choices[fold(cell)]
        case "gene":
            cell = not_a_date(cell, "gene symbol")
        case "genes":
            cell = ";".join(not_a_date(gene, "gene symbol") for gene in _items(cell, r"[;,|]"))
        case "list":
            cell = ";".join(_items(cell, ";"))
    return column.normalise(cell) if column.normalise else cell


def decimals_of(cell: str, column: Column, mark: numbers.Mark) -> int:
    """How many decimal places a valid number cell gives its value to."""
    return numbers.decimals(_plain(cell, column, mark)) + 2 * _is_hundredths(cell, column)


def _plain(cell: str, column: Column, mark: numbers.Mark) -> str:
    text = numbers.tidy(cell)
    if column.kind in ("percent", "fraction") or _is_hundredths(cell, column):
        return numbers.plain(text.removesuffix("%").rstrip(), mark, small=True)
    return numbers.plain(text, mark, whole=column.kind == "count")


def _is_hundredths(cell: str, column: Column) -> bool:
    return column.kind in ("fraction", "number") and cell.endswith("%")


def _number(cell: str, column: Column, mark: numbers.Mark) -> float:
    value = float(_plain(cell, column, mark)) / (100 if _is_hundredths(cell, column) else 1)
    low, high, wanted = _RANGES[column.kind]
    if not low <= value <= high or (column.kind == "count" and not value.is_integer()):
        raise ValueError(f"{cell[:40]} is not {wanted}.")
    return value


def _flag(cell: str, words: Mapping[str, float]) -> float:
    word = re.sub(r"[.,]0+$", "", numbers.tidy(cell))
    value = {**_FLAGS, **words}.get(word if word[:1] in "+-" or word[-1:] in "+-" else fold(word))
    if value is None:
        raise ValueError(f"{cell[:40]} is not a yes or no. Use 1 or 0, yes or no, or TRUE or FALSE.")
    return value


def _items(cell: str, separators: str) -> list[str]:
    return [item.strip() for item in re.split(separators, cell) if item.strip()]


def not_a_date(cell: str, what: str) -> str:
    """The cell, which should hold `what`. Raises ValueError if a spreadsheet has made a date of it."""
    if _DATE.fullmatch(cell):
        raise ValueError(f"{cell} is a {what} that a spreadsheet turned into a date. Retype it in a text column.")
    return cell
