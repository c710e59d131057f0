"""An experiment as rows of a release: its statement, and one change for each gene."""

import numpy as np
import pandas as pd

from gaia_core.biology.tables import GENE_DELTAS
from gaia_core.files import cells
from gaia_core.files.reader import TableData

NO_SYMBOL = "no gene symbol"
DAMAGED = "a date or a number in place of the symbol, as a spreadsheet makes of SEPT2 or MARCH1"
NO_CHANGE = "no change"
LARGEST_CHANGE = 15  # in log2. Beyond 30,000-fold, a change comes from a count of zero and its size from a pseudocount
EDIT_OF = {"decrease": "ko", "increase": "oe"}


def statement(id: str, pathway: str, treatment: str, tissue: str, done: str, **more: str) -> dict[str, str]:
    """A row of the statements. It expects what BiologyBench does: a loss lowers the pathway, and a gain raises it."""
    about = {"row_id": id, "kind": "ligand", "tissue": tissue, "sender_program": treatment, "receiver_readout": pathway}
    expected = {f"{edit}_expected": direction for direction, edit in EDIT_OF.items()}
    return about | expected | more | {"what_was_done": done}


def reasons_to_leave_out(genes: pd.Series, changes: pd.Series) -> pd.Series:
    """Why each row of a results table cannot be used, or "" if it can."""
    reasons = genes.map({gene: _fault(gene) for gene in genes.unique()})
    return reasons.mask((reasons == "") & changes.isna(), NO_CHANGE)


def _fault(gene: str) -> str:
    try:
        symbol = cells.parse(gene, GENE_DELTAS.named["gene"], ".")
    except ValueError:
        return DAMAGED
    return DAMAGED if gene.isdigit() else "" if symbol else NO_SYMBOL


def by_symbol(genes: pd.Series, changes: pd.Series) -> pd.Series:
    """The mean change of each symbol, whatever its case, under its first spelling.

    >>> by_symbol(pd.Series(["Egfr", "EGFR", "MYC"]), pd.Series([1.0, 3.0, -1.0])).to_dict()
    {'Egfr': 2.0, 'MYC': -1.0}
    """
    symbol, _ = pd.factorize(genes.str.upper().str.rstrip("."))
    _, first = np.unique(symbol, return_index=True)
    return pd.Series(np.bincount(symbol, changes) / np.bincount(symbol), genes.to_numpy()[first])


def gene_deltas(id: str, edit: str, changes: pd.Series) -> pd.DataFrame:
    """`by_symbol`'s changes as rows of the per-gene table."""
    return pd.DataFrame({"row_id": id, "edit": edit, "gene": changes.index, "delta": changes.to_numpy()})


def as_table(deltas: pd.DataFrame) -> TableData:
    """Per-gene rows that were made here, and so need not be read again."""
    file = pd.Categorical.from_codes(np.zeros(len(deltas), np.int8), [GENE_DELTAS.file])
    return TableData(GENE_DELTAS, deltas, pd.DataFrame({"file": file, "line": np.arange(len(deltas)) + 2}))
