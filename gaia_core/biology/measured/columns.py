"""Which columns of a differential-expression table hold the genes and their changes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import pandas as pd

from gaia_core.errors import Option, Problem, Question, setting
from gaia_core.files import cells, numbers
from gaia_core.files.columns import each
from gaia_core.files.grid import Grid, grid_of
from gaia_core.files.rows import Rows, open_rows
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.text import phrases

ADJUSTED_P = ("padj", "fdr", "adj_p_val", "p_val_adj", "pvals_adj", "qvalue", "q_value", "qval")
_LOG_CHANGE = re.compile(r"(^|_)(avg_)?((log_?(2|10)?|ln)_?(fold_?changes?|fc|ratio)|l2?fc)(?![a-z])|^delta$")
_ABOUT_A_CHANGE = re.compile(r"(^|_)(se|sd|abs|ci|lower|upper|rank|sign|threshold|cutoff|p|pval|pvalue|padj|fdr)(_|$)")
_RATIO = re.compile(r"(^|_)(fold_?change|fc|ratio)(_|$)")
_SYMBOLS = re.compile(r"(^|_)(gene_?)?symbols?$|(^|_)gene_?(short_)?names?$|^(genes?|hgnc|hugo|names?)$")
_GENES_OF_A_CONTRAST = re.compile(r"(^|_)((gene_?)?(names?|symbols?)|genes?)(?![a-z])|_n$")
_STATISTICS = {
    *("log2foldchange", "logfc", "log2_fold_change", "log2fc", "avg_log2fc", "logfoldchanges"),
    *("basemean", "lfcse", "logcpm", "aveexpr", "pvalue", "p_value", "p_val", *ADJUSTED_P),
}
_KNOWN = {"gene", "genes", "gene_id", "gene_name", "gene_symbol", "symbol", "hgnc_symbol", "names", *_STATISTICS}
_NUMBERS, _EMPTY = "numbers, such as Entrez ids or row numbers", "empty cells"
_NO_SYMBOLS = {  # what a column may hold in their place
    "Ensembl ids": r"ENS[A-Z]*[GTP]\d{6,}(\.\d+)?(_PAR_Y)?",
    _NUMBERS: r"(?i)[-−+]?(\d+([.,]\d+)?(e[+-]?\d+)?|inf)",
    "RefSeq ids": r"[NX][MR]_\d+(\.\d+)?",
    "Cufflinks ids": r"(XLOC|TCONS)_\d+",
    "microarray probe ids": r".+_at|ILMN_\d+|A_\d+_P\d+",
    "descriptions": r"\S+( \S+)+",
}
_LOOKED_AT = 500  # cells that show what a column holds
_DESEQ2_ORDER = ("genes", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj")


def changes_grid(source: Source) -> Grid:
    """A file's cells, each under its own header. Of a workbook, the sheet that has fold changes."""
    rows = open_rows(source, _KNOWN, fits=lambda header: bool(_change_columns(header)))
    return _realigned(grid_of(source, _with_numbered_columns(rows) if _is_data(rows.header) else rows))


def _is_data(header: list[str]) -> bool:
    """Whether a first row is a gene and its numbers, as Galaxy's DESeq2 writes it. Whole numbers may name clusters."""
    texts = [cells.clean(cell) for cell in header]
    if not texts[0] or any(fold(text) in _KNOWN for text in texts) or _change_columns(texts):
        return False
    is_untested = len(texts) > 1 and texts[-1] == "NA"
    return is_untested or any(numbers.is_number(text) and not text.isdigit() for text in texts)


def _with_numbered_columns(rows: Rows) -> Rows:
    header = [f"Column {place + 1}" for place in range(len(rows.header))]
    receipt = replace(rows.receipt, header_line=None).noting("it has no header, so its columns go by their numbers.")
    return replace(rows, header=header, body=chain([(rows.header_line, rows.header)], rows.body), receipt=receipt)


def _has_header(grid: Grid) -> bool:
    return grid.header_line not in grid.cells.index


def _realigned(grid: Grid) -> Grid:
    """A spreadsheet opens a header that is one cell short from the left, so that each name is over its neighbour.

    Then the last column has no name. If genes also stand under a statistic's name, there is no other reading.
    """
    if len(grid.headers) < 2 or grid.row_names or not grid.headers[-1].startswith("Unnamed: "):
        return grid
    first, *_ = names = grid.headers[:-1]
    if fold(first) in _STATISTICS and _kind(grid.cells[first]) not in (_NUMBERS, _EMPTY):
        fact = f"genes stand under {first} and the last column is unnamed, so each header was moved one column right."
        grid = replace(grid, receipt=grid.receipt.noting(fact))
    elif not _could_be_shifted(grid):
        return grid
    else:
        cause = Problem(
            "the last column has no name, so the headers may stand one column too far left.",
            grid.file,
            grid.header_line,
        )
        options = [
            Option("as-saved", f"Each header stands over its own column, and {first} over the first."),
            Option("shifted", f"The first column holds row names, and {first} is the second."),
        ]
        answer, grid = grid.settle(Question(cause, "headers", options))
        if answer == "as-saved":
            return grid
    return replace(grid, cells=grid.cells.set_axis(["Unnamed: 0", *names], axis=1))


def _could_be_shifted(grid: Grid) -> bool:
    """A last column of occasional notes is no sign of it, and neither is text where the changes would then be."""
    next_of = dict(zip(grid.headers, grid.headers[1:], strict=False))
    is_filled = (grid.cells[grid.headers[-1]].str.strip() != "").mean() > 0.5
    return bool(is_filled) and all(is_numeric(grid.cells[next_of[name]]) for name in _change_columns(next_of))


def says_log(header: str) -> bool:
    """Whether a header names a log fold change."""
    return bool(_LOG_CHANGE.search(fold(header)))


def says_ratio(header: str) -> bool:
    """Whether a header names a fold change, and no logarithm."""
    return bool(_RATIO.search(fold(header))) and not says_log(header)


def _change_columns(headers: Iterable[str]) -> list[str]:
    """The log fold changes or, failing any, the plain ones."""
    headers = [name for name in headers if not _ABOUT_A_CHANGE.search(fold(name))]
    return list(filter(says_log, headers)) or list(filter(says_ratio, headers))


def _named(grid: Grid, name: str) -> str:
    return grid.header(name if _has_header(grid) or not name.isdigit() else f"Column {name}")


def change_column(grid: Grid, name: str = "") -> str:
    """The column of that name, or else the one whose header says that it holds the changes."""
    if name:
        return _named(grid, name)
    if candidates := _change_columns(grid.headers):
        reason = f"has {phrases.spelled(len(candidates))} columns of fold changes, so "
        return grid.choose("changes", candidates, "change_column", reason)
    numeric = [header for header in grid.headers if header != grid.row_names and is_numeric(grid.cells[header])]
    if not numeric:
        raise grid.error("has no column of numbers, and so no log fold changes.", grid.header_line)
    if not _has_header(grid) and len(grid.headers) == 2:
        return numeric[-1]
    cause = f"has no header such as log2FoldChange or logFC, among {phrases.listing(grid.headers, 12)}."
    if not _has_header(grid):
        cause = "has no header, so nothing says which column holds the log fold changes."
    options = [Option(header, _glimpse(grid, header), setting("change_column", header)) for header in numeric]
    return grid.answers.to(Question(Problem(cause, grid.file, grid.header_line), "change_column", options))


def _glimpse(grid: Grid, header: str) -> str:
    start = f"It starts {', '.join(cell.strip()[:12] for cell in grid.cells[header].head(3))}."
    if _has_header(grid) or len(grid.headers) != len(_DESEQ2_ORDER):
        return start
    return f"{start} DESeq2 puts {_DESEQ2_ORDER[grid.headers.index(header)]} here."


def gene_column(grid: Grid, change: str, name: str = "") -> str:
    """The column of that name, or else the one that holds the symbols which go with these changes.

    A column that is called so comes before row names and ids.
    """
    candidates = [_named(grid, name)] if name else _of_same_contrast(grid, change) or _gene_candidates(grid)
    with_symbols = [header for header in candidates if not _kind(grid.cells[header])]
    chosen = [header for header in with_symbols if _SYMBOLS.search(fold(header))] or with_symbols[:1]
    if not chosen:
        return _ask_for_symbols(grid, candidates, [] if name else _symbol_like(grid))
    if len(candidates) > 1:
        chosen += [header for header in _symbol_like(grid) if _is_reordering(grid, header, chosen[0])]
    spelled = [each(grid.cells[header], cells.clean).str.upper() for header in chosen]
    if all(spelled[0].equals(other) for other in spelled[1:]):
        return chosen[0]
    return grid.choose("gene symbols", list(dict.fromkeys(chosen)), "gene_column")


def _of_same_contrast(grid: Grid, change: str) -> list[str]:
    """Where contrasts stand side by side, each sorted its own way, `1_logfoldchanges` goes with `1_names`."""
    contrast = re.sub(r"_l$", "", _LOG_CHANGE.sub("", fold(change))).strip("_")
    genes = (header for header in grid.headers if _GENES_OF_A_CONTRAST.search(fold(header)))
    return [
        header for header in genes if contrast and _GENES_OF_A_CONTRAST.sub("", fold(header)).strip("_") == contrast
    ]


def _is_reordering(grid: Grid, header: str, of: str) -> bool:
    """Whether a column has much the same genes as another, on other rows."""
    genes, others = grid.cells[header], grid.cells[of]
    return bool((genes.isin(others) & (genes != others)).mean() > 0.5)


def _gene_candidates(grid: Grid) -> list[str]:
    """The columns whose headers promise symbols, and the first two, in which row names and ids stand."""
    if fold(first := grid.headers[0]) in _STATISTICS and not _kind(grid.cells[first]):
        message = "holds text, not numbers. Each header must stand over its own column."
        raise grid.error(message, grid.header_line, first)
    return list(dict.fromkeys([*(name for name in grid.headers if _SYMBOLS.search(fold(name))), *grid.headers[:2]]))


def _ask_for_symbols(grid: Grid, candidates: list[str], others: list[str]) -> str:
    header = next((name for name in candidates if not is_numeric(grid.cells[name])), candidates[0])
    where = "the row names are" if header == grid.row_names else f"{header} holds"
    example = f" ({sample.iloc[0][:40]})" if len(sample := _sample(grid.cells[header])) else ""
    cause = (
        f"{where} {_kind(grid.cells[header])}{example}, not gene symbols. Pathway weights are matched by symbol, "
        "such as EGFR."
    )
    if not others:
        raise grid.error(f"{cause} Add a column of symbols.", grid.header_line)
    options = [Option(name, _glimpse(grid, name), setting("gene_column", name)) for name in others]
    return grid.answers.to(Question(Problem(cause, grid.file, grid.header_line), "gene_column", options))


def _symbol_like(grid: Grid) -> list[str]:
    """Any column of mostly distinct values that are no ids."""
    texts = (name for name in grid.headers if not _kind(grid.cells[name]))
    return [name for name in texts if grid.cells[name].nunique() > len(grid.cells) / 2]


def is_numeric(text: pd.Series) -> bool:
    """Whether nearly all of a column's filled cells are numbers."""
    return _kind(text) == _NUMBERS


def _sample(text: pd.Series) -> pd.Series:
    sample = each(text.iloc[:: max(len(text) // _LOOKED_AT, 1)], cells.clean)
    return sample[~each(sample, cells.is_missing).astype(bool)]


def _kind(text: pd.Series) -> str:
    """What nearly all of a column's cells are, or "" if they may be symbols. An id may stand in for a missing one."""
    if (sample := _sample(text)).empty:
        return _EMPTY
    return next((kind for kind, pattern in _NO_SYMBOLS.items() if sample.str.fullmatch(pattern).mean() > 0.9), "")
