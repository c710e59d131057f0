"""A file for a modeller to fill with predictions, with the folds that `run --folds` would make."""

import pandas as pd

from gaia_core.errors import InputError
from gaia_core.files.schema import Table
from gaia_core.release.declaring import FOLD
from gaia_core.release.model import Release
from gaia_core.runner.folds import fold_labels
from gaia_core.runner.levels import LEVELS, RunLevel
from gaia_core.text import phrases
from gaia_core.tissue.tables import cohort_id


def predictable_tables(release: Release) -> list[Table]:
    """The release's tables that a template can be made for."""
    return list(_tasks(release))


def fold_columns(release: Release, table: Table) -> list[str]:
    """The columns that can make a table's folds: each group that every row has, and last the id, for a row a fold."""
    rows = release.rows(table)
    candidates = [*_groups(release, table), table.key[0]]
    return [name for name in candidates if (rows[name] != "").all() and rows[name].nunique() > 1]


def predictions_template(release: Release, table: Table, folds: str | None = None) -> pd.DataFrame:
    """Each row's id and groups, with an empty prediction. It holds no outcome and no stored prediction.

    With `folds`, one of `fold_columns`, each row also has its `held_out_fold`. A file that keeps that column states
    that each prediction came from a model fitted without the row's fold.

        to_csv(predictions_template(release, COHORT, folds="drug"))
    """
    if not (task := _tasks(release).get(table)):
        raise InputError(release.absence(table) or f"{table.file} has nothing to predict.")
    rows = release.rows(table)
    template = rows[[table.key[0], *_groups(release, table)]].copy()
    if cohort := cohort_id(table.name):
        template["cohort"] = cohort
    if folds is not None:
        if folds not in (choices := fold_columns(release, table)):
            raise InputError(f"{folds} cannot make folds. Choose {phrases.listing(choices, 12, 'or')}.")
        template[FOLD.name] = fold_labels(rows, folds)
    template[list(task.blanks)] = ""
    return template.assign(simulated="yes") if release.simulated else template


def _tasks(release: Release) -> dict[Table, RunLevel]:
    return {table: task for task in LEVELS.values() for table in task.tables(release)}


def _groups(release: Release, table: Table) -> list[str]:
    inputs = [column for column in table.named.values() if column.role == "input" and column.kind == "group"]
    return [column.name for column in inputs if release.has(table, column.name)]
