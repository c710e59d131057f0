"""Gene modules, and finding one by its genes."""

import pandas as pd

from gaia_core.release.model import Release
from gaia_core.release.tables.patients import MODULES, VECTORS


def modules(release: Release, gene: str = "") -> pd.DataFrame:
    """Each listed module, and then each that only the vectors name, if its name or a gene of it holds `gene`."""
    listed = release.rows(MODULES)[["module", "role", "genes"]]
    others = [name for name in release.rows(VECTORS)["module"].unique() if name not in set(listed["module"])]
    rows = pd.concat([listed, pd.DataFrame({"module": others, "role": "Alignment module", "genes": ""}, dtype=object)])
    return rows.loc[[gene.casefold() in f"{row.module};{row.genes}".casefold() for row in rows.itertuples()]]
