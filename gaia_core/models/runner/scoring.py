"""Answers to the level's table, through the same formulas that recompute a release."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gaia_core.files.reader import TableData
from gaia_core.files.schema import Table
from gaia_core.levels.biology.results import EDITS, results
from gaia_core.levels.patients import scores
from gaia_core.models.runner.answers import Answer
from gaia_core.models.runner.cases import Cases
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.release.tables.trials import COHORT
from gaia_core.text import phrases

_ORR = "predicted_orr_pct"
_RESULTS = [f"{edit}_{name}" for name in ("delta", "signed_score", "pass") for edit in EDITS]


@dataclass(frozen=True, eq=False)
class Scored:
    """The output's rows. `errors` has, by position, the answers that turned out to give no score."""

    rows: pd.DataFrame
    genes: pd.DataFrame = field(default_factory=pd.DataFrame)
    errors: Mapping[int, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()


def score(cases: Cases, answers: Mapping[int, Answer], weights: pd.DataFrame | None) -> Scored:
    """The cases with this model's outputs in place of any stored ones. The cohort's baselines stay, for comparison."""
    table = cases.table
    stored = [_ORR] if table is COHORT else [column.name for column in table.columns if column.role == "prediction"]
    rows = cases.frame.drop(columns=stored, errors="ignore")
    absent = [column.name for column in table.columns if column.required and column.name not in (*rows, *stored)]
    rows = rows.assign(**dict.fromkeys(absent, np.nan))
    numbers = [
        {name: value for name, value in answers.get(position, {}).items() if isinstance(value, float)}
        for position in rows.index
    ]
    given = pd.DataFrame(numbers, rows.index, dtype=float)
    if table is COHORT:
        return Scored(rows.join(given.reindex(columns=[_ORR])))
    return _biology(rows, given, answers, weights) if table is BIOLOGY else _patients(rows, given)


def _patients(rows: pd.DataFrame, given: pd.DataFrame) -> Scored:
    gates, notices = given.reindex(columns=scores.GATES), []
    if scores.SUPPORTS[0] in given:
        gates = given[list(scores.SUPPORTS)].join(gates.fillna(scores.crc_gates(given)))
        notices.append(
            "Of the gates built from module changes, terminal efficacy rests on our inference of its formula."
        )
    gates = gates.assign(bio_conversion_support=scores.conversion, universal_gene_readout_score=scores.pretreatment)
    return Scored(rows.drop(columns=gates.columns, errors="ignore").join(gates), notices=tuple(notices))


def _biology(
    rows: pd.DataFrame, given: pd.DataFrame, answers: Mapping[int, Answer], weights: pd.DataFrame | None
) -> Scored:
    by_gene = {
        (position, edit): changes
        for position in sorted(answers)
        for edit in EDITS
        if isinstance(changes := answers[position].get(f"{edit}_delta"), dict)
    }
    ids = rows["row_id"].tolist()
    genes = pd.DataFrame(
        [(ids[position], edit, *change) for (position, edit), changes in by_gene.items() for change in changes.items()],
        columns=["row_id", "edit", "gene", "delta"],
    )
    computed = results(_release({BIOLOGY: rows.join(given), GENE_DELTAS: genes, WEIGHTS: weights}))[_RESULTS]
    advice = "Give the readouts' weights with --weights." if weights is None else "Check the symbols and the weights."
    errors = {
        position: f"none of the genes ({phrases.listing(changes, 3)}) has a weight in the readout "
        f"{rows['receiver_readout'][position]}. {advice}"
        for (position, edit), changes in by_gene.items()
        if np.isnan(computed[f"{edit}_delta"][position])
    }
    computed.loc[list(errors)] = np.nan
    return Scored(rows.join(computed), genes, errors)


def _release(frames: Mapping[Table, pd.DataFrame | None]) -> Release:
    present = {table: frame for table, frame in frames.items() if frame is not None and len(frame)}
    return Release(
        Manifest(), {table.name: TableData(table, frame, pd.DataFrame()) for table, frame in present.items()}
    )
