"""Patients by score, the ROC curve, and the gates or supports behind each score."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.plots import theme, vega
from gaia_core.text import phrases
from gaia_core.tissue.cohorts import responses

MOST_NAMED = 40


def ranked(rows: pd.DataFrame, column: str, title: str, mark: str = "") -> go.Figure:
    """A row for each patient, best score first, so that patients with nearly the same score can each be clicked."""
    rows = rows.dropna(subset=column).sort_values(column, ascending=False, kind="stable")
    ids, scores = rows["patient_id"].to_numpy(), rows[column].to_numpy()
    outcome, places = responses(rows), np.arange(len(rows))
    traces = [theme.stems(0, scores)] if len(rows) <= MOST_NAMED else []
    for name, (colour, symbol) in theme.RESPONSES.items():
        if (own := outcome == name).any():
            hover = [
                f"{theme.plain(id)}: {phrases.precise(x)}<br>{name}"
                for id, x in zip(ids[own], scores[own], strict=True)
            ]
            marker = {"color": colour, "symbol": symbol, "size": 12 if len(rows) <= MOST_NAMED else 5}
            traces.append(
                theme.points(scores[own], places[own], name=name, customdata=list(ids[own]), text=hover, marker=marker)
            )
    height = 120 + 24 * min(len(rows), MOST_NAMED if len(rows) <= MOST_NAMED else 14)
    return theme.figure(traces, mark, height=height, xaxis=theme.axis(title), yaxis=theme.named_axis(ids, MOST_NAMED))


def roc(curve: pd.DataFrame, mark: str = "") -> vega.Spec:
    """A cohort's ROC curve, with chance as the diagonal."""
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(format="%", tickCount=5)
    x = alt.X("false_positive_rate:Q", title="Non-responders called responders", scale=scale, axis=axis)
    y = alt.Y("sensitivity:Q", title="Responders found", scale=scale, axis=axis)
    chance = (
        alt.Chart().mark_line(color=theme.BASELINE, strokeDash=[4, 4], size=1).encode(x=x, y="false_positive_rate:Q")
    )
    line = alt.Chart().mark_line(color=theme.MODEL, point=len(curve) < 60 and {"color": theme.MODEL})
    layers = alt.layer(chance, line.encode(x=x, y=y, order="index:Q"))
    return vega.spec(layers.properties(height=230), curve.drop(columns="threshold").reset_index(), mark)


def heatmap(rows: pd.DataFrame, columns: Mapping[str, str], by: str, mark: str = "") -> vega.Spec:
    """Values from 0 to 1 by patient, for those highest in the column `by`. A click picks a `patient_id`."""
    rows = rows.sort_values(by, ascending=False, kind="stable").head(MOST_NAMED)
    rows = rows.assign(patient=rows["patient_id"] + rows["responder"].map({1: " (R)", 0: " (NR)"}).fillna(""))
    cells = rows.melt(["patient_id", "patient"], list(columns), "column")
    cells = cells.assign(
        column=cells["column"].map(columns).str.replace("-tail control", " tail"),
        text=cells["value"].map(phrases.precise),
    )
    base = alt.Chart().encode(
        x=alt.X("column:N", sort=None, title=None, axis=vega.top_axis()),
        y=alt.Y("patient:N", sort=None, title="R: responder. NR: non-responder"),
    )
    fill = alt.Color("value:Q", scale=alt.Scale(domain=[0, 1], range=["#f1effc", "#4b3db0"]), legend=None)
    ink = alt.when("datum.value > 0.5").then(alt.value("white")).otherwise(alt.value("#20202c"))
    layers = alt.layer(
        base.mark_rect(cursor="pointer").encode(color=fill).add_params(vega.pick("patient_id")),
        base.transform_filter("isValid(datum.value)").mark_text(cursor="pointer").encode(text="text:N", color=ink),
    )
    return vega.spec(layers.properties(height=70 + 24 * len(rows)), cells, mark)
