"""The simulated example release. `python -m gaia_core.built_in.example` writes it to `data/example`.

It has the shape of Gaia's benchmark package and none of its values: nothing here is fitted to a reported figure.
Stored scores are worked out from the rounded inputs, so that they recompute.
"""

import numpy as np
import pandas as pd

from gaia_core.biology import example as biology
from gaia_core.features import TABLES
from gaia_core.files.atomic import write_bytes
from gaia_core.files.reader import read_frame
from gaia_core.files.schema import Table
from gaia_core.paths import DATA
from gaia_core.release.manifest import FILE, Manifest, manifest_bytes
from gaia_core.release.model import Release
from gaia_core.release.writer import release_files
from gaia_core.tissue import example as tissue
from gaia_core.trials import example as trials

SEED = 1


def example_files() -> dict[str, bytes]:
    """The contents of each file of the example release."""
    frames: dict[Table, pd.DataFrame] = {}
    for feature, rng in zip((trials, tissue, biology), np.random.default_rng(SEED).spawn(3), strict=True):
        frames |= feature.tables(rng)
    data = {name: read_frame(frames[table], table, table.file) for name, table in TABLES.items() if table in frames}
    manifest = Manifest("example", model="Simulated model", simulated=True)
    return release_files(Release(manifest, data)) | {FILE: manifest_bytes(manifest)}  # the same in every version


if __name__ == "__main__":
    for file, content in example_files().items():
        write_bytes(DATA / "example" / file, content)
