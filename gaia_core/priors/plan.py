"""From counts of cells to the sums that have to be taken: one for each prior, then one for each vehicle group."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, setting
from gaia_core.priors.doses import in_words
from gaia_core.priors.formula import CONTROL, LABELS, NO_VEHICLE, TOO_FEW, TREATMENT, USED, match_groups
from gaia_core.priors.h5ad import CellLabels
from gaia_core.priors.table import find_drug
from gaia_core.text import phrases

MIN_CELLS = 10  # every line counts the same, so the noise of a few cells would be a large part of the prior


@dataclass(frozen=True, eq=False)
class Plan:
    """`used` and `routes` refer to a sum by its `row`; `used` also gives each group's `vehicle_row`."""

    groups: pd.DataFrame
    used: pd.DataFrame
    routes: pd.DataFrame  # the census rows that count, each with the weight of one of its cells
    priors: pd.MultiIndex
    sums: int
    min_cells: int

    def routes_in(self, file: int) -> dict[CellLabels, tuple[int, float]]:
        routes = self.routes[self.routes["file"] == file]
        return dict(zip(routes["labels"], zip(routes["row"], routes["weight"], strict=True), strict=True))

    def terms(self) -> Iterator[tuple[int, pd.DataFrame, np.ndarray]]:
        """Each prior's row, its groups, and the files that hold any of their treated or vehicle cells."""
        files = self.routes.groupby("row")["file"].unique()
        for row, groups in self.used.groupby("row"):
            yield row, groups, np.unique(np.concatenate(files.loc[[row, *groups["vehicle_row"]]].tolist()))


def make_plan(counts: pd.DataFrame, vehicle: str, only: Sequence[str], min_cells: int | None) -> Plan:
    """Match groups to vehicles, and weigh cells so that a prior's sum is Σ share × mean and a vehicle's is its mean."""
    if not counts["is_vehicle"].any():
        drugs = counts.groupby("drug")["cells"].sum().sort_values(ascending=False).index.drop("", errors="ignore")
        advice = f"Name it with {setting('vehicle')}. The drugs are: {phrases.listing(drugs, 12)}."
        raise InputError(f"No cell has the vehicle {vehicle}. {advice}")
    labelled = counts[counts["is_labelled"]]
    vehicles, treated = labelled[labelled["is_vehicle"]], labelled[~labelled["is_vehicle"]]
    if treated.empty:
        raise InputError("There are no treated cells with all their labels.")
    if min_cells is None:
        min_cells = default_min_cells(treated.groupby(LABELS)["cells"].sum().max())
    if only:
        treated = treated.iloc[np.unique(np.concatenate([find_drug(treated["drug"], drug) for drug in only]))]
    groups = match_groups(treated.groupby(LABELS, as_index=False)["cells"].sum(), vehicles, min_cells)
    used = groups[groups["status"] == USED]
    if used.empty:
        raise InputError("\n".join(["No prior can be built.", *left_out(groups, min_cells)]))
    used = used.assign(row=used.groupby(TREATMENT).ngroup())
    used = used.assign(vehicle_row=used["row"].max() + 1 + used.groupby(CONTROL).ngroup())
    controls = used.drop_duplicates(CONTROL)
    routes = [
        treated.merge(used[LABELS].assign(row=used["row"], weight=used["share"] / used["cells"])),
        vehicles.merge(controls[CONTROL].assign(row=controls["vehicle_row"], weight=1 / controls["vehicle_cells"])),
    ]
    priors = pd.MultiIndex.from_frame(used[TREATMENT].drop_duplicates())
    return Plan(groups, used, pd.concat(routes), priors, len(priors) + len(controls), min_cells)


def default_min_cells(largest: int) -> int:
    """10, unless the largest treated group has under 40 cells. Rows that are bulk samples are thus all kept.

    >>> [default_min_cells(cells) for cells in (2000, 20, 3)]
    [10, 5, 1]
    """
    return min(MIN_CELLS, math.ceil(largest / 4))


def left_out(groups: pd.DataFrame, min_cells: int) -> Iterator[str]:
    """Sentences on the groups that are not used, and on the drugs that are left with none."""
    names = groups["drug"] + groups["dose"].map(lambda dose: f" at {in_words(dose)}" if dose else "")
    places = names + " (" + groups["cell_line"] + ", " + groups["plate"] + ")"
    for status, reason in (
        (NO_VEHICLE, "with no vehicle cells on the same line and plate"),
        (TOO_FEW, f"with fewer than {min_cells:,} treated or vehicle cells"),
    ):
        if len(unused := places[groups["status"] == status]):
            yield f"Left out {phrases.count(len(unused), 'group')} {reason}: {phrases.listing(unused, 20)}."
    if lost := sorted(set(names) - set(names[groups["status"] == USED])):
        yield f"There is no prior for {phrases.listing(lost, 20)}."
