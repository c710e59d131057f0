"""A release's historical prior as a model of its own, so that there is a second side without a second release."""

from dataclasses import replace

from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.trials.tables import COHORT


def prior_as_model(release: Release) -> Release | None:
    """The targets that have a prior, with it as their only prediction. None if no target has one."""
    known = release.rows(COHORT)["prior_orr_pct"].notna()
    if not known.any():
        return None
    data = release.data[COHORT.name]
    others = [column.name for column in COHORT.named.values() if column.role == "prediction"]
    frame = data.frame.drop(columns=others, errors="ignore").assign(predicted_orr_pct=data.frame["prior_orr_pct"])
    frame, places = (part[known.to_numpy()].reset_index(drop=True) for part in (frame, data.places))
    manifest = Manifest("the historical prior", simulated=release.simulated)
    return Release(manifest, {COHORT.name: replace(data, frame=frame, places=places, decimals={})})
