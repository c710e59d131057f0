"""The prior of one gene from a few group means, step by step, with the shares that real priors are built with."""

from dataclasses import dataclass

import pandas as pd

from gaia_core.priors import shares


@dataclass(frozen=True, eq=False)
class Worked:
    groups: pd.DataFrame  # cell_line, plate, treated, vehicle, difference, share
    lines: pd.Series  # each line's mean difference
    prior: float
    unmatched: float  # mean of all treated groups − mean of all vehicle groups, which mixes in line and plate effects

    def added_to(self, value: float) -> float:
        return value + self.prior


def work_through(means: pd.DataFrame) -> Worked:
    """`means` has a `treated` and a `vehicle` mean for each `cell_line` and `plate`; either may be missing."""
    means = means.astype({"treated": float, "vehicle": float})
    counted = means.assign(drug="", dose="", cells=1)
    share = shares.match(counted, counted.dropna(subset=["treated", "vehicle"]))["share"]
    groups = means.assign(difference=means["treated"] - means["vehicle"], share=share)
    lines = groups.groupby("cell_line")["difference"].mean()
    prior = (groups["difference"] * share).sum(min_count=1)
    return Worked(groups, lines, float(prior), float(means["treated"].mean() - means["vehicle"].mean()))
