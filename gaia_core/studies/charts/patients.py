"""A study's patients, each a point that can be clicked."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.plots import theme
from gaia_core.studies.ids import Figure
from gaia_core.studies.patients import EVENTS, NO_OUTCOME, Mask, Patients
from gaia_core.studies.reading import number_text

MOST_NAMED = 40  # patients who each get a line of their own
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

    A yes-or-no outcome gives a line for each of a few patients, so that near scores can each be clicked, and
    otherwise a band of points for each class.
    """
    score, outcome = figure.score, figure.definition.outcome
    against = outcome.headers(figure.study)[0] if outcome.is_number else ""
    rows = pd.DataFrame({"id": patients.ids, "x": patients.numbers(score.column)})
    rows["kind"] = patients.classes(outcome)
    rows["y"] = patients.numbers(against) if against else np.random.default_rng(0).uniform(-0.33, 0.33, len(rows))
    rows = rows[patients.members(figure.group, figure.value) if among is None else among].dropna()
    rows = rows.sample(theme.MOST_POINTS, random_state=0) if len(rows) > theme.MOST_POINTS else rows

    is_named = not against and len(rows) <= MOST_NAMED
    if is_named:
        rows = rows.sort_values("x", ascending=score.lower_is_better, kind="stable").assign(y=range(len(rows)))

    crowd = len(rows) if against else 4 * len(rows)  # bands fill far less of the plot
    traces = [theme.stems(0, rows["x"])] if is_named else []
    kinds = [kind for kind in _STYLES if (rows["kind"] == kind).any()]
    for place, kind in enumerate(kinds):
        alike = rows[rows["kind"] == kind]
        hover = [f"{theme.plain(id)}: {number_text(x)}" for id, x in zip(alike["id"], alike["x"], strict=True)]
        marker = theme.marker(*_STYLES[kind], crowd)
        y = alike["y"] if against or is_named else alike["y"] + place
        traces.append(theme.points(alike["x"], y, name=kind, customdata=list(alike["id"]), text=hover, marker=marker))
    bands = list(rows["id"]) if is_named else kinds
    line = {"color": theme.CHOSEN, "width": 1.5, "dash": "dash"}
    return theme.figure(
        traces,
        mark,
        height=120 + 24 * len(rows) if is_named else 380,
        showlegend=is_named or bool(against and outcome.classes),
        xaxis=theme.axis(score.label, showgrid=True, fixedrange=False),
        yaxis=theme.axis(against, fixedrange=False) if against else theme.named_axis(bands, MOST_NAMED),
        shapes=[] if threshold is None else [theme.guide(threshold, 0, threshold, 1, yref="paper", line=line)],
    )
