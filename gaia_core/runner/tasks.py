"""What the runner asks of a model at each level. Everything that differs between levels is declared here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from gaia_core.biology.results import EDITS, SIGNS
from gaia_core.biology.tables import BIOLOGY
from gaia_core.errors import InputError
from gaia_core.files.schema import Table
from gaia_core.release.model import Release
from gaia_core.runner import answers, cohorts, scoring
from gaia_core.runner.answers import Answer
from gaia_core.text import phrases
from gaia_core.tissue.tables import CRC, cohort_tables
from gaia_core.trials.tables import COHORT

LevelName = Literal["cohort", "patient", "biology"]


@dataclass(frozen=True)
class Task:
    """One level of `run`. A model answers with `predict_<name>`, and may learn with `fit_<name>`."""

    name: LevelName
    table: Table  # of the cases, or one with the same columns where `choose_table` settles it
    check: Callable[[Table, object], Answer]  # what the model returned, made plain; raises `Nonsense`
    score: scoring.Scorer
    result: str  # the column that every output has
    outcomes: tuple[str, ...]  # the columns that a fit step learns from; the first must be filled
    lesson: Callable[[Mapping[str, Any]], object]  # those columns of a row, as the fit step gets them
    blanks: tuple[str, ...] = ("prediction",)  # the columns to fill in a template
    baselines: tuple[
        str, ...
    ] = ()  # stored predictions that stay in the output, and that a fitted model may be allowed
    choose_table: cohorts.Chooser | None = None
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
    Task(
        "cohort",
        COHORT,
        answers.orr,
        scoring.orrs,
        result="predicted_orr_pct",
        outcomes=("observed_orr_pct",),
        lesson=lambda row: float(row["observed_orr_pct"]),
        baselines=(
            "prior_orr_pct",
            "prior_disease_orr_pct",
            "prior_disease_arms",
            "prior_global_orr_pct",
            "prior_global_arms",
            "cell_line_sensitivity_rank",
        ),
    ),
    Task(
        "patient",
        CRC,
        answers.gates,
        scoring.patients,
        result="universal_gene_readout_score",
        outcomes=("responder",),
        lesson=lambda row: bool(row["responder"]),
        choose_table=cohorts.choose,
        tables_in=lambda release: list(cohort_tables(release).values()),
    ),
    Task(
        "biology",
        BIOLOGY,
        answers.deltas,
        scoring.biology,
        result="ko_delta",
        outcomes=("ko_expected", "oe_expected"),
        lesson=_expected_signs,
        blanks=answers.DELTAS,
        has_genes=True,
    ),
)
TASKS: dict[str, Task] = {task.name: task for task in _DECLARED}


def task_named(level: str) -> Task:
    """The task of a level, which a program may have misspelt."""
    if level not in TASKS:
        raise InputError(f"The level is {phrases.listing(TASKS, joiner='or')}, not {level}.")
    return TASKS[level]
