"""Cells that a prior would pool though they may not belong together: doses, times, and plates of one name."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gaia_core.errors import Option, Problem, Question, setting
from gaia_core.files.asking import Answers
from gaia_core.files.cells import is_missing
from gaia_core.files.schema import fold, says
from gaia_core.priors import doses
from gaia_core.priors.census import SPAN_CELLS, CellSelection, watched_name
from gaia_core.priors.formula import CONTROL, TREATMENT
from gaia_core.priors.h5ad import open_cells
from gaia_core.text import phrases

_DOSE = "doses?|dosage|dosing|[a-z]*conc|concentrations?|[numμ]_?m|[numμ]g_?ml|molarity"
_TIME = "time|time_?point|hours?|hrs?|days?|duration|exposure"
_MOST_OFFERED = 12  # values of a column
_MOST_VALUES = 50  # or a tenth of the cells; a column with more measures each cell, as a pseudotime does


def watched_columns(paths: Iterable[Path], layer: str | None, selection: CellSelection) -> tuple[str, ...]:
    """The columns of `obs` that have no role, and are named as a dose or a time of treatment is."""
    watched, taken = [], set(map(fold, selection.columns))
    for path in paths:
        with open_cells(path, layer) as file:
            cells = min(file.shape[0], SPAN_CELLS)
            named = (name for name in file.obs_columns if says(name, f"{_DOSE}|{_TIME}") and fold(name) not in taken)
            watched += [
                name for name in named if len(file.groups([name], 0, cells)[1]) <= max(_MOST_VALUES, cells / 10)
            ]
    return tuple(dict.fromkeys(watched))


def settled_selection(counts: pd.DataFrame, selection: CellSelection, answers: Answers, file: str) -> CellSelection:
    """The selection as the first answer changes it, or else as it is. Asks if a drug has several doses or times."""
    treated = counts[counts["is_labelled"] & ~counts["is_vehicle"]]
    for column in selection.watched:
        labels = treated[watched_name(column)].map(doses.dose_text)
        rows = treated.assign(value=labels)[~labels.map(is_missing).astype(bool)]
        several = (values for values in rows.groupby(TREATMENT)["value"].unique().items() if len(values[1]) > 1)
        if (first := next(several, None)) is None:
            continue
        (drug, _), values = first
        shown = sorted(set(map(doses.in_words, values)))
        options = [Option("pool", "Average them into one prior.")]
        if can_part := "dose" not in selection.roles and says(column, _DOSE):
            options.append(Option("apart", "Make a prior for each dose.", setting("dose_column", column)))
        else:
            options += [
                Option(one, f"Use only {one}.", setting("where", {column: one})) for one in shown[:_MOST_OFFERED]
            ]
        cause = Problem(
            f"{drug} has cells at {phrases.listing(shown)}, which one prior would pool.", file, column=column
        )
        if (answer := answers.to(Question(cause, f"{column}:values", options))) != "pool":
            rest = replace(selection, watched=tuple(name for name in selection.watched if name != column))
            if can_part:
                return replace(rest, roles=selection.roles | {"dose": column})
            return replace(rest, conditions=selection.conditions | {column: [answer]})
    return selection


def settled_plates(counts: pd.DataFrame, answers: Answers) -> pd.DataFrame:
    """The census, with plates named by their file if the files are separate experiments.

    That is asked only where files share a plate's name and no drug on it, and each has vehicle cells of its own there.
    """
    labelled = counts[counts["is_labelled"]]
    vehicles, treated = (labelled[labelled["is_vehicle"] == flag] for flag in (True, False))
    matched = treated.merge(vehicles[[*CONTROL, "file"]].drop_duplicates())
    shared = matched[matched.groupby(CONTROL)["file"].transform("nunique") > 1]
    files_of_a_drug = treated.groupby(["plate", "drug"])["file"].nunique().groupby("plate").max()
    if not len(plates := [plate for plate in shared["plate"].unique() if files_of_a_drug[plate] == 1]):
        return counts
    cause = f"Several files have a plate {phrases.listing(plates)}, each with its own drugs and vehicle cells."
    options = [
        Option("same", "A name means one plate in every file, so its vehicle cells are pooled."),
        Option("apart", "The files are separate experiments."),
    ]
    if answers.to(Question(Problem(cause), "plates", options)) == "same":
        return counts
    return counts.assign(plate=counts["plate"] + counts["file"].map(lambda file: f" of file {file + 1}"))
