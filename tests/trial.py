"""A made-up trial with ties, missing values, an outcome in neither class, and a subgroup without a responder."""

import numpy as np
import pandas as pd

from gaia_core import study

ROLES = {
    "name": "ici",
    "id": "Patient",
    "outcome": "RECIST",
    "responders": ["CR", "PR"],
    "non_responders": ["SD", "PD"],
    "scores": ["Model", "PD-L1 TPS", "NLR"],
    "lower_is_better": "NLR",
    "thresholds": {"PD-L1 TPS": 50, "NLR": 3},
    "probabilities": "Model",
    "groups": ["site", "cancer type"],
    "time": "os_months",
    "event": "died",
    "simulated": True,
}
FLAGS = [
    *("--name", "ici", "--id", "Patient", "--outcome", "RECIST", "--responder", "CR", "--responder", "PR"),
    *("--non-responder", "SD", "--non-responder", "PD", "--score", "Model", "--score", "PD-L1 TPS", "--score", "NLR"),
    *("--lower-is-better", "NLR", "--threshold", "PD-L1 TPS=50", "--threshold", "NLR=3", "--probability", "Model"),
    *("--group", "site", "--group", "cancer type", "--time", "os_months", "--event", "died", "--simulated"),
]


def patients(n=80, seed=0):
    rng = np.random.default_rng(seed)
    benefit = rng.normal(size=n)
    responds = benefit + rng.normal(size=n) > 0.5
    rows = pd.DataFrame(
        {
            "Patient": [f"SIM-{number:03}" for number in range(1, n + 1)],
            "RECIST": np.where(responds, rng.choice(["CR", "PR"], n), rng.choice(["SD", "PD"], n)),
            "Model": (1 / (1 + np.exp(0.6 - benefit))).round(2),
            "PD-L1 TPS": np.clip(35 + 12 * benefit + rng.normal(0, 30, n), 0, 100).round(-1),
            "NLR": np.exp(1.1 - 0.2 * benefit + rng.normal(0, 0.4, n)).round(1),
            "site": rng.choice(["North", "South", "East: annex"], n),
            "cancer type": rng.choice(["ER+", "ER-"], n),
            "os_months": np.ceil(rng.exponential(10 * np.exp(0.7 * benefit))),
            "died": (rng.random(n) < 0.7).astype(int),
            "shrinkage": (20 * benefit + rng.normal(0, 15, n)).round(),
        }
    )
    rows.loc[:2, ["site", "RECIST"]] = ["Isle", "PD"]
    rows.loc[3:4, "RECIST"] = "NE"
    rows.loc[5:9, "PD-L1 TPS"] = np.nan
    rows.loc[9:10, "NLR"] = np.nan
    rows.loc[11, ["os_months", "site"]] = np.nan
    return rows


def release(rows=None, **changes):
    return study(patients() if rows is None else rows, **ROLES | changes)


def judged(rows, *columns):
    """The rows that have these columns and a response, which is added as `y`."""
    return rows.assign(y=rows["RECIST"].map({"CR": 1, "PR": 1, "SD": 0, "PD": 0})).dropna(subset=["y", *columns])


def randomised(n=240, **changes):
    """A trial in which the treatment helps those with a high marker, and a few patients are in a third arm."""
    rng = np.random.default_rng(1)
    marker, arm = rng.normal(size=n).round(2), rng.choice(["New", "Usual"], n)
    gain = 1.5 * (arm == "New") * (marker >= 0)
    rows = pd.DataFrame(
        {
            "Patient": [f"SIM-{number:03}" for number in range(1, n + 1)],
            "Marker": marker,
            "Noise": rng.normal(size=n).round(2),
            "arm": np.where(np.arange(n) < 4, "Other", arm),
            "responded": (rng.logistic(size=n) + 1.5 * gain > 0.8).astype(int),
            "months": rng.exponential(6 * np.exp(gain)).round(1) + 0.1,
            "died": (rng.random(n) < 0.8).astype(int),
            "stage": rng.choice([2, 3, 4], n),
        }
    )
    roles = {"name": "rct", "id": "Patient", "scores": ["Marker", "Noise"], "thresholds": {"Marker": 0}}
    roles |= {"outcome": "responded", "time": "months", "event": "died", "groups": ["stage", "arm"], "adjust": "stage"}
    return study(rows, **roles | {"arm": "arm", "control": "Usual", "treated": "New", "simulated": True} | changes)
