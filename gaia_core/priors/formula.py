"""The prior's formula, as a share for each group of treated cells.

    prior = mean over lines l of ( mean over l's plates p of ( treated(l, p) − vehicle(l, p) ) )

is a weighted sum of differences, and the weights depend on the labels alone. So they are settled before any
expression is read, and a drug needs one running sum, however many lines and plates it was tested on.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

TREATMENT = ["drug", "dose"]
CONTROL = ["cell_line", "plate"]
LABELS = [*TREATMENT, *CONTROL]

USED = "used"
NO_VEHICLE = "no matched vehicle"
TOO_FEW = "too few cells"


def match_groups(treated: pd.DataFrame, vehicles: pd.DataFrame, min_cells: int = 1) -> pd.DataFrame:
    """The treated groups, each with its `vehicle_cells`, `status` and `share`. Both frames count `cells`.

    A group is matched only to vehicle cells of its own line and plate. Its share of the drug's prior is
    1 / (the line's used plates × the drug's used lines), and zero if it is not used.
    """
    controls = vehicles.groupby(CONTROL)["cells"].sum().rename("vehicle_cells")
    groups = treated.join(controls, on=CONTROL).fillna({"vehicle_cells": 0}).astype({"vehicle_cells": int})
    fewest = np.minimum(groups["cells"], groups["vehicle_cells"])
    groups["status"] = np.select([groups["vehicle_cells"] == 0, fewest < min_cells], [NO_VEHICLE, TOO_FEW], USED)
    used = groups[groups["status"] == USED]
    plates = used.groupby([*TREATMENT, "cell_line"])["plate"].transform("size")
    lines = used.groupby(TREATMENT)["cell_line"].transform("nunique")
    groups["share"] = (1 / (plates * lines)).reindex(groups.index, fill_value=0.0)
    return groups


@dataclass(frozen=True, eq=False)
class WorkedExample:
    groups: pd.DataFrame  # cell_line, plate, treated, vehicle, difference, share
    lines: pd.Series  # each line's mean difference
    prior: float
    unmatched: float  # mean of all treated groups − mean of all vehicle groups, which mixes in line and plate effects

    def added_to(self, value: float) -> float:
        return value + self.prior


def work_through(means: pd.DataFrame) -> WorkedExample:
    """`means` has a `treated` and a `vehicle` mean for each `cell_line` and `plate`; either may be missing."""
    means = means.astype({"treated": float, "vehicle": float})
    counted = means.assign(drug="", dose="", cells=1)
    share = match_groups(counted, counted.dropna(subset=["treated", "vehicle"]))["share"]
    groups = means.assign(difference=means["treated"] - means["vehicle"], share=share)
    lines = groups.groupby("cell_line")["difference"].mean()
    prior = (groups["difference"] * share).sum(min_count=1)
    return WorkedExample(groups, lines, float(prior), float(means["treated"].mean() - means["vehicle"].mean()))
