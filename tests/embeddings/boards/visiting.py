"""Using `/boards` through AppTest."""

import json
import re

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from tests.apptest import open_page


def send(frame, name="Mine", key="", button="Score", app=None, **query):
    """Fill in the form of "Add a model", in a new tab unless one is given, and press a button."""
    app = app or open_page("boards", view="upload", **query)
    app.text_input[0].set_value(name)
    app.text_input[1].set_value(key)
    app.file_uploader[0].set_value(("vectors.csv", frame.to_csv(index=False).encode(), "text/csv"))
    next(one for one in app.button if one.label == button).click().run()
    assert not app.exception
    return app


def offered(monkeypatch):
    """A list that gains each download's file name, and the function that makes it, as pages run."""
    found = []
    monkeypatch.setattr(st, "download_button", lambda _label, make, name, *_, **__: found.append((name, make)))
    return found


def figures(app):
    """The page's figures, which must pass Plotly's own validation."""
    return [go.Figure(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart")]


def board_rows(app):
    """The text of each cell of the page's last table of scores, headings first."""
    tables = [element.proto.body for element in app.get("html") if "gx-table gx-board" in element.proto.body]
    rows = re.findall(r"<tr.*?</tr>", tables[-1]) if tables else []
    cells = (re.findall(r"<t[hd]\b.*?</t[hd]>", row.replace("<small>", " ")) for row in rows)
    return [[Markup(cell).striptags() for cell in row] for row in cells]
