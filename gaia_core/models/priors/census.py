"""The first pass, over labels only: which cells there are, and in which files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.models.priors.h5ad import Labels, open_cells
from gaia_core.models.priors.shares import LABELS
from gaia_core.models.priors.table import dose_text

SPAN_CELLS = 100_000
MAX_GROUPS = 1_000_000


@dataclass(frozen=True)
class Survey:
    """What one file holds. Its `spans` do not depend on the number of workers, so neither does the result."""

    path: Path
    genes: list[str]
    spans: list[tuple[int, int]]
    counts: Counter[Labels]
    simulated: bool


def survey(path: Path, layer: str | None, columns: Sequence[str], gene_column: str | None) -> Survey:
    """Count a file's cells by their labels."""
    with open_cells(path, layer) as file:
        cells = file.shape[0]
        if 0 in file.shape:
            raise file.error("has no cells or no genes.")
        genes, counts, spans = file.genes(gene_column), Counter[Labels](), []
        for start in range(0, cells, SPAN_CELLS):
            spans.append((start, min(start + SPAN_CELLS, cells)))
            index, groups = file.groups(columns, *spans[-1])
            for labels, count in zip(groups, np.bincount(index).tolist(), strict=True):
                counts[labels] += count
            if len(counts) > MAX_GROUPS:
                raise file.error(f"has more than the limit of {MAX_GROUPS:,} groups. Does a column hold cell ids?")
        return Survey(path, genes, [(0, cells)] if file.by_gene else spans, counts, file.simulated)


def census(surveys: Sequence[Survey], vehicle: str) -> pd.DataFrame:
    """One row for each file and label combination, under the names of `LABELS`.

    Drugs and lines that differ only in case are one. Vehicle cells are pooled over doses, as they have none.
    """
    rows = pd.DataFrame(
        [
            (file, labels, *labels[:3], "".join(labels[3:]), count)
            for file, found in enumerate(surveys)
            for labels, count in found.counts.items()
        ],
        columns=["file", "labels", "drug", "cell_line", "plate", "dose", "cells"],
    )
    for name in ("drug", "cell_line"):
        rows[name] = rows.groupby(rows[name].str.casefold())[name].transform("min")
    rows["is_vehicle"] = rows["drug"].str.casefold() == vehicle.strip().casefold()
    rows["is_labelled"] = [
        all(labels[:3] if is_vehicle else labels)
        for labels, is_vehicle in zip(rows["labels"], rows["is_vehicle"], strict=True)
    ]
    rows["dose"] = rows["dose"].map(dose_text).mask(rows["is_vehicle"], "")
    return rows.sort_values(LABELS, ignore_index=True)
