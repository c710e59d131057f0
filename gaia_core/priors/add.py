"""Adding a prior to chosen cells of measured tissue."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from gaia_core.errors import InputError
from gaia_core.files.reader import read_frame, read_table
from gaia_core.files.source import Source
from gaia_core.priors import doses, genes
from gaia_core.priors.table import PRIOR, DrugPriors, complete, find_drug
from gaia_core.release.model import is_marked
from gaia_core.text import phrases

if TYPE_CHECKING:
    from anndata import AnnData


def add_prior(
    tissue: "AnnData",
    priors: DrugPriors | pd.DataFrame | str | os.PathLike[str],
    drug: str,
    *,
    cells: ArrayLike,
    scale: str,
    dose: str | float | None = None,
    answers: Mapping[str, object] | None = None,
) -> "AnnData":
    """A copy of `tissue` with X[cell, gene] + delta[gene] for the chosen `cells`: a mask, or names from `obs_names`.

    `scale` is the scale of the tissue's X, and has to be the prior's. Genes are matched by name, whatever an Ensembl
    id's version, and those that the prior lacks stay as they are. It warns if the tissue lacks most of the prior's
    genes. Nothing is clipped, so a value can fall below zero. `dose` is a dose as the prior spells it, or its number.
    `answers` settle any question about a prior file.
    The copy records the chosen cells in `obs["prior_added"]`, the shift in `var["prior_delta"]`, and the drug and the
    genes matched in `uns["prior"]`.

        add_prior(tissue, "priors.csv", "Erdafitinib", dose=0.05, cells=tissue.obs["tumour"], scale="log1p_cp10k")
    """
    prior = _one_prior(priors, drug, dose, answers)
    if tissue.X is None:
        raise InputError("The tissue has no X to add the prior to.")
    chosen = _mask(tissue.obs_names, cells)
    shift, matched = _shift(pd.Index(prior["gene"]), prior["delta"].to_numpy(), tissue.var)
    result = tissue.to_memory(copy=True)
    _check_scale(result.X, scale, prior["scale"].iloc[0])
    result.X = _shifted(result.X, chosen, np.nan_to_num(shift))
    result.obs["prior_added"], result.var["prior_delta"] = chosen, shift
    result.uns["prior"] = prior[["drug", "dose", "scale"]].iloc[0].to_dict()
    result.uns["prior"] |= {"genes": len(prior), "genes_matched": matched}
    if is_marked(prior, "simulated"):
        result.uns["simulated"] = True
    return result


def _one_prior(
    priors: DrugPriors | pd.DataFrame | str | os.PathLike[str],
    drug: str,
    dose: str | float | None,
    answers: Mapping[str, object] | None,
) -> pd.DataFrame:
    if isinstance(priors, DrugPriors):
        rows = priors.table(drug)
        rows = rows.assign(dose=rows.get("dose", ""), simulated=priors.simulated)
    elif isinstance(priors, pd.DataFrame):
        wanted = priors.iloc[find_drug(priors["drug"], drug)] if "drug" in priors else priors.head()
        rows = complete(read_frame(wanted, PRIOR, "priors"))
    else:
        data = read_table(Source.from_path(Path(priors), answers=answers), PRIOR)
        for notice in data.notices:
            warnings.warn(notice, stacklevel=3)
        rows = complete(data)
        rows = rows.iloc[find_drug(rows["drug"], drug)]
    offered = list(rows["dose"].unique())
    matches = offered if dose is None else doses.matching(offered, dose)
    if len(matches) == 1:
        return rows[rows["dose"] == matches[0]]
    if dose is not None and matches:
        raise InputError(f"{drug} has several priors at {dose}. Choose {phrases.listing(matches, 12, 'or')}.")
    choices = phrases.listing(map(doses.in_words, offered), 12, "or")
    advice = f"Choose a dose of {choices}." if any(offered) else "Its prior has no doses."
    raise InputError(f"{drug} has {'several doses' if dose is None else f'no dose of {dose}'}. {advice}")


def _shift(names: pd.Index, deltas: np.ndarray, var: pd.DataFrame) -> tuple[np.ndarray, int]:
    """The delta of each of the tissue's genes, or NaN, and how many of the prior's genes found a place."""
    places = genes.positions(names, var.index)
    matched = _distinct(places)
    if 2 * matched < len(names):
        unmatched = names.delete(places[places >= 0])
        detail = (
            f"The tissue has {phrases.listing(var.index[places < 0] if (places < 0).any() else var.index, 3)}; "
            f"the prior has {phrases.listing(unmatched, 3)}.{_better_names(names, var, matched)}"
        )
        if not matched:
            raise InputError(f"The tissue and the prior share no gene name. {detail}")
        share = f"{matched:,} of the prior's {len(names):,} genes are among the tissue's {len(var):,}"
        warnings.warn(f"Only {share}, and the rest are passed over. {detail}", stacklevel=3)
    return np.where(places >= 0, deltas[places], np.nan), matched


def _better_names(names: pd.Index, var: pd.DataFrame, matched: int) -> str:
    """A sentence on other names of the tissue's genes that more of the prior's would match, if there are any."""
    others = {f"var[{column!r}]": pd.Index(var[column].astype(str)) for column in var}
    others["var_names in upper case"] = var.index.astype(str).str.upper()
    counts = {what: _distinct(genes.positions(names, other)) for what, other in others.items()}
    best = max(counts, key=counts.__getitem__)
    return f" Naming the tissue's genes by {best} would match {counts[best]:,}." if counts[best] > matched else ""


def _distinct(places: np.ndarray) -> int:
    return len(np.unique(places[places >= 0]))


def _mask(names: pd.Index, cells: ArrayLike) -> np.ndarray:
    if isinstance(cells, pd.Series) and pd.api.types.is_bool_dtype(cells):
        if not cells.index.equals(names):
            raise InputError("The mask's index is not the tissue's obs_names in their order.")
        cells = cells.fillna(False).to_numpy(bool)
    picked = np.atleast_1d(cells)
    if picked.dtype != bool:
        if len(unknown := pd.Index(picked).difference(names)):
            raise InputError(f"The tissue has no cell called {phrases.listing(unknown, joiner='or')}.")
        picked = names.isin(picked)
    if picked.shape != names.shape:
        raise InputError(f"The mask has {picked.size:,} entries for {phrases.count(len(names), 'cell')}.")
    if not picked.any():
        raise InputError("No cell is chosen, so the prior would change nothing.")
    return picked


def _check_scale(matrix: Any, scale: str, recorded: str) -> None:
    if not recorded:
        raise InputError("The prior does not record its scale. Add a scale column that names it.")
    if scale.strip().casefold() != recorded.casefold():
        raise InputError(f"The prior is on the scale {recorded}, and cannot be added to values on the scale {scale}.")
    values = matrix.data if sparse.issparse(matrix) else matrix
    if recorded.casefold().startswith("log1p_cp") and values.max(initial=0) > 1 and (values % 1 == 0).all():
        raise InputError(f"The tissue's X holds only whole numbers, like raw counts. Take it to {recorded} first.")


def _shifted(matrix: Any, chosen: np.ndarray, shift: np.ndarray) -> Any:
    """Sparse stays sparse, though the chosen cells fill in wherever the shift is not zero."""
    kind = np.result_type(matrix.dtype, np.float32)
    if sparse.issparse(matrix):
        added = sparse.csr_matrix(chosen[:, None], dtype=kind) @ sparse.csr_matrix(shift[None, :], dtype=kind)
        return type(matrix)(matrix.astype(kind) + added)
    matrix = matrix.astype(kind, copy=False)
    matrix[chosen] += shift
    return matrix
