"""Each patient cohort with every score that its rows allow."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.levels.patients import scores
from gaia_core.levels.patients.scores import GATES
from gaia_core.release.model import Release, once
from gaia_core.release.tables.patients import CRC, CSCC, PANEL, PANEL_RISKS
from gaia_core.text import phrases

COHORTS = {"crc": CRC, "cscc": CSCC}
NAMES = {"crc": "CRC", "cscc": "cSCC"}
GATE_LABELS = {gate: CRC.named[gate].label for gate in GATES}
RESPONSES = {1.0: "Responder", 0.0: "Non-responder"}
UNLABELLED = "Outcome not reported"
FORMULA = "coverage × mean(response conversion, terminal efficacy) × resistant-tail control"
PANEL_FORMULA = "geometric mean of sigmoid(−risk / 0.10) over four risks"


@dataclass(frozen=True)
class OtherScore:
    """Another formula on the same patients, held in the column `other_score`."""

    name: str
    formula: str
    stored: str


OTHER_SCORES = {
    "crc": OtherScore(
        "Weakest-gate rank",
        "rank of min(coverage, response conversion, resistant-tail control) / number of patients",
        "response_score_rank_calibrated",
    ),
    "cscc": OtherScore(
        "Five-axis product",
        "engagement × coverage × response conversion × terminal efficacy × resistant-tail control",
        "relative_response_probability",
    ),
}


@once
def patients(release: Release, cohort: str) -> pd.DataFrame:
    """A cohort with its pretreatment `score`, its `other_score`, and the gate that is `limiting` each patient.

    The limiting gate is the one that would raise the score most if it alone were 1. `stored_only` marks a patient
    whose gates are incomplete, and whose stored score therefore stands in.
    """
    rows = release.rows(COHORTS[cohort])
    score = scores.pretreatment(rows)
    other = scores.weakest_gate_rank(rows) if cohort == "crc" else scores.five_axis_product(rows)
    gates = rows[list(GATES)]
    opened = np.array([scores.pretreatment(gates.assign(**{gate: 1.0})) for gate in GATES]).T
    best = np.lexsort((gates.to_numpy(), -opened))[:, 0]
    return rows.assign(
        response=responses(rows),
        score=score.fillna(rows["universal_gene_readout_score"]),
        stored_only=score.isna() & rows["universal_gene_readout_score"].notna(),
        conversion=scores.conversion(rows),
        limiting=np.where(score.notna(), np.array(GATES, dtype=object)[best], ""),
        score_if_open=opened.max(axis=1),
        other_score=other,
    )


def risk_columns(release: Release) -> list[str]:
    """The panel's four risks, or none if the table does not have exactly four."""
    risks = PANEL.matching("*_risk", release.data[PANEL.name].headers) if release.has(PANEL) else []
    return risks if len(risks) == PANEL_RISKS else []


@once
def panel(release: Release) -> pd.DataFrame:
    """The on-treatment panel with its `score`, and `signed_score`: the signed risk turned so that high is good."""
    rows, risks = release.rows(PANEL), risk_columns(release)
    score = scores.panel_score(rows[risks]) if risks else pd.Series(np.nan, rows.index)
    return rows.assign(
        response=responses(rows),
        score=score.fillna(rows["panel_score"]),
        stored_only=score.isna() & rows["panel_score"].notna(),
        signed_score=-rows["signed_risk"],
    )


def responses(rows: pd.DataFrame) -> np.ndarray:
    return np.array([RESPONSES.get(label, UNLABELLED) for label in rows["responder"]], dtype=object)


def working(patient: pd.Series) -> str:
    """The pretreatment formula with one patient's numbers."""
    if not patient["limiting"]:
        return f"A gate is not reported. The stored score is {phrases.precise(patient['score'])}."
    coverage, conversion, terminal, tail = (phrases.precise(patient[gate]) for gate in GATES)
    return f"{coverage} × mean({conversion}, {terminal}) × {tail} = {phrases.precise(patient['score'])}"


def limit_sentence(patient: pd.Series) -> str:
    """Which gate holds a patient's score down, and by how much."""
    if not (gate := patient["limiting"]):
        return ""
    return (
        f"{GATE_LABELS[gate]} limits this score most: it is {phrases.precise(patient[gate])}, and at 1 the score "
        f"would be {phrases.precise(patient['score_if_open'])}."
    )


def panel_working(patient: pd.Series, risks: list[str]) -> str:
    """The panel formula with one patient's numbers."""
    if patient["stored_only"] or not risks:
        return f"Only the stored score is known: {phrases.precise(patient['score'])}."
    supports = " × ".join(map(phrases.precise, scores.risk_support(patient[risks].astype(float))))
    return f"({supports})^(1/4) = {phrases.precise(patient['score'])}"
