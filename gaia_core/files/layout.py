"""Where a table's header and footnotes are, and what separates the cells of delimited text."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from gaia_core.files import numbers
from gaia_core.files.formats import MAX_COLUMNS, Row
from gaia_core.files.schema import fold
from gaia_core.files.source import Source

HEADER_WITHIN = 50  # rows
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}  # rarest in a cell first
_NAMES_WITHIN = 200  # cells
_LINE = re.compile(r"[^\r\n]+(?:\r\n|\r|\n)?|\r\n|\r|\n")


class Layout(NamedTuple):
    """Where the header of delimited text is, and what separates its cells."""

    separator: str
    header_line: int
    header: list[str]


def known_names(cells: Sequence[str], known: Collection[str]) -> int:
    """How many of the `known` folded column names a row has."""
    return len({fold(cell) for cell in cells[:_NAMES_WITHIN]}.intersection(known))


def filled(cells: Sequence[str]) -> int:
    """How many cells hold anything."""
    return sum(bool(cell.strip()) for cell in cells)


def find_header(rows: Sequence[Row], known: Collection[str]) -> int:
    """The index of the first row that has the most known names or, failing two of them, of the first full row.

    Rows that start with `#`, as cBioPortal's descriptions do, give way to a header below them.
    """
    head = [cells for _, cells in rows[:HEADER_WITHIN]]
    names = [known_names(cells, known) for cells in head]
    comments = next((index for index, cells in enumerate(head) if not cells[0].startswith("#")), 0)
    for start in (comments, 0):
        if (most := max(names[start:])) > 1:
            return names.index(most, start)
    usual = Counter(map(filled, head[comments:])).most_common(1)[0][0]
    start = comments - 1 if comments and _has_number(head[comments][1:]) and not names[comments] else comments
    for index in range(start, len(head)):
        following = head[index + 1] if index + 1 < len(head) else []
        if _is_full(head[index], usual):
            is_header_next = known_names(following, known) > names[index] and not _has_number(following)
            return index + (is_header_next and filled(following) >= usual)  # below a row that groups its columns
        if len(head[index]) == 1 and len(following) == usual == 2 and _heads_one_column(head[index], following, known):
            return index
    return comments


def _is_full(cells: list[str], usual: int) -> bool:
    """A header may lack one name, but a lone cell at the left is a title."""
    if usual > 2 or not cells[0].strip():
        return filled(cells) >= usual - 1
    return filled(cells) >= usual


def _heads_one_column(lone: list[str], following: list[str], known: Collection[str]) -> bool:
    """R writes one named column as a lone name above rows of two cells."""
    is_header_next = not following[0].strip() or known_names(following, known)
    return not is_header_next and (_has_number(following[1:]) or bool(known_names(lone, known)))


def _has_number(cells: Sequence[str]) -> bool:
    return any(numbers.is_number(cell.strip()) or cell == "NA" for cell in cells[:_NAMES_WITHIN])


def find_layout(source: Source, text: str, known: Collection[str] = ()) -> Layout:
    """The separator under which the header has the known names, and the rows below are as long as it is."""
    candidates: list[tuple[tuple[int, bool, int, int], Layout]] = []
    for separator in SEPARATORS:
        if separator not in text and separator != ",":
            continue
        rows = list(islice(split_rows(source, text, separator, strict=False), HEADER_WITHIN))
        if not rows:
            raise source.error("is empty.")
        index = find_header(rows, known)
        line, header = rows[index]
        names = known_names(header, known)
        widths = [len(cells) for _, cells in rows[index:][:5]]
        is_even = max(widths) > 1 and all(width - len(header) in (0, 1) for width in widths)
        is_last_resort = is_even and not any(evidence[1] for evidence, _ in candidates)
        is_split_already = any(evidence[1] and len(other.header) > 1 for evidence, other in candidates)
        if separator != " " or (names > 1 and not is_split_already) or is_last_resort:
            evidence = (names, is_even, widths[-1] if is_even else len(header), len(header))
            candidates.append((evidence, Layout(separator, line, header)))
        if names == len(header) > 1:
            break
    evidence, layout = max(candidates, key=lambda candidate: candidate[0])
    if evidence[2] == 1:  # one column, in which a comma may still be a fault to report
        return next((other for _, other in candidates if other.separator == ","), layout)
    return layout


def split_rows(source: Source, text: str, separator: str, first_line: int = 1, strict: bool = True) -> Iterator[Row]:
    """The rows that hold anything, each with the line on which it starts."""
    line, separators = first_line, 0

    def lines() -> Iterator[str]:
        """A row is refused before it is split, since its cells take far more memory than its text."""
        nonlocal separators
        for match in islice(_LINE.finditer(text), first_line - 1, None):
            separators += text.count(separator, *match.span())
            if separators > MAX_COLUMNS:
                raise source.error(f"has more than the limit of {MAX_COLUMNS:,} columns.", line)
            yield match[0]

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if strict and cells and cells[-1].endswith(("\n", "\r")) and text.count('"') % 2:
                raise source.error("a quotation mark opens here and never closes.", line)
            if "".join(cells).strip() and not (len(cells) == 1 and cells[0].startswith(("#", "```", "sep="))):
                yield line, cells
            line, separators = first_line + reader.line_num, 0
    except csv.Error as error:
        if strict:
            raise source.error(f"cannot be split into cells ({error}). Is a quotation mark left open?", line) from error
        yield line, [""]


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
