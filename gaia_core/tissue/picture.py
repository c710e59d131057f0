"""A claim's patients, by score or by their cosine at each step."""

import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.metrics.outcomes import CHANGES, RESPONSE
from gaia_core.tissue.alignment import cosine_rows
from gaia_core.tissue.charts import gates, modules
from gaia_core.tissue.evidence import evidence_in


def _scores(claim: Claim) -> go.Figure:
    data = claim.data
    score = evidence_in(claim.release, data.tables[0])[1].scores[data.x]
    return gates.ranked(data.rows, data.x, f"{score.name} (not a probability)", claim.release.mark)


def _cosines(claim: Claim) -> go.Figure:
    rows = cosine_rows(claim.release)
    return modules.cosines(rows[rows["patient_id"].isin(claim.data.ids)], claim.release.mark)


def picture(claim: Claim) -> go.Figure:
    """Each patient's score, or their cosine at each step."""
    return {RESPONSE: _scores, CHANGES: _cosines}[claim.data.outcome](claim)
