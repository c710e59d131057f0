"""One region to zoom into, a patient's place in their cohort, and a figure on other tissue."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from gaia_core.audit.ledger import Claim
from gaia_core.plots import theme
from gaia_core.release.model import Release
from gaia_core.tissue.regions.drawing import STANDS_OUT, DrawnRegion, type_colours, type_label
from gaia_core.tissue.regions.working import Standing

MOST_TYPES_NAMED = 24  # in a legend; rarer ones share an entry
MOST_WITH_REGIONS = 300  # patients, past which the cohort's plot leaves their regions out
_MOST_SLIDES_NAMED = 4
_OUTCOME_MARKS = ((theme.YES, "circle"), (theme.NO, "diamond"), (theme.BASELINE, "square"))


def enlarged(release: Release, region: DrawnRegion, chosen: str = "") -> go.Figure:
    """A region's cells at true aspect, with y running down as in an image. The `chosen` type is drawn on top."""
    colours, cells = type_colours(release), region.cells
    named = [name for name in region.counts.index[:MOST_TYPES_NAMED] if name != chosen]
    named += [chosen] if chosen in region.counts else []
    groups = [([name], type_label(release, name), colours[name]) for name in named]
    if rare := [name for name in region.counts.index if name not in named]:
        groups.insert(0, (rare, f"{len(rare):,} rarer types", theme.BASELINE))
    size = float(np.clip(330 / np.sqrt(len(cells)), 2.5, 7))
    x, y = (
        cells[axis].to_numpy(np.float32 if region.size[at] > 1e-3 * abs(region.corner[at]) else float)
        for at, axis in enumerate("xy")
    )
    traces = []
    for names, label, colour in groups:
        among, is_chosen = cells["cell_type"].isin(names).to_numpy(), names == [chosen] and bool(chosen)
        marker = (
            {"color": STANDS_OUT, "size": size * 1.5, "symbol": "diamond"}
            if is_chosen
            else {"color": colour, "size": size, "opacity": 0.7 if chosen else 0.9}
        )
        traces.append(
            {
                "type": "scattergl",
                "mode": "markers",
                "x": x[among],
                "y": y[among],
                "name": theme.plain(label),
                "marker": marker,
                "legendrank": 0 if is_chosen else 1000 + (names == rare),
                "hoverinfo": "name",
                "hoverlabel": {"namelength": -1},
            }
        )
    shared: dict[str, Any] = {"fixedrange": False, "automargin": False, "showgrid": False, "constrain": "range"}
    return theme.figure(
        traces,
        release.mark,
        height=640,
        margin={"l": 52, "r": 8, "t": 28, "b": 132, "autoexpand": False},
        legend={"orientation": "h", "y": -0.09, "yanchor": "top", "x": 0, "itemsizing": "constant", "maxheight": 86},
        showlegend=True,
        xaxis=theme.axis(**shared),
        yaxis=theme.axis(**shared, scaleanchor="x", autorange="reversed"),
    )


def cohort(standing: Standing, mark: str = "") -> go.Figure:
    """Every patient's score from best to worst, marked by outcome, in front of the regions that it is the mean of."""
    quantity, scores = standing.quantity, standing.scores
    places = dict(zip(scores.index, range(1, len(scores) + 1), strict=True))
    traces = []
    if standing.is_mean and len(scores) <= MOST_WITH_REGIONS:
        regions = quantity.scored[quantity.scored["patient_id"].isin(places)]
        marker = {"color": theme.GUIDE, "size": 4}
        traces.append(
            theme.points(
                regions["patient_id"].map(places), regions["value"], name="One region", marker=marker, hoverinfo="skip"
            )
        )
    for name, (colour, symbol) in zip(standing.class_names, _OUTCOME_MARKS, strict=False):
        if len(ids := scores.index[standing.classes[scores.index] == name]):
            hover = [theme.plain(f"{id}: {quantity.text(score)}") for id, score in scores[ids].items()]
            marker = theme.marker(colour, symbol, len(scores))
            traces.append(
                theme.points(
                    [places[id] for id in ids],
                    scores[ids],
                    name=theme.plain(name),
                    customdata=list(ids),
                    text=hover,
                    marker=marker,
                )
            )
    y_axis = theme.axis(quantity.axis_title, **({"tickformat": "~%"} if quantity.is_share and standing.is_mean else {}))
    x_axis = theme.axis(f"{len(scores):,} patients, by rank", showgrid=False)
    return theme.figure(traces, mark, height=330, showlegend=True, xaxis=x_axis, yaxis=y_axis)


def other_tissue(
    claim: Claim, all_regions: float, one_region: Mapping[str, float] | None, without_slide: Mapping[str, float]
) -> go.Figure:
    """A statistic with every region, with one region a patient, and without each slide."""
    statistic, text = claim.statistic, claim.statistic.text
    rows: list[tuple[str, list[float], list[str], str]] = [
        ("All regions", [all_regions], [text(all_regions)], theme.MODEL)
    ]
    traces = []
    if one_region:
        ends = one_region["low"], one_region["high"]
        label = f"{text(one_region['median'])} ({statistic.span(ends)})"
        rows.append(
            ("One region a patient: median and middle 95% of draws", [one_region["median"]], [label], theme.CHOSEN)
        )
        traces.append(
            theme.points(ends, [1, 1], mode="lines", line={"color": theme.CHOSEN, "width": 4}, hoverinfo="skip")
        )
    if len(without_slide) <= _MOST_SLIDES_NAMED:
        rows += [
            (f"Without slide {slide}", [value], [text(value)], theme.BASELINE) for slide, value in without_slide.items()
        ]
    else:
        hover = [f"Without {slide}: {text(value)}" for slide, value in without_slide.items()]
        rows.append((f"Without each of {len(hover):,} slides", list(without_slide.values()), hover, theme.BASELINE))
    for place, (_, values, labels, colour) in enumerate(rows):
        is_alone = len(values) == 1
        marker = {"color": colour, "size": 11 if is_alone else 7, "opacity": 1 if is_alone else 0.55}
        mode = "markers+text" if is_alone else "markers"
        traces.append(
            theme.points(
                values,
                [place] * len(values),
                mode=mode,
                text=list(map(theme.plain, labels)),
                textposition="top center",
                marker=marker,
                cliponaxis=False,
            )
        )
    chance, layout = statistic.scale.chance, {}
    if chance is not None:
        traces.append(
            theme.points(
                [chance] * 2,
                [-0.7, len(rows) - 0.3],
                mode="lines",
                line={"color": theme.GUIDE, "width": 1, "dash": "dash"},
                hoverinfo="skip",
            )
        )
    title = statistic.label + ("" if chance is None else f"; dashed: no effect, {chance:g}")
    layout["xaxis"] = theme.axis(title, type="log" if statistic.scale.kind == "ratio" else "linear")
    y_axis = theme.named_axis([name for name, *_ in rows])
    return theme.figure(
        traces, claim.release.mark, height=90 + 46 * len(rows), showlegend=False, yaxis=y_axis, **layout
    )
