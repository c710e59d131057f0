"""Simulated trials: 44 targets, 63 source records, and the past arms behind a prior."""

import numpy as np
import pandas as pd
from scipy.special import expit

from gaia_core.files.schema import Table
from gaia_core.trials.evidence import shrunk_prior
from gaia_core.trials.tables import COHORT, EVIDENCE, PRIOR_ARMS

DISEASES = ("Breast cancer", "Colon cancer", "Lung cancer", "Ovarian cancer", "Pancreatic cancer")
TARGETS, RECORDS, DRUGS, MECHANISMS = 44, 63, 18, 11


def tables(rng: np.random.Generator) -> dict[Table, pd.DataFrame]:
    """The simulated targets and their trials."""
    drug, disease = np.divmod(np.sort(rng.choice(DRUGS * len(DISEASES), TARGETS, replace=False)), len(DISEASES))
    mechanism = drug % MECHANISMS
    known = -1.8 + rng.normal(0, 0.45, len(DISEASES))[disease] + rng.normal(0, 0.6, MECHANISMS)[mechanism]
    truth = known + rng.normal(0, 0.55, TARGETS)
    rows = pd.DataFrame(
        {
            "target_id": [f"SIM-T{number + 1:02}" for number in range(TARGETS)],
            "disease": np.array(DISEASES)[disease],
            "drug": [f"SIM-drug-{number + 1:02}" for number in drug],
            "mechanism": [f"SIM-mechanism-{chr(65 + number)}" for number in mechanism],
        }
    )
    records, totals = _records(rng, rows["target_id"], expit(truth))
    arms, prior = _arms(rng, rows, known)
    rank = pd.Series(truth + rng.normal(0, 3, TARGETS)).rank(pct=True).round(3).mask(rng.random(TARGETS) < 0.1)
    predicted = (100 * expit(0.8 * truth - 0.15 + rng.normal(0, 0.6, TARGETS))).round(1)
    rows = rows.assign(**totals, predicted_orr_pct=predicted, cell_line_sensitivity_rank=rank, **prior)
    return {COHORT: rows, EVIDENCE: records, PRIOR_ARMS: arms}


def _records(rng: np.random.Generator, ids: pd.Series, rate: np.ndarray) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """Some records do not give their denominator, and so their target has none."""
    target = np.sort(np.r_[np.arange(TARGETS), rng.choice(TARGETS, RECORDS - TARGETS)])
    n = rng.lognormal(4, 0.6, RECORDS).round().astype(int) + 10
    responders, hidden = rng.binomial(n, rate[target]), rng.random(RECORDS) < 0.12
    records = pd.DataFrame(
        {
            "target_id": ids[target].to_numpy(),
            "source_id": [f"SIM-TRIAL-{number + 1:03}" for number in range(RECORDS)],
            "title": [f"Simulated phase {2 + (size > 90)} trial" for size in n],
            "reported_orr_pct": (100 * responders / n).round(2),
            "evaluable_n": np.where(hidden, np.nan, n),
        }
    )
    orr = (100 * np.bincount(target, responders) / np.bincount(target, n)).round(1)
    return records, {"observed_orr_pct": orr, "evaluable_n": np.bincount(target, records["evaluable_n"])}


def _arms(rng: np.random.Generator, rows: pd.DataFrame, known: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame]:
    target = np.repeat(np.arange(TARGETS), rng.integers(1, 5, TARGETS))
    n = rng.integers(15, 90, len(target))
    arms = pd.DataFrame(
        {
            "arm_id": [f"SIM-ARM-{number + 1:03}" for number in range(len(target))],
            "target_ids": rows["target_id"][target].to_numpy(),
            "source_id": [f"SIM-PAST-{number + 1:03}" for number in range(len(target))],
            "title": "Simulated past trial",
            "disease": rows["disease"][target].to_numpy(),
            "reported_orr_pct": (100 * rng.binomial(n, expit(rng.normal(known[target], 0.9))) / n).round(1),
            "evaluable_n": n,
        }
    )
    of_target, similar = (arms["reported_orr_pct"].groupby(by) for by in (target, rows["mechanism"][target].to_numpy()))
    prior = pd.DataFrame(
        {
            "prior_disease_orr_pct": of_target.mean().round(2),
            "prior_disease_arms": of_target.size(),
            "prior_global_orr_pct": rows["mechanism"].map(similar.mean()).round(2),
            "prior_global_arms": rows["mechanism"].map(similar.size()),
        }
    )
    return arms, prior.assign(prior_orr_pct=shrunk_prior(prior).round(2))
