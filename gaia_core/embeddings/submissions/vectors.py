"""A model's vectors, by dataset, from a table or an npz file. A fault in one dataset stays with that dataset."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd

from gaia_core.embeddings.suite.annotations import is_annotation, may_count_rows
from gaia_core.errors import InputError, Option, Problem, Question
from gaia_core.files import matrix
from gaia_core.files.asking import Answers
from gaia_core.files.margins import is_summary
from gaia_core.files.matrix import Line, open_sheet
from gaia_core.files.npz import open_arrays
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
_ARRAY_NAMES = {
    "dataset_id": ("dataset_ids", "dataset_id"),
    "sample_id": ("sample_ids", "sample_id", "ids"),
    "vectors": ("embeddings", "embedding", "emb", "X"),
}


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
    columns, lines, receipt = (None, *_npz_lines(source)) if source.suffix == ".npz" else _table_lines(source)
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
    for dataset, dataset_lines in datasets.items():
        width = Counter(_length(line.values) for line in dataset_lines).most_common(1)[0][0]
        if problems := list(islice(_problems(source.name, dataset_lines, width, columns), _MOST_PROBLEMS)):
            faults[dataset] = problems
        else:
            matrix = np.array([line.values[:width] for line in dataset_lines], dtype=float)
            vectors[dataset] = pd.DataFrame(matrix, [line.ids[1] for line in dataset_lines], copy=False)
    receipt = replace(receipt, read_as="Embeddings", rows_used=sum(map(len, vectors.values())))
    receipt = receipt.leaving_out(margins, "as a summary of other rows or a repeat of the header")
    sizes = (f"{name[:80]}: {len(frame):,} samples of {frame.shape[1]:,} numbers." for name, frame in vectors.items())
    return Submission(source.name, source.sha256, vectors, faults, receipt=receipt.detailing(*sizes))


def _table_lines(source: Source) -> tuple[list[str], Iterable[Line], Receipt]:
    """The names of the dimensions, the rows, and what was taken for what."""
    sheet = open_sheet(source, {name for names in _IDS.values() for name in names})
    folded = [fold(name) for name in sheet.header]
    candidates = {ours: [folded.index(name) for name in names if name in folded] for ours, names in _IDS.items()}
    if missing := [name for name, places in candidates.items() if not places]:
        message = f"this column is missing. The header has {phrases.listing(name[:40] for name in sheet.header)}."
        raise InputError(Problem(message, source.name, sheet.receipt.header_line, name) for name in missing)
    ids = [places[0] for places in candidates.values()]
    values, receipt = _dimension_columns(sheet, ids, source.answers)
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


def _dimension_columns(sheet: matrix.Sheet, ids: Sequence[int], answers: Answers) -> tuple[list[int], Receipt]:
    """The places of the dimensions, and the sheet's receipt with the columns that were left out.

    Beside numbered dimensions, such as e0 to e31, another column of numbers could be either, and is asked about.
    """
    header, receipt = sheet.header, sheet.receipt
    others = [index for index in range(len(header)) if index not in ids]
    numbered = _in_a_series({index: header[index] for index in others if not is_annotation(header[index])})
    row_numbers, annotation, taken = [], [], []
    for index in others:
        name = header[index]
        if index in numbered:
            taken.append(index)
        elif index < min(ids) and may_count_rows(name):
            row_numbers.append(index)
        elif not name and not any(sheet.head(index)):
            continue
        elif not name or is_annotation(name) or matrix.is_text(sheet.head(index)):
            annotation.append(index)
        else:
            taken.append(index)

    if not taken:
        message = "has no named columns of numbers after dataset_id and sample_id."
        raise InputError(Problem(message, receipt.place, receipt.header_line))
    if len(taken) / 2 < len(numbered) < len(taken):
        strays = [index for index in taken if index not in numbered]
        answer, receipt = answers.settle(_dimension_question(header, sorted(numbered), strays, receipt), receipt)
        if answer == "annotation":
            taken, annotation = sorted(numbered), sorted([*annotation, *strays])
    names = [header[index] for index in taken]
    receipt = replace(receipt, other_columns=tuple(_shown(header, index) for index in (*row_numbers, *annotation)))
    receipt = receipt.detailing(f"{phrases.count(len(names), 'dimension')}, from {names[0]} to {names[-1]}.")
    if annotation:
        listed = phrases.listing(_shown(header, index) for index in annotation)
        receipt = receipt.noting(f"left out as ids, labels or annotation, which are no dimensions: {listed}.")
    return taken, receipt


def _in_a_series(names: dict[int, str]) -> set[int]:
    """The places of names that share a stem and count up from 0 or 1, perhaps with gaps."""
    stems: dict[str, dict[int, int]] = defaultdict(dict)
    for index, name in names.items():
        stem = name.rstrip("0123456789")
        if re.fullmatch(r"\d{1,9}", name[len(stem) :]):
            stems[stem][index] = int(name[len(stem) :])
    series = set()
    for members in stems.values():
        numbers = set(members.values())
        if len(numbers) > 1 and min(numbers) <= 1 and max(numbers) < 2 * len(numbers):
            series |= set(members)
    return series


def _dimension_question(header: list[str], series: list[int], strays: list[int], receipt: Receipt) -> Question:
    names = phrases.listing(_shown(header, index) for index in strays)
    cause = f"could be one more dimension beside {header[series[0]]} to {header[series[-1]]}, or an annotation."
    options = [Option("annotation", "Leave it out."), Option("dimension", "It is part of each vector.")]
    return Question(Problem(cause, receipt.place, receipt.header_line, names), "other-columns", options)


def _shown(header: list[str], index: int) -> str:
    return header[index][:40] or f"the unnamed column {index + 1}"


def _npz_lines(source: Source) -> tuple[list[Line], Receipt]:
    """One line a vector, and the array that was taken for each part. A single dataset id stands for every row."""
    with open_arrays(source) as arrays:
        taken = {part: arrays.find(spellings) for part, spellings in _ARRAY_NAMES.items()}
        datasets, samples = arrays.ids(taken["dataset_id"]), arrays.ids(taken["sample_id"])
        vectors = arrays.numbers(taken["vectors"])
    if len(datasets) == 1:
        datasets *= len(samples)
    sizes = [len(datasets), len(samples), len(vectors)]
    if len(set(sizes)) > 1:
        counts = [f"{size:,} {name}" for size, name in zip(sizes, taken.values(), strict=True)]
        raise source.error(f"has {counts[0]}, {counts[1]} and {counts[2]}. They must be as many.")
    ids = zip(datasets, samples, strict=True)
    receipt = Receipt(source.name, columns=taken)
    if others := [name[:40] for name in arrays.names if name not in taken.values()]:
        receipt = receipt.noting(f"the vectors are {taken['vectors']}; passed over {phrases.listing(others)}.")
    return [Line(None, pair, vector) for pair, vector in zip(ids, vectors, strict=True)], receipt
