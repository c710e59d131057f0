"""Each score of a study in each subgroup, with its status against the reported figure."""

from functools import cache

import altair as alt
import numpy as np
import pandas as pd

from gaia_core.metrics.statistic import Statistic
from gaia_core.plots import theme, vega
from gaia_core.studies.charts.ranking import MOST_ROWS
from gaia_core.text import phrases

MOST_COLUMNS = 20
_DIFFERS = "#b3261e"
SIGNS = {"reproduced": "✓", "consistent": "≈", "differs": "✕", "unavailable": "○"}


def heatmap(cells: pd.DataFrame, statistic: Statistic, chosen: str = "", mark: str = "") -> vega.Spec:
    """Scores by subgroups, each cell with the sign of its status. A click picks a `score` and a `subgroup`.

    Blue is better and orange worse than chance. For a statistic that has no one value at chance, darker is better.
    """
    chance = statistic.scale.chance
    shown = cells["subgroup"].isin(cells["subgroup"].unique()[: MOST_COLUMNS + 1])
    cells = cells[shown & cells["score"].isin(cells["score"].unique()[:MOST_ROWS])]
    value = cells["value"].astype(float)
    lead = cells["merit"] - (cells["merit"].min() if chance is None else statistic.scale.merit(chance))
    frame = cells[["score", "column", "subgroup", "heading", "n", "small", "reported", "status"]].assign(
        shade=(lead / (lead.abs().max() or 1)).round(3).fillna(0),
        known=value.notna(),
        brief=value.map(_brief),
        sign=cells["status"].map(SIGNS).where(cells["reported"] != "none", ""),
        text=cells["text"].where(value.notna(), cells["remark"]),
        chosen=cells["claim"] == chosen,
    )
    scores, subgroups = cells["score"].nunique(), cells["subgroup"].nunique()
    return vega.filled(_heatmap(scores, subgroups), frame, mark)


def legend(cells: pd.DataFrame, statistic: Statistic) -> str:
    """How to read the `heatmap` of these cells."""
    counts = cells["status"][cells["reported"] != "none"].value_counts()
    signs = phrases.listing(f"{SIGNS[status]} {status} ({n:,})" for status, n in counts.items())
    chance, ideal = statistic.scale.chance, statistic.scale.ideal
    if statistic.scale.kind == "ratio":
        shades = "Blue is on the side of 1 that the score is expected on, and orange on the other."
    elif chance is not None:
        shades = f"Blue is above chance, {chance:g}, and orange below."
    else:
        shades = f"Darker is {statistic.scale.better if ideal is None else f'nearer to {ideal:g}'}."
    sentences = [shades, f"Against the reported figure: {signs}." if signs else "No cell is a reported figure."]
    if (cells["small"] & cells["value"].notna()).any():
        sentences.append("Italics mark a small subgroup.")
    if cells["value"].isna().any():
        sentences.append("A grey cell has no value.")
    if cells["subgroup"].nunique() > MOST_COLUMNS + 1:
        sentences.append(f"The {MOST_COLUMNS} largest subgroups are drawn.")
    if cells["score"].nunique() > MOST_ROWS:
        sentences.append(f"The best {MOST_ROWS} scores are drawn.")
    return " ".join(sentences)


def _brief(value: float) -> str:
    if np.isnan(value):
        return "–"
    return phrases.number(value, 2 if abs(value) < 10 else 0)


@cache
def _heatmap(rows: int, columns: int) -> vega.Spec:
    """Where a cell is too narrow for its number, as on a phone, it keeps its sign."""
    is_crowded = columns > 5
    above = alt.Axis(orient="top", labelAngle=-40, labelOverlap=False, labelLimit=150)
    if not is_crowded:  # level, with the size under the name
        at = "lastindexof(datum.label, ' (')"
        lines = f"[slice(datum.label, 0, {at}), slice(datum.label, {at} + 1)]"
        room = alt.expr(f"max(40, width / {columns} - 2)")
        above = alt.Axis(
            orient="top", labelAngle=0, labelOverlap=False, labelExpr=lines, labelPadding=16, labelLimit=room
        )
    tips = {"column:N": "Score", "heading:N": "Subgroup", "n:Q": "Patients", "text:N": "Recomputed"}
    tips |= {"reported:N": "Reported", "status:N": "Status"}
    base = alt.Chart().encode(
        x=alt.X("heading:N", sort=None, title=None, axis=above),
        y=alt.Y("column:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False, labelLimit=160)),
        tooltip=[alt.Tooltip(field, title=title) for field, title in tips.items()],
    )
    scale = alt.Scale(domain=[-1, 0, 1], range=["#ec9a5f", "#f3f3f5", "#4fb0da"], interpolate="rgb")
    fill = alt.when("datum.known").then(alt.Color("shade:Q", scale=scale, legend=None))
    tiles = base.mark_rect(cursor="pointer", stroke="white", strokeWidth=0.5, invalid=None)
    words = f"width / {columns} < 38 ? datum.sign : trim(datum.brief + ' ' + datum.sign)"
    slant = alt.expr("datum.small ? 'italic' : 'normal'")
    layers = alt.layer(
        tiles.encode(color=fill.otherwise(alt.value("#c9ccd2"))).add_params(vega.pick("score", "subgroup")),
        base.transform_calculate(words=words)
        .mark_text(cursor="pointer", color="#20202c", fontSize=11, fontStyle=slant)
        .encode(text="words:N"),
        base.mark_rect(filled=False, color=_DIFFERS, strokeWidth=2).encode(
            opacity=alt.when("datum.status == 'differs'").then(alt.value(1)).otherwise(alt.value(0))
        ),
        base.mark_rect(filled=False, color=theme.CHOSEN, strokeWidth=3).encode(
            opacity=alt.when("datum.chosen").then(alt.value(1)).otherwise(alt.value(0))
        ),
    )
    return vega.template(layers.properties(height=(110 if is_crowded else 84) + rows * (36 if rows < 10 else 20)))
