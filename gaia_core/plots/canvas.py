"""Charts as parts of a report."""

import plotly.graph_objects as go
from markupsafe import Markup

from gaia_core.plots.offline import Picture, on_white
from gaia_core.plots.svg import NOT_DRAWN, to_svg
from gaia_core.plots.vega import Spec


def _room_for_a_wider_font(width: int) -> dict[str, int]:
    """Labels are laid out here in one font, and drawn in whichever the reader has."""
    return {"left": width // 16, "right": width // 30, "top": 5, "bottom": 5}


class Canvas:
    """Draws a Vega-Lite chart as SVG at once. A Plotly one is drawn by the browser, from `pictures`."""

    def __init__(self) -> None:
        self.pictures: dict[str, Picture] = {}

    def draw(self, chart: go.Figure | Spec, width: int, caption: str = "") -> Markup:
        if isinstance(chart, go.Figure):
            name = str(len(self.pictures))
            self.pictures[name] = picture = on_white(chart)
            picture["layout"]["width"] = width
            return Markup('<div class="plot" data-picture="{}"></div>').format(name)
        svg = to_svg(chart | {"width": width, "autosize": "fit", "padding": _room_for_a_wider_font(width)})
        drawn = Markup(svg) if svg else Markup('<p class="gx-note">{}</p>').format(NOT_DRAWN)
        under = Markup('<figcaption style="max-width: {}px">{}</figcaption>').format(width, caption) if caption else ""
        return Markup("<figure>{}{}</figure>").format(drawn, under)
