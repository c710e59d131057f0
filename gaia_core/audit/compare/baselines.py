"""Giving a reader's predictions the baselines of the release that they were made for."""

from dataclasses import replace

from gaia_core.audit.verify import verify
from gaia_core.release.model import Release


def with_baselines(predictions: Release, against: Release) -> Release:
    """The predictions with each baseline and denominator that the other release has for their rows, and they lack."""
    ledger, data = verify(against), dict(predictions.data)
    for declared in (declared for declared in ledger.declarations.values() if declared.baseline):
        rows = ledger.rows_of(declared)
        if (table := data.get(rows.tables[0].name)) and len(rows.rows):
            theirs = rows.rows.set_index(rows.key)
            lacking = [column for column in (rows.x, rows.denominator) if column and column not in table.frame]
            columns = {column: table.frame[rows.key].map(theirs[column]).astype(float) for column in lacking}
            data[table.table.name] = replace(table, frame=table.frame.assign(**columns))
    return replace(predictions, data=data)
