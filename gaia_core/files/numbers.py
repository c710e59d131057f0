"""Numbers as people write them: decimal commas, grouped thousands, percent signs."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

# The decimal mark. Where the cells do not settle it, it is "" if a point can be taken for one, and else "?".
Mark = Literal[".", ",", "", "?"]

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a decimal, or a grouped thousand
_LIMIT = re.compile(r"[<>≤≥]=? ?[+-]?[.,]?\d")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}([, ']\d{3})+(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}([. ']\d{3})+(,\d*)?"),
}


class ThousandsInDoubt(ValueError):
    """A number such as 2.362 could have a decimal mark, or a sign between thousands."""


def tidy(cell: str) -> str:
    """The cell with ASCII digits and minus signs."""
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")


def decimal_mark(cells: Iterable[str], separator: str) -> Mark:
    """The decimal mark that number cells show. Failing that, semicolons suggest a comma.

    2.362 alone settles nothing. It is in doubt between semicolons, and between tabs if its neighbours are whole
    numbers below a thousand, as counts with grouped thousands are.

    >>> [decimal_mark(cells, ";") for cells in (["0.5", "2.362"], ["0,5", "2.362"], ["731", "2.362"])]
    ['.', ',', '?']
    """
    cells = list(cells)
    seen: set[Mark] = set()
    for cell in cells:
        cell = cell.rstrip("% ")
        if "," in cell:
            if "." in cell:
                seen.add("," if cell.rindex(",") > cell.rindex(".") else ".")
            elif cell.count(",") == 1 and not _EITHER.fullmatch(cell) and _PLAIN.fullmatch(cell.replace(",", ".")):
                seen.add(",")
        elif "." not in seen and "." in cell and not _EITHER.fullmatch(cell) and _PLAIN.fullmatch(cell):
            seen.add(".")
    if len(seen) == 1:
        return seen.pop()
    if seen or separator not in (";", "\t"):
        return ""
    if separator == ";" and any("," in cell for cell in cells):
        return ","
    if not any("." in cell for cell in cells):
        return ""
    whole_digits = max((len(cell) for cell in cells if cell.isdigit()), default=0)
    return "?" if whole_digits < 4 and (separator == ";" or whole_digits > 1) else ""


def plain(cell: str, mark: Mark, *, whole: bool = False, small: bool = False) -> str:
    """The number in a cell, spelled as Python reads it. Raises ValueError with the cause if there is none.

    A `whole` number has no decimals, so 1,234 is a thousand and more; a `small` one has no thousands.
    """
    if _EITHER.fullmatch(cell):
        written = cell[-4]
        if small or written == mark or (written == "." and not mark and not whole):
            return cell.replace(",", ".")
        if whole and (mark in (".", ",") or not cell.endswith("000")):
            return cell.replace(written, "")
        if written == "," and mark == ".":
            return cell.replace(",", "")
        raise ThousandsInDoubt(
            f"{cell} could be {cell.replace(written, '')} or {float(cell.replace(',', '.')):g}. "
            "Use one decimal mark in the file, and no thousands separators."
        )
    if _PLAIN.fullmatch(text := cell.replace(",", ".")) and math.isfinite(float(text)):
        return text
    for decimal, pattern in _GROUPED.items():
        if pattern.fullmatch(cell):
            return re.sub(rf"[^\d+\-{decimal}]", "", cell).replace(",", ".")
    if _LIMIT.match(cell):
        raise ValueError(f"{cell[:40]} is a limit, not a value. A number must be written in its place.")
    raise ValueError(f"{cell[:40]} is not a number.")


def decimals(text: str) -> int:
    """How many decimal places a plain number is given to: 3 for 0.500, 6 for 1.2e-5."""
    digits, _, exponent = text.lower().partition("e")
    return len(digits.partition(".")[2]) - int(exponent or 0)


def is_number(cell: str) -> bool:
    """Whether a cell is a number under either decimal mark, with or without a percent sign."""
    return bool(_PLAIN.fullmatch(tidy(cell).rstrip("% ").replace(",", ".")))


def is_limit_or_grouped(cell: str) -> bool:
    """Whether a cell that cannot be read plainly stands for some value, as <1 and 1,234 do."""
    return bool(_LIMIT.match(cell) or _EITHER.fullmatch(cell))
