"""A claim's targets, predicted against observed."""

import plotly.graph_objects as go

from gaia_core.charts import cohort
from gaia_core.claims.ledger import Claim
from gaia_core.levels.trials.targets import predictor_in, targets


def picture(claim: Claim) -> go.Figure:
    """The claim's predictor against the observed ORR."""
    rows, predictor = targets(claim.release), predictor_in(claim.release, claim.data.x)
    diseases = sorted(set(rows["disease"]))
    return cohort.scatter(rows[rows["target_id"].isin(claim.data.ids)], predictor, diseases, claim.release.mark)
