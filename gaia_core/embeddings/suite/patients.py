"""Who is one patient in a user's label table. No doubt may part a patient's samples: that flatters every model."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from gaia_core.embeddings.suite.labels import SUBJECT
from gaia_core.files import cells
from gaia_core.files.columns import each
from gaia_core.files.grid import Grid
from gaia_core.files.schema import fold
from gaia_core.text import phrases

_HEADERS = {SUBJECT.name, *SUBJECT.aliases, "participant", "participant_id", "case_id", "individual", "usubjid"}


def one_spelling(grid: Grid, header: str | None) -> Grid:
    """The grid in which patient ids that differ only in case are one, with a notice if there were any."""
    if header is None:
        return grid
    typed = each(grid.cells[header], cells.clean)
    chosen = typed.groupby(typed.str.casefold()).transform("min")
    if not (changed := typed != chosen).any():
        return grid
    pairs = phrases.listing((chosen[changed] + "/" + typed[changed]).unique(), 3)
    receipt = grid.receipt.noting(f"in {header}, {pairs} differ only in case, and each pair is taken for one patient.")
    return replace(grid, cells=grid.cells.assign(**{header: chosen}), receipt=receipt)


def of_samples(samples: pd.Series, grid: Grid, header: str) -> pd.Series:
    """Each sample as a patient of its own, as `--one-per-patient` says."""
    if lines := _first_parted(samples.str.casefold(), samples):
        message = f"differs only in case from line {lines[0]}, so it may be the same patient. Give a patient column."
        raise grid.error(message, lines[1], header)
    return samples


def contradictions(subjects: pd.Series, grid: Grid, taken: Mapping[str, str], one_each: bool) -> Iterator[str]:
    """A notice for each other patient column that joins rows which `subjects` parts. With `one_each`, a refusal."""
    for header in grid.headers:
        if fold(header) not in _HEADERS or header in taken.values():
            continue
        typed = each(grid.cells.loc[subjects.index, header], cells.clean)
        named = typed[~each(typed, cells.is_missing).astype(bool)].str.casefold()
        if not (lines := _first_parted(named, subjects[named.index])):
            continue
        if one_each:
            message = (
                f"has the same patient as line {lines[0]}, against --one-per-patient. Use --subject-column instead."
            )
            raise grid.error(message, lines[1], header)
        yield (
            f"lines {lines[0]} and {lines[1]} have the same {header}, but are two patients by {taken['subject_id']}, "
            "and so can fall on both sides of a split."
        )


def _first_parted(groups: pd.Series, subjects: pd.Series) -> tuple[int, int] | None:
    """The lines of the first two rows of one group that have different subjects."""
    first = groups.index.to_series().groupby(groups).transform("first")
    parted = groups.index[subjects.to_numpy() != subjects[first].to_numpy()]
    return (int(first[parted[0]]), int(parted[0])) if len(parted) else None
