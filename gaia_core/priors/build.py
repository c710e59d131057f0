"""Drug priors from .h5ad files of treated and vehicle cells."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.asking import Answers
from gaia_core.parallel import run_all
from gaia_core.priors.census import CellSelection, FileSurvey, census, conditions_from_mapping, survey
from gaia_core.priors.genes import positions
from gaia_core.priors.plan import Plan, left_out, make_plan
from gaia_core.priors.pooling import settled_plates, settled_selection, watched_columns
from gaia_core.priors.sums import CellRange, sum_range
from gaia_core.priors.table import DrugPriors, log_scale
from gaia_core.text import phrases

MAX_SUMS = 1_000_000_000  # (priors + vehicle groups) × genes, at 8 bytes each


def build_priors(
    files: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    drug_column: str = "drug",
    cell_line_column: str = "cell_line",
    plate_column: str = "plate",
    dose_column: str | None = None,
    gene_column: str | None = None,
    vehicle: str = "DMSO_TF",
    layer: str | None = None,
    target_sum: float = 10_000,
    scale: str | None = None,
    only: Sequence[str] = (),
    where: Mapping[str, object] | None = None,
    min_cells: int | None = None,
    answers: Mapping[str, object] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> DrugPriors:
    """For each drug and gene, the mean over lines of the mean over plates of (treated mean − vehicle mean).

    The vehicle mean is of the same line and plate; a group without one is left out and reported. Raw counts, in X
    or in `layer` (which can be "raw/X"), become log(1 + counts per `target_sum`). If the values are normalised already,
    `scale` names their scale and they are used as they are. `where` keeps the cells that have a value, or one of a
    list of values, in each of some obs columns. A drug's prior has the genes that are in every file it draws on,
    because a gene that was not measured is not a zero. `progress` is called with cells done and cells in all.

    A group with fewer than `min_cells` treated or vehicle cells is left out: by default 10, or a quarter of the largest
    treated group if that is fewer. Doses or times that would be pooled raise a `Question`, which `answers` settles.

        build_priors("plate1.h5ad", dose_column="drugname_drugconc", where={"pass_filter": "full"})
    """
    paths = _paths([files] if isinstance(files, str | os.PathLike) else files)
    roles = {"drug": drug_column, "cell_line": cell_line_column, "plate": plate_column}
    if dose_column:
        roles["dose"] = dose_column
    selection = CellSelection(roles, vehicle, conditions_from_mapping(where))
    scale = " ".join((scale or "").split())
    if not 0 < target_sum < math.inf:
        raise InputError(f"The target sum must be a number above zero, not {target_sum:g}.")
    report, only = progress or (lambda *_: None), [only] if isinstance(only, str) else only
    selection = replace(selection, watched=watched_columns(paths, layer, selection))
    surveys = []
    for path in paths:
        report(0, 1)
        surveys.append(survey(path, layer, selection, gene_column))
    simulated, columns = _simulated(surveys), selection.columns
    counts, filtered = _settled_census(surveys, selection, only, Answers.of(answers))
    plan = make_plan(counts, vehicle, only, min_cells)
    genes, places = _gene_places(surveys, plan)

    work = [
        (file, CellRange(surveyed.path, layer, columns, start, stop, routes, None if scale else target_sum))
        for file, surveyed in enumerate(surveys)
        if (routes := plan.routes_in(file))
        for start, stop in surveyed.spans
    ]
    sums, empty = np.zeros((plan.sums, len(genes))), 0
    done, total = 0, sum(span.stop - span.start for _, span in work)
    report(done, total)
    parts = run_all(sum_range, [span for _, span in work], jobs=jobs, scheduler=scheduler)
    for (file, span), part in zip(work, parts, strict=True):
        for row, values in zip(part.rows, part.values, strict=True):
            sums[row, places[file]] += values
        empty, done = empty + part.empty_cells, done + span.stop - span.start
        report(done, total)

    deltas = pd.DataFrame(_differences(sums, plan, places), plan.priors, genes, copy=False)
    notices = (
        *filtered,
        *left_out(plan.groups, plan.min_cells),
        *_cell_notices(counts, empty),
        *_gene_notices(genes, places),
    )
    receipts = tuple(surveyed.receipt for surveyed in surveys)
    return DrugPriors(deltas, plan.groups, scale or log_scale(target_sum), simulated, notices, receipts)


def _paths(files: Sequence[str | os.PathLike[str]]) -> list[Path]:
    """Absolute, since a cluster's workers have working directories of their own."""
    paths = [Path(file).resolve() for file in files]
    if not paths:
        raise InputError("There are no files to build priors from.")
    if twice := [path for at, path in enumerate(paths) if path in paths[:at]]:
        raise InputError(Problem("is given twice, which would count its cells twice.", twice[0].name))
    return paths


def _settled_census(
    surveys: list[FileSurvey], selection: CellSelection, only: Sequence[str], answers: Answers
) -> tuple[pd.DataFrame, list[str]]:
    """The census once no question is left about the drugs that are built, and what it left out."""
    columns, place = selection.columns, surveys[0].path.name if len(surveys) == 1 else ""
    while True:
        counts, filtered = census(surveys, selection, columns)
        wanted = (
            counts[counts["drug"].str.casefold().isin([drug.strip().casefold() for drug in only])] if only else counts
        )
        if (settled := settled_selection(wanted, selection, answers, place)) == selection:
            return settled_plates(counts, answers), filtered
        selection = settled


def _simulated(surveys: Sequence[FileSurvey]) -> bool:
    marked = [surveyed for surveyed in surveys if surveyed.simulated]
    if 0 < len(marked) < len(surveys):
        raise InputError(Problem("is simulated, and is never mixed with real cells.", marked[0].path.name))
    return bool(marked)


def _gene_places(surveys: Sequence[FileSurvey], plan: Plan) -> tuple[pd.Index, list[np.ndarray]]:
    """Every file's genes in one list, and where in it each file's columns belong. A gene keeps its first spelling."""
    genes, places = pd.Index([], dtype=object), []
    for surveyed in surveys:
        file_genes = pd.Index(surveyed.genes)
        place = positions(genes, file_genes)
        is_new = place < 0
        place[is_new] = np.arange(is_new.sum()) + len(genes)
        genes = genes.append(file_genes[is_new])
        places.append(place)
    if plan.sums * len(genes) > MAX_SUMS:
        raise InputError(
            f"{plan.sums:,} priors and vehicle groups of {len(genes):,} genes are over the limit of "
            f"{MAX_SUMS:,} sums. Build some of the drugs at a time, with {setting('only')}."
        )
    for files in {tuple(files) for _, _, files in plan.terms()}:
        if not set.intersection(*(set(places[file].tolist()) for file in files)):
            samples = phrases.listing(f"{surveys[file].path.name} has {surveys[file].genes[0]}" for file in files)
            raise InputError(f"The files share no gene name: {samples}. {setting('gene_column')} chooses the names.")
    return genes.rename("gene"), places


def _differences(sums: np.ndarray, plan: Plan, places: list[np.ndarray]) -> np.ndarray:
    """Take each prior's vehicle means from its treated sum, in place."""
    for row, groups, files in plan.terms():
        for vehicle_row, share in zip(groups["vehicle_row"], groups["share"], strict=True):
            sums[row] -= share * sums[vehicle_row]
        measured_in = np.bincount(np.concatenate([places[file] for file in files]), minlength=sums.shape[1])
        sums[row, measured_in < len(files)] = np.nan
    return sums[: len(plan.priors)]


def _cell_notices(counts: pd.DataFrame, empty: int) -> Iterator[str]:
    if unlabelled := counts.loc[~counts["is_labelled"], "cells"].sum():
        yield f"Left out {phrases.count(unlabelled, 'cell')} with a missing label."
    if empty:
        yield f"Kept {phrases.count(empty, 'cell')} with no counts, as zero for every gene."
    files = counts[counts["is_labelled"]].groupby("plate")["file"].nunique()
    if len(spread := files.index[files > 1]):
        yield f"These plates have cells in several files: {phrases.listing(spread)}."


def _gene_notices(genes: pd.Index, places: list[np.ndarray]) -> Iterator[str]:
    partial = genes[np.bincount(np.concatenate(places)) < len(places)]
    if len(partial):
        yield (
            f"Not every file has {phrases.count(len(partial), 'gene')}: {phrases.listing(partial)}. A prior keeps the "
            "genes of all the files it draws on, and a cell's total is over its own file's genes."
        )
