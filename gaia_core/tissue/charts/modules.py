"""Alignment by rollout step, and one patient's module changes."""

import altair as alt
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from gaia_core.plots import theme, vega
from gaia_core.text import phrases
from gaia_core.tissue.alignment import mean_cosines

MOST_LINES = 60


def point_id(step: object, patient: str = "") -> str:
    """The id of a patient's point at a step, or with no patient that of a mean."""
    return f"{step}@{patient}"


def step_and_patient(id: str) -> tuple[str, str]:
    """The two parts of a point's id. A step's mean has no patient."""
    step, _, patient = id.partition("@")
    return step, patient


def cosines(rows: pd.DataFrame, mark: str = "") -> go.Figure:
    """A thin line for each of the first patients, and thick ones for the means of all."""
    drawn = rows[rows["patient_id"].isin(rows["patient_id"].unique()[:MOST_LINES])]
    traces, by_outcome = [], mean_cosines(rows, "response")
    for name, (colour, symbol) in theme.RESPONSES.items():
        if len(alike := drawn[drawn["response"] == name]):
            mean = by_outcome[by_outcome["response"] == name]
            traces += [
                _patient_lines(alike, colour, symbol),
                _mean(mean, "cosine", f"{name} mean", colour, 2.5, symbol),
            ]
    overall = mean_cosines(rows)
    traces.append(_mean(overall, "cosine", "Mean of all", theme.MODEL, 4.5, "square"))
    traces.append(_mean(overall, "baseline", "Baseline: others' mean change", theme.BASELINE, 2, "line-ew", "dash"))
    x_axis = theme.axis("Rollout step", tickvals=overall["step"].tolist()[:30])
    y_axis = theme.axis("Cosine of predicted and measured change", range=[-1.08, 1.08])
    return theme.figure(
        traces, mark, height=460, xaxis=x_axis, yaxis=y_axis, shapes=[theme.guide(0, 0, 1, 0, xref="paper")]
    )


def _patient_lines(rows: pd.DataFrame, colour: str, symbol: str) -> theme.Trace:
    """All of one outcome's patients as one trace, broken between patients."""
    cells: list[tuple[object, ...]] = []
    last = None
    for patient, step, cosine in zip(rows["patient_id"], rows["step"], rows["cosine"], strict=True):
        cells += [(None,) * 4] * (last not in (None, patient))
        cells.append((step, cosine, point_id(step, patient), f"{theme.plain(patient)}: {phrases.defined(cosine)}"))
        last = patient
    x, y, ids, hover = zip(*cells, strict=True)
    marker = {"color": colour, "symbol": symbol, "size": 6, "opacity": 0.5}
    style = {"line": {"color": f"rgba{(*hex_to_rgb(colour), 0.45)}", "width": 1}, "marker": marker}
    return theme.points(x, y, mode="lines+markers", customdata=list(ids), text=list(hover), showlegend=False, **style)


def _mean(
    means: pd.DataFrame, column: str, name: str, colour: str, width: float, symbol: str, dash: str = "solid"
) -> theme.Trace:
    hover = [f"{name}: {phrases.defined(value)} (n = {n})" for value, n in zip(means[column], means["n"], strict=True)]
    style = {"line": {"color": colour, "width": width, "dash": dash}, "marker": {"symbol": symbol, "size": 8}}
    ids = [point_id(step) for step in means["step"]]
    return theme.points(
        means["step"], means[column], mode="lines+markers", name=name, text=hover, customdata=ids, **style
    )


def changes(rows: pd.DataFrame, mark: str = "") -> vega.Spec:
    """Each module's predicted and measured change, beside the other patients' mean."""
    names = {"predicted_delta": "Predicted", "observed_delta": "Measured", "baseline": "Others' mean"}
    cells = rows.assign(module=rows["module"].map(phrases.spaced)).rename(columns=names).melt("module", var_name="kind")
    kinds, legend = list(names.values()), alt.Legend(orient="bottom", title=None, columns=2)
    chart = alt.Chart(height=110 + 34 * len(rows)).mark_point(filled=True, size=110, opacity=0.9)
    chart = chart.encode(
        x=alt.X("value:Q", title="Change in module score"),
        y=alt.Y("module:N", sort=None, title=None, axis=alt.Axis(grid=True)),
        color=alt.Color(
            "kind:N", scale=alt.Scale(domain=kinds, range=[theme.MODEL, theme.MEASURED, theme.BASELINE]), legend=legend
        ),
        shape=alt.Shape("kind:N", scale=alt.Scale(domain=kinds, range=["square", "circle", "cross"]), legend=legend),
        tooltip=[alt.Tooltip("kind:N", title="Kind"), alt.Tooltip("value:Q", title="Change", format=".3f")],
    )
    zero = alt.Chart().mark_rule(color=theme.BASELINE, strokeDash=[4, 4]).encode(x=alt.datum(0))
    return vega.spec(alt.layer(zero, chart), cells, mark)
