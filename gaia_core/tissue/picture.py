"""A claim's patients, by score or by their cosine at each step."""

import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.metrics.rows import VectorRows
from gaia_core.studies.charts import patients
from gaia_core.tissue.alignment import cosine_rows
from gaia_core.tissue.charts import modules


def picture(claim: Claim) -> go.Figure:
    """Each patient's cosine at each step, or else the picture of any study."""
    if not isinstance(claim.data, VectorRows):
        return patients.picture(claim)
    rows = cosine_rows(claim.release)
    return modules.cosines(rows[rows["patient_id"].isin(claim.data.ids)], claim.release.mark)
