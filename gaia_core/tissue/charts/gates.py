"""The gates or supports behind each patient's score."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from gaia_core.plots import vega
from gaia_core.text import phrases

MOST_NAMED = 40


def heatmap(rows: pd.DataFrame, columns: Mapping[str, str], by: str, mark: str = "") -> vega.Spec:
    """Values from 0 to 1 by patient, for those highest in the column `by`. A click picks a `patient_id`."""
    rows = rows.sort_values(by, ascending=False, kind="stable").head(MOST_NAMED)
    rows = rows.assign(patient=rows["patient_id"] + rows["responder"].map({1: " (R)", 0: " (NR)"}).fillna(""))
    cells = rows.melt(["patient_id", "patient"], list(columns), "column")
    cells = cells.assign(
        column=cells["column"].map(columns).str.replace("-tail control", " tail"),
        text=cells["value"].map(phrases.precise),
    )
    base = alt.Chart().encode(
        x=alt.X("column:N", sort=None, title=None, axis=vega.top_axis()),
        y=alt.Y("patient:N", sort=None, title="R: responder. NR: non-responder"),
    )
    fill = alt.Color("value:Q", scale=alt.Scale(domain=[0, 1], range=["#f1effc", "#4b3db0"]), legend=None)
    ink = alt.when("datum.value > 0.5").then(alt.value("white")).otherwise(alt.value("#20202c"))
    layers = alt.layer(
        base.mark_rect(cursor="pointer").encode(color=fill).add_params(vega.pick("patient_id")),
        base.transform_filter("isValid(datum.value)").mark_text(cursor="pointer").encode(text="text:N", color=ink),
    )
    return vega.spec(layers.properties(height=70 + 24 * len(rows)), cells, mark)
