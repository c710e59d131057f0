"""A patient's tissue, and the lists that choose what it shows."""

from pathlib import Path

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from gaia_core.audit.lineage import Subject
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue.regions.tables import REGIONS
from gaia_core.tissue.regions.values import quantity_names, regions_of, regions_of_patient, scores_by_region
from gaia_core.tissue.regions.working import standing
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.tissue.regions.pictures import enlarged, side_by_side
from gaia_core.ui.tissue.regions.shown import Shown
from gaia_core.ui.tissue.regions.slides import by_slide
from gaia_core.ui.tissue.regions.working import working
from gaia_core.ui.widgets import params, show

PARAMETERS = ("type", "region", "versus", "from")
_STYLE = Path(__file__).with_suffix(".css")


def tissue(view: View, patient: Subject, controls: list[DeltaGenerator], sought_region: str = "") -> None:
    """All of it. `controls` are two places for its lists, and `sought_region` is enlarged if the URL names none."""
    st.html(_STYLE)
    with controls[0]:
        name = _choose_quantity(view, patient.cohort)
    with controls[1]:
        others = [id for id in view.get(_patients, patient.cohort) if id != patient.id]
        versus = params.select("Compare with", "versus", others, placeholder="Another patient", noun="patient")
    ids = [patient.id, *filter(None, [versus])]
    every = pd.concat([regions_of_patient(view.release, patient.cohort, id) for id in ids])
    region = params.one("region", set(every["id"]), sought_region if sought_region in set(every["id"]) else "")
    shown = Shown(view, patient.cohort, standing(view.release, patient.cohort, name) if name else None, region or "")

    if every["cells"].any():
        side_by_side(shown, ids)
        with page.pane("region"):
            enlarged(shown, every[every["cells"] > 0], is_sought=not params.get("region"))
    else:
        for place, id in zip(st.columns(len(ids), gap="medium"), ids, strict=True):
            with place, st.container(gap="xsmall"):
                by_slide(shown, id, is_first=id == patient.id)
    _qualifications(shown)
    if shown.standing:
        working(shown, shown.standing, ids)


def _patients(release: Release, cohort: str) -> list[str]:
    regions = regions_of(release)
    return list(regions.loc[regions["cohort"] == cohort, "patient_id"].unique())


def _quantities(release: Release, cohort: str) -> dict[str, tuple[str, str]]:
    """The name and label of what can be shown, by its id in the URL: a score's name, or else its own."""
    scores = scores_by_region(release, cohort)
    options = {score.name: (name, score.title or phrases.spaced(name)) for score, name in scores.items()}
    unscored = [name for name in quantity_names(release, cohort) if name not in scores.values()]
    return options | {name: (name, phrases.spaced(name)) for name in unscored if name not in options}


def _choose_quantity(view: View, cohort: str) -> str:
    """A link from a score that regions do not give shows the first that they do."""
    if not (options := view.get(_quantities, cohort)):
        return ""
    asked = params.get("type")
    scores = (score.name for study in view.release.manifest.studies for score in study.scores)
    by_name = next((id for id, (name, _) in options.items() if name == asked), None)
    if asked not in options and (by_name or asked in scores):
        params.put(type=by_name)
    labels = {id: label for id, (_, label) in options.items()}
    chosen = params.select("Cell type or score", "type", labels, next(iter(options)), noun="cell type or score")
    return options[str(chosen)][0]


def _qualifications(shown: Shown) -> None:
    score = shown.quantity.score if shown.quantity else None
    inferences = (f"Our inference: {item.text}" for item in shown.view.release.inferences(REGIONS))
    show.note(score.note if score else "", *inferences)
