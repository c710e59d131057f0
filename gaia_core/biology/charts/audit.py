"""The knock-out audit: every audited row, and the genes and pathways of one."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from gaia_core.audit.charts import stress
from gaia_core.audit.ledger import Claim
from gaia_core.biology.audit import COUNTS, gene_audit
from gaia_core.biology.browse import statements_of
from gaia_core.biology.charts.statements import by_reading, deltas, scores, thinned
from gaia_core.biology.gene_tests import GeneTest, score_text
from gaia_core.biology.shift import BEYOND_SHIFT, UNTESTED, Background
from gaia_core.metrics.weighted import Array
from gaia_core.plots import theme, vega
from gaia_core.text import phrases

MOST_GENES = 15
MOST_DOTS = 300  # of each group of genes
MOST_PATHWAYS = 20
_MOST_NAMED = 6
_WIDE = 20  # the largest score over the lower quartile, past which small ones would lie on top of each other


def share_against_delta(rows: pd.DataFrame, mark: str = "") -> go.Figure:
    """Each audited row by its share of genes that fell and its score, coloured by its reading."""
    rows = thinned(rows.dropna(subset="delta"))
    heights, y_axis = _score_axis(rows["delta"].to_numpy())
    rows = rows.assign(percent=100 * rows["share_decreased"], height=heights)
    notable = rows[rows["has_genes"] & ~rows["reading"].isin([BEYOND_SHIFT.id, UNTESTED.id])]
    label = {"showarrow": False, "yanchor": "bottom", "yshift": 5, "font": {"size": 11}}
    names = [
        label | {"x": row.percent, "y": row.height, "text": theme.plain(row.row_id)}
        for row in notable.itertuples()
        if len(notable) <= _MOST_NAMED and len(row.row_id) <= 6
    ]
    return theme.figure(
        by_reading(rows, "percent", "height"),
        mark,
        height=480,
        showlegend=True,
        xaxis=theme.axis("Pathway genes that decreased (%)", range=[-4, 104], fixedrange=False),
        yaxis=y_axis | {"fixedrange": False},
        shapes=[theme.guide(0, 0, 1, 0, xref="paper")],
        annotations=names,
    )


def _score_axis(values: Array) -> tuple[Array, dict[str, object]]:
    """Where to draw the scores: as they are or, if they span powers of ten, on a log scale each side of zero."""
    sizes = np.abs(values[values != 0])
    if not len(sizes) or sizes.max() <= _WIDE * np.quantile(sizes, 0.25):
        return values, theme.axis("Pathway score")
    powers = 10.0 ** np.arange(np.floor(np.log10(np.quantile(sizes, 0.25))), np.ceil(np.log10(sizes.max())) + 1)
    ticks, unit = np.r_[-powers, 0, powers], powers[0] / 2
    texts = [f"{tick:,g}".replace("-", "−") for tick in ticks]
    axis = theme.axis("Pathway score (log scale)", tickvals=list(np.arcsinh(ticks / unit)), ticktext=texts)
    return np.arcsinh(values / unit), axis


def shares(rows: pd.DataFrame, median: float, mark: str = "") -> vega.Spec:
    """How the share of genes that fell is spread over the knock-outs."""
    titles = "Pathway genes that decreased (%)", "Share of audited rows", f"median {phrases.percent(median)}"
    percent = 100 * rows.loc[rows["edit"] == "ko", "share_decreased"].to_numpy()
    return stress.distribution(percent, None, 100 * median, titles, mark)


def every_pathway(pathways: pd.DataFrame, mark: str = "") -> vega.Spec:
    """Rows by pathways, from `GeneTests.all_pathways`, with each row's own outlined. A click picks a row."""
    cells = pathways[["row_id", "pathway", "expected"]].assign(
        z=pathways["z"].round(1),
        score=pathways["score"].map(score_text),
        verdict=np.where(pathways["passes"], "passes", "fails"),
    )
    return vega.filled(_empty_pathways(), cells, mark) | {"height": 130 + 17 * pathways["row_id"].nunique()}


@cache
def _empty_pathways() -> vega.Spec:
    facts = {"row_id:N": "Row", "pathway:N": "Pathway", "score:N": "Score", "verdict:N": "It", "z:Q": "z"}
    base = alt.Chart().encode(
        x=alt.X("pathway:N", title=None, axis=alt.Axis(orient="top", labelAngle=-90, labelOverlap=False)),
        y=alt.Y("row_id:N", title=None, sort=None, axis=alt.Axis(labelOverlap=False, labelFontSize=11)),
        tooltip=[alt.Tooltip(name, title=title) for name, title in facts.items()],
    )
    scale = alt.Scale(domain=[-10, 0, 10], range=["#f0a068", "#f0efec", "#58add6"], interpolate="rgb", clamp=True)
    legend = alt.Legend(orient="bottom", title="z, in the expected direction", gradientThickness=8, titleLimit=300)
    tiles = base.mark_rect(cursor="pointer", invalid=None).encode(color=alt.Color("z:Q", scale=scale, legend=legend))
    ticks = base.transform_filter("datum.verdict == 'passes'").mark_text(text="✓", color="#20202c", cursor="pointer")
    outline = base.transform_filter("datum.expected").mark_rect(filled=False, stroke="#20202c", strokeWidth=2)
    return vega.template(alt.layer(tiles.add_params(vega.pick("row_id")), ticks, outline))


def gene_groups(genes: pd.DataFrame, sign: float, mark: str = "", height: int = 270) -> go.Figure:
    """The changes of a pathway's genes, by the sign of their weight, above those of all other genes.

    After a real effect the first two strips part from the third, and from each other. After a shift all three line up.
    """
    up, down = ("rise", "fall") if sign > 0 else ("fall", "rise")
    others = genes[genes["weight"].isna()]
    groups = [
        (f"Positive weight, should {up}", genes[genes["weight"] > 0], theme.MODEL),
        (f"Negative weight, should {down}", genes[genes["weight"] < 0], theme.MEASURED),
        ("All other genes", others, theme.BASELINE),
    ]
    groups = [group for group in groups if len(group[1])]
    ends = np.concatenate([[0], *(members["delta"].quantile([0.02, 0.98]) for _, members, _ in groups)])
    room = 0.08 * np.ptp(ends) or 1
    low, high = ends.min() - room, ends.max() + room
    traces, shapes, labels, rng = [], [], [], np.random.default_rng(0)
    for place, (name, members, colour) in enumerate(groups):
        drawn, mean = members.iloc[rng.permutation(len(members))[:MOST_DOTS]], members["delta"].mean()
        changes = drawn["delta"].to_numpy()
        hover = [f"{theme.plain(gene)}: {phrases.precise(d)}" for gene, d in zip(drawn["gene"], changes, strict=True)]
        symbols = np.select([changes < low, changes > high], ["triangle-left", "triangle-right"], "circle").tolist()
        marker = {"color": colour, "size": 5, "opacity": 0.6, "symbol": symbols}
        jitter = place + rng.uniform(-0.17, 0.17, len(drawn))
        traces.append(theme.points(changes.clip(low, high), list(jitter), text=hover, marker=marker, cliponaxis=False))
        shapes.append(theme.guide(0, place - 0.3, 0, place + 0.3))
        line = {"color": theme.CHOSEN, "width": 3}
        shapes.append({"type": "line", "x0": mean, "x1": mean, "y0": place - 0.25, "y1": place + 0.25, "line": line})
        text = f"{name} ({len(members):,}): mean {phrases.precise(mean)}"
        label = {"xref": "paper", "x": 0, "xanchor": "left", "showarrow": False, "font": {"size": 12}}
        labels.append(label | {"y": place - 0.42, "text": text})
    return theme.figure(
        traces,
        mark,
        height=height,
        showlegend=False,
        xaxis=theme.axis("Change in expression", range=[low, high], showgrid=False),
        yaxis=theme.axis(visible=False, range=[len(groups) - 0.65, -0.6]),
        shapes=shapes,
        annotations=labels,
    )


def _bars(lengths: pd.Series, colours: np.ndarray, hover: list[str]) -> theme.Trace:
    """A bar on each row of a `theme.named_axis`."""
    places = {"x": list(lengths), "y": list(range(len(lengths))), "orientation": "h"}
    return {"type": "bar", **places, "marker": {"color": colours.tolist()}, "hoverinfo": "text", "hovertext": hover}


def pathways(test: GeneTest, mark: str = "") -> go.Figure:
    """One row on every pathway, by z, with each score beside it and the expected pathway marked."""
    rows = test.pathways.frame()
    rows = rows[(rows.index < MOST_PATHWAYS) | rows["expected"]]
    has_z = rows["z"].notna().any()
    names = [f"{phrases.spaced(row.pathway)}{' (expected)' if row.expected else ''}" for row in rows.itertuples()]
    hover = [f"{row.genes_observed:,.0f} genes, z = {phrases.defined(row.z, 1)}" for row in rows.itertuples()]
    verdicts = [f"{'✓' if row.passes else '✕'} {score_text(row.score)}" for row in rows.itertuples()]
    colours = np.where(rows["expected"], theme.MODEL, theme.GUIDE)
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 12}}
    head = beside | {"yref": "paper", "y": 1, "yanchor": "bottom", "text": "Pass, score"}
    return theme.figure(
        [_bars(rows["z"] if has_z else test.sign * rows["score"], colours, hover)],
        mark,
        height=100 + 21 * len(rows),
        margin={"l": 8, "r": 20 + 7 * max(9, *map(len, verdicts)), "t": 28, "b": 8},
        xaxis=theme.axis(f"{'z' if has_z else 'Score'}, in the expected direction"),
        yaxis=theme.named_axis(names),
        annotations=[head, *(beside | {"y": place, "text": text} for place, text in enumerate(verdicts))],
    )


def contributions(genes: pd.DataFrame, sign: float, mark: str = "") -> go.Figure:
    """Weight × change of the genes that weigh most in a row's score. Those that pull against a pass are orange."""
    genes = genes.dropna(subset="contribution").sort_values("contribution", key=np.abs, ascending=False)
    genes = genes.head(MOST_GENES)
    colours = np.where(sign * genes["contribution"] > 0, theme.YES, theme.NO)
    hover = [f"{phrases.precise(row.weight)} × {phrases.precise(row.delta)}" for row in genes.itertuples()]
    return theme.figure(
        [_bars(genes["contribution"], colours, hover)],
        mark,
        height=100 + 20 * len(genes),
        xaxis=theme.axis("Contribution: weight × change"),
        yaxis=theme.named_axis(genes["gene"].tolist()),
    )


def one_gene(changes: pd.DataFrame, mark: str = "") -> go.Figure:
    """A gene's change in each row, from the greatest fall to the greatest rise. A click picks a row."""
    changes = changes.sort_values("delta", kind="stable", ignore_index=True)
    kinds = {"In the row's pathway": (theme.MODEL, "circle"), "Outside the row's pathway": (theme.BASELINE, "diamond")}
    inside, traces = changes["weight"].notna(), [theme.stems(0, changes["delta"])]
    for (name, style), group in zip(kinds.items(), (changes[inside], changes[~inside]), strict=True):
        hover = [f"{theme.plain(row.row_id)}: {phrases.precise(row.delta)}" for row in group.itertuples()]
        marker = theme.marker(*style, len(changes))
        ids = list(group["row_id"])
        traces.append(theme.points(group["delta"], group.index, name=name, customdata=ids, text=hover, marker=marker))
    return theme.figure(
        traces,
        mark,
        height=150 + 17 * len(changes),
        showlegend=True,
        xaxis=theme.axis(f"Change in the expression of {theme.plain(changes['gene'].iloc[0])}"),
        yaxis=theme.named_axis(list(changes["row_id"]), len(changes)) | {"tickfont": {"size": 11}},
        shapes=[theme.guide(0, 0, 0, 1, yref="paper")],
    )


def random_sets(test: GeneTest, background: Background, mark: str = "") -> vega.Spec:
    """A row's score among those of random sets of other genes."""
    titles = "Score", "Share of random sets", f"this pathway {score_text(test.score)}"
    return stress.distribution(test.sign * background.random_scores, None, test.score, titles, mark)


def picture(claim: Claim) -> go.Figure:
    """A claim's rows: by their gene counts if it has those, and otherwise by their scores."""
    release, ids = claim.release, claim.data.ids
    if set(COUNTS) <= set(claim.data.rows):
        audit = gene_audit(release)
        return share_against_delta(audit.rows[audit.ids.isin(ids)], release.mark)
    statements = statements_of(release)
    draw = deltas if statements.has_pairs else scores
    return draw(statements.rows[statements.ids.isin(ids)], release.mark)
