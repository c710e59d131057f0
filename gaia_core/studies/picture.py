"""A claim's patients, by their score and the outcome that it is judged against."""

from typing import cast

import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.studies.charts.patients import by_score
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import patients_of


def picture(claim: Claim) -> go.Figure:
    """Each patient's score against their outcome."""
    figure = cast(Figure, claim.declared.of)
    patients = patients_of(claim.release, figure.study)
    entering = patients.ids.isin(claim.data.ids).to_numpy()
    threshold = figure.score.threshold if figure.definition.form.is_call else None
    return by_score(patients, figure, threshold, claim.release.mark, entering)
