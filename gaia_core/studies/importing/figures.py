"""The figures that a paper reports about a study, from a table of `claim, value` and optionally `n`."""

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.files.grid import Grid
from gaia_core.files.reader import parse_grid
from gaia_core.files.schema import Table
from gaia_core.release.declaring import optional, required
from gaia_core.release.model import Release
from gaia_core.release.reported import Reported
from gaia_core.studies.ids import figure_of
from gaia_core.studies.patients import patients_of
from gaia_core.text import phrases

FIGURES = Table(
    "reported",
    "Reported figures",
    ("claim",),
    (
        required("claim", "Claim", "id", "Such as ici.model.auc, or ici.model.auc@site:Leeds.", "claim_id", "id"),
        required("value", "Value", "text", "The figure as printed, since its digits set the precision.", "reported"),
        optional("n", "n", "count", "The number of patients that it was reported on."),
    ),
)


def reported_figures(grid: Grid, release: Release) -> dict[str, Reported]:
    """Each figure by its claim id, in the id's one spelling. Every fault is named by line and column."""
    data = parse_grid(grid, FIGURES)
    rows = data.frame.reindex(columns=["claim", "value", "n"]).assign(line=data.places["line"])
    figures: dict[str, Reported] = {}
    problems = []
    for claim, value, n, line in rows.itertuples(index=False):
        column = "claim"
        try:
            id = _known_id(release, claim)
            if id in figures:
                raise ValueError(f"{id} is already given above.")
            column = "value"
            figures[id] = Reported(value, None if pd.isna(n) else int(n))
        except ValueError as error:
            problems.append(Problem(str(error), grid.file, line, data.headers[column]))
    if problems:
        raise InputError(problems)
    return figures


def _known_id(release: Release, claim: str) -> str:
    figure = figure_of(release, claim)
    if figure.group and figure.value not in (known := patients_of(release, figure.study).subgroups[figure.group]):
        raise ValueError(f"no patient's {figure.group} is {figure.value}. It holds {phrases.listing(known, 12)}.")
    return figure.id
