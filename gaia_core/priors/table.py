"""The prior file: its columns, and reading it back."""

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.reader import TableData, read_table
from gaia_core.files.schema import Column, Table
from gaia_core.files.source import Source
from gaia_core.priors.doses import dose_text
from gaia_core.release.declaring import MARKS

PRIOR = Table(
    "drug_priors",
    "Drug priors",
    ("drug", "dose", "gene"),
    (
        Column("drug", "Drug", "group", "The drug that the cells were treated with.", required=True),
        Column("gene", "Gene", "gene", "The gene's name.", required=True),
        Column("delta", "Shift", "number", "Treated minus vehicle expression.", required=True, role="prediction"),
        Column("dose", "Dose", "id", "The dose, where doses were kept apart."),
        Column("scale", "Scale", "group", "The scale of expression that the shift can be added to."),
        Column("cell_lines", "Cell lines", "count", "The lines behind this drug's prior."),
        Column("cells", "Treated cells", "count", "The treated cells behind it."),
        *MARKS,
    ),
    "One additive shift in expression for each drug and gene.",
)


def log_scale(target_sum: float) -> str:
    """The name under which log(1 + counts per `target_sum`) is recorded: `log1p_cp10k` for 10,000."""
    return f"log1p_cp{target_sum / 1000:.12g}k"


def read_priors(source: Source) -> pd.DataFrame:
    """A prior file's rows."""
    return complete(read_table(source, PRIOR))


def complete(data: TableData) -> pd.DataFrame:
    """The rows that have a shift, with `dose` and `scale` empty where the file has none."""
    rows = data.frame.assign(**{name: "" for name in ("dose", "scale") if name not in data.frame})
    rows["dose"] = rows["dose"].map({dose: dose_text(dose) for dose in rows["dose"].unique()})
    for wrong, column, message in (
        (rows.duplicated(list(PRIOR.key)), "dose", "this drug, dose and gene are already on an earlier line."),
        (
            rows["scale"] != rows.groupby(["drug", "dose"])["scale"].transform("first"),
            "scale",
            "differs from this drug's earlier lines. A prior has one scale.",
        ),
    ):
        if wrong.any():
            file, line = data.places[wrong].iloc[0]
            raise InputError(Problem(message, file, line, data.headers[column]))
    if rows["delta"].isna().all():
        raise InputError(Problem("has no values.", data.places["file"].iloc[0], column=data.headers["delta"]))
    return rows[rows["delta"].notna()]
