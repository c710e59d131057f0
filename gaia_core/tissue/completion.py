"""How a second sample sheet, GEO file or position file completes the first."""

import pandas as pd

from gaia_core.files.schema import Completion

_PATIENT = ["cohort", "patient_id"]
_STUDY = ["study", "study_url", "study_basis", "study_note"]


def by_sample(old: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """A new row supersedes those of its patient at the same timepoint, or at none."""
    new = _inherit(new, old)
    untimed = (old["timepoint"] == "") & _among(old, new, _PATIENT)
    return new, _among(old, new, [*_PATIENT, "timepoint"]) | untimed


def by_column(name: str) -> Completion:
    """New rows supersede those with the same value in one column."""
    return lambda old, new: (new, _among(old, new, [name]))


def _among(rows: pd.DataFrame, others: pd.DataFrame, key: list[str]) -> pd.Series:
    return pd.Series(pd.MultiIndex.from_frame(rows[key]).isin(pd.MultiIndex.from_frame(others[key])), rows.index)


def _inherit(new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """A sheet that names no study, or no specimen, keeps the one that was known, with its basis."""
    new = new.copy()
    for key, columns in ((["cohort", "patient_id"], _STUDY), (["cohort", "patient_id", "timepoint"], ["sample_id"])):
        known = old.loc[old[columns[0]] != "", key + columns].drop_duplicates().drop_duplicates(key, keep=False)
        blank = new[columns[0]] == ""
        new.loc[blank, columns] = new.loc[blank, key].merge(known, how="left")[columns].fillna("").to_numpy()
    return new
