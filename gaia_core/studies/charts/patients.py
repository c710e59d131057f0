"""A study's patients, each a point that can be clicked."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.plots import theme
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import EVENTS, NO_OUTCOME, Mask, Patients
from gaia_core.studies.reading import number_text

_STYLES = {
    **theme.RESPONSES,
    EVENTS[1]: (theme.NO, "diamond"),
    EVENTS[0]: (theme.YES, "circle"),
    NO_OUTCOME: (theme.BASELINE, "square"),
    "": (theme.MODEL, "circle"),  # against a measurement, which has no classes
}


def by_score(
    patients: Patients, figure: Figure, threshold: float | None = None, mark: str = "", among: Mask | None = None
) -> go.Figure:
    """The figure's score against its outcome, for its subgroup or those `among`. Past `MOST_POINTS`, a random few.

    A yes-or-no outcome gives a band of points for each class.
    """
    score, outcome = figure.score, figure.definition.outcome
    against = outcome.headers(figure.study)[0] if outcome.is_number else ""
    rows = pd.DataFrame({"id": patients.ids, "x": patients.numbers(score.column)})
    rows["kind"] = patients.classes(outcome)
    rows["y"] = patients.numbers(against) if against else np.random.default_rng(0).uniform(-0.33, 0.33, len(rows))
    rows = rows[patients.members(figure.group, figure.value) if among is None else among].dropna()
    rows = rows.sample(theme.MOST_POINTS, random_state=0) if len(rows) > theme.MOST_POINTS else rows

    crowd = len(rows) if against else 4 * len(rows)  # bands fill far less of the plot
    traces, kinds = [], [kind for kind in _STYLES if (rows["kind"] == kind).any()]
    for place, kind in enumerate(kinds):
        own = rows[rows["kind"] == kind]
        hover = [f"{theme.plain(id)}: {number_text(x)}" for id, x in zip(own["id"], own["x"], strict=True)]
        marker = theme.marker(*_STYLES[kind], crowd)
        y = own["y"] if against else own["y"] + place
        traces.append(theme.points(own["x"], y, name=kind, customdata=list(own["id"]), text=hover, marker=marker))
    line = {"color": theme.CHOSEN, "width": 1.5, "dash": "dash"}
    return theme.figure(
        traces,
        mark,
        height=380,
        showlegend=bool(against and outcome.classes),
        xaxis=theme.axis(score.column, showgrid=True, fixedrange=False),
        yaxis=theme.axis(against, fixedrange=False) if against else theme.named_axis(kinds),
        shapes=[] if threshold is None else [theme.guide(threshold, 0, threshold, 1, yref="paper", line=line)],
    )
