"""The simulated example release. `python -m gaia_core.sources.example` writes it to `data/example`.

It has the shape of Gaia's benchmark package and none of its values: nothing here is fitted to a reported figure.
Stored scores are worked out from the rounded inputs, so that they recompute.
"""

import numpy as np
import pandas as pd

from gaia_core.files.reader import read_frame
from gaia_core.files.schema import Table
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.release.tables import TABLES
from gaia_core.release.writer import release_files
from gaia_core.sources.example import biology, cohort, patients

SEED = 1


def example_files() -> dict[str, bytes]:
    """The contents of each file of the example release."""
    frames: dict[Table, pd.DataFrame] = {}
    for level, rng in zip((cohort, patients, biology), np.random.default_rng(SEED).spawn(3), strict=True):
        frames |= level.tables(rng)
    data = {name: read_frame(frames[table], table, table.file) for name, table in TABLES.items()}
    return release_files(Release(Manifest("example", model="Simulated model", simulated=True), data))
