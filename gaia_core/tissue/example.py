"""Simulated patients: 11 with CRC and paired samples on shared slides, and 12 with cSCC linked to a study only."""

import numpy as np
import pandas as pd
from scipy.special import expit

from gaia_core.files.schema import Table
from gaia_core.tissue import scores
from gaia_core.tissue.tables import CRC, CSCC, FOV_POSITIONS, GEO_SAMPLES, MODULES, PANEL, SAMPLE_SHEET, VECTORS

STEPS, SLIDES, SERIES = 8, 5, "SIM-GSE-1"
GENES = {
    "KRAS–MAPK output": "DUSP4;DUSP6;EPHA2;ETV4;FOSL1;SPRED1;SPRY2",
    "EGFR engagement": "AREG;EGFR;EREG;ERRFI1;HBEGF;LRIG1",
    "Proliferation": "AURKA;BIRC5;CCNA2;MKI67;PLK1;TOP2A;UBE2C",
    "EMT and invasion": "CDH2;FN1;MMP2;SNAI2;TWIST1;VIM;ZEB1",
    "Hypoxia and stress": "ATF3;BNIP3;CA9;DDIT3;LDHA;SLC2A1;VEGFA",
    "Apoptosis": "APAF1;BAX;BCL2L11;BID;CASP3;CASP9",
}
RISKS = ("signalling", "growth", "escape", "survival")


def tables(rng: np.random.Generator) -> dict[Table, pd.DataFrame]:
    """The simulated patients and their samples."""
    crc, cscc = _cohort(rng, "CRC", 11, 5), _cohort(rng, "SCC", 12, 6)
    sheet, positions = _samples(rng, crc["patient_id"])
    linked = cscc[["patient_id"]].assign(cohort="cscc", study="SIM-STUDY-SCC", study_basis="stated")
    geo = pd.DataFrame({"gsm": sheet["gsm"], "series": SERIES, "title": "Simulated " + sheet["slide_id"]})
    return {
        CRC: _crc(rng, crc),
        CSCC: _cscc(rng, cscc),
        PANEL: _panel(rng, crc),
        MODULES: pd.DataFrame({"module": list(GENES), "genes": GENES.values(), "role": "Panel and alignment module"}),
        VECTORS: _vectors(rng, crc),
        SAMPLE_SHEET: pd.concat([sheet, linked]),
        GEO_SAMPLES: geo.drop_duplicates().assign(characteristics="tissue: colon; origin: simulated"),
        FOV_POSITIONS: positions,
    }


def _cohort(rng: np.random.Generator, name: str, size: int, responders: int) -> pd.DataFrame:
    responded = rng.permutation(np.arange(size) < responders)
    return pd.DataFrame(
        {
            "patient_id": [f"SIM-{name}-{number + 1:02}" for number in range(size)],
            "responder": responded.astype(int),
            "regimen": rng.choice([f"SIM-regimen-{name}-A", f"SIM-regimen-{name}-B"], size),
            "outcome": np.where(responded, "Partial response", rng.choice(["Stable disease", "Progression"], size)),
        }
    )


def _with_stored(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(
        bio_conversion_support=scores.conversion(rows).round(6),
        universal_gene_readout_score=scores.pretreatment(rows).round(6),
    )


def _crc(rng: np.random.Generator, rows: pd.DataFrame) -> pd.DataFrame:
    sensitivity = rng.normal(0.004 + 0.02 * rows["responder"], 0.016)
    supports = rng.normal(sensitivity[:, None], 0.022, (len(rows), len(scores.SUPPORTS))).round(4)
    rows = rows.join(pd.DataFrame(supports, columns=scores.SUPPORTS))
    rows = _with_stored(rows.join(scores.crc_gates(rows).round(8)))
    return rows.assign(response_score_rank_calibrated=scores.weakest_gate_rank(rows).round(6))


def _cscc(rng: np.random.Generator, rows: pd.DataFrame) -> pd.DataFrame:
    centres = dict(zip((*scores.GATES, "engagement_support"), (2, 2.5, -1.5, 0.5, 3), strict=True))
    gates = {
        gate: expit(rng.normal(centre + 0.2 * rows["responder"], 0.4)).round(4) for gate, centre in centres.items()
    }
    rows = _with_stored(rows.assign(**gates))
    return rows.assign(relative_response_probability=scores.five_axis_product(rows).round(6))


def _panel(rng: np.random.Generator, crc: pd.DataFrame) -> pd.DataFrame:
    centre = 0.04 - 0.08 * crc["responder"].to_numpy()[:, None]
    risks = pd.DataFrame(rng.normal(centre, 0.09, (len(crc), len(RISKS))).round(4), columns=RISKS)
    parts = [crc[["patient_id", "responder"]], risks.add_suffix("_risk")]
    rows = pd.concat([*parts, scores.risk_support(risks).round(6).add_suffix("_support")], axis=1)
    return rows.assign(signed_risk=risks.mean(axis=1).round(4), panel_score=scores.panel_score(risks).round(6))


def _vectors(rng: np.random.Generator, crc: pd.DataFrame) -> pd.DataFrame:
    """The prediction takes a few steps to find the measured change, and then drifts away from it."""
    typical = np.array([-1, -0.5, -0.8, 0.3, 0.3, 0.6]) * (0.05 + 0.1 * crc["responder"].to_numpy()[:, None])
    observed = rng.normal(typical, 0.1)
    step = np.arange(1, STEPS + 1)[:, None]
    drift = rng.normal(0, 0.035, (len(crc), STEPS, len(GENES))).cumsum(axis=1)
    predicted = (
        0.45 * np.tanh((step - 1) / 2) * observed[:, None] + rng.normal(0, 0.05, observed.shape)[:, None] + drift
    )
    index = pd.MultiIndex.from_product([crc["patient_id"], step[:, 0], GENES], names=VECTORS.key)
    deltas = {"predicted_delta": predicted, "observed_delta": np.broadcast_to(observed[:, None], predicted.shape)}
    return pd.DataFrame({name: values.ravel().round(4) for name, values in deltas.items()}, index).reset_index()


def _samples(rng: np.random.Generator, ids: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each specimen is a patch of FOVs in its own part of a slide, and each slide is one GSM."""
    sheet, fields = [], []
    used = [0] * SLIDES
    for number, (patient, timepoint) in enumerate((id, timepoint) for id in ids for timepoint in ("pre", "on")):
        place, slide = divmod(number, SLIDES)
        first, size, name = used[slide] + 1, int(rng.integers(6, 16)), f"SIM-SLIDE-{slide + 1}"
        used[slide] += size
        x, y = np.array([3.4 * (place % 3), 3.2 * (place // 3)]) + rng.uniform(0, 0.8, 2)
        fields += [(name, first + at, x + 0.51 * (at % 4), y + 0.51 * (at // 4)) for at in range(size)]
        fovs = f"{first}-{used[slide]}"
        sheet.append(("crc", patient, timepoint, f"{patient}-{timepoint}", name, f"SIM-GSM-{slide + 1}", fovs))
    samples = pd.DataFrame(sheet, columns=[*SAMPLE_SHEET.key, "gsm", "fovs"]).assign(study=SERIES, study_basis="stated")
    return samples, pd.DataFrame(fields, columns=["slide_id", "fov", "x", "y"]).round(3).assign(unit="mm")
