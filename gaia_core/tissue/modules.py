"""Gene modules, and finding one by its genes."""

import re

import pandas as pd

from gaia_core.release.model import Release
from gaia_core.tissue.tables import MODULES, VECTORS


def _symbols(text: str) -> set[str]:
    return set(re.findall(r"[^\s,;]+", text.casefold()))


def modules(release: Release, genes: str = "") -> pd.DataFrame:
    """Each listed module, and then each that only the vectors name. With `genes`, those that list one of them.

    A symbol is matched whole and in any case, so AR does not find AREG.
    """
    listed = release.rows(MODULES)[["module", "role", "genes"]]
    others = [name for name in release.rows(VECTORS)["module"].unique() if name not in set(listed["module"])]
    rows = pd.concat([listed, pd.DataFrame({"module": others, "role": "Alignment module", "genes": ""}, dtype=object)])
    wanted = _symbols(genes)
    return rows.loc[[bool(wanted & _symbols(symbols)) for symbols in rows["genes"]]] if wanted else rows


def genes_like(release: Release, genes: str) -> list[str]:
    """The listed genes whose symbols only start with one of these."""
    wanted = _symbols(genes)
    listed = {gene for symbols in release.rows(MODULES)["genes"] for gene in symbols.split(";")}
    return sorted(
        gene for gene in listed if gene.casefold().startswith(tuple(wanted)) and gene.casefold() not in wanted
    )


def module_genes(release: Release) -> dict[str, list[str]]:
    """The upper-case genes of each module that lists any."""
    rows = release.rows(MODULES)
    listed = zip(rows["module"], rows["genes"], strict=True)
    return {module: list(dict.fromkeys(genes.upper().split(";"))) for module, genes in listed if genes}
