"""A differential-expression table, as DESeq2, edgeR, limma and the like save it, read as one change a gene."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from gaia_core.biology.measured import rows
from gaia_core.errors import Ambiguous, Problem
from gaia_core.files import cells
from gaia_core.files.columns import each, read_column
from gaia_core.files.grid import Grid, read_grid
from gaia_core.files.reader import parse_grid
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import Column, Table, fold
from gaia_core.files.source import Source
from gaia_core.text import phrases

_TABLE = Table(
    "changes",
    "Differential expression",
    (),
    (Column("gene", "Gene", "text"), Column("change", "Log fold change", "number")),
)
_LOG_CHANGE = re.compile(r"(^|_)(log_?2?_?(fold_?changes?|fc|ratio)|l2?fc)(?![a-z])|^delta$")
_ABOUT_A_CHANGE = re.compile(r"(^|_)(se|sd|abs|ci|lower|upper|rank|sign|threshold|cutoff|p|pval|pvalue|padj|fdr)(_|$)")
_RATIO = re.compile(r"(^|_)(fold_?change|fc|ratio)(_|$)")
_SYMBOLS = re.compile(r"(^|_)(gene_?)?symbols?$|(^|_)gene_?(short_)?names?$|^(genes?|hgnc|hugo|names?)$")
_ADJUSTED_P = ("padj", "fdr", "adj_p_val", "p_val_adj", "pvals_adj", "qvalue")
_STATISTICS = {
    *("log2foldchange", "logfc", "log2_fold_change", "log2fc", "avg_log2fc", "logfoldchanges"),
    *("basemean", "lfcse", "logcpm", "aveexpr", "pvalue", "p_value", "p_val", *_ADJUSTED_P),
}
_KNOWN = {"gene", "genes", "gene_id", "gene_name", "gene_symbol", "symbol", "hgnc_symbol", *_STATISTICS}
_NO_SYMBOLS = {  # what a column may hold in their place
    "Ensembl ids": r"ENS[A-Z]*[GTP]\d{6,}(\.\d+)?(_PAR_Y)?",
    "numbers, such as Entrez ids or row numbers": r"-?\d+([.,]\d+)?([eE][+-]?\d+)?",
    "RefSeq ids": r"[NX][MR]_\d+(\.\d+)?",
    "microarray probe ids": r".+_at|ILMN_\d+|A_\d+_P\d+",
    "descriptions": r"\S+( \S+)+",
}
_INFINITE = r"(?i)[+-]?inf(inity)?"
_LOOKED_AT = 500  # cells that show what a column holds
_MOST_USUAL_CHANGE = 20  # a millionfold, were it a log2 fold change
_FEW_REPEATS, _USUAL_REPEATS = 10, 0.05  # rows, and their share: beyond both, repeated symbols are looked into
_MANY = 50  # genes, from which a pattern in all of them is no accident


@dataclass(frozen=True, eq=False)
class Changes:
    """Each symbol's change, and the receipt of the table that gave them."""

    by_symbol: pd.Series
    receipt: Receipt


def changes_grid(source: Source) -> Grid:
    """A file's cells. Of a workbook, the sheet that has fold changes."""
    return _realigned(read_grid(source, _KNOWN, fits=lambda header: bool(_change_columns(header))))


def _realigned(grid: Grid) -> Grid:
    """A spreadsheet opens a header that is one cell short from the left, so that each name is over its neighbour.

    Then genes stand under a statistic's name, and the last column has none.
    """
    if len(grid.headers) < 2 or not grid.headers[-1].startswith("Unnamed: "):
        return grid
    first, *_ = names = grid.headers[:-1]
    if fold(first) in _STATISTICS and not _other_than_symbols(grid.cells[first]).startswith(("numbers", "empty")):
        notice = f"genes stand under {first} and the last column is unnamed, so each header was moved one column right."
        return replace(
            grid, cells=grid.cells.set_axis(["Unnamed: 0", *names], axis=1), receipt=grid.receipt.noting(notice)
        )
    notice = "the last column has no name. If the headers stand one column too far left, the wrong column was read."
    return replace(grid, receipt=grid.receipt.noting(notice))


def read_changes(grid: Grid, gene_column: str = "", change_column: str = "") -> Changes:
    """Symbols match in any case, a repeated symbol is averaged, and a row without a symbol or a change is left out.

    A column that is not named is found by its header. Raises `Ambiguous` where two would serve.

    >>> limma = Source("a.txt", b"logFC\\tt\\nMYC\\t-1.5\\t-3\\nJUN\\tNA\\tNA\\n")
    >>> read_changes(changes_grid(limma)).by_symbol.to_dict()
    {'MYC': -1.5}
    """
    if grid.cells.empty:
        raise grid.error("has a header but no rows.")
    change = _named(grid, change_column) if change_column else _change_column(grid)
    gene = _gene_column(grid, [_named(grid, gene_column)] if gene_column else _gene_candidates(grid))
    if gene == change:
        raise grid.error("cannot hold both the genes and their changes.", grid.header_line, gene)
    is_infinite = grid.cells[change].str.strip().str.fullmatch(_INFINITE)
    receipt = grid.receipt.leaving_out(grid.cells.index[is_infinite], "for an infinite change")
    used = replace(grid, cells=grid.cells.loc[~is_infinite, [gene, change]], receipt=receipt)
    data = parse_grid(used, _TABLE, {"gene": gene, "change": change})
    genes, changes = data.frame["gene"], data.frame["change"]

    reasons = rows.reasons_to_leave_out(genes, changes)
    receipt = data.receipt.leaving_out(data.places.loc[reasons == rows.DAMAGED, "line"], f"for {rows.DAMAGED}")
    for reason in (rows.NO_SYMBOL, rows.NO_CHANGE):  # ordinary in such tables, so not said unasked
        if n := (reasons == reason).sum():
            receipt = receipt.detailing(f"{phrases.count(n, 'row')} left out with {reason}.")
    genes, changes = genes[reasons == ""], changes[reasons == ""]
    if genes.empty:
        raise grid.error("no row has both a gene symbol and a change.", column=change)
    by_symbol = rows.by_symbol(genes, changes)
    if repeats := len(genes) - len(by_symbol):
        sentence = f"{phrases.count(repeats, 'row')} repeat a symbol, whose changes are averaged."
        if repeats > max(_FEW_REPEATS, _USUAL_REPEATS * len(genes)):
            _refuse_stacked(grid.cells.drop(columns=change), gene, grid)
            receipt = receipt.noting(sentence)
        else:
            receipt = receipt.detailing(sentence)
    receipt = replace(
        receipt.noting(*_doubts(grid, change, by_symbol)),
        columns={"gene": "the row names" if gene == grid.row_names else gene, "change": change},
        other_columns=tuple(header for header in grid.headers if header not in (gene, change)),
        rows_used=len(genes),
    )
    return Changes(by_symbol, receipt)


def _refuse_stacked(table: pd.DataFrame, gene: str, grid: Grid) -> None:
    """Genes that repeat once for each value of another column, such as a cluster, are several experiments."""
    table = table[table[gene].str.strip() != ""]
    repeats = table.duplicated(gene).sum()
    for name in table.columns.drop(gene):
        values = table[name].unique()
        if len(values) * _FEW_REPEATS <= len(table) and table.duplicated([gene, name]).sum() < repeats / 10:
            message = (
                f"lists genes once for each of {phrases.listing(values, 6)}, so the table holds several comparisons. "
                "Keep the rows of one."
            )
            raise grid.error(message, grid.header_line, name)


def _named(grid: Grid, name: str) -> str:
    found = [header for header in grid.headers if header == name] or [h for h in grid.headers if fold(h) == fold(name)]
    if len(found) != 1:
        raise grid.error(
            f"is not a column. The header has {phrases.listing(grid.headers, 12)}.", grid.header_line, name
        )
    return found[0]


def _ask(grid: Grid, cause: str, setting: str, options: list[str]) -> Ambiguous:
    message = f"{cause} Name the right column with --{setting.replace('_', '-')}."
    return Ambiguous(Problem(message, grid.file, grid.header_line), setting, options)


def _change_columns(headers: Iterable[str]) -> list[str]:
    return [name for name in headers if _LOG_CHANGE.search(fold(name)) and not _ABOUT_A_CHANGE.search(fold(name))]


def _change_column(grid: Grid) -> str:
    found = _change_columns(grid.headers)
    if len(found) > 1:
        cause = f"has {phrases.spelled(len(found))} columns of fold changes: {phrases.listing(found, 12)}."
        raise _ask(grid, cause, "change_column", found)
    if not found:
        cause = f"has no log fold change, such as log2FoldChange or logFC, among {phrases.listing(grid.headers, 12)}."
        raise _ask(grid, cause, "change_column", [header for header in grid.headers if header != grid.row_names])
    return found[0]


def _gene_candidates(grid: Grid) -> list[str]:
    """The columns whose headers promise symbols, and the first, in which row names and ids stand."""
    if fold(first := grid.headers[0]) in _STATISTICS and not _other_than_symbols(grid.cells[first]):
        raise grid.error(
            "holds text, not numbers. Each header must stand over its own column.", grid.header_line, first
        )
    return list(dict.fromkeys([*(name for name in grid.headers if _SYMBOLS.search(fold(name))), *grid.headers[:2]]))


def _gene_column(grid: Grid, candidates: list[str]) -> str:
    """The one candidate that holds symbols. One that is called so comes before row names and ids."""
    holds = {name: _other_than_symbols(grid.cells[name]) for name in candidates}
    symbols = [name for name, other in holds.items() if not other]
    found = [name for name in symbols if _SYMBOLS.search(fold(name))] or symbols[:1]
    if not found:
        name = next((name for name, other in holds.items() if not other.startswith("numbers")), candidates[0])
        where = "the row names are" if name == grid.row_names else f"{name} holds"
        cause = f"{where} {holds[name]}, not gene symbols. Pathway weights are matched by symbol, such as EGFR."
        if len(candidates) > 1 and (others := _symbol_like(grid)):
            raise _ask(grid, cause, "gene_column", others)
        raise grid.error(f"{cause} Add a column of symbols.", grid.header_line)
    spelled = [each(grid.cells[name], cells.clean).str.upper() for name in found]
    if not all(spelled[0].equals(other) for other in spelled[1:]):
        raise _ask(grid, f"the gene symbols could be {phrases.listing(found, joiner='or')}.", "gene_column", found)
    return found[0]


def _symbol_like(grid: Grid) -> list[str]:
    """Any column of mostly distinct values that are no ids."""
    varied = (name for name in grid.headers if grid.cells[name].nunique() > len(grid.cells) / 2)
    return [name for name in varied if not _other_than_symbols(grid.cells[name])]


def _other_than_symbols(text: pd.Series) -> str:
    """What nearly all of a column's cells are, unless they may be symbols. An id often stands in for a missing one."""
    filled = each(text.iloc[:: max(len(text) // _LOOKED_AT, 1)], cells.clean)
    filled = filled[~each(filled, cells.is_missing).astype(bool)]
    if filled.empty:
        return "empty cells"
    for kind, pattern in _NO_SYMBOLS.items():
        if (fits := filled.str.fullmatch(pattern)).mean() > 0.9:
            return f"{kind} ({filled[fits].iloc[0][:40]})"
    return ""


def _doubts(grid: Grid, change: str, changes: pd.Series) -> list[str]:
    """What would make the test mislead. Ratios are refused: their sum has no sign to test."""
    doubts = []
    if changes.min() >= 0 and _RATIO.search(fold(change)) and not _LOG_CHANGE.search(fold(change)):
        message = "holds ratios, in which a fall is below 1 and not below 0. Give their logarithms."
        raise grid.error(message, grid.header_line, change)
    if len(changes) >= _MANY and (changes.min() >= 0 or changes.max() <= 0):
        doubts.append(f"every change in {change} has one sign. Is it a log fold change, and are all genes here?")
    if (usual := changes.abs().median()) > _MOST_USUAL_CHANGE:
        doubts.append(f"half of the changes in {change} are larger than {usual:,.0f}. Is it a log fold change?")
    for name in (name for name in grid.headers if fold(name) in _ADJUSTED_P):
        p = read_column(grid.cells[name], _TABLE.named["change"], grid.separator).values
        if p.count() >= _MANY and p.max() <= 0.1:
            doubts.append(
                f"no {name} is above {p.max():.2g}, so this seems to list only significant genes. The reading and the "
                "rank need all genes."
            )
    return doubts
