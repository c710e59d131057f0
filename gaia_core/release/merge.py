"""Adding tables to a release. Sample sheets, GEO headers and FOV positions complete what is there."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Completion
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import LargeTable, Release, is_marked

_ADDED = " with your files"


def with_table(release: Release, added: TableData, origins: Iterable[Origin]) -> Release:
    """The release with one more table, which completes or else replaces the one of that name."""
    table, manifest, notices = added.table, release.manifest, added.notices
    if is_marked(added.frame, "simulated") and not release.simulated:
        message = "holds simulated rows, which are never mixed with a release that is not marked as simulated."
        raise InputError(Problem(message, added.places["file"].iloc[0]))
    if release.has(table) and isinstance(added, LargeTable):
        added = added.after(release.data[table.name])
    elif release.has(table) and table.completion:
        added = _completed(release, added, table.completion)
    elif release.has(table):
        manifest = replace(
            manifest,
            origins=tuple(origin for origin in manifest.origins if origin.table != table.name),
            inferences=tuple(item for item in manifest.inferences if item.table != table.name),
            notes={name: note for name, note in manifest.notes.items() if name != table.name},
            answers={name: kept for name, kept in manifest.answers.items() if name != table.name},
        )
    answers = dict(manifest.answers.get(table.name, {}))
    answers |= {key: answer for receipt in added.receipts for key, answer in receipt.answers.items()}
    answered = {name: kept for name, kept in {**manifest.answers, table.name: answers}.items() if kept}
    manifest = replace(manifest, origins=(*manifest.origins, *origins), answers=answered)
    return replace(
        release, manifest=manifest, data={**release.data, table.name: added}, notices=(*release.notices, *notices)
    )


def renamed_after_adding(base: Release, release: Release) -> Release:
    """A release that a user added files to is no longer the one of that name, nor are its results then that model's."""
    changed = [data.table for name, data in release.data.items() if data is not base.data.get(name)]
    model = base.model if all(table.completion for table in changed) else "Model"
    name = f"{base.name.removesuffix(_ADDED)}{_ADDED}"
    return replace(release, manifest=replace(release.manifest, name=name, model=model))


def _completed(release: Release, added: TableData, completion: Completion) -> TableData:
    table = added.table
    before = release.data[table.name]
    old, new = release.rows(table), Release(release.manifest, {table.name: added}).rows(table)
    new, superseded = completion(old, new)
    frame = pd.concat([old[~superseded], new], ignore_index=True)
    frame = frame.fillna(dict.fromkeys(frame.select_dtypes([object, "string"]), ""))
    used = [name for name in frame if name in before.frame or name in added.frame]
    places = pd.concat([before.places[~superseded], added.places], ignore_index=True)
    return replace(added, frame=frame[used], places=places, receipts=(*before.receipts, *added.receipts))


def with_studies(base: Release, added: Manifest) -> Release:
    """A release that also has another's studies, with their figures. Each replaces any study of the same name."""
    if not added.studies:
        return base
    names, tables = {study.name for study in added.studies}, {study.table.name for study in added.studies}
    old = base.manifest

    def is_theirs(claim: str) -> bool:
        return claim.count(".") > 1 and claim.partition(".")[0] in names

    manifest = replace(
        old,
        studies=(*(study for study in old.studies if study.name not in names), *added.studies),
        reported={id: figure for id, figure in old.reported.items() if not is_theirs(id)}
        | {id: figure for id, figure in added.reported.items() if is_theirs(id)},
        notes={name: note for name, note in old.notes.items() if name not in tables}
        | {name: note for name, note in added.notes.items() if name in tables},
        answers={name: kept for name, kept in old.answers.items() if name not in tables}
        | {name: kept for name, kept in added.answers.items() if name in tables},
        regions={name: kept for name, kept in old.regions.items() if name not in names} | dict(added.regions),
        origins=tuple(origin for origin in old.origins if origin.table not in tables),
    )
    return Release(manifest, {name: data for name, data in base.data.items() if name not in tables}, base.notices)
