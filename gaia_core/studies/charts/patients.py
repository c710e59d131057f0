"""A study's patients, each a point that can be clicked."""

from typing import cast

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.plots import theme
from gaia_core.studies.ids import Estimand, column_title
from gaia_core.studies.patients import EVENTS, NO_OUTCOME, Mask, Patients, patients_of
from gaia_core.studies.reading import number_text

MOST_NAMED = 20  # patients who each get a line of their own
_STYLES = {
    **theme.RESPONSES,
    EVENTS[1]: (theme.NO, "diamond"),
    EVENTS[0]: (theme.YES, "circle"),
    NO_OUTCOME: (theme.BASELINE, "square"),
    "": (theme.MODEL, "circle"),  # against a measurement, which has no classes
}
_TREATED, _CONTROL = theme.YES, theme.NO


def picture(claim: Claim) -> go.Figure:
    """The patients who enter a claim."""
    estimand = cast(Estimand, claim.declared.of)
    patients = patients_of(claim.release, estimand.study)
    return by_score(patients, estimand, claim.release.mark, patients.ids.isin(claim.data.ids).to_numpy())


def by_score(patients: Patients, estimand: Estimand, mark: str = "", among: Mask | None = None) -> go.Figure:
    """The score against the outcome, for the subgroup or those `among`. Past `MOST_POINTS`, a random few.

    A yes-or-no outcome gives a line for each of a few patients, so that near scores can each be clicked, and
    otherwise a band of points for each class. Where arms are compared, the colour is the arm's.
    """
    study, score, outcome = estimand.study, estimand.score, estimand.definition.outcome
    against = outcome.headers(study)[0] if outcome.is_number else ""
    rows = pd.DataFrame({"id": patients.ids, "x": patients.numbers(score.column), "kind": patients.classes(outcome)})
    rows["treated"] = patients.treated if estimand.definition.compares_arms else -1
    rows["y"] = patients.numbers(against) if against else np.random.default_rng(0).uniform(-0.33, 0.33, len(rows))
    rows = rows[patients.members(estimand.group, estimand.value) if among is None else among].dropna()
    rows = rows.sample(theme.MOST_POINTS, random_state=0) if len(rows) > theme.MOST_POINTS else rows
    is_named = not against and len(rows) <= MOST_NAMED
    if is_named:
        rows = rows.sort_values("x", ascending=score.lower_is_better, kind="stable").assign(y=range(len(rows)))
    crowd = len(rows) if against else 4 * len(rows)  # bands fill far less of the plot
    traces, names = [theme.stems(0, rows["x"])] if is_named else [], list[str]()
    for code, arm, arm_colour in ((-1, "", ""), (1, study.treated, _TREATED), (0, study.control, _CONTROL)):
        for kind, (colour, symbol) in _STYLES.items():
            if len(alike := rows[(rows["kind"] == kind) & (rows["treated"] == code)]):
                y = alike["y"] if against or is_named else alike["y"] + len(names)
                names.append(f"{arm}: {kind.lower()}" if arm else kind)
                hover = [f"{theme.plain(id)}: {number_text(x)}" for id, x in zip(alike["id"], alike["x"], strict=True)]
                style = {"name": theme.plain(names[-1]), "marker": theme.marker(arm_colour or colour, symbol, crowd)}
                traces.append(theme.points(alike["x"], y, customdata=list(alike["id"]), text=hover, **style))
    y_axis = theme.named_axis(list(rows["id"]) if is_named else names, MOST_NAMED)
    cut, line = score.threshold, {"color": theme.CHOSEN, "width": 1.5, "dash": "dash"}
    return theme.figure(
        traces,
        mark,
        height=120 + 24 * len(rows) if is_named else 340 if against else 110 + 75 * len(names),
        showlegend=is_named or bool(against and outcome.classes),
        xaxis=theme.axis(score.label, showgrid=True, fixedrange=False),
        yaxis=theme.axis(column_title(study, against), fixedrange=False) if against else y_axis,
        shapes=[] if cut is None else [theme.guide(cut, 0, cut, 1, yref="paper", line=line)],
    )
