"""Adding tables to a release. Sample sheets, GEO headers and FOV positions complete what is there."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.reader import TableData
from gaia_core.release.manifest import Origin
from gaia_core.release.model import Release, is_marked
from gaia_core.release.tables.patients import FOV_POSITIONS, GEO_SAMPLES, SAMPLE_SHEET

COMPLETING = (SAMPLE_SHEET, GEO_SAMPLES, FOV_POSITIONS)
_ADDED = " with your files"
_STUDY = ["study", "study_url", "study_basis", "study_note"]


def with_table(release: Release, added: TableData, origins: Iterable[Origin]) -> Release:
    """The release with one more table, which completes or else replaces the one of that name."""
    table, manifest, notices = added.table, release.manifest, added.notices
    if is_marked(added.frame, "simulated") and not release.simulated:
        message = "holds simulated rows, which are never mixed with a release that is not marked as simulated."
        raise InputError(Problem(message, added.places["file"].iloc[0]))
    if release.has(table) and table in COMPLETING:
        added = _completed(release, added)
    elif release.has(table):
        manifest = replace(
            manifest,
            origins=tuple(origin for origin in manifest.origins if origin.table != table.name),
            inferences=tuple(item for item in manifest.inferences if item.table != table.name),
            notes={name: note for name, note in manifest.notes.items() if name != table.name},
        )
    manifest = replace(manifest, origins=(*manifest.origins, *origins))
    return replace(
        release, manifest=manifest, data={**release.data, table.name: added}, notices=(*release.notices, *notices)
    )


def renamed_after_adding(base: Release, release: Release) -> Release:
    """A release that a user added files to is no longer the one of that name, nor are its results then that model's."""
    changed = [data.table for name, data in release.data.items() if data is not base.data.get(name)]
    model = base.model if all(table in COMPLETING for table in changed) else "Model"
    name = f"{base.name.removesuffix(_ADDED)}{_ADDED}"
    return replace(release, manifest=replace(release.manifest, name=name, model=model))


def _completed(release: Release, added: TableData) -> TableData:
    table = added.table
    before = release.data[table.name]
    old, new = release.rows(table), Release(release.manifest, {table.name: added}).rows(table)
    if table is SAMPLE_SHEET:
        new = _inherit(new, old)
        patient = ["cohort", "patient_id"]
        superseded = _among(old, new, [*patient, "timepoint"]) | ((old["timepoint"] == "") & _among(old, new, patient))
    else:
        superseded = _among(old, new, [table.key[0]])
    frame = pd.concat([old[~superseded], new], ignore_index=True)
    frame = frame.fillna(dict.fromkeys(frame.select_dtypes(object), ""))
    used = [name for name in frame if name in before.frame or name in added.frame]
    places = pd.concat([before.places[~superseded], added.places], ignore_index=True)
    return replace(added, frame=frame[used], places=places, receipts=(*before.receipts, *added.receipts))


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
