"""The picture of a claim's own rows, for its page and the report. Each level has a module here."""

from importlib import import_module

import plotly.graph_objects as go

from gaia_core.claims.ledger import Claim

# By level, and imported when needed.
MODULES = {"cohort": "trials", "patient": "patients", "biology": "biology", "study": "studies"}


def picture(claim: Claim) -> go.Figure | None:
    """A plot whose points are the rows that enter the claim."""
    return import_module(f"{__name__}.{MODULES[claim.declared.level]}").picture(claim) if claim.n else None
