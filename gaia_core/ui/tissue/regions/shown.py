"""What every part of a patient's tissue page is about."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from markupsafe import Markup

from gaia_core.text import phrases
from gaia_core.tissue.regions.values import Quantity, regions_of_patient
from gaia_core.tissue.regions.working import Standing
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show

OF_A_PATIENT = ("region", "from")  # parameters that mean nothing for another patient


@dataclass(frozen=True)
class Shown:
    """What the whole page is about: one cohort's regions, by one measurement or cell type if they have any."""

    view: View
    cohort: str
    standing: Standing | None
    region: str

    @property
    def quantity(self) -> Quantity | None:
        return self.standing.quantity if self.standing else None

    @property
    def cell_type(self) -> str:
        return self.quantity.name if self.quantity and self.quantity.is_share else ""

    def regions(self, patient: str) -> pd.DataFrame:
        rows = regions_of_patient(self.view.release, self.cohort, patient)
        return self.quantity.regions.loc[rows.index] if self.quantity else rows.assign(value=np.nan, is_scored=True)


def lead(shown: Shown, patient: str) -> None:
    """The patient's score and rank, in a sentence."""
    count = phrases.count(len(shown.regions(patient)), "region")
    show.lead(shown.standing.summary(patient) if shown.standing else f"Patient {patient} has {count}.")


def on_screen(shown: Shown, patient: str, most: int, *, is_first: bool) -> tuple[pd.DataFrame, Markup]:
    """Those of a patient's regions that are on screen, and links to the others."""
    regions = shown.regions(patient)
    if len(regions) <= most:
        return regions, Markup()
    start = int(np.argmax(regions["id"] == shown.region)) // most * most
    if is_first and params.get("from").isdecimal():
        start = min(max(int(params.get("from")) - 1, 0), len(regions) - 1) // most * most
    parts = [Markup("Regions {:,} to {:,} of {:,}.").format(start + 1, min(start + most, len(regions)), len(regions))]
    if not is_first:
        parts.append(page.here(f"See all of {patient}'s", patient=patient, versus=None, region=None, **{"from": None}))
    for label, first in (("Earlier regions", start - most), ("Later regions", start + most)):
        if is_first and 0 <= first < len(regions):
            parts.append(page.here(label, **{"from": str(first + 1)}))
    return regions.iloc[start : start + most], Markup(" &nbsp; ").join(parts)
