"""A claim's BiologyBench rows, by their changes or by their gene counts."""

import pandas as pd
import plotly.graph_objects as go

from gaia_core.charts import biology
from gaia_core.claims.ledger import Claim
from gaia_core.levels.biology.audit import with_results
from gaia_core.levels.biology.results import results


def _statements(claim: Claim) -> pd.DataFrame:
    rows = results(claim.release)
    return rows[rows["row_id"].isin(claim.data.ids)]


def _passes(claim: Claim) -> go.Figure:
    return biology.deltas(_statements(claim), claim.release.mark)


def _audit(claim: Claim) -> go.Figure:
    return biology.share_against_delta(with_results(claim.data.rows, _statements(claim)), claim.release.mark)


def picture(claim: Claim) -> go.Figure:
    return {"passes": _passes, "audit": _audit}[claim.declared.rows](claim)
