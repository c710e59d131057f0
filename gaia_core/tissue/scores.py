"""The patient-level formulas. Each takes arrays or Series, and none sees a label."""

import numpy as np
import pandas as pd
from scipy.special import expit

from gaia_core.text import phrases
from gaia_core.tissue.tables import MODULE_SUPPORTS

GATES = ("coverage_support", "response_conversion_support", "terminal_efficacy_support", "resistant_tail_control")
UPSTREAM_GATES = tuple(gate for gate in GATES if gate != "terminal_efficacy_support")
FIVE_AXES = ("engagement_support", *GATES)
SUPPORTS = tuple(column.name for column in MODULE_SUPPORTS)
RISK_SCALE = 0.10
GATE_SCALE = 0.015
HIGHEST_CRC_COVERAGE = float(expit(2))  # 0.881: see `crc_gates`, in which c is at most 1


def _settled(scores: pd.Series) -> pd.Series:
    """Scores to 13 significant digits, so that the same factors in another order tie, as they should."""
    return scores.map("{:.12e}".format).astype(float)


def conversion(rows: pd.DataFrame) -> pd.Series:
    """The mean of the response-conversion and terminal-efficacy gates."""
    return (rows["response_conversion_support"] + rows["terminal_efficacy_support"]) / 2


def pretreatment(rows: pd.DataFrame) -> pd.Series:
    """coverage × mean(response conversion, terminal efficacy) × resistant-tail control, for CRC and cSCC alike."""
    return _settled(rows["coverage_support"] * conversion(rows) * rows["resistant_tail_control"])


def crc_gates(rows: pd.DataFrame) -> pd.DataFrame:
    """The four gates from a CRC patient's five module supports s.

    coverage = sigmoid((c − 0.9) / 0.05), with c = min(1, share of s above zero / 0.8);
    response conversion = sigmoid(mean s / 0.015); resistant tail = sigmoid((10th percentile of s + 0.02) / 0.015).
    Those three are Gaia's. Terminal efficacy = sigmoid(kill conversion / 0.015) is our inference.
    """
    supports = rows[list(SUPPORTS)].to_numpy()
    covered = np.minimum(1, (supports > 0).mean(axis=1) / 0.8)
    gates = (
        (covered - 0.9) / 0.05,
        supports.mean(axis=1) / GATE_SCALE,
        rows["kill_conversion_support"].to_numpy() / GATE_SCALE,
        (np.percentile(supports, 10, axis=1) + 0.02) / GATE_SCALE,
    )
    values = np.where(np.isnan(supports).any(axis=1), np.nan, expit(gates))
    return pd.DataFrame(values.T, rows.index, list(GATES))


def crc_gate_sums(patient: pd.Series) -> list[str]:
    """Each of `crc_gates`' four formulas, with one patient's numbers."""
    supports = patient[list(SUPPORTS)].to_numpy(float)
    mean, kill, tail = map(
        phrases.number, (supports.mean(), patient["kill_conversion_support"], np.percentile(supports, 10))
    )
    return [
        f"sigmoid((min(1, {np.sum(supports > 0)} of {len(supports)} above zero / 0.8) − 0.9) / 0.05), at most "
        f"{HIGHEST_CRC_COVERAGE:.3f}",
        f"sigmoid(mean {mean} / {GATE_SCALE})",
        f"sigmoid(kill conversion {kill} / {GATE_SCALE}), which is our inference",
        f"sigmoid((10th percentile {tail} + 0.02) / {GATE_SCALE})",
    ]


def weakest_gate_rank(rows: pd.DataFrame) -> pd.Series:
    """Gaia's earlier CRC score: the rank of the least of its own three gates, over the number of patients."""
    weakest = rows[list(UPSTREAM_GATES)].min(axis=1, skipna=False)
    return weakest.rank(pct=True)


def five_axis_product(rows: pd.DataFrame) -> pd.Series:
    """Gaia's earlier cSCC score: engagement times all four gates."""
    return rows[list(FIVE_AXES)].prod(axis=1, skipna=False)


def risk_support(risk: pd.DataFrame | pd.Series) -> pd.DataFrame | pd.Series:
    """sigmoid(−risk / 0.10): above a half where the risk is below zero."""
    return expit(-risk / RISK_SCALE)


def panel_score(risks: pd.DataFrame) -> pd.Series:
    """The geometric mean of the risks' supports, worked in logs so that a large risk cannot underflow."""
    with np.errstate(invalid="ignore"):
        return _settled(np.exp(-np.logaddexp(0, risks / RISK_SCALE).mean(axis=1, skipna=False)))
