"""What every report shares: one HTML file with its styles, Plotly and pictures inside it."""

import json
from importlib.resources import files
from typing import Any

import jinja2
import plotly.graph_objects as go
import plotly.io
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from gaia_core.text import markup

Picture = dict[str, Any]


MOST_LISTED = 1000  # rows of one table

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("gaia_core", ""), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
)
_TEMPLATES.globals |= {"markup": markup, "most": MOST_LISTED}


def fill(template: str, **values: object) -> Markup:
    """Fill a template, which is named by its path in the package."""
    return Markup(_TEMPLATES.get_template(template).render(values))


def render(template: str, pictures: dict[str, Picture], mark: str, **values: object) -> str:
    """Fill a template that extends `base.html`. Each picture is drawn in the `.plot` whose `data-picture` names it.

    A `mark`, such as "simulated", stays in view as the reader scrolls, and is on every printed page.
    """
    style = Markup((files("gaia_core.plots") / "style.css").read_text("utf-8"))
    return str(fill(template, **values, pictures=pictures, mark=mark, style=style, plotly=Markup(get_plotlyjs())))


def on_white(figure: go.Figure) -> Picture:
    """Streamlit's template holds placeholders that only its own page turns into colours."""
    drawn = figure.to_dict()
    drawn["layout"] |= {
        "template": {"layout": plotly.io.templates["plotly_white"].layout.to_plotly_json()},
        "width": 640,
    }
    return json.loads(plotly.io.to_json(drawn, validate=False))
