"""Who is closer, target by target."""

import pandas as pd
import plotly.graph_objects as go

from gaia_core.audit.compare.comparison import TIE
from gaia_core.plots import theme

SIDE = 440  # pixels


def closer(rows: pd.DataFrame, names: tuple[str, str], mark: str = "") -> go.Figure:
    """One side's absolute error against the other's. Above the diagonal, the first is closer."""
    traces = []
    styles = zip((*names, TIE), (theme.MODEL, theme.CATEGORIES[2], theme.BASELINE), theme.SYMBOLS, strict=False)
    for name, colour, symbol in styles:
        if len(side := rows[rows["closer"] == name]):
            hover = [
                f"{theme.plain(row.name)}<br>Observed {row.observed_orr_pct:.1f}%; A {row.a:.1f}%; B {row.b:.1f}%"
                for row in side.itertuples()
            ]
            style = {"name": theme.plain(f"{name} is closer ({len(side):,})"), "text": hover}
            marker = {"color": colour, "symbol": symbol, "size": 9 if len(rows) < 500 else 4}
            traces.append(
                theme.points(
                    side["error_a"], side["error_b"], customdata=list(side["target_id"]), marker=marker, **style
                )
            )
    top = 1.05 * max(1, rows[["error_a", "error_b"]].max().max())
    span = {"range": [-0.03 * top, top], "constrain": "domain", "fixedrange": False}
    x_axis, y_axis = (theme.axis(f"Error of {name[:30]} (points)", showgrid=True, **span) for name in names)
    y_axis |= {"scaleanchor": "x", "constraintoward": "top"}
    layout = {"xaxis": x_axis, "yaxis": y_axis, "shapes": [theme.guide(0, 0, top, top)]}
    return theme.figure(traces, mark, height=theme.height_around(SIDE, len(traces)), showlegend=True, **layout)
