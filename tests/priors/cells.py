"""Simulated cells for tests, and the prior's formula written out the slow way."""

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.files.reader import read_table
from gaia_core.priors.build import build_priors
from gaia_core.priors.table import PRIOR, complete

VEHICLE = "DMSO_TF"
GENES = [f"SIMG{n}" for n in range(6)]


def screen(seed=0, cells=300, drugs=("SIM-A", "SIM-B"), plates=("P1", "P2", "P3"), genes=GENES):
    """Groups of very unequal size, so that pooling cells or plates gives another answer."""
    random = np.random.default_rng(seed)

    def pick(names):
        return random.choice(names, cells, p=random.dirichlet(np.full(len(names), 3)))

    obs = {"drug": pick([VEHICLE, *drugs]), "cell_line": pick(["SIM-L1", "SIM-L2"]), "plate": pick(list(plates))}
    return made(random.poisson(random.gamma(1, 2, (cells, len(genes)))), obs, genes)


def made(counts, obs, genes=GENES):
    counts = np.asarray(counts, dtype=np.float32)
    return anndata.AnnData(
        sparse.csr_matrix(counts),
        pd.DataFrame(obs, index=[f"SIM-C{n}" for n in range(len(counts))]),
        pd.DataFrame(index=list(genes)[: counts.shape[1]]),
        uns={"simulated": True},
    )


def saved(cells, path, **options):
    cells.copy().write_h5ad(path, **options)
    return path


def normalised(cells, target=1e4):
    counts = cells.to_df().astype(float)
    return np.log1p(counts.div(counts.sum(axis=1), axis=0).fillna(0) * target)


def reference(values, obs):
    """Drugs by genes, in loops that follow the definition."""
    priors = {}
    for drug in sorted(set(obs["drug"]) - {VEHICLE}):
        lines = []
        for line in set(obs["cell_line"]):
            plates = []
            for plate in set(obs["plate"]):
                here = (obs["cell_line"] == line) & (obs["plate"] == plate)
                treated, control = values[here & (obs["drug"] == drug)], values[here & (obs["drug"] == VEHICLE)]
                if len(treated) and len(control):
                    plates.append(treated.mean() - control.mean())
            if plates:
                lines.append(sum(plates) / len(plates))
        if lines:
            priors[drug] = sum(lines) / len(lines)
    return pd.DataFrame(priors).T


def assert_priors(priors, expected):
    found = priors.deltas.droplevel("dose")
    assert (sorted(found.index), sorted(found.columns)) == (sorted(expected.index), sorted(expected.columns))
    np.testing.assert_allclose(found.loc[expected.index, expected.columns], expected, atol=1e-10)


def read_priors(source):
    return complete(read_table(source, PRIOR))


def of_all_groups(files, **options):
    """Priors as `reference` defines them, however few cells a group has."""
    return build_priors(files, min_cells=1, **options)
