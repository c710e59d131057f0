"""Matching the gene names of one file to another's."""

import numpy as np
import pandas as pd

_VERSIONED = r"^(ENS[A-Z]*G\d{11})\.\d+"


def unversioned(genes: pd.Index) -> pd.Index:
    """Names without Ensembl's version, which differs between annotations of one gene. Two versions in a list stay.

    >>> list(unversioned(pd.Index(["ENSG00000141510.18", "AC004556.1"])))
    ['ENSG00000141510', 'AC004556.1']
    """
    names = genes.astype(str)
    distinct = names.unique()
    bare = distinct.str.replace(_VERSIONED, r"\1", regex=True)
    return bare.where(~bare.duplicated(keep=False), distinct)[distinct.get_indexer(names)]


def positions(genes: pd.Index, wanted: pd.Index) -> np.ndarray:
    """Where each wanted gene is among `genes`, by its name or else without a version, and −1 where it is not."""
    exact = genes.get_indexer(wanted)
    if (exact >= 0).all():
        return exact
    loose = unversioned(genes).get_indexer(unversioned(wanted))
    return np.where((exact >= 0) | np.isin(loose, exact), exact, loose)
