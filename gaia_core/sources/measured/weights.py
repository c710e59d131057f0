"""Pathway weights: PROGENy's, or a user's own."""

import pandas as pd

from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import WEIGHTS
from gaia_core.sources import Progress
from gaia_core.sources.upstream import Upstream


def progeny(progress: Progress | None = None) -> Release:
    """A release that holds only PROGENy's weights: the 100 most responsive genes of each of 14 pathways."""
    upstream = Upstream("measured-progeny", progress)
    if "weights" in upstream:
        upstream.add(WEIGHTS, _listed(upstream.frame("weights", index_col=0)), "weights")
    return upstream.release(Manifest("measured"))


def _listed(matrix: pd.DataFrame) -> pd.DataFrame:
    """A gene-by-pathway matrix as a list of weights. A zero or an empty cell is a gene outside that pathway."""
    weights = matrix.rename_axis("gene").melt(var_name="pathway", value_name="weight", ignore_index=False)
    return weights[weights["weight"].fillna(0) != 0].reset_index()
