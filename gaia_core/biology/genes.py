"""A row's readout from its genes: the sum of weight × change over the genes that were measured."""

import numpy as np
import pandas as pd

from gaia_core.biology.tables import BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.files.schema import fold
from gaia_core.release.model import Release, once

SCALE_NOTE = "How Gaia scales this sum is not public. A pass depends on its sign alone, so scaling cannot change one."
CANCELLED = 1e-12  # a sum this small beside its terms is zero, and a delta of zero does not pass


def pathway_key(name: str) -> str:
    """What the spellings of one pathway share: "JAK-STAT" and "jak stat" both give "jakstat"."""
    return fold(name).replace("_", "")


def _folded(names: pd.Series) -> pd.Series:
    return names.map({name: pathway_key(name) for name in names.unique()}).astype(object)


@once
def pathway_weights(release: Release) -> pd.DataFrame:
    """Each `pathway`'s genes: `readout`, which is its `pathway_key`, `symbol` in capitals, and `weight`."""
    weights = release.rows(WEIGHTS).dropna(subset="weight")
    weights = weights.assign(readout=_folded(weights["pathway"]), symbol=weights["gene"].str.upper())
    return weights[["pathway", "readout", "symbol", "weight"]].drop_duplicates(["readout", "symbol"])


@once
def readout_genes(release: Release) -> pd.DataFrame:
    """The genes that define the readout of each row that has per-gene data: `row_id, symbol, weight, averaged`.

    A readout takes the weights listed under its name. A regional row without any averages its `readout_genes`.
    """
    rows, weights = release.rows(BIOLOGY), pathway_weights(release).assign(averaged=False)
    rows = rows[rows["row_id"].isin(release.rows(GENE_DELTAS)["row_id"].unique())]
    rows = rows.assign(readout=_folded(rows["receiver_readout"]))
    listed = rows[["row_id", "readout"]].merge(weights[["readout", "symbol", "weight", "averaged"]])
    programs = rows[
        (rows["kind"] == "regional") & (rows["readout_genes"] != "") & ~rows["row_id"].isin(listed["row_id"])
    ]
    programs = programs.assign(symbol=programs["readout_genes"].str.upper().str.split(";"), weight=1.0, averaged=True)
    columns = ["row_id", "symbol", "weight", "averaged"]
    return pd.concat([listed[columns], programs[columns].explode("symbol")]).drop_duplicates(["row_id", "symbol"])


@once
def measured_genes(release: Release) -> pd.DataFrame:
    """Each gene that has a change, with its `symbol` in capitals as a category."""
    deltas = release.rows(GENE_DELTAS)
    deltas = deltas.loc[deltas["delta"].notna(), ["row_id", "edit", "gene", "delta"]]
    spelling, spellings = pd.factorize(deltas["gene"])
    symbols = pd.Categorical([gene.upper() for gene in spellings])
    return deltas.assign(symbol=symbols.take(spelling))


@once
def weighted_genes(release: Release) -> pd.DataFrame:
    """Those of `measured_genes` that are in their row's readout, with `weight` and `contribution`: weight × change."""
    measured, readouts = measured_genes(release), readout_genes(release)
    genes = measured[measured["symbol"].isin(readouts["symbol"])].astype({"symbol": object})
    genes = genes.reset_index(names="at").merge(readouts).set_index("at")
    count = genes.groupby(["row_id", "edit"])["weight"].transform("count")
    weight = genes["weight"].mask(genes["averaged"].eq(True), genes["weight"] / count)
    return genes.drop(columns="averaged").assign(weight=weight, contribution=weight * genes["delta"])


@once
def gene_rows(release: Release) -> pd.DataFrame:
    """Each measured gene with its `weight` and `contribution`. Both are NaN for a gene outside the readout."""
    weighted = weighted_genes(release)
    return measured_genes(release).assign(weight=weighted["weight"], contribution=weighted["contribution"])


@once
def gene_scores(release: Release) -> pd.DataFrame:
    """By row and edit, where any gene matched: `delta`, `genes_observed` and `genes_decreased`."""
    columns = ["row_id", "edit", "delta", "genes_observed", "genes_decreased"]
    if not release.has(GENE_DELTAS):
        return pd.DataFrame(columns=columns).astype(dict.fromkeys(columns[2:], float))
    genes = weighted_genes(release)
    terms = genes[["row_id", "edit"]].assign(
        delta=genes["contribution"],
        size=genes["contribution"].abs(),
        genes_observed=1.0,
        genes_decreased=(genes["delta"] < 0).astype(float),
    )
    sums = terms.groupby(["row_id", "edit"], as_index=False, sort=False).sum()
    return sums.assign(delta=np.where(sums["delta"].abs() > CANCELLED * sums["size"], sums["delta"], 0.0))[columns]


def one_gene(release: Release, name: str) -> pd.DataFrame:
    """The lines of `gene_rows` for one gene, however its symbol is capitalised."""
    genes = gene_rows(release)
    return genes[genes["symbol"] == name.upper()]


def unmeasured_genes(release: Release, row_id: str, measured: pd.DataFrame) -> list[str]:
    """The genes of a row's readout that are not among its measured genes, and so are no part of its sum."""
    defined = readout_genes(release)
    return sorted(set(defined.loc[defined["row_id"] == row_id, "symbol"]) - set(measured["symbol"]))
