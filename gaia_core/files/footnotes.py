"""Notes under a table, which are no rows of it."""

from collections.abc import Sequence
from itertools import pairwise

from gaia_core.files.formats import Row
from gaia_core.files.layout import filled


def footnotes_start(body: Sequence[Row]) -> int:
    """The index of the first footnote, or else the number of rows.

    Footnotes end a table, and hold only a first cell. A blank line, or being longer by two words than any first cell
    above, tells them from a row that has an id and no values.

    >>> footnotes_start([(2, ["P1", "7"]), (3, ["P2", ""]), (5, ["NE, not evaluable", ""])])
    2
    """
    end = len(body)
    while end and filled(body[end - 1][1]) == 1:
        end -= 1
    if end in (0, len(body)):
        return len(body)
    first = min(_first_filled(cells) for _, cells in body[:end])
    if any(_first_filled(cells) != first for _, cells in body[end:]):
        return len(body)
    most_words = max(len("".join(cells[first : first + 1]).split()) for _, cells in body[:end])
    spacing = min((below[0] - above[0] for above, below in pairwise(body[:end])), default=1)
    for index in range(end, len(body)):
        (line_above, above), (line, cells) = body[index - 1], body[index]
        follows_blank = line - line_above > spacing + "".join(above).count("\n")
        if follows_blank or len(cells[first].split()) >= most_words + 2:
            return index
    return len(body)


def _first_filled(cells: Sequence[str]) -> int:
    return next((index for index, cell in enumerate(cells) if cell.strip()), len(cells))
