"""What every report shares: one HTML file with its styles, Plotly and pictures inside it."""

import json
from importlib.resources import files
from typing import Any

import jinja2
import plotly.graph_objects as go
import plotly.io
from markupsafe import Markup
from plotly.offline import get_plotlyjs

Picture = dict[str, Any]


def render(template: str, pictures: dict[str, Picture], **values: object) -> str:
    """Fill a template that extends `base.html`. Each picture is drawn in the `.plot` whose `data-picture` names it."""
    loader = jinja2.PackageLoader("gaia_core.report", "")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    style = Markup((files("gaia_core.charts") / "style.css").read_text("utf-8"))
    plotly = Markup(get_plotlyjs())
    return environment.get_template(template).render(values, pictures=pictures, style=style, plotly=plotly)


def on_white(figure: go.Figure) -> Picture:
    """Streamlit's template holds placeholders that only its own page turns into colours."""
    drawn = figure.to_dict()
    drawn["layout"] |= {
        "template": {"layout": plotly.io.templates["plotly_white"].layout.to_plotly_json()},
        "width": 640,
    }
    return json.loads(plotly.io.to_json(drawn, validate=False))
