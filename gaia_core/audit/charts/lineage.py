"""A lineage as a diagram, and a slide as a map."""

import textwrap

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup

from gaia_core.audit.lineage import TIMEPOINTS, Lineage, Step
from gaia_core.plots import theme
from gaia_core.text.markup import prose, reference

LEGEND = "Solid: stated by the release. Dashed: our inference. Dotted and pale: missing. Tinted: computed here."
# The table of every link has all that the diagram leaves out.
MOST_BOXES, MOST_NAMES = 8, 12  # in one cell, and in a box that stands for many steps
LONGEST_DETAIL = 500  # characters
_LISTED_STAGES = ("Specimen", "Slide", "GSM", "FOV")  # whose steps share a box as soon as there are three


def diagram(lineage: Lineage, *, simulated: bool) -> Markup:
    """HTML, from source down to claims, with a column for each timepoint. It wraps where a drawing would shrink."""
    used = dict.fromkeys(step.lane for step in lineage.steps if step.lane)
    lanes = list(dict.fromkeys([*(lane for lane in TIMEPOINTS.values() if lane in used), *used]))
    cells = [Markup('<div class="gx-lane">{}</div>').format(lane) for lane in lanes]
    if lanes:
        cells.insert(0, Markup("<div></div>"))
    for stage in dict.fromkeys(step.stage for step in lineage.steps):
        steps = [step for step in lineage.steps if step.stage == stage]
        title = Markup('<div class="gx-stage">{}</div>').format(prose(stage))
        if spanning := [step for step in steps if not step.lane]:
            cells += [title, _cell(spanning, simulated, " gx-wide")]
        if len(spanning) < len(steps):
            cells += [title, *(_cell([step for step in steps if step.lane == lane], simulated) for lane in lanes)]
    grid = Markup('<div class="gx-lineage" style="--lanes: {}">{}</div>')
    return grid.format(max(1, len(lanes)), Markup("").join(cells))


def named(step: Step, *, simulated: bool) -> Markup:
    """A step's label, as a link if it has an address or holds a trial's number."""
    return reference(step.label, step.url, simulated=simulated)


def _cell(steps: list[Step], simulated: bool, wide: str = "") -> Markup:
    box = Markup('<div class="gx-step gx-{0}"><b>{1}</b>{2}<small>{3}</small></div>')
    boxes = []
    for kind in dict.fromkeys(step.basis for step in steps):
        alike = [step for step in steps if step.basis == kind]
        if len(alike) > MOST_BOXES or (len(alike) > 2 and alike[0].stage in _LISTED_STAGES):
            names = [named(step, simulated=simulated) for step in alike[:MOST_NAMES]]
            more = f"and {len(alike) - MOST_NAMES:,} more" if len(alike) > MOST_NAMES else ""
            boxes.append(box.format(kind, Markup(", ").join(names), _tag(alike[0]), more))
        else:
            details = (
                step.detail
                if len(step.detail) <= LONGEST_DETAIL
                else textwrap.shorten(step.detail, 140, placeholder=" …")
                for step in alike
            )
            boxes += [
                box.format(kind, named(step, simulated=simulated), _tag(step), detail)
                for step, detail in zip(alike, details, strict=True)
            ]
    basis = f" gx-to-{steps[0].basis}" if steps else ""
    return Markup('<div class="gx-cell{}{}">{}</div>').format(wide, basis, Markup("").join(boxes))


def _tag(step: Step) -> Markup:
    return Markup(" <i>({})</i>").format(step.basis) if step.basis in ("inferred", "missing") else Markup()


def slide(fields: pd.DataFrame, patient: tuple[str, str], mark: str = "") -> go.Figure:
    """A slide's FOVs, with one patient's marked by timepoint. A click on another patient's gives that patient's id."""
    is_theirs = (fields["cohort"] == patient[0]) & (fields["patient_id"] == patient[1])
    groups = [
        (fields["patient_id"] == "", "Not assigned", theme.BASELINE, "square-open"),
        (~is_theirs & (fields["patient_id"] != ""), "Other patients", theme.GUIDE, "square"),
        (is_theirs & (fields["timepoint"] != "on"), f"{patient[1]}", theme.CHOSEN, "square"),
        (is_theirs & (fields["timepoint"] == "on"), f"{patient[1]}, on treatment", theme.CHOSEN, "diamond"),
    ]
    traces = []
    for among, name, colour, symbol in groups:
        if len(rows := fields[among]):
            hover = [theme.plain(f"FOV {row.fov:.0f} {row.sample_id or row.patient_id}") for row in rows.itertuples()]
            marker = {"color": colour, "symbol": symbol, "size": 11 if len(fields) < 300 else 5}
            style = {"name": theme.plain(name), "text": hover, "marker": marker}
            traces.append(theme.points(rows["x"], rows["y"], customdata=list(rows["patient_id"]), **style))
    unit = fields["unit"].iloc[0] or "unit not reported"
    # Fixed margins, with room for a legend that wraps: Plotly draws a map again for each margin that it has to measure.
    margin = {"l": 64, "r": 8, "t": 28, "b": 110, "autoexpand": False}
    x_axis = theme.axis(f"x ({unit})", automargin=False)
    y_axis = theme.axis(f"y ({unit})", automargin=False, scaleanchor="x", showgrid=False)
    return theme.figure(traces, mark, height=370, margin=margin, showlegend=True, xaxis=x_axis, yaxis=y_axis)
