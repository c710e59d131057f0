"""A claim's BiologyBench rows, by their changes or by their gene counts."""

import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.biology.audited import audited
from gaia_core.biology.browse import statements_of
from gaia_core.biology.charts import audit
from gaia_core.biology.charts import statements as biology


def _passes(claim: Claim) -> go.Figure:
    statements = statements_of(claim.release)
    rows = statements.rows[statements.ids.isin(claim.data.ids)]
    draw = biology.deltas if statements.has_pairs else biology.scores
    return draw(rows, claim.release.mark)


def _audit(claim: Claim) -> go.Figure:
    found = audited(claim.release)
    return audit.share_against_delta(found.rows[found.ids.isin(claim.data.ids)], claim.release.mark)


def picture(claim: Claim) -> go.Figure:
    """The rows' scores, or their gene counts."""
    return {"passes": _passes, "audit": _audit}[claim.declared.rows](claim)
