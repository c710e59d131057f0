"""One's own experiments, gathered in a release folder."""

import hashlib
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from gaia_core.biology.genes import pathway_weights
from gaia_core.biology.tables import BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.errors import setting
from gaia_core.files.atomic import atomic_path
from gaia_core.files.destination import check_file, check_folder, refusal
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Table
from gaia_core.files.source import Source
from gaia_core.paths import cache_dir
from gaia_core.release.folder import read_path
from gaia_core.release.manifest import FILE, manifest_bytes
from gaia_core.release.manifest_file import read_manifest
from gaia_core.release.model import Release
from gaia_core.release.writer import release_files, write_release


def check_output(folder: Path) -> None:
    """Refuse, before any work, a place that is neither free nor a release folder that can be written to."""
    if not (folder / BIOLOGY.file).is_file():
        check_folder(folder)
        return
    for name in (BIOLOGY.file, GENE_DELTAS.file, FILE):
        check_file(folder / name)


def add_experiment(experiment: Release, folder: Path) -> str:
    """Write a release of one experiment into a new folder, or add it to the experiments that are there.

    Returns its id in the folder. No row is ever replaced: an id that another experiment has gets a number, and an
    experiment that is already there is left as it is. Commands that run at once take turns.
    """
    with _turn(folder):
        check_output(folder)
        (id,) = experiment.rows(BIOLOGY)["row_id"]
        if not (folder / BIOLOGY.file).is_file():
            named = replace(experiment.manifest, name=folder.resolve().name)
            write_release(replace(experiment, manifest=named), folder)
            return str(id)
        present = read_path(folder)
        _check_fits(present, experiment, folder)
        numbered = (f"{id}-{number}" if number > 1 else id for number in count(1))
        id = next(id for id in numbered if _is_free(present, id) or _is_same(present, id, experiment))
        if _is_free(present, id):
            _replace(_extended(present, experiment, id) | _with_origin(experiment, folder), folder)
        return str(id)


def _turn(folder: Path) -> FileLock:
    name = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
    return FileLock(cache_dir() / "locks" / name)


def _check_fits(present: Release, experiment: Release, folder: Path) -> None:
    if not present.experiments or present.simulated:
        message = "holds a model's or simulated rows, and real experiments are never mixed with those."
        raise refusal(folder, f"{message} Choose another place.")
    for table in (GENE_DELTAS, WEIGHTS):
        if not (folder / table.file).is_file():
            raise refusal(folder, f"has no {table.file}, so it cannot be extended. Choose another place.")
    old, new = (
        pathway_weights(release).set_index(["readout", "symbol"])["weight"] for release in (present, experiment)
    )
    if len(old) != len(new) or not np.allclose(old, new.reindex(old.index), rtol=1e-12, atol=0):
        raise refusal(
            folder,
            f"is scored with other weights. To use those, give {setting('weights', str(folder / WEIGHTS.file))}.",
        )


def _is_free(release: Release, id: str) -> bool:
    return not (release.rows(BIOLOGY)["row_id"] == id).any()


def _is_same(present: Release, id: str, experiment: Release) -> bool:
    def agree(table: Table, *columns: str) -> bool:
        old, new = present.rows(table), experiment.rows(table)
        return np.array_equal(old.loc[old["row_id"] == id, list(columns)], new[list(columns)])

    return agree(BIOLOGY, "receiver_readout", "what_was_done") and agree(GENE_DELTAS, "edit", "delta")


def _extended(present: Release, experiment: Release, id: str) -> dict[str, bytes]:
    """The two tables that grow. Genes under that id, which only a run that was cut short leaves, give way."""

    def joined(table: Table) -> TableData:
        old = present.data[table.name]
        kept = old.frame[old.frame["row_id"] != id]
        frame = pd.concat([kept, experiment.data[table.name].frame.assign(row_id=id)], ignore_index=True)
        decimals = {name: places.reindex(frame.index) for name, places in old.decimals.items()}
        return replace(old, frame=frame, decimals=decimals)

    files = release_files(Release(present.manifest, {table.name: joined(table) for table in (BIOLOGY, GENE_DELTAS)}))
    return {table.file: files[table.file] for table in (BIOLOGY, GENE_DELTAS)}


def _with_origin(experiment: Release, folder: Path) -> dict[str, bytes]:
    """The manifest with the experiment's file and hash. One that was edited by hand is left as it is."""
    if not (folder / FILE).is_file():
        return {}
    source = Source.from_path(folder / FILE)
    manifest = read_manifest(source)
    if manifest.columns:
        raise refusal(folder, f"has column names of its own in {FILE}, which adding to it would lose.")
    if manifest_bytes(manifest) != source.data:
        return {}
    origins = dict.fromkeys([*manifest.origins, *experiment.origins(GENE_DELTAS)])
    return {FILE: manifest_bytes(replace(manifest, origins=tuple(origins)))}


def _replace(files: dict[str, bytes], folder: Path) -> None:
    """All files are drafted before any is replaced, and the first goes last: a statement never lacks its genes."""
    with ExitStack() as drafts:
        for name, data in files.items():
            drafts.enter_context(atomic_path(folder / name)).write_bytes(data)
