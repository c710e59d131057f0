"""Finding a label table's samples among the row or column names of a matrix."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from gaia_core.errors import InputError, Problem
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.text import phrases


def respelled(names: Sequence[str], samples: set[str]) -> dict[str, str]:
    """The names that are a sample under another spelling, each with the label table's. R turns 1-A into X1.A."""
    unmatched = samples.difference(names)
    times = Counter(map(_loosely, unmatched))
    spelling = {_loosely(name): name for name in unmatched if times[_loosely(name)] == 1}
    others = (name for name in dict.fromkeys(names) if name not in samples) if spelling else ()
    return {name: spelling[_loosely(name)] for name in others if _loosely(name) in spelling}


def _loosely(name: str) -> str:
    """A name without its case and inner punctuation. A closing sign stays, since CD4+ is not CD4-."""
    name = re.sub(r"^X(?=\d)|(?<=\d)\.0$", "", name) if re.fullmatch(r"X\d.*|\d+\.0", name) else name
    return fold(name) + name[len(name.rstrip("+-")) :]


def are_columns(file: str, samples: set[str], rows: Sequence[str], columns: Sequence[str], hint: str = "") -> bool:
    """Whether the samples are the columns: they are along whichever side has more of them."""
    down, across = (len(samples.intersection(side)) + len(respelled(side, samples)) for side in (rows, columns))
    if down != across:
        return across > down
    if down:
        raise InputError(Problem("has the sample ids as both row and column names. Rename the genes.", file))
    wanted = phrases.listing(sorted(samples), 3)
    seen = f"Its rows are {phrases.listing(rows, 3)}, and its columns {phrases.listing(columns, 3)}."
    raise InputError(Problem(f"has none of the label table's samples ({wanted}). {seen}{hint}", file))


def matched(names: Sequence[str], samples: set[str], receipt: Receipt) -> tuple[list[str], Receipt]:
    """Each name as the label table spells it, or "" if it is no sample, and the receipt that says so."""
    changes = respelled(names, samples)
    if changes:
        theirs, ours = next(iter(changes.items()))
        how_many = phrases.count(len(changes), "sample id")
        receipt = receipt.noting(f"{how_many} matched under another spelling, such as {theirs} for {ours}.")
    if others := [name for name in dict.fromkeys(names) if name and name not in samples and name not in changes]:
        receipt = receipt.noting(f"left out, since the label table has no such sample: {phrases.listing(others)}.")
    return [name if name in samples else changes.get(name, "") for name in names], receipt


def check_distinct(file: str, samples: Iterable[str]) -> None:
    """Refuse a file that names a sample twice."""
    if twice := [name for name, times in Counter(filter(None, samples)).items() if times > 1]:
        raise InputError(Problem(f"has these samples more than once: {phrases.listing(twice)}.", file))
