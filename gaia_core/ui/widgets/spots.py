"""The way to the points that a clicked one covers."""

import plotly.graph_objects as go
from markupsafe import Markup

from gaia_core.plots.spots import Spots
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, show

MOST_LISTED = 30


def others_at(view: View, figure: go.Figure, id: str, parameter: str, **also: params.Value) -> None:
    """List the points at the spot of the one with this id. Each link sets `parameter` to its id, and `also`."""
    others = view.memo(Spots, figure).around(id)
    links = [page.here(name, **{parameter: other}, **also) for other, name in list(others.items())[:MOST_LISTED]]
    if len(others) > MOST_LISTED:
        links.append(Markup("{:,} more, which zooming in will part").format(len(others) - MOST_LISTED))
    if links:
        show.note(Markup('<span class="gx-spot">Also at this spot: {}.</span>').format(Markup("; ").join(links)))
