"""Which features of a user's matrix are genes. Submitters get them, so no label or annotation may be among them."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from gaia_core.embeddings.authoring.label_table import LabelTable
from gaia_core.embeddings.authoring.options import TaskOptions
from gaia_core.embeddings.suite.annotations import is_annotation
from gaia_core.embeddings.suite.expression import Expression, sample_means
from gaia_core.errors import InputError, Problem
from gaia_core.files import cells, numbers
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.text import phrases

_FEWEST_TO_SUM = 5  # genes; of fewer, one can be the sum of the rest by design


def by_name(
    names: Sequence[str], is_text: Callable[[int], bool], table: LabelTable, options: TaskOptions, receipt: Receipt
) -> tuple[np.ndarray, Receipt]:
    """Which features may be genes, by `--genes`, `--drop`, their names and whether they hold words."""
    asked = _in_range(names, options.genes, receipt.place)
    if absent := sorted(set(options.drop) - set(names)):
        raise InputError(Problem(f"has no {phrases.listing(absent, joiner='or')}, which --drop names.", receipt.place))
    asked &= ~np.isin(names, options.drop)
    annotation = np.array([is_annotation(name) or is_text(index) for index, name in enumerate(names)], bool)
    kept = asked & ~annotation
    genes = _chosen(names, kept)
    if not genes:
        raise InputError(Problem("has no genes: nothing but ids, labels, annotation and text.", receipt.place))
    if not options.genes and _is_one_table(genes, table):
        message = (
            "is both the matrix and the label table, so a column could be a gene or a clinical fact that submitters "
            f"must not get. Name the first and the last gene, perhaps as --genes {genes[0]} {genes[-1]}."
        )
        raise InputError(Problem(message, receipt.place))
    if not asked.all():
        receipt = receipt.detailing(f"left out as asked: {phrases.listing(_chosen(names, ~asked), 20)}.")
    return kept, _noting(receipt, _chosen(names, asked & annotation), "labels, annotation or summaries")


def by_value(expression: Expression, table: LabelTable, receipt: Receipt) -> tuple[Expression, Receipt]:
    """The matrix without the features that are a column of the label table, or the sum of all the others.

    A name alone does not settle it: a table's TP53 may be the mutation, and the matrix's the gene.
    """
    names = list(map(str, expression.genes.index))
    copied = np.zeros(len(names), bool)
    if not _is_one_table(names, table):
        headers = {fold(header): header for header in table.cells}
        for index in (index for index, name in enumerate(names) if fold(name) in headers):
            feature = sample_means(expression.columns(np.arange(len(names)) == index))[0]
            copied[index] = _says_the_same(feature, table.cells[headers[fold(names[index])]])
    receipt = _noting(receipt, _chosen(names, copied), "columns of the label table")
    expression = expression.columns(~copied)
    total = _sum_of_the_rest(expression)
    receipt = _noting(receipt, _chosen(list(expression.genes.index), total), "the sum of the other genes")
    expression = expression.columns(~total)
    return expression, _described(expression.genes.index, receipt)


def _chosen(names: Sequence[str], where: np.ndarray) -> list[str]:
    return [names[index] for index in np.flatnonzero(where).tolist()]


def _noting(receipt: Receipt, left_out: Sequence[str], reason: str) -> Receipt:
    return receipt.noting(f"left out as {reason}: {phrases.listing(left_out, 12)}.") if left_out else receipt


def _is_one_table(genes: Sequence[str], table: LabelTable) -> bool:
    return set(genes) <= set(map(cells.clean, table.cells))


def _in_range(names: Sequence[str], ends: tuple[str, str] | None, file: str) -> np.ndarray:
    if ends is None:
        return np.ones(len(names), bool)
    if absent := [name for name in ends if name not in names]:
        raise InputError(Problem(f"has no {phrases.listing(absent, joiner='or')}, which --genes names.", file))
    places = np.flatnonzero(np.isin(names, ends))
    return (np.arange(len(names)) >= places[0]) & (np.arange(len(names)) <= places[-1])


def _says_the_same(feature: pd.Series, column: pd.Series) -> bool:
    """Whether a feature has a column's numbers, or one code for each of its few words."""
    typed = column[feature.index].map(cells.clean)
    typed = typed[~typed.map(cells.is_missing).astype(bool)]
    feature = feature[typed.index]
    if typed.empty:
        return False
    if typed.map(numbers.is_number).all():
        values = typed.map(lambda cell: float(numbers.tidy(cell).rstrip("% ").replace(",", ".")))
        if np.allclose(feature, values, rtol=1e-3):
            return True
    return bool(2 <= typed.nunique() <= len(typed) / 2 and (feature.groupby(typed).nunique() == 1).all())


def _sum_of_the_rest(expression: Expression) -> np.ndarray:
    values, genes = expression.values, np.arange(len(expression.genes))
    is_largest = genes == np.argmax(values.sum(axis=0))
    largest, totals = (np.ravel(part.sum(axis=1, dtype=float)) for part in (values[:, is_largest], values))
    return is_largest & (len(genes) > _FEWEST_TO_SUM and largest.any() and np.allclose(2 * largest, totals, rtol=1e-5))


def _described(genes: pd.Index, receipt: Receipt) -> Receipt:
    receipt = receipt.detailing(f"{phrases.count(len(genes), 'gene')}, from {genes[0]} to {genes[-1]}.")
    if genes.has_duplicates:
        receipt = receipt.noting(f"kept, though named twice: {phrases.listing(genes[genes.duplicated()].unique())}.")
    if dates := [name for name in map(str, genes) if _is_a_date(name)]:
        receipt = receipt.noting(f"kept, though a spreadsheet has made dates of their names: {phrases.listing(dates)}.")
    return receipt


def _is_a_date(name: str) -> bool:
    try:
        cells.not_a_date(name, "gene")
    except ValueError:
        return True
    return False
