"""The first pass, over labels only: which cells there are, in which files, and which of them `--where` keeps."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.cells import is_missing
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.priors import doses
from gaia_core.priors.formula import LABELS
from gaia_core.priors.h5ad import CellLabels, open_cells
from gaia_core.text import phrases

SPAN_CELLS = 100_000
MAX_GROUPS = 1_000_000
Conditions = dict[str, list[str]]  # a cell is kept if, in every column, it has one of the values


@dataclass(frozen=True)
class CellSelection:
    """The columns of `obs` that a build reads, and the cells that it keeps."""

    roles: dict[str, str]  # by drug, cell_line, plate and perhaps dose
    vehicle: str
    conditions: Conditions
    watched: tuple[str, ...] = ()  # columns with no role, which may hold doses or times that would be pooled

    @property
    def columns(self) -> tuple[str, ...]:
        """In the order of a cell's `Labels`."""
        return tuple(dict.fromkeys([*self.roles.values(), *self.conditions, *self.watched]))


@dataclass(frozen=True)
class FileSurvey:
    """What one file holds. Its `spans` do not depend on the number of workers, so neither does the result."""

    path: Path
    genes: list[str]
    spans: list[tuple[int, int]]
    counts: Counter[CellLabels]
    simulated: bool
    receipt: Receipt


def watched_name(column: str) -> str:
    """What a watched column of `obs` is called in the census."""
    return f"obs.{column}"


def survey(path: Path, layer: str | None, selection: CellSelection, gene_column: str | None) -> FileSurvey:
    """Count a file's cells by their labels."""
    with open_cells(path, layer, selection.watched) as file:
        cells = file.shape[0]
        if 0 in file.shape:
            raise file.error("has no cells or no genes.")
        genes, counts, spans = file.genes(gene_column), Counter[CellLabels](), []
        for start in range(0, cells, SPAN_CELLS):
            spans.append((start, min(start + SPAN_CELLS, cells)))
            index, groups = file.groups(selection.columns, *spans[-1])
            for labels, count in zip(groups, np.bincount(index).tolist(), strict=True):
                counts[labels] += count
            if len(counts) > MAX_GROUPS:
                raise file.error(f"has more than the limit of {MAX_GROUPS:,} groups. Does a column hold cell ids?")
        receipt = Receipt(
            path.name,
            read_as=f"{phrases.count(cells, 'cell')} and {phrases.count(len(genes), 'gene')} in {file.place}",
            columns=selection.roles,
            other_columns=tuple(name for name in file.obs_columns if fold(name) not in map(fold, selection.columns)),
            details=(f"genes are named by {gene_column or 'the index'} of var, such as {genes[0]}.",),
        )
        return FileSurvey(path, genes, [(0, cells)] if file.by_gene else spans, counts, file.simulated, receipt)


def census(
    surveys: list[FileSurvey], selection: CellSelection, columns: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """One row for each file and label combination that is kept, under the names of `LABELS`, and what was left out.

    Drugs and lines that differ only in case are one. Vehicle cells are pooled over doses, as they have none.
    `columns` are those that the files were surveyed by.
    """
    counted = [(file, *item) for file, surveyed in enumerate(surveys) for item in surveyed.counts.items()]
    rows = pd.DataFrame(counted, columns=["file", "labels", "cells"])
    obs = pd.DataFrame(rows["labels"].tolist(), columns=columns)
    rows["is_vehicle"] = obs[selection.roles["drug"]].str.casefold() == selection.vehicle.strip().casefold()
    rows["dose"] = ""
    for role, column in selection.roles.items():
        missing = [label for label in obs[column].unique() if is_missing(label, "group")]
        rows[role] = obs[column].mask(obs[column].isin(missing), "")
    rows["drug"] = rows["drug"].mask(rows["is_vehicle"], obs[selection.roles["drug"]])  # which may well be "-"
    for name in ("drug", "cell_line"):
        rows[name] = rows.groupby(rows[name].str.casefold())[name].transform("min")
    rows["dose"] = rows["dose"].map(doses.dose_text).mask(rows["is_vehicle"], "")
    needed = rows[list(selection.roles)].drop(columns="dose", errors="ignore")
    lacks_dose = (rows["dose"] == "") & ~rows["is_vehicle"] & ("dose" in selection.roles)
    rows["is_labelled"] = (needed != "").all(axis=1) & ~lacks_dose
    kept, notices = _filtered(rows, obs, selection)
    kept = kept.assign(**{watched_name(column): obs[column] for column in selection.watched})
    return kept.sort_values(LABELS, ignore_index=True), [*notices, *_hints(surveys)]


def _filtered(rows: pd.DataFrame, obs: pd.DataFrame, selection: CellSelection) -> tuple[pd.DataFrame, list[str]]:
    """A condition on the drug or the dose chooses among treated cells only, since every choice needs the vehicle."""
    kept, notices = pd.Series(True, rows.index), []
    for column, values in selection.conditions.items():
        passes = _has_value(obs[column], column, values)
        is_treatment = column in (selection.roles["drug"], selection.roles.get("dose"))
        if is_treatment or obs[column].map(doses.names_its_drug).any():
            passes |= rows["is_vehicle"]
        if dropped := rows.loc[kept & ~passes, "cells"].sum():
            chosen = phrases.listing(values, joiner="or")
            notices.append(f"Left out {phrases.count(dropped, 'cell')} whose {column} is not {chosen}.")
        kept &= passes
        if rows["is_vehicle"].any() and not rows.loc[kept, "is_vehicle"].any():
            advice = f"If it is the dose, name it with {setting('dose_column')} too, and the vehicle is kept."
            raise InputError(f"The condition on {column} leaves no vehicle cells. {advice}")
    return rows[kept], notices


def _hints(surveys: list[FileSurvey]) -> Iterator[str]:
    if any("pass_filter" in surveyed.receipt.other_columns for surveyed in surveys):  # as in Tahoe-100M
        best = setting("where", {"pass_filter": "full"})
        yield f"Cells are kept whatever their pass_filter. {best} keeps the best."


def conditions_from_mapping(where: Mapping[str, object] | None) -> Conditions:
    """From a program's `{"pass_filter": "full", "phase": ["G1", "S"]}`."""
    if where is not None and not isinstance(where, Mapping):
        raise InputError('where takes a dict of columns and values, such as {"pass_filter": "full"}.')
    return {column: [str(value).strip() for value in _listed(values)] for column, values in (where or {}).items()}


def conditions_from_flags(flags: Iterable[str]) -> Conditions:
    """From the command line's `COLUMN=VALUE`, of which several may name one column."""
    by_column: Conditions = {}
    for flag in flags:
        column, sign, value = flag.partition("=")
        if not sign or not column.strip() or column.endswith(("!", "<", ">")) or value.startswith("="):
            raise InputError(f"--where takes COLUMN=VALUE, such as pass_filter=full, and not {flag}.")
        by_column.setdefault(column.strip(), []).append(value)
    return by_column


def _has_value(labels: pd.Series, column: str, values: Collection[str]) -> pd.Series:
    """Whether each label is one of the values. A value that no cell has is a slip of the pen, and an error."""
    present, chosen = list(labels.unique()), []
    for value in values:
        if not (matches := [value] if value in present else doses.matching(present, value)):
            shown = dict.fromkeys(doses.in_words(label) for label in sorted(present) if label)
            message = f"no cell has the value “{value}”. Its values are: {phrases.listing(shown, 12) or 'none'}."
            raise InputError(Problem(message, column=column))
        chosen += matches
    return labels.isin(chosen)


def _listed(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
