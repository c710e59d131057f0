"""`measured`: real losses and gains of function, built from their authors' result files."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from gaia_core.biology.measured import experiments as declared
from gaia_core.biology.measured import rows
from gaia_core.biology.measured.experiments import Experiment, experiments
from gaia_core.biology.measured.weights import progeny
from gaia_core.biology.tables import BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.files.atomic import atomic_path
from gaia_core.files.reader import read_frame
from gaia_core.paths import cache_dir
from gaia_core.progress import Progress, steps
from gaia_core.release.downloads import pins
from gaia_core.release.downloads.upstream import Upstream
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release

NAME = "measured"
_BUILD = 2  # raise it whenever the same files would give other per-gene rows, so that no older copy is opened
_MANIFEST = Manifest(
    NAME,
    model="Experiment",
    source="Published experiments. Each row links to its authors' own result file.",
    license="MIT or GPL-3.0, by file. The underlying studies keep their own terms.",
    notes={
        BIOLOGY.name: "No experiment here edits a sender and reads a receiver in intact tissue, as Gaia's statements "
        "do, and most of the losses are drugs. Design and licence decided which are included, so failures stay in. "
        "Even so they are not a random sample: experiments that worked are likelier to be published.",
        WEIGHTS.name: "PROGENy's weights. We have not checked whether they were fitted on any of these experiments.",
    },
)


def measured(progress: Progress | None = None) -> Release:
    """The release. Its per-gene table is built once, and kept in the cache."""
    weights, kept = progeny(), _kept()
    deltas, missing = _built(progress) if kept is None else (kept, ())
    present = set(deltas["row_id"].unique())
    done = [experiment for experiment in experiments() if experiment.id in present]
    files = [pins.pinned(NAME)[key] for key in dict.fromkeys(experiment.file for experiment in done)]
    origins = [Origin(GENE_DELTAS.name, file.path, file.sha256, file.commit, file.page) for file in files]
    statements = read_frame(pd.DataFrame(map(_statement, done)), BIOLOGY, BIOLOGY.file)
    tables = {BIOLOGY.name: statements, GENE_DELTAS.name: rows.as_table(deltas), **weights.data}
    return Release(replace(_MANIFEST, origins=(*origins, *weights.manifest.origins)), tables, missing)


def _statement(experiment: Experiment) -> dict[str, str]:
    references = ";".join(filter(None, [experiment.accession, pins.pinned(NAME)[experiment.file].page]))
    about = experiment.pathway, experiment.treatment, experiment.tissue, experiment.done
    return rows.statement(experiment.id, *about, ligands=experiment.ligands, references=references)


def _built(progress: Progress | None) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The per-gene rows of every file that can be had, and a notice of the files that cannot."""
    upstream = Upstream(NAME, NAME, progress)
    if not upstream.contents:
        raise upstream.unavailable(NAME)
    parts: dict[Experiment, pd.DataFrame] = {}
    for key in steps(upstream.contents):
        file = upstream.frame(key, keep_default_na=False, na_values=["NA"])
        parts |= {experiment: _gene_deltas(experiment, file) for experiment in experiments() if experiment.file == key}
    deltas = pd.concat([parts[experiment] for experiment in experiments() if experiment in parts], ignore_index=True)
    if not upstream.missing:
        with suppress(OSError), atomic_path(_place()) as draft:  # without a cache it is built each time
            pq.write_table(pa.Table.from_pandas(deltas), draft, write_page_checksum=True)
    return deltas, upstream.missing


def _gene_deltas(experiment: Experiment, file: pd.DataFrame) -> pd.DataFrame:
    genes = pd.Series(file[experiment.genes].to_numpy() if experiment.genes else file.index).fillna("")
    changes = pd.Series(file[experiment.change].to_numpy(float))
    used = rows.reasons_to_leave_out(genes, changes) == ""
    used &= changes.abs() <= rows.LARGEST_CHANGE
    return rows.gene_deltas(experiment.id, experiment.edit, rows.by_symbol(genes[used], changes[used]))


def _kept() -> pd.DataFrame | None:
    """The per-gene rows as they were built before, unless that copy is absent or damaged."""
    text = list(GENE_DELTAS.key)
    try:
        with pq.ParquetFile(_place(), read_dictionary=text, page_checksum_verification=True) as file:
            return file.read().to_pandas()[[*text, "delta"]].astype(dict.fromkeys(text, object))
    except (OSError, ValueError, KeyError, pa.ArrowException):
        return None


def _place() -> Path:
    """In the cache, under a name that changes with anything that the rows are made from."""
    made_from = (pins.FOLDER / f"{NAME}.toml").read_bytes() + declared.FILE.read_bytes()
    return cache_dir() / "built" / f"{NAME}-{_BUILD}-{hashlib.sha256(made_from).hexdigest()[:16]}.parquet"
