"""The worked example of the priors page. Its numbers live in the URL."""

import math

import pandas as pd
import streamlit as st

from gaia_core.priors import charts
from gaia_core.priors.formula import WorkedExample, work_through
from gaia_core.text import phrases
from gaia_core.ui.widgets import params, plots, show

MEANS = {("A", "1"): (1.2, 2.0), ("A", "2"): (2.6, 3.0), ("B", "1"): (0.8, 1.0), ("B", "2"): (2.9, None)}
TISSUE = 1.5
HIGHEST = 10.0  # log(1 + 10,000) is 9.2


def _number(label: str, name: str, default: float | None) -> float | None:
    return params.number(label, name, 0, HIGHEST, default, optional=True, step=0.1, placeholder="No cells")


def _means() -> pd.DataFrame:
    rows = []
    for (line, plate), (treated, vehicle) in MEANS.items():
        with st.container(horizontal=True, wrap=False):
            place, name = f"Line {line}, plate {plate}", f"{line.lower()}{plate}"
            entered = (
                _number(f"{place}: treated", f"treated_{name}", treated),
                _number(f"{place}: vehicle", f"vehicle_{name}", vehicle),
            )
        rows.append((line, plate, *entered))
    return pd.DataFrame(rows, columns=["cell_line", "plate", "treated", "vehicle"])


def _left_out(worked: WorkedExample) -> str:
    sentences = [
        f"Line {row.cell_line} has no {'treated' if pd.isna(row.treated) else 'vehicle'} cells on plate {row.plate}, "
        "so that group is left out."
        for row in worked.groups[worked.groups["difference"].isna()].itertuples()
    ]
    if sentences:
        sentences.append("Another plate's cells would bring in the difference between plates.")
    return " ".join(sentences)


def _value(number: float, *, sign: bool = True) -> str:
    return "undefined" if math.isnan(number) else phrases.number(number, 2, sign=sign)


@st.fragment
def worked_example() -> None:
    """A fragment, so that changing a number redraws nothing else."""
    headline = st.container()
    left, right = st.columns([10, 10], gap="medium")
    with right:
        worked = work_through(_means())
        tissue = _number("A tissue cell, before the prior", "tissue", TISSUE)
    with headline:
        used = phrases.count(worked.groups["difference"].count(), "matched group")
        after = math.nan if tissue is None else worked.added_to(tissue)
        show.figures(
            ("Prior", _value(worked.prior), f"{used} on {phrases.count(worked.lines.count(), 'line')}"),
            ("Without matching", _value(worked.unmatched), "all treated minus all vehicle groups"),
            ("The tissue cell, after", _value(after, sign=False), "cells not chosen stay as they are"),
        )
    with left:
        plots.plot(charts.steps(worked), "steps", "Each plate's difference, each line's mean, and the prior")
        show.note(_left_out(worked))
