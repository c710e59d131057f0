"""Putting the second release's predictions beside the first one's observed values."""

from dataclasses import replace

import pandas as pd

from gaia_core.files.schema import Table
from gaia_core.release import labels
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import AUDIT, BIOLOGY
from gaia_core.release.tables.patients import CRC, CSCC, PANEL, VECTORS
from gaia_core.release.tables.trials import COHORT

OBSERVED: dict[Table, dict[str, float]] = {  # each observed column, and how far two may differ by rounding
    COHORT: {"observed_orr_pct": 0.05},
    CRC: {"responder": 0},
    CSCC: {"responder": 0},
    PANEL: {"responder": 0},
    VECTORS: {"observed_delta": 1e-4},
    BIOLOGY: {"ko_expected": 0, "oe_expected": 0},
    AUDIT: {},
}


def _beside(a: Release, b: Release, table: Table) -> pd.DataFrame:
    """The first release's row for each row of the second, in the second's order."""
    return b.rows(table)[list(table.key)].merge(a.rows(table), how="left")


def common_tables(a: Release, b: Release) -> list[Table]:
    return [table for table in OBSERVED if a.has(table) and b.has(table)]


def with_observed(a: Release, b: Release) -> Release:
    """The second release with the first one's observed values, which a row that only it has then lacks."""
    data = dict(b.data)
    for table in common_tables(a, b):
        theirs = _beside(a, b, table)
        columns = {
            name: theirs[name] if table.named[name].is_float else theirs[name].fillna("")
            for name in OBSERVED[table]
            if a.has(table, name)
        }
        data[table.name] = replace(data[table.name], frame=data[table.name].frame.assign(**columns))
    return replace(b, data=data)


def unshared(a: Release, b: Release) -> pd.DataFrame:
    """The `table` and `id` of each row that is `only_in` side "a" or "b", for the tables that both have."""
    found = []
    for table in common_tables(a, b):
        first, second = (pd.Index(release.rows(table)[table.key[0]]) for release in (a, b))
        found += [(table.title, id, "a") for id in first.difference(second, sort=False)]
        found += [(table.title, id, "b") for id in second.difference(first, sort=False)]
    return pd.DataFrame(found, columns=["table", "id", "only_in"])


def disagreements(a: Release, b: Release) -> pd.DataFrame:
    """The `table`, `id`, `column` and values `a` and `b` of each observed value that differs by more than rounding."""
    found = []
    for table in common_tables(a, b):
        first, second = _beside(a, b, table), b.rows(table)
        for name, rounding in OBSERVED[table].items():
            if table.named[name].is_float:
                differs = (first[name] - second[name]).abs() > rounding + 1e-9
            else:
                differs = (first[name] != second[name]) & (first[name].fillna("") != "") & (second[name] != "")
            pairs = zip(second[table.key[0]][differs], first[name][differs], second[name][differs], strict=True)
            found += [(table.title, id, labels.label(name), _text(one), _text(other)) for id, one, other in pairs]
    return pd.DataFrame(found, columns=["table", "id", "column", "a", "b"])


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
