"""The three kinds of patient evidence, which are never put on one scale."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from gaia_core.errors import Undefined
from gaia_core.files.schema import Table
from gaia_core.levels.patients import cohorts, scores
from gaia_core.levels.patients.separation import Separation, separation
from gaia_core.release.model import Release
from gaia_core.release.tables.patients import CRC, CSCC, PANEL


@dataclass(frozen=True)
class Evidence:
    """`scores` names each column that can be set against the outcome, the main one first."""

    title: str
    about: str
    table: Table
    cohort: str
    claim: str
    scores: dict[str, str]


EVIDENCE = {
    "crc": Evidence(
        "CRC: prediction",
        "Predicted from tissue taken before treatment.",
        CRC,
        "crc",
        "crc.auc",
        {"score": "Pretreatment score", "other_score": cohorts.OTHER_SCORES["crc"].name},
    ),
    "panel": Evidence(
        "CRC: positive control",
        "Measured in tissue already treated. Not a prediction.",
        PANEL,
        "crc",
        "crc.panel_auc",
        {"score": "Panel score", "signed_score": "Signed risk, negated"},
    ),
    "cscc": Evidence(
        "cSCC: transfer",
        "The same formula on another cancer, and another scale.",
        CSCC,
        "cscc",
        "cscc.auc",
        {"score": "Pretreatment score", "other_score": cohorts.OTHER_SCORES["cscc"].name},
    ),
}


def rows_of(release: Release, kind: str) -> pd.DataFrame:
    """The patients of one kind of evidence, best score first. The panel's also have each risk's support."""
    if kind != "panel":
        rows = cohorts.patients(release, kind)
    else:
        rows = cohorts.panel(release)
        rows = rows.assign(
            **{f"support_of_{risk}": scores.risk_support(rows[risk]) for risk in cohorts.risk_columns(release)}
        )
    return rows.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def separations(release: Release, kind: str) -> dict[str, Separation]:
    """How well each score separates the outcomes, for the scores that have an AUC."""
    rows, found = rows_of(release, kind), {}
    for column in EVIDENCE[kind].scores:
        with suppress(Undefined):
            found[column] = separation(rows, column)
    return found
