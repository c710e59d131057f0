"""Shifts in expression as bars: a worked example's steps, and a prior's top genes."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from gaia_core.plots import theme
from gaia_core.priors.formula import WorkedExample
from gaia_core.text import phrases


def _bars(
    names: Sequence[str], values: Sequence[float], colours: Any, digits: int, title: str, mark: str, **layout: Any
) -> go.Figure:
    """Bars from zero, each labelled with its value. A bar with no value says that it is left out.

    The margins are set wide enough beforehand, because widening one makes Plotly lay the chart out again.
    """
    known = [0.0 if pd.isna(value) else value for value in values]
    texts = ["left out" if pd.isna(value) else phrases.number(value, digits, sign=True) for value in values]
    longest = min(max(map(len, names)), theme.LONGEST_NAME)
    low, high, rows = min(0.0, *known), max(0.0, *known), list(range(len(names)))
    room = 0.32 * ((high - low) or 1)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": known,
        "y": rows,
        "marker": {"color": colours},
        "text": texts,
        "textposition": "outside",
        "cliponaxis": False,
        "hovertext": [f"{theme.plain(name)}: {text}" for name, text in zip(names, texts, strict=True)],
        "hoverinfo": "text",
    }
    ticks: dict[str, Any] = {"tickvals": rows, "ticktext": [theme.two_lines(name) for name in names], "showgrid": False}
    return theme.figure(
        [bars],
        mark,
        xaxis=theme.axis(title, range=[low - room, high + room]),
        yaxis=theme.axis(range=[len(rows) - 0.5, -0.5], **ticks),
        shapes=[theme.guide(0, 0, 0, 1, yref="paper")],
        margin={"l": 24 + 8 * longest, "r": 8, "t": 28, "b": 64},
        **layout,
    )


def steps(worked: WorkedExample) -> go.Figure:
    """Each plate's difference, each line's mean of them, and the prior."""
    bars = []
    for line, mean in worked.lines.items():
        plates = worked.groups[worked.groups["cell_line"] == line]
        for plate, difference in zip(plates["plate"], plates["difference"], strict=True):
            bars.append((f"Line {line}, plate {plate}", difference, theme.BASELINE))
        bars.append((f"Mean of line {line}", mean, theme.MEASURED))
    names, values, colours = zip(*bars, ("Prior", worked.prior, theme.MODEL), strict=True)
    return _bars(names, values, list(colours), 2, "Treated minus vehicle", "Simulated", height=330)


def top_genes(rows: pd.DataFrame, scale: str, mark: str = "") -> go.Figure:
    """A bar a gene, in the order given."""
    title = f"Shift ({scale or 'scale not recorded'})"
    genes, deltas = rows["gene"].tolist(), rows["delta"].tolist()
    return _bars(genes, deltas, theme.MODEL, 3, title, mark, height=100 + 21 * max(len(rows), 4))
