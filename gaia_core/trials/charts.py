"""Predicted against observed ORR, and its residuals."""

from collections.abc import Collection, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.plots import theme
from gaia_core.plots.theme import Trace, plain
from gaia_core.text import phrases
from gaia_core.trials.picks import Picks
from gaia_core.trials.targets import OBSERVED, Predictor, predictor_in, targets

MOST_INTERVALS = 300  # past this they would hide the points
MOST_DRUGS = 40
SIDE = 470  # pixels of the plot itself, where the page is wide enough
OUTSIDE = "Outside the subset"


def _trace(rows: pd.DataFrame, y: str, predictor: Predictor, name: str, marker: dict[str, Any]) -> Trace:
    unit = "%" if predictor.is_orr else ""
    hover = [
        f"{plain(target)}<br>Observed {observed:.1f}%<br>{plain(predictor.name)} {predicted:.3g}{unit}"
        for target, observed, predicted in zip(rows["name"], rows[OBSERVED], rows[predictor.column], strict=True)
    ]
    ids = rows["target_id"].tolist()
    return theme.points(rows[OBSERVED], rows[y], name=plain(name), customdata=ids, text=hover, marker=marker)


def _points(
    rows: pd.DataFrame, y: str, diseases: Sequence[str], predictor: Predictor, subset: Collection[str]
) -> list[Trace]:
    """A trace a disease, in the style that it has in the whole release, so that a filter changes no colour.

    Where there is a `subset`, only its targets keep their colours.
    """
    count, traces = len(rows), []
    if subset and (outside := ~rows["target_id"].isin(subset)).any():
        hollow = {"color": theme.BASELINE, "symbol": "circle-open", "size": 6}
        traces.append(_trace(rows[outside], y, predictor, OUTSIDE, hollow))
        rows = rows[~outside]
    few = len(diseases) <= len(theme.CATEGORIES)
    for style, disease in enumerate(diseases if few else ["Targets"]):
        if len(group := rows[rows["disease"] == disease] if few else rows):
            marker = theme.marker(theme.CATEGORIES[style], theme.SYMBOLS[style], count)
            traces.append(_trace(group, y, predictor, disease, marker))
    return traces


def _intervals(rows: pd.DataFrame, y: str) -> list[Trace]:
    known = rows[["orr_low", "orr_high", y]].dropna().to_numpy()
    if not 0 < len(known) <= MOST_INTERVALS:
        return []
    xs, ys = [x for low, high, _ in known for x in (low, high, None)], [y for *_, at in known for y in (at, at, None)]
    line = {"color": "rgba(138,145,156,0.45)", "width": 1}
    return [theme.points(xs, ys, mode="lines", line=line, name="95% binomial interval", hoverinfo="skip")]


def _figure(traces: list[Trace], mark: str, x_axis: dict[str, Any], y_axis: dict[str, Any], **layout: Any) -> go.Figure:
    free = {"fixedrange": False}
    height = theme.height_around(SIDE, len(traces))
    return theme.figure(traces, mark, height=height, xaxis=x_axis | free, yaxis=y_axis | free, **layout)


def scatter(
    rows: pd.DataFrame, predictor: Predictor, diseases: Sequence[str], mark: str = "", subset: Collection[str] = ()
) -> go.Figure:
    """A prediction in ORR points has equal axes and the diagonal. A rank has neither."""
    y = predictor.column
    rows = rows.dropna(subset=[y, OBSERVED])
    traces = [*_intervals(rows, y), *_points(rows, y, diseases, predictor, subset)]
    x_axis = theme.axis("Observed ORR (%)", showgrid=True)
    if not predictor.is_orr:
        return _figure(traces, mark, x_axis, theme.axis("Cell-line sensitivity rank"))
    top = 1.04 * max(10, rows[[y, OBSERVED, "orr_high"]].max().max())
    span = {"range": [-0.03 * top, top], "constrain": "domain"}
    y_axis = theme.axis(f"{predictor.name}: predicted ORR (%)", scaleanchor="x", constraintoward="top", **span)
    return _figure(traces, mark, x_axis | span, y_axis, shapes=[theme.guide(0, 0, top, top)])


def residuals(
    rows: pd.DataFrame, predictor: Predictor, diseases: Sequence[str], mark: str = "", subset: Collection[str] = ()
) -> go.Figure:
    """Each target's error, as predicted less observed ORR."""
    traces = _points(rows.dropna(subset="error"), "error", diseases, predictor, subset)
    axes = theme.axis("Observed ORR (%)"), theme.axis("Predicted minus observed (points)")
    return _figure(traces, mark, *axes, shapes=[theme.guide(0, 0, 1, 0, xref="paper")])


def picks(result: Picks, diseases: Sequence[str], mark: str = "") -> go.Figure:
    """A line for each drug, with its diseases at their observed ORRs and a ring round the one that was picked."""
    drugs = result.model.drugs.head(MOST_DRUGS).sort_values("credit", ascending=False, kind="stable")
    rows = result.rows[result.rows["drug"].isin(drugs.index)]
    rows = rows.assign(place=drugs.index.get_indexer(rows["drug"]), name=rows["drug"] + " in " + rows["disease"])
    predictor = Predictor("predicted", phrases.capital(result.model.phrase), result.is_orr)
    spans = rows.groupby("place")["observed"].agg(["min", "max"])
    xs = [x for ends in spans.to_numpy() for x in (*ends, None)]
    ys = [y for place in spans.index for y in (place, place, None)]
    line = {"color": theme.GUIDE, "width": 1}
    picked = rows[rows["is_picked"]]
    ring = {"symbol": "circle-open", "size": 19, "color": theme.BASELINE, "line": {"width": 2}}
    traces = [
        theme.points(xs, ys, mode="lines", line=line, hoverinfo="skip", showlegend=False),
        theme.points(
            picked["observed"],
            picked["place"],
            marker=ring,
            name=plain(f"Picked by {result.model.phrase}"),
            hoverinfo="skip",
        ),
        *_points(rows.rename(columns={"observed": OBSERVED}), "place", diseases, predictor, ()),
    ]
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "showarrow": False, "font": {"size": 12}}
    verdicts = ["✓ right" if credit == 1 else "✕ wrong" if credit == 0 else "tied" for credit in drugs["credit"]]
    cut = f", for {len(drugs)} of {result.model.groups:,} drugs" if len(drugs) < result.model.groups else ""
    return theme.figure(
        traces,
        mark,
        height=theme.height_around(max(30 * len(drugs), 120), len(traces) + 1),
        margin={"l": 8, "r": 62, "t": 28, "b": 8},
        showlegend=True,
        xaxis=theme.axis(f"Observed ORR (%){cut}", showgrid=True),
        yaxis=theme.named_axis(list(drugs.index), MOST_DRUGS),
        annotations=[beside | {"y": place, "text": text} for place, text in enumerate(verdicts)],
    )


def picture(claim: Claim) -> go.Figure:
    """The claim's predictor against the observed ORR."""
    rows, predictor = targets(claim.release), predictor_in(claim.release, claim.data.x)
    diseases = sorted(set(rows["disease"]))
    return scatter(rows[rows["target_id"].isin(claim.data.ids)], predictor, diseases, claim.release.mark)
