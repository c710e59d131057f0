"""What the runner asks of a model at each level. Everything that differs between levels is declared here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from gaia_core.biology.results import EDITS, SIGNS
from gaia_core.biology.tables import BIOLOGY
from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.grid import Grid
from gaia_core.files.schema import Table, fold
from gaia_core.files.source import Source
from gaia_core.release.model import Release
from gaia_core.runner import outputs, scoring
from gaia_core.runner.outputs import ModelOutput
from gaia_core.text import phrases
from gaia_core.tissue.tables import COHORT_NAMES, CRC, cohort_id, cohort_table, cohort_tables
from gaia_core.trials.tables import COHORT

TableChooser = Callable[[Grid, str | None, Path], tuple[Table, dict[str, str]]]
LevelName = Literal["cohort", "patient", "biology"]


def _choose_cohort(grid: Grid, asked: str | None, output: Path) -> tuple[Table, dict[str, str]]:
    """The cohort's table, and the columns that the output needs to be known as that cohort.

    The first of these to name one cohort settles it: `asked`; one of Gaia's cohorts in a `cohort` column; the name of
    the cases or of the output; any other value of that column, which may be only a part of a cohort, such as an arm.
    """
    headers = [header for header in grid.cells if fold(header) == "cohort"]
    values = {fold(cell) for header in headers for cell in pd.unique(grid.cells[header])} - {""}
    known = _known_in(values)
    if asked is not None and not fold(asked):
        raise InputError(f"“{asked}” is not a cohort's id, such as crc, cscc or melanoma.")
    clues = [{fold(asked)} if asked else set(), known, _in_name(Source(grid.file, b"").stem), _in_name(output.stem)]
    cohorts = next(filter(None, [*clues, values]), set[str]())
    stated = known or (values if cohorts <= values else set())
    if len(stated) > 1:
        message = f"a run scores one cohort, and this names {phrases.listing(sorted(stated))}."
        raise InputError(Problem(message, grid.file, column=headers[0]))
    if len(cohorts) != 1:
        message = f"could be the patients of any cohort. Say which, as with {setting('cohort', 'crc')}."
        raise InputError(Problem(message, grid.file))
    (cohort,) = cohorts
    table = cohort_table(cohort)
    if known and known != _known_in(cohorts):
        message = f"a run scores one cohort, and this names another than {cohort}."
        raise InputError(Problem(message, grid.file, column=headers[0]))
    written = values if headers else cohorts
    if (_known_in(written) or written) != cohorts and fold(output.stem) != table.name:
        message = f"does not plainly say {cohort}, so the output needs the name {table.file} to be recognised."
        raise InputError(Problem(message, grid.file, column="cohort"))
    return table, {} if headers else {"cohort": cohort}


def _in_name(stem: str) -> set[str]:
    return {named} if (named := cohort_id(fold(stem))) else _known_in([fold(stem)])


def _known_in(texts: Iterable[str]) -> set[str]:
    """Those of Gaia's cohorts that are a word of any of these folded texts."""
    return {word for text in texts for word in text.split("_") if word in COHORT_NAMES}


@dataclass(frozen=True)
class RunLevel:
    """One level of `run`. A model answers with `predict_<name>`, and may learn with `fit_<name>`."""

    name: LevelName
    table: Table  # of the cases, or one with the same columns where `choose_table` settles it
    check: Callable[[Table, object], ModelOutput]  # what the model returned, made plain; raises `Nonsense`
    score: scoring.Scorer
    result: str  # the column that every output has
    outcomes: tuple[str, ...]  # the columns that a fit step learns from; the first must be filled
    training_target: Callable[[Mapping[str, Any]], object]  # those columns of a row, as the fit step gets them
    blanks: tuple[str, ...] = ("prediction",)  # the columns to fill in a template
    baselines: tuple[
        str, ...
    ] = ()  # stored predictions that stay in the output, and that a fitted model may be allowed
    choose_table: TableChooser | None = None
    tables_in: Callable[[Release], list[Table]] | None = None  # where a release can have several
    has_genes: bool = False  # whether an answer can be a change for each gene

    @property
    def predict(self) -> str:
        return f"predict_{self.name}"

    @property
    def fit(self) -> str:
        return f"fit_{self.name}"

    def tables(self, release: Release) -> list[Table]:
        """The release's tables that can serve as cases."""
        tables = self.tables_in(release) if self.tables_in else [self.table]
        return [table for table in tables if release.has(table)]


def _expected_signs(row: Mapping[str, Any]) -> dict[str, float]:
    expected = {edit: row.get(f"{edit}_expected") for edit in EDITS}
    return {f"{edit}_delta": float(SIGNS[way]) for edit, way in expected.items() if pd.notna(way) and way}


_DECLARED = (
    RunLevel(
        "cohort",
        COHORT,
        outputs.checked_orr,
        scoring.orrs,
        result="predicted_orr_pct",
        outcomes=("observed_orr_pct",),
        training_target=lambda row: float(row["observed_orr_pct"]),
        baselines=(
            "prior_orr_pct",
            "prior_disease_orr_pct",
            "prior_disease_arms",
            "prior_global_orr_pct",
            "prior_global_arms",
            "cell_line_sensitivity_rank",
        ),
    ),
    RunLevel(
        "patient",
        CRC,
        outputs.checked_gates,
        scoring.patients,
        result="universal_gene_readout_score",
        outcomes=("responder",),
        training_target=lambda row: bool(row["responder"]),
        choose_table=_choose_cohort,
        tables_in=lambda release: list(cohort_tables(release).values()),
    ),
    RunLevel(
        "biology",
        BIOLOGY,
        outputs.checked_deltas,
        scoring.biology,
        result="ko_delta",
        outcomes=("ko_expected", "oe_expected"),
        training_target=_expected_signs,
        blanks=outputs.DELTAS,
        has_genes=True,
    ),
)
LEVELS: dict[str, RunLevel] = {task.name: task for task in _DECLARED}


def level_named(level: str) -> RunLevel:
    """The task of a level, which a program may have misspelt."""
    if level not in LEVELS:
        raise InputError(f"The level is {phrases.listing(LEVELS, joiner='or')}, not {level}.")
    return LEVELS[level]
