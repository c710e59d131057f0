"""Which table of a release each row of a file of predictions speaks of."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from gaia_core.files.columns import each
from gaia_core.files.grid import Grid
from gaia_core.files.schema import Table, fold
from gaia_core.release.model import Release
from gaia_core.runner.predictions import columns
from gaia_core.text import phrases
from gaia_core.tissue.tables import COHORT_NAMES, cohort_id, cohort_tables, spelled_cohort


def by_table(
    grid: Grid, header: str, known: Mapping[Table, set[str]], against: Release, stem: str
) -> dict[Table, Grid]:
    """The rows of each table, by the ids under `header`. `known` has each table's ids, and `stem` is the file's name.

    An id that no table knows goes with its cohort, or else with the first table, to be listed as unshared.
    """
    ids, cohorts = columns.ids_in(grid, header), _cohorts(grid, against)
    rows_of = {table: ids.isin(known[table]) & _allows(cohorts, table) for table in known}
    rows_of = {table: rows for table, rows in rows_of.items() if rows.any()}
    near = columns.near_misses(ids, set().union(*known.values()))
    if not rows_of:
        has = phrases.listing(filter(None, ids), 3) or "no ids"
        if (cohorts != "").any():
            has += f" of {phrases.listing(filter(None, cohorts.unique()))}"
        message = f"no id is a target, patient or row of {against.name}. It has {has}. {phrases.capital(near)}"
        raise grid.error(message.strip(), column=header)

    foreign = (cohorts != "") & ~cohorts.isin(cohort_tables(against)) & (sum(rows_of.values()) == 0)
    receipt = grid.receipt.leaving_out(ids.index[foreign], f"as of a cohort that {against.name} lacks")
    if near:
        receipt = receipt.noting(near)
    if len(shared := ids[sum(rows_of.values()) > 1]):
        table = _only_table(grid, rows_of, shared, stem)
        rows_of = {table: rows_of[table]}
        receipt = receipt.noting(f"read as {table.title}, though another table has {phrases.listing(shared, 3)} too.")
    for table in rows_of:
        rows_of[table] |= (cohorts != "") & (cohorts == cohort_id(table.name))
    rows_of[next(iter(rows_of))] |= (sum(rows_of.values()) == 0) & ~foreign
    return {table: replace(grid, cells=grid.cells[rows], receipt=receipt) for table, rows in rows_of.items()}


def _cohorts(grid: Grid, against: Release) -> pd.Series:
    """Each row's cohort, if a `cohort` column names any that is known. Two cohorts can use one patient id."""
    for header in columns.headers_like(grid, columns.COHORT_HEADER):
        stated = each(grid.cells[header], lambda cell: spelled_cohort(cell) if fold(cell) else "")
        is_patient = stated.isin([*cohort_tables(against), *COHORT_NAMES])
        if is_patient.any() and cohort_tables(against):
            return stated
    return pd.Series("", grid.cells.index, dtype=object)


def _allows(cohorts: pd.Series, table: Table) -> pd.Series:
    return cohorts.isin(["", id]) if (id := cohort_id(table.name)) else pd.Series(True, cohorts.index)


def _only_table(grid: Grid, rows_of: dict[Table, pd.Series], shared: pd.Series, stem: str) -> Table:
    """Of tables that share ids, the one that the file is named for, or else the only one that has them all."""
    is_known = sum(rows_of.values()) > 0
    named = [table for table in rows_of if f"_{cohort_id(table.name) or table.name}_" in f"_{fold(stem)}_"]
    fitting = named or [table for table in rows_of if rows_of[table].equals(is_known)]
    if len(fitting) != 1:
        titles = phrases.listing((table.title for table in rows_of if rows_of[table][shared.index].any()), joiner="or")
        message = f"{phrases.listing(shared.unique(), 3)} could be among the {titles}. Add a column called cohort."
        raise grid.error(message, int(shared.index[0]))
    return fitting[0]
