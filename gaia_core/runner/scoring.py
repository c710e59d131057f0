"""Answers to the level's table, through the same formulas that recompute a release."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gaia_core.biology.results import EDITS, results
from gaia_core.biology.tables import BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.errors import setting
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Table
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.runner.outputs import ModelOutput
from gaia_core.text import phrases
from gaia_core.tissue import scores

GENE_COLUMNS = ("row_id", "edit", "gene", "delta")
_RESULTS = [f"{edit}_{name}" for name in ("delta", "signed_score", "pass") for edit in EDITS]


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """The output's rows. `errors` has, by position, the answers that turned out to give no score."""

    rows: pd.DataFrame
    genes: pd.DataFrame = field(default_factory=pd.DataFrame)
    errors: Mapping[int, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()


Scorer = Callable[
    [pd.DataFrame, Mapping[int, ModelOutput], pd.DataFrame | None], ScoredRows
]  # of rows, answers and weights


def cleared(frame: pd.DataFrame, table: Table, kept: Collection[str]) -> pd.DataFrame:
    """The cases without another model's results, but for the baselines in `kept`, and with every required input."""
    stored = [column.name for column in table.columns if column.role == "prediction" and column.name not in kept]
    rows = frame.drop(columns=stored, errors="ignore")
    absent = [column.name for column in table.columns if column.required and column.name not in (*rows, *stored)]
    return rows.assign(**dict.fromkeys(absent, np.nan))


def orrs(rows: pd.DataFrame, answers: Mapping[int, ModelOutput], weights: pd.DataFrame | None) -> ScoredRows:
    """The targets with their predicted ORRs."""
    return ScoredRows(rows.join(_numbers(rows, answers).reindex(columns=["predicted_orr_pct"])))


def patients(rows: pd.DataFrame, answers: Mapping[int, ModelOutput], weights: pd.DataFrame | None) -> ScoredRows:
    """The patients with their gates, and the score that is built from those."""
    outputs = _numbers(rows, answers)
    gates, notices = outputs.reindex(columns=scores.GATES), []
    if scores.SUPPORTS[0] in outputs:
        gates = outputs[list(scores.SUPPORTS)].join(gates.fillna(scores.crc_gates(outputs)))
        notices.append(
            "Of the gates built from module changes, terminal efficacy rests on our inference of its formula."
        )
    gates = gates.assign(bio_conversion_support=scores.conversion, universal_gene_readout_score=scores.pretreatment)
    return ScoredRows(rows.drop(columns=gates.columns, errors="ignore").join(gates), notices=tuple(notices))


def biology(rows: pd.DataFrame, answers: Mapping[int, ModelOutput], weights: pd.DataFrame | None) -> ScoredRows:
    """The statements with their deltas and passes. Changes of single genes become a readout through the weights."""
    outputs = _numbers(rows, answers)
    by_gene = {
        (position, edit): changes
        for position in sorted(answers)
        for edit in EDITS
        if isinstance(changes := answers[position].get(f"{edit}_delta"), dict)
    }
    ids = rows["row_id"].tolist()
    genes = pd.DataFrame(
        [(ids[position], edit, *change) for (position, edit), changes in by_gene.items() for change in changes.items()],
        columns=GENE_COLUMNS,
    )
    computed = results(_release({BIOLOGY: rows.join(outputs), GENE_DELTAS: genes, WEIGHTS: weights}))[_RESULTS]
    advice = f"Give the readouts' weights with {setting('weights')}." if weights is None else "Check the symbols."
    errors = {
        position: f"none of the genes ({phrases.listing(changes, 3)}) has a weight in the readout "
        f"{rows['receiver_readout'][position]}. {advice}"
        for (position, edit), changes in by_gene.items()
        if np.isnan(computed[f"{edit}_delta"][position])
    }
    return ScoredRows(rows.join(computed.drop(index=list(errors))), genes, errors)


def _numbers(rows: pd.DataFrame, answers: Mapping[int, ModelOutput]) -> pd.DataFrame:
    """The answers' single numbers, with a row for every case."""
    numbers = [
        {name: value for name, value in answers.get(position, {}).items() if isinstance(value, float)}
        for position in rows.index
    ]
    return pd.DataFrame(numbers, rows.index, dtype=float)


def _release(frames: Mapping[Table, pd.DataFrame | None]) -> Release:
    present = {table: frame for table, frame in frames.items() if frame is not None and len(frame)}
    return Release(
        Manifest(), {table.name: TableData(table, frame, pd.DataFrame()) for table, frame in present.items()}
    )
