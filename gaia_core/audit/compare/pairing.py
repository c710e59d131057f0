"""Putting the second release's predictions beside the first one's observed values."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from gaia_core.audit.level import Observed
from gaia_core.errors import InputError
from gaia_core.features import LEVELS
from gaia_core.files.schema import Table
from gaia_core.release.model import Release


def require_alike(a: Release, b: Release) -> None:
    """Raise `InputError` unless the two may be set side by side. A reader's own file may meet either kind."""
    if a.simulated != b.simulated and (b.simulated or b.manifest.source):
        raise InputError(f"{a.label} and {b.label} are not compared: simulated rows never meet real ones.")
    for level in LEVELS.values():
        level.require_comparable(a, b)


def common_tables(a: Release, b: Release) -> Iterator[tuple[Table, Observed]]:
    """Each table of results that both have under the same ids, with its observed columns."""
    for level in LEVELS.values():
        for table, observed in level.results(a).items():
            if table.key and all(side.has(table, name) for side in (a, b) for name in table.key):
                yield table, observed


def under_ids_of(a: Release, b: Release) -> Release:
    """The second release with a row under the first one's id, where either declares that id as an alias of it."""
    data = dict(b.data)
    for table, _ in common_tables(a, b):
        key, frame = table.key[0], data[table.name].frame
        declared = {alias: id for id, alias in a.manifest.aliases.get(table.name, {}).items()}
        declared |= b.manifest.aliases.get(table.name, {})
        theirs, ours = set(a.rows(table)[key]), set(frame[key])
        renamed = {alias: id for id, alias in declared.items() if alias in theirs - ours and id in ours - theirs}
        if renamed:
            ids = frame[key].replace({id: alias for alias, id in renamed.items()})
            data[table.name] = replace(data[table.name], frame=frame.assign(**{key: ids}))
    return replace(b, data=data)


def _beside(a: Release, b: Release, table: Table) -> pd.DataFrame:
    """The first release's row for each row of the second, in the second's order."""
    return b.rows(table)[list(table.key)].merge(a.rows(table), how="left")


def with_observed(a: Release, b: Release) -> Release:
    """The second release with the first one's observed values, which a row that only it has then lacks."""
    data = dict(b.data)
    for table, observed in common_tables(a, b):
        theirs = _beside(a, b, table)
        columns = {
            name: theirs[name] if table.named[name].is_float else theirs[name].fillna("")
            for name in observed
            if a.has(table, name)
        }
        data[table.name] = replace(data[table.name], frame=data[table.name].frame.assign(**columns))
    return replace(b, data=data)


def unshared(a: Release, b: Release) -> pd.DataFrame:
    """The `table` and `id` of each row that is `only_in` side "a" or "b", for the tables that both have."""
    rows = []
    for table, _ in common_tables(a, b):
        first, second = (pd.Index(release.rows(table)[table.key[0]]) for release in (a, b))
        rows += [(table.title, id, "a") for id in first.difference(second, sort=False)]
        rows += [(table.title, id, "b") for id in second.difference(first, sort=False)]
    return pd.DataFrame(rows, columns=["table", "id", "only_in"])


def disagreements(a: Release, b: Release) -> pd.DataFrame:
    """The `table`, `id`, `column` and values `a` and `b` of each observed value that differs by more than rounding."""
    rows = []
    for table, observed in common_tables(a, b):
        first, second = _beside(a, b, table), b.rows(table)
        for name, rounding in observed.items():
            column = table.named[name]
            if column.is_float:
                differs = (first[name] - second[name]).abs() > rounding + 1e-9
            else:
                differs = (first[name] != second[name]) & (first[name].fillna("") != "") & (second[name] != "")
            pairs = zip(second[table.key[0]][differs], first[name][differs], second[name][differs], strict=True)
            rows += [(table.title, id, column.label, _text(one), _text(other)) for id, one, other in pairs]
    return pd.DataFrame(rows, columns=["table", "id", "column", "a", "b"])


def _text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
