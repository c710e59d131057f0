"""A claim's targets, predicted against observed."""

import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.trials import charts
from gaia_core.trials.targets import predictor_in, targets


def picture(claim: Claim) -> go.Figure:
    """The claim's predictor against the observed ORR."""
    rows, predictor = targets(claim.release), predictor_in(claim.release, claim.data.x)
    diseases = sorted(set(rows["disease"]))
    return charts.scatter(rows[rows["target_id"].isin(claim.data.ids)], predictor, diseases, claim.release.mark)
