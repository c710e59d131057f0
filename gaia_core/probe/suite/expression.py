"""A user's expression matrix, turned so that samples are rows and cut down to the samples of a label table."""

from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.errors import MOST_SHOWN, InputError, Problem
from gaia_core.files import matrix
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.probe.suite.h5ad import Expression, check_finite, read_h5ad
from gaia_core.text import phrases

_ID_COLUMNS = {"gene", "gene_id", "geneid", "gene_symbol", "symbol", "id_ref", "sample", "sample_id"}


def read_expression(path: Path, samples: set[str]) -> Expression:
    """Read h5ad or a table. The samples are along whichever side has more of the ids in `samples`."""
    expression = (_from_h5ad if path.suffix.lower() == ".h5ad" else _from_table)(path, samples)
    check_finite(expression, path.name)
    return expression


def _from_h5ad(path: Path, samples: set[str]) -> Expression:
    read = read_h5ad(path)
    if _samples_are_columns(path.name, samples, read.samples.tolist(), list(read.genes.index)):
        _check_distinct(path.name, [name for name in read.genes.index if name in samples])
        values = read.values.T.tocsr() if sparse.issparse(read.values) else read.values.T
        read = Expression(values, read.genes.index.to_numpy(str), pd.DataFrame(index=read.samples))
    rows = np.flatnonzero(np.isin(read.samples, list(samples)))
    return Expression(read.values[rows], read.samples[rows], read.genes)


def _from_table(path: Path, samples: set[str]) -> Expression:
    """One column holds the row ids. Where samples are columns, all the other columns are annotation."""
    source = Source.from_path(path, matrix.MAX_BYTES)
    table = matrix.open_sheet(source, _ID_COLUMNS | {fold(name) for name in samples if not name.isdigit()})
    header = _respelled(table.header, samples)
    first = _id_column(header, parquet=table.header_line is None)
    if header[first] in samples:
        raise source.error("needs a first column with the genes' names.", table.header_line)
    named = [index for index, name in enumerate(header) if name and index != first]
    columns = [index for index in named if header[index] in samples] or named
    lines = [line for line in table.lines([first], columns) if fold(line.ids[0]) not in ("total", "grand_total")]
    row_ids, column_ids = _respelled([line.ids[0] for line in lines], samples), [header[index] for index in columns]
    if _samples_are_columns(path.name, samples, row_ids, column_ids):
        _check_distinct(path.name, column_ids)
        return Expression(_matrix(lines, column_ids, path.name).T, np.array(column_ids), pd.DataFrame(index=row_ids))
    if columns != named:  # the other genes were passed over
        raise source.error(f"{column_ids[0]} names both a sample and a column. Rename one.", table.header_line)
    rows = [index for index, name in enumerate(row_ids) if name in samples]
    _check_distinct(path.name, kept := [row_ids[index] for index in rows])
    values = _matrix([lines[index] for index in rows], column_ids, path.name)
    return Expression(values, np.array(kept), pd.DataFrame(index=column_ids))


def _respelled(names: list[str], samples: set[str]) -> list[str]:
    """Names as the label table spells them, where only case or punctuation differs: R turns A-1 into A.1."""
    unmatched = samples.difference(names)
    times = Counter(map(fold, unmatched))
    spelling = {fold(name): name for name in unmatched if times[fold(name)] == 1}
    return [name if name in samples else spelling.get(fold(name), name) for name in names]


def _id_column(header: list[str], *, parquet: bool) -> int:
    """The first column that is named as ids are, or else the first. pandas puts its index last in Parquet."""
    known = (index for index, name in enumerate(header) if fold(name) in _ID_COLUMNS)
    return next(known, len(header) - 1 if parquet and not header[-1] else 0)


def _matrix(lines: list[matrix.Line], columns: list[str], file: str) -> np.ndarray:
    if problems := list(islice(filter(None, (_fault(line, columns, file) for line in lines)), MOST_SHOWN)):
        raise InputError(problems)
    return np.array([line.values for line in lines])


def _fault(line: matrix.Line, columns: list[str], file: str) -> Problem | None:
    if not line.ids[0]:
        return Problem("has no gene name.", file, line.number)
    gaps = [*np.flatnonzero(~np.isfinite(line.values)), len(line.values)]
    if line.fault or gaps[0] == len(columns):
        return line.fault
    return Problem("is empty, NaN or infinite. Fill it, or drop the gene.", file, line.number, columns[gaps[0]])


def _samples_are_columns(file: str, samples: set[str], rows: list[str], columns: list[str]) -> bool:
    down, across = len(samples.intersection(rows)), len(samples.intersection(columns))
    if down != across:
        return across > down
    if down:
        raise InputError(Problem("has the sample ids as both row and column names. Rename the genes.", file))
    seen = f"Its rows are {phrases.listing(rows, 3)}, and its columns {phrases.listing(columns, 3)}."
    raise InputError(
        Problem(f"has none of the label table's samples ({phrases.listing(sorted(samples), 3)}). {seen}", file)
    )


def _check_distinct(file: str, samples: list[str]) -> None:
    if twice := [name for name, times in Counter(samples).items() if times > 1]:
        raise InputError(Problem(f"has these samples more than once: {phrases.listing(twice)}.", file))
