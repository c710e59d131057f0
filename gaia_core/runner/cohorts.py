"""Which cohort a file of patients is. All cohorts' tables have the same columns, so something else has to say."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.grid import Grid
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.text import phrases
from gaia_core.tissue.tables import COHORT_NAMES, cohort_id, cohort_table

Chooser = Callable[[Grid, str | None, Path], tuple[Table, dict[str, str]]]


def choose(grid: Grid, given: str | None, output: Path) -> tuple[Table, dict[str, str]]:
    """The cohort's table, and the columns that the output needs to be known as that cohort.

    The first of these to name one cohort settles it: `given`; one of Gaia's cohorts in a `cohort` column; the name of
    the cases or of the output; any other value of that column, which may be only a part of a cohort, such as an arm.
    """
    headers = [header for header in grid.cells if fold(header) == "cohort"]
    values = {fold(cell) for header in headers for cell in pd.unique(grid.cells[header])} - {""}
    known = _known_in(values)
    if given is not None and not fold(given):
        raise InputError(f"“{given}” is not a cohort's id, such as crc, cscc or melanoma.")
    clues = [{fold(given)} if given else set(), known, _in_name(Source(grid.file, b"").stem), _in_name(output.stem)]
    found = next(filter(None, [*clues, values]), set[str]())
    stated = known or (values if found <= values else set())
    if len(stated) > 1:
        message = f"a run scores one cohort, and this names {phrases.listing(sorted(stated))}."
        raise InputError(Problem(message, grid.file, column=headers[0]))
    if len(found) != 1:
        message = "could be the patients of any cohort. Say which, as with --cohort crc."
        raise InputError(Problem(message, grid.file))
    (cohort,) = found
    table = cohort_table(cohort)
    if known and known != _known_in(found):
        message = f"a run scores one cohort, and this names another than {cohort}."
        raise InputError(Problem(message, grid.file, column=headers[0]))
    written = values if headers else found
    if (_known_in(written) or written) != found and fold(output.stem) != table.name:
        message = f"does not plainly say {cohort}, so the output needs the name {table.file} to be recognised."
        raise InputError(Problem(message, grid.file, column="cohort"))
    return table, {} if headers else {"cohort": cohort}


def _in_name(stem: str) -> set[str]:
    return {named} if (named := cohort_id(fold(stem))) else _known_in([fold(stem)])


def _known_in(texts: Iterable[str]) -> set[str]:
    """Those of Gaia's cohorts that are a word of any of these folded texts."""
    return {word for text in texts for word in text.split("_") if word in COHORT_NAMES}
