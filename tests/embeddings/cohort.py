"""A made-up cohort as a lab would have it: 30 patients with two biopsies each, sorted by outcome."""

import numpy as np
import pandas as pd

_PATIENTS = np.arange(60) // 2


def clinical():
    return pd.DataFrame(
        {
            "sample_id": [f"biopsy-{number:02}" for number in range(60)],
            "patient_id": [f"person-{number:02}" for number in _PATIENTS],
            "visit": np.arange(60) % 2,
            "site": np.array(["north", "south", "east"])[_PATIENTS % 3],
            "response": np.where(_PATIENTS < 15, "no", "yes"),
            "score": np.random.default_rng(0).normal(10, 2, 60).round(2),
        }
    )


def counts():
    """Genes in rows. The first five are higher in responders."""
    means = 30 + 15 * np.outer(np.arange(40) < 5, _PATIENTS >= 15)
    genes = [f"FAKE{number}" for number in range(40)]
    return pd.DataFrame(np.random.default_rng(1).poisson(means), genes, list(clinical().sample_id))
