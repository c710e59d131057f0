"""The figures for a paper that any claim's rows can give: a scatter plot, and a forest plot of its groups."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.audit.stress.alternatives import reference
from gaia_core.errors import InputError, Undefined
from gaia_core.metrics.rows import ClaimRows
from gaia_core.plots import paper
from gaia_core.text import phrases

MOST_GROUPS = 40  # the largest, in a forest plot
MOST_VECTOR_POINTS = 5000  # more are drawn as pixels, so that a PDF stays small


def _column(data: ClaimRows, by: str) -> str:
    if by and by not in data.groups:
        known = f"Use {phrases.listing(data.groups, joiner='or')}." if data.groups else "These rows have none."
        raise InputError(f"{by} is not a column of groups. {known}")
    return by


def scatter(request: PlotRequest) -> paper.PaperFigure:
    """Each row's prediction against what was observed, by group if there are few."""
    claim, data = request.claim, request.claim.data
    few = (by for by in data.groups if 1 < data.rows[by].nunique() <= len(paper.COLOURS))
    by = _column(data, request.by) or next(few, "")
    rows = data.rows[list(dict.fromkeys(filter(None, [data.key, by, data.y, data.x])))]
    drawn = paper.figure(claim.title, request.caption, claim.release.mark, rows, (5.2, 6))
    axes = drawn.subplots()
    groups = rows.groupby(by) if by else [(phrases.capital(f"{data.noun}s"), rows)]
    style: dict[str, Any] = {
        "s": 24 if len(rows) < 500 else 5,
        "linewidths": 0,
        "alpha": 0.85,
        "rasterized": len(rows) > MOST_VECTOR_POINTS,
    }
    for place, (name, members) in enumerate(groups):
        label = paper.plain(f"{name or phrases.MISSING} (n = {len(members):,})")
        colour, marker = paper.COLOURS[place % 6], paper.MARKERS[(place + place // 6) % 6]
        axes.scatter(members[data.y], members[data.x], color=colour, marker=marker, label=label, **style)
    units = {column.kind for column in map(data.tables[0].column, (data.x, data.y)) if column}
    if claim.statistic.is_error or units == {"percent"}:
        ends = [*axes.get_xlim(), *axes.get_ylim()]
        paper.diagonal(axes, "Predicted equals observed")
        axes.set(xlim=(min(ends), max(ends)), ylim=(min(ends), max(ends)))
    paper.tidy(axes, data.title(data.y), data.title(data.x))
    paper.legend_below(axes, 2)
    return drawn


def forest(request: PlotRequest) -> paper.PaperFigure:
    """The figure with its interval in each group, and on all the rows."""
    claim, data, statistic = request.claim, request.claim.data, request.claim.statistic
    by = _column(data, request.by) or min(data.groups, key=lambda by: abs(data.rows[by].nunique() - 8), default="")
    sizes = data.rows[by][data.rows[by] != ""].value_counts() if by else pd.Series()
    parts = {
        phrases.spaced(name): data.take(np.flatnonzero(data.rows[by] == name)) for name in sizes.index[:MOST_GROUPS]
    }
    lines = []
    for name, part in [*parts.items(), (f"All {data.noun}s", data)]:
        line = paper.ForestLine(name, len(part.rows), None, None, "no value", is_total=part is data)
        with suppress(Undefined):
            value, ends = statistic.value(part), statistic.interval(part).ends
            text = statistic.text(value) + (f" ({statistic.span(ends)})" if ends else "")
            line = line._replace(value=value, ends=ends, text=text)
        lines.append(line)
    cut = f" The {MOST_GROUPS} largest of {len(sizes):,} groups are drawn." if len(sizes) > MOST_GROUPS else ""
    title = f"{claim.title}, by {data.phrase(by)}" if by else claim.title
    drawn = paper.forest(
        title,
        request.caption + cut,
        claim.release.mark,
        lines,
        statistic.label,
        reference(statistic, data),
        is_ratio=statistic.scale.kind == "ratio",
    )
    if statistic.scale.unit == "%":
        drawn.axes[0].xaxis.set_major_formatter(lambda share, _: f"{100 * share:.0f}")
    return drawn
