"""Where BiologyBench passes and fails, and the genes behind a row."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.charts import stress, theme, vega
from gaia_core.levels.biology.results import EDITS
from gaia_core.levels.biology.shift import ShiftAudit
from gaia_core.text import phrases

MOST_POINTS = 600
MOST_CELLS = 1200
MOST_GENES = 30


def thinned(rows: pd.DataFrame) -> pd.DataFrame:
    """At most `MOST_POINTS` rows, picked at random with a seed, so that the picture is a fair one of all."""
    return (
        rows if len(rows) <= MOST_POINTS else rows.iloc[np.random.default_rng(0).choice(len(rows), MOST_POINTS, False)]
    )


def heatmap(cells: pd.DataFrame, edit: str | None, mark: str = "") -> vega.Spec:
    """Passes of an edit by tissue and readout, or with no edit just the number of statements. A click picks a cell."""
    cells = cells.head(MOST_CELLS)
    if edit:
        passed, n = cells[f"{edit}_passed"], cells[f"{edit}_n"]
        text = [f"{a:.0f}/{b:.0f}" if b else "–" for a, b in zip(passed, n, strict=True)]
        value = passed / n.where(n > 0)
    else:
        value, text = cells["rows"], cells["rows"].astype(str)
    cells = cells[["tissue", "readout"]].assign(value=value, text=text)
    return vega.filled(_empty_heatmap(edit), cells, mark) | {"height": 130 + 19 * cells["tissue"].nunique()}


@cache
def _empty_heatmap(edit: str | None) -> vega.Spec:
    if edit:
        title = f"{EDITS[edit]} passes"
        scale = alt.Scale(domain=[0, 0.5, 1], range=["#f0a068", "#f0efec", "#8cc6e2"], interpolate="rgb")
    else:
        title = "Statements"
        scale = alt.Scale(domainMin=0, range=["#f3f4f6", "#b4bac4"])
    spaced = "replace(datum.label, regexp('_', 'g'), ' ')"
    base = alt.Chart().encode(
        x=alt.X(
            "readout:N", title=None, axis=alt.Axis(orient="top", labelAngle=-40, labelExpr=spaced, labelOverlap=False)
        ),
        y=alt.Y("tissue:N", title=None, axis=alt.Axis(labelExpr=spaced, labelOverlap=False)),
        tooltip=[
            alt.Tooltip("tissue:N", title="Tissue"),
            alt.Tooltip("readout:N", title="Readout"),
            alt.Tooltip("text:N", title=title),
        ],
    )
    fill = (
        alt.when("isValid(datum.value)")
        .then(alt.Color("value:Q", scale=scale, legend=None))
        .otherwise(alt.value("#d5d8dd"))
    )
    tiles = base.mark_rect(cursor="pointer", stroke="#8a919c55", invalid=None).encode(color=fill)
    labels = base.mark_text(color="#20202c", fontSize=10, cursor="pointer").encode(text="text:N")
    return vega.template(alt.layer(tiles.add_params(vega.pick("tissue", "readout")), labels))


def _dots(rows: pd.DataFrame, x: str, y: str, passes: np.ndarray, names: tuple[str, str]) -> list[theme.Trace]:
    traces = []
    ids, xs, ys = (rows[name].to_numpy() for name in ("row_id", x, y))
    about = [
        theme.plain(phrases.spaced(f"{sender} → {readout}, {tissue}"))
        for sender, readout, tissue in rows[["sender_program", "receiver_readout", "tissue"]].to_numpy()
    ]
    for own, name, colour, symbol in (
        (passes, names[0], theme.YES, "circle"),
        (~passes, names[1], theme.NO, "diamond"),
    ):
        marker, hover = (
            {"color": colour, "symbol": symbol, "size": 7, "opacity": 0.8},
            list(np.array(about, object)[own]),
        )
        traces.append(theme.points(xs[own], ys[own], name=name, customdata=list(ids[own]), text=hover, marker=marker))
    return traces


def deltas(rows: pd.DataFrame, mark: str = "") -> go.Figure:
    """KO against OE. Where rows expect other directions than down and up, signed scores keep one passing quadrant."""
    usual = not ((rows["ko_expected"] == "increase").any() or (rows["oe_expected"] == "decrease").any())
    kind = "delta" if usual and rows["ko_delta"].notna().any() else "signed_score"
    x, y = f"ko_{kind}", f"oe_{kind}"
    rows = rows[rows[x].notna() & rows[y].notna()]
    drawn = thinned(rows)
    passes = ((drawn["ko_pass"] == 1) & (drawn["oe_pass"] == 1)).to_numpy()
    traces = _dots(drawn, x, y, passes, ("Passes both", "Fails one or both"))
    reach = 1.1 * float(np.abs(drawn[[x, y]].to_numpy()).max(initial=1e-9))
    corner = -reach if kind == "delta" else reach
    quadrant = {"type": "rect", "x0": 0, "y0": 0, "x1": corner, "y1": reach, "layer": "below", "line": {"width": 0}}
    label = {"x": corner / 2, "y": reach, "yanchor": "top", "text": "passes KO and OE", "showarrow": False}
    return theme.figure(
        traces,
        mark,
        height=420,
        xaxis=theme.axis(f"KO {phrases.spaced(kind)}", range=[-reach, reach]),
        yaxis=theme.axis(f"OE {phrases.spaced(kind)}", range=[-reach, reach]),
        shapes=[
            quadrant | {"fillcolor": "rgba(31,143,192,0.12)"},
            theme.guide(0, -reach, 0, reach),
            theme.guide(-reach, 0, reach, 0),
        ],
        annotations=[label | {"font": {"color": theme.YES}}],
    )


def shares(rows: pd.DataFrame, median: float, mark: str = "") -> vega.Spec:
    titles = "Pathway genes that decreased (%)", "Share of audited rows", f"median {phrases.percent(median)}"
    return stress.distribution(100 * rows["share_decreased"].to_numpy(), None, 100 * median, titles, mark)


def share_against_delta(rows: pd.DataFrame, mark: str = "") -> go.Figure:
    rows = rows.dropna(subset="ko_delta")
    rows = rows.assign(percent=100 * rows["share_decreased"])
    drawn, names = thinned(rows), ("Passes KO", "Fails KO")
    traces = _dots(drawn, "percent", "ko_delta", (drawn["ko_pass"] == 1).to_numpy(), names)
    x_axis = theme.axis("Pathway genes that decreased (%)", range=[-3, 103])
    shapes = [theme.guide(0, 0, 1, 0, xref="paper")]
    return theme.figure(traces, mark, xaxis=x_axis, yaxis=theme.axis("Pathway delta on KO"), shapes=shapes)


def contributions(genes: pd.DataFrame, mark: str = "") -> vega.Spec:
    """Weight × change of the genes that weigh most in a row's delta."""
    genes = (
        genes.dropna(subset="contribution").sort_values("contribution", key=np.abs, ascending=False).head(MOST_GENES)
    )
    numbers = [alt.Tooltip(f"{name}:Q", title=phrases.label(name), format=".3f") for name in ("weight", "delta")]
    chart = alt.Chart(height=80 + 14 * len(genes)).mark_bar(color=theme.MODEL)
    chart = chart.encode(
        x=alt.X("contribution:Q", title="Contribution: weight × change"),
        y=alt.Y("gene:N", sort="x", title=None, axis=alt.Axis(labelOverlap=False, labelFontSize=10)),
        tooltip=[alt.Tooltip("gene:N", title="Gene"), *numbers],
    )
    return vega.spec(chart, genes[["gene", "weight", "delta", "contribution"]], mark)


def random_sets(audit: ShiftAudit, scores: np.ndarray, mark: str = "") -> vega.Spec:
    titles = "Signed score", "Share of random sets", f"this pathway {phrases.precise(audit.signed_score)}"
    return stress.distribution(scores, None, audit.signed_score, titles, mark)
