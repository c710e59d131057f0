"""Predicted against observed ORR, and its residuals."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from gaia_core.charts import theme
from gaia_core.charts.theme import Trace, plain
from gaia_core.levels.trials.targets import OBSERVED, Predictor

MOST_INTERVALS = 300  # past this they would hide the points


def _by_disease(rows: pd.DataFrame, y: str, diseases: Sequence[str], predictor: Predictor) -> list[Trace]:
    """A trace a disease, in the style that it has in the whole release, so that a filter changes no colour."""
    few, unit = len(diseases) <= len(theme.CATEGORIES), "%" if predictor.is_orr else ""
    groups = rows["disease"].to_numpy()
    columns = {name: rows[name].to_numpy() for name in {"target_id", "name", OBSERVED, predictor.column, y}}
    traces = []
    for style, disease in enumerate(diseases if few else ["Targets"]):
        own = {name: values[groups == disease] if few else values for name, values in columns.items()}
        hover = [
            f"{plain(name)}<br>Observed {observed:.1f}%<br>{plain(predictor.name)} {predicted:.3g}{unit}"
            for name, observed, predicted in zip(own["name"], own[OBSERVED], own[predictor.column], strict=True)
        ]
        marker = {"color": theme.CATEGORIES[style], "symbol": theme.SYMBOLS[style], "size": 9 if len(rows) < 500 else 4}
        if hover:
            ids = own["target_id"].tolist()
            traces.append(
                theme.points(own[OBSERVED], own[y], name=plain(disease), customdata=ids, text=hover, marker=marker)
            )
    return traces


def _intervals(rows: pd.DataFrame, y: str) -> list[Trace]:
    known = rows[["orr_low", "orr_high", y]].dropna().to_numpy()
    if not 0 < len(known) <= MOST_INTERVALS:
        return []
    xs, ys = [x for low, high, _ in known for x in (low, high, None)], [y for *_, at in known for y in (at, at, None)]
    line = {"color": "rgba(138,145,156,0.45)", "width": 1}
    return [theme.points(xs, ys, mode="lines", line=line, name="95% binomial interval", hoverinfo="skip")]


def scatter(rows: pd.DataFrame, predictor: Predictor, diseases: Sequence[str], mark: str = "") -> go.Figure:
    """A prediction in ORR points has equal axes and the diagonal. A rank has neither."""
    y = predictor.column
    rows = rows.dropna(subset=[y, OBSERVED])
    traces = [*_intervals(rows, y), *_by_disease(rows, y, diseases, predictor)]
    x_axis = theme.axis("Observed ORR (%)", showgrid=True)
    if not predictor.is_orr:
        return theme.figure(traces, mark, height=500, xaxis=x_axis, yaxis=theme.axis("Cell-line sensitivity rank"))
    top = 1.04 * max(10, rows[[y, OBSERVED, "orr_high"]].max().max())
    span = {"range": [-0.03 * top, top], "constrain": "domain"}
    y_axis = theme.axis(f"{predictor.name}: predicted ORR (%)", scaleanchor="x", **span)
    return theme.figure(
        traces, mark, height=500, xaxis=x_axis | span, yaxis=y_axis, shapes=[theme.guide(0, 0, top, top)]
    )


def residuals(rows: pd.DataFrame, predictor: Predictor, diseases: Sequence[str], mark: str = "") -> go.Figure:
    rows = rows.dropna(subset="error")
    return theme.figure(
        _by_disease(rows, "error", diseases, predictor),
        mark,
        height=500,
        xaxis=theme.axis("Observed ORR (%)"),
        yaxis=theme.axis("Predicted minus observed (points)"),
        shapes=[theme.guide(0, 0, 1, 0, xref="paper")],
    )
