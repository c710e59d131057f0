"""A model's vectors, by dataset. A fault in one dataset stays with that dataset."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd

from gaia_core.embeddings.submissions.dimensions import dimension_columns
from gaia_core.embeddings.submissions.npz import npz_lines
from gaia_core.errors import InputError, Problem
from gaia_core.files.margins import is_summary
from gaia_core.files.matrix import Line, open_sheet
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.text import phrases

_IDS = {
    "dataset_id": ("dataset_id", "datasetid", "dataset_ids", "dataset"),
    "sample_id": ("sample_id", "sampleid", "sample_ids", "sample"),
}
MAX_DATASETS = 1000
_MOST_PROBLEMS = 100  # a dataset


@dataclass(frozen=True, eq=False)
class Submission:
    """`vectors` has a frame indexed by sample for each sound dataset, and `faults` has the others."""

    name: str
    sha256: str
    vectors: dict[str, pd.DataFrame] = field(repr=False)
    faults: dict[str, list[Problem]] = field(default_factory=dict)
    keep_scale: bool = False  # only plain gene values do
    receipt: Receipt | None = None


def read_submission(source: Source) -> Submission:
    """Read CSV, TSV, Parquet or npz. Raises InputError only for what spoils the whole file."""
    columns, lines, receipt = (None, *npz_lines(source)) if source.suffix == ".npz" else _table_lines(source)
    datasets, margins = defaultdict(list), []
    for line in lines:
        if line.number and _is_margin(line):
            margins.append(line.number)
        else:
            datasets[line.ids[0]].append(line)
        if len(datasets) > MAX_DATASETS:
            raise source.error(f"names more than the limit of {MAX_DATASETS:,} datasets.", column="dataset_id")
    if not datasets:
        raise source.error("has no rows.")
    vectors, faults = {}, {}
    for dataset, own in datasets.items():
        width = Counter(_length(line.values) for line in own).most_common(1)[0][0]
        if problems := list(islice(_problems(source.name, own, width, columns), _MOST_PROBLEMS)):
            faults[dataset] = problems
        else:
            matrix = np.array([line.values[:width] for line in own], dtype=float)
            vectors[dataset] = pd.DataFrame(matrix, [line.ids[1] for line in own], copy=False)
    receipt = replace(receipt, read_as="Embeddings", rows_used=sum(map(len, vectors.values())))
    receipt = receipt.leaving_out(margins, "as a summary of other rows or a repeat of the header")
    sizes = (f"{name[:80]}: {len(frame):,} samples of {frame.shape[1]:,} numbers." for name, frame in vectors.items())
    return Submission(source.name, source.sha256, vectors, faults, receipt=receipt.detailing(*sizes))


def _table_lines(source: Source) -> tuple[list[str], Iterable[Line], Receipt]:
    """The names of the dimensions, the rows, and what was taken for what."""
    sheet = open_sheet(source, {name for names in _IDS.values() for name in names})
    folded = [fold(name) for name in sheet.header]
    found = {ours: [folded.index(name) for name in names if name in folded] for ours, names in _IDS.items()}
    if missing := [name for name, places in found.items() if not places]:
        message = f"this column is missing. The header has {phrases.listing(name[:40] for name in sheet.header)}."
        raise InputError(Problem(message, source.name, sheet.receipt.header_line, name) for name in missing)
    ids = [places[0] for places in found.values()]
    values, receipt = dimension_columns(sheet, ids)
    taken = {ours: sheet.header[index] for ours, index in zip(_IDS, ids, strict=True)}
    return [sheet.header[index] for index in values], sheet.lines(ids, values), replace(receipt, columns=taken)


def _is_margin(line: Line) -> bool:
    """A row of totals or means, or the header of a second file that was joined on."""
    dataset, sample = line.ids
    is_header = fold(dataset) in _IDS["dataset_id"] and fold(sample) in _IDS["sample_id"]
    return is_header or is_summary(sample or dataset)


def _length(values: np.ndarray) -> int:
    """A vector's length without the empty cells that pad it."""
    filled = np.flatnonzero(~np.isnan(values))
    return int(filled[-1]) + 1 if len(filled) else 0


def _problems(file: str, lines: list[Line], width: int, columns: Sequence[str] | None) -> Iterator[Problem]:
    seen: dict[str, Line] = {}
    for line in lines:
        dataset, sample = (name[:80] for name in line.ids)
        first = seen.setdefault(line.ids[1], line)
        if not dataset or not sample:
            yield Problem(
                "is empty, and every row needs one.", file, line.number, "sample_id" if dataset else "dataset_id"
            )
        elif first is not line:
            where = f"already on line {first.number}" if first.number else "given twice"
            yield Problem(f"{dataset} / {sample} is {where}.", file, line.number, "sample_id")
        elif line.fault:
            yield replace(line.fault, message=f"{dataset} / {sample}: {line.fault.message}")
        elif fault := _vector_fault(line.values, width):
            column = columns[fault[0]] if columns else f"dimension {fault[0] + 1}"
            yield Problem(f"{dataset} / {sample} {fault[1]}.", file, line.number, column)


def _vector_fault(values: np.ndarray, width: int) -> tuple[int, str] | None:
    """The place of the first wrong number in a vector, and what is wrong with it."""
    length = _length(values)
    if not length:
        return 0, "has no numbers: its vector is empty or NaN"
    if len(wrong := np.flatnonzero(~np.isfinite(values[:length]))):
        return int(wrong[0]), "is empty or NaN here" if np.isnan(values[wrong[0]]) else "is infinite here"
    if length < width:
        return length, f"is empty or NaN from here on, while most vectors of its dataset have {width:,} numbers"
    if length > width:
        return width, f"has {length:,} numbers, while most vectors of its dataset have {width:,}"
    return None
