"""Where BiologyBench passes and fails."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.biology.gene_tests import score_text
from gaia_core.biology.results import EDITS
from gaia_core.biology.shift import BEYOND_SHIFT, FAILS, READINGS, SHIFT, UNTESTED, WEAK
from gaia_core.plots import theme, vega
from gaia_core.text import phrases

MOST_POINTS = 600
MOST_CELLS = 1200
MOST_LINES = 60  # of a chart that names each row
READING_STYLES = {  # colour and symbol, so that neither has to be seen alone
    BEYOND_SHIFT.id: (theme.YES, "circle"),
    SHIFT.id: ("#c9a227", "square"),
    WEAK.id: (theme.MODEL, "triangle-up"),
    FAILS.id: (theme.NO, "diamond"),
    UNTESTED.id: (theme.BASELINE, "hexagon"),
}


def thinned(rows: pd.DataFrame) -> pd.DataFrame:
    """At most `MOST_POINTS` rows, picked at random with a seed, so that the picture is a fair one of all."""
    return (
        rows if len(rows) <= MOST_POINTS else rows.iloc[np.random.default_rng(0).choice(len(rows), MOST_POINTS, False)]
    )


def heatmap(cells: pd.DataFrame, counted: str, mark: str = "") -> vega.Spec:
    """By tissue and readout, the passes of the edit `counted`, or else that count in grey. A click picks a cell."""
    cells, is_edit = cells.head(MOST_CELLS), counted in EDITS
    part, whole = (cells[f"{counted}_passed"], cells[f"{counted}_n"]) if is_edit else (cells[counted], cells["rows"])
    if counted == "rows":
        value, text = whole / whole.max(), list(whole.astype(str))
    else:
        value = part / whole.where(whole > 0)
        text = [f"{a:.0f}/{b:.0f}" if b else "–" for a, b in zip(part, whole, strict=True)]
    longest = min(cells["readout"].str.len().max(), 50)
    height = 50 + int(4.5 * longest) + 21 * cells["tissue"].nunique()
    cells = cells[["tissue", "readout"]].assign(value=value, text=text)
    padding = {"left": 5, "top": 5, "right": 24, "bottom": 20}  # the last slanted name runs past the last column
    return vega.filled(_empty_heatmap(is_edit), cells, mark) | {"height": height, "padding": padding}


@cache
def _empty_heatmap(of_passes: bool) -> vega.Spec:
    if of_passes:
        title = "Passes"
        scale = alt.Scale(domain=[0, 0.5, 1], range=["#f0a068", "#f0efec", "#8cc6e2"], interpolate="rgb")
    else:
        title = "Statements"
        scale = alt.Scale(domain=[0, 1], range=["#f3f4f6", "#a4abb7"])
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


def _dots(rows: pd.DataFrame, x: str, y: str, name: str, style: tuple[str, str], of: int) -> theme.Trace:
    """Rows as points that can be clicked, among `of` in all."""
    facts = rows[["row_id", "sender_program", "receiver_readout", "tissue"]].to_numpy()
    hover = [
        f"{theme.plain(id)}<br>{theme.plain(phrases.spaced(f'{sender} → {readout}, {tissue}'))}<br>{name}"
        for id, sender, readout, tissue in facts
    ]
    marker = theme.marker(*style, of)
    return theme.points(rows[x], rows[y], name=name, customdata=list(facts[:, 0]), text=hover, marker=marker)


def by_reading(rows: pd.DataFrame, x: str, y: str) -> list[theme.Trace]:
    """A trace for each reading that occurs. Those without per-gene data lie beneath the rest."""
    traces = [
        _dots(group, x, y, READINGS[id].label, style, len(rows)) | {"legendrank": place}
        for place, (id, style) in enumerate(READING_STYLES.items())
        if len(group := rows[rows["reading"] == id])
    ]
    return sorted(traces, key=lambda trace: trace["name"] != UNTESTED.label)


def deltas(rows: pd.DataFrame, mark: str = "") -> go.Figure:
    """KO against OE. Where rows expect other directions than down and up, signed scores keep one passing quadrant."""
    usual = not ((rows["ko_expected"] == "increase").any() or (rows["oe_expected"] == "decrease").any())
    kind = "delta" if usual and rows["ko_delta"].notna().any() else "signed_score"
    x, y, title = f"ko_{kind}", f"oe_{kind}", "score" if kind == "delta" else "signed score"
    rows = rows[rows[x].notna() & rows[y].notna()]
    drawn = thinned(rows)
    passes = ((drawn["ko_pass"] == 1) & (drawn["oe_pass"] == 1)).to_numpy()
    traces = [
        _dots(drawn[passes], x, y, "Passes both", (theme.YES, "circle"), len(drawn)),
        _dots(drawn[~passes], x, y, "Fails one or both", (theme.NO, "diamond"), len(drawn)),
    ]
    reach = 1.1 * float(np.abs(drawn[[x, y]].to_numpy()).max(initial=1e-9))
    corner = -reach if kind == "delta" else reach
    quadrant = {"type": "rect", "x0": 0, "y0": 0, "x1": corner, "y1": reach, "layer": "below", "line": {"width": 0}}
    label = {"x": corner / 2, "y": reach, "yanchor": "top", "text": "passes KO and OE", "showarrow": False}
    return theme.figure(
        traces,
        mark,
        height=480,
        xaxis=theme.axis(f"KO {title}", range=[-reach, reach], fixedrange=False),
        yaxis=theme.axis(f"OE {title}", range=[-reach, reach], fixedrange=False),
        shapes=[
            quadrant | {"fillcolor": "rgba(31,143,192,0.12)"},
            theme.guide(0, -reach, 0, reach),
            theme.guide(-reach, 0, reach, 0),
        ],
        annotations=[label | {"font": {"color": theme.YES}}],
    )


def scores(rows: pd.DataFrame, mark: str = "") -> go.Figure:
    """A line from zero to the score of each row that has one edit, coloured by its reading, with losses first."""
    rows = rows.assign(delta=rows["ko_delta"].fillna(rows["oe_delta"]), is_gain=rows["ko_delta"].isna())
    rows = rows.dropna(subset="delta")
    subset = f", of the first {MOST_LINES} of {len(rows):,} rows" if len(rows) > MOST_LINES else ""
    rows = rows.head(MOST_LINES).sort_values(["is_gain", "delta"])
    names: list[str] = []
    places: list[int] = []
    for is_gain, group in rows.groupby("is_gain"):
        names.append("<b>Gains should rise</b>" if is_gain else "<b>Losses should fall</b>")
        places += range(len(names), len(names) + len(group))
        names += map(theme.two_lines, group["row_id"])
    rows = rows.assign(place=places, reading=rows["reading"].astype(object).replace("", UNTESTED.id))
    ends = np.r_[0, rows["delta"]]
    room, texts = 0.06 * np.ptp(ends) or 1, list(map(score_text, rows["delta"]))
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 11}}
    stems = theme.stems(0, rows["delta"].set_axis(places).reindex(range(len(names)), fill_value=0))
    return theme.figure(
        [stems, *by_reading(rows, "delta", "place")],
        mark,
        height=150 + 17 * len(names),
        margin={"l": 8, "r": 16 + 7 * max(map(len, texts), default=0), "t": 28, "b": 8},
        annotations=[beside | {"y": place, "text": text} for place, text in zip(places, texts, strict=True)],
        showlegend=True,
        xaxis=theme.axis(f"Pathway score{subset}", range=[ends.min() - room, ends.max() + room], showgrid=False),
        yaxis=theme.named_axis(names, len(names)) | {"ticktext": names, "tickfont": {"size": 11}},
        shapes=[theme.guide(0, 0, 0, 1, yref="paper")],
    )
