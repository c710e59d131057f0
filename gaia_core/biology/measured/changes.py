"""A differential-expression table, as DESeq2, edgeR, limma and the like save it, read as one change a gene.

What is scored is one comparison's tested log changes. Rows that are none are left out, and where the table could be
read in two ways, the user is asked.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gaia_core.biology.measured import columns, rows
from gaia_core.errors import Option, Problem, Question
from gaia_core.files import cells
from gaia_core.files.asking import Draft, counted
from gaia_core.files.columns import each, read_column
from gaia_core.files.grid import Grid
from gaia_core.files.margins import without_hidden_rows
from gaia_core.files.reader import parse_grid
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import Column, Table, fold, says
from gaia_core.text import phrases

_TABLE = Table(
    "changes",
    "Differential expression",
    (),
    (Column("gene", "Gene", "text"), Column("change", "Log fold change", "number")),
)
_INFINITE = (  # Cuffdiff writes the largest double, and Excel takes -Inf for a formula
    r"(?i)[-−+]?(inf(inity)?|∞|1\.#inf|\d[.,]?\d*e\+?30[78])|#name\?"
)
_UNTESTED = frozenset({"NOTEST", "LOWDATA", "HIDATA", "FAIL"})  # Cuffdiff's statuses other than OK
_TEST_STATISTIC = "stat|statistic|t|z|zscores?|scores?|wald"
_COMPARISON = "clusters?|contrasts?|comparisons?|coef|cell_?types?|sample_[12]"
_FEW_REPEATS, _USUAL_REPEATS = 10, 0.05  # rows, and their share: beyond both, repeated symbols are looked into
_MOST_COMPARISONS = 200
_MANY = 50  # genes, from which a pattern in all of them is no accident


@dataclass(frozen=True, eq=False)
class Changes:
    """Each symbol's change, and the receipt of the table that gave them."""

    by_symbol: pd.Series
    receipt: Receipt
    is_selected: bool = False  # whether the genes were chosen by their result, and so are no fair background


def read_changes(grid: Grid, gene_column: str = "", change_column: str = "") -> Changes:
    """Symbols match in any case, a repeated symbol is averaged, and a row without a symbol or a change is left out.

    A column that is not named is found by its header. Raises a `Question` that the grid's answers do not settle.

    >>> from gaia_core.files.source import Source
    >>> limma = Source("a.txt", b"logFC\\tt\\nMYC\\t-1.5\\t-3\\nJUN\\tNA\\tNA\\n")
    >>> read_changes(columns.changes_grid(limma)).by_symbol.to_dict()
    {'MYC': -1.5}
    """
    if grid.cells.empty:
        raise grid.error("has a header but no rows.")
    change = columns.change_column(grid, change_column)
    gene = columns.gene_column(grid, change, gene_column)
    if gene == change:
        raise grid.error("cannot hold both the genes and their changes.", grid.header_line, gene)
    grid = _without_untested(_one_comparison(without_hidden_rows(grid), gene, change), change)
    draft = _typed(grid, gene, change)
    _leave_out_unusable(draft, grid)
    _as_logarithms(draft)
    _leave_out_zero_counts(draft, grid)
    _settle_repeats(draft, grid)
    is_selected = _is_selected(draft, grid)
    receipt = replace(
        draft.receipt,
        columns={"gene": "the row names" if gene == grid.row_names else gene, "change": change},
        other_columns=tuple(header for header in grid.headers if header not in (gene, change)),
        rows_used=len(draft.values),
    )
    return Changes(rows.by_symbol(draft.values["gene"], draft.values["change"]), receipt, is_selected)


def _without(grid: Grid, is_left_out: pd.Series, reason: str) -> Grid:
    receipt = grid.receipt.leaving_out(grid.cells.index[is_left_out], reason)
    return replace(grid, cells=grid.cells[~is_left_out], receipt=receipt)


def _one_comparison(grid: Grid, gene: str, change: str) -> Grid:
    """Genes that repeat once for each value of another column, such as a cluster, are several experiments."""
    genes = each(grid.cells[gene], cells.clean).str.upper()
    genes = genes[~each(genes, cells.is_missing).astype(bool)]
    if not (repeats := genes.duplicated().sum()):
        return grid
    for name, labels in _labellings(grid, gene, change):
        values = labels[genes.index].unique()
        is_suspect = says(name, _COMPARISON) or _are_many(repeats, len(genes))
        if not is_suspect or len(values) > min(_MOST_COMPARISONS, len(genes) / 3):
            continue
        if pd.concat([genes, labels[genes.index]], axis=1).duplicated().sum() < repeats / 2:
            cause = (
                f"lists genes once for each of {phrases.listing(values, 6)}, so the table holds several comparisons."
            )
            options = [Option(value, f"Use only the rows of {value}.") for value in values if value]
            options.append(Option("(all)", "It is one comparison: average each gene's rows."))
            answer, grid = grid.settle(
                Question(Problem(cause, grid.file, grid.header_line, name), "comparison", options)
            )
            return grid if answer == "(all)" else replace(grid, cells=grid.cells[labels == answer])
    return grid


def _labellings(grid: Grid, gene: str, change: str) -> Iterator[tuple[str, pd.Series]]:
    """Whatever could say which comparison a row is of, the likeliest first. Cuffdiff takes two columns for that."""
    pair = [header for header in grid.headers if fold(header) in ("sample_1", "sample_2")]
    if len(pair) == 2:
        yield " and ".join(pair), grid.cells[pair[1]].str.strip() + " over " + grid.cells[pair[0]].str.strip()
    others = [header for header in grid.headers if header not in (gene, change)]
    for header in sorted(others, key=lambda header: not says(header, f"{_COMPARISON}|group")):
        text = grid.cells[header]
        if text.nunique() <= _MOST_COMPARISONS and not _has_decimals(text):
            yield header, text.str.strip()


def _has_decimals(text: pd.Series) -> bool:
    return columns.is_numeric(text) and bool(text.str.contains(r"[.,]\d*[1-9]|e-", case=False).mean() > 0.2)


def _are_many(repeats: int, genes: int) -> bool:
    return repeats > max(_FEW_REPEATS, _USUAL_REPEATS * genes)


def _without_untested(grid: Grid, change: str) -> Grid:
    for header in (header for header in grid.headers if says(header, "status")):
        status = each(grid.cells[header], cells.clean).str.upper()
        if status.isin({"OK", *_UNTESTED}).mean() > 0.9:
            is_untested = status.isin(_UNTESTED)
            grid = _without(grid, is_untested, f"as not tested, with the {header} {counted(status[is_untested])}")
    is_infinite = each(grid.cells[change], cells.clean).str.fullmatch(_INFINITE).astype(bool)
    grid = _without(grid, is_infinite, "for an infinite change")
    if grid.cells.empty:
        raise grid.error("no row has a tested, finite change.", column=change)
    return grid


def _typed(grid: Grid, gene: str, change: str) -> Draft:
    """The two columns as symbols and numbers. Which of two like-named columns is meant has been settled."""
    headers = {"gene": gene, "change": change}
    data = parse_grid(replace(grid, cells=grid.cells[[gene, change]], repeated=frozenset()), _TABLE, headers)
    return Draft(grid.cells, headers, data.frame.set_axis(data.places["line"]), data.receipt, grid.answers)


def _leave_out_unusable(draft: Draft, grid: Grid) -> None:
    reasons = rows.reasons_to_leave_out(draft.values["gene"], draft.values["change"])
    draft.leave_out(reasons.index[reasons == rows.DAMAGED], f"for {rows.DAMAGED}")
    for reason in (rows.NO_SYMBOL, rows.NO_CHANGE):  # ordinary in such tables, so not said unasked
        if len(lines := reasons.index[reasons == reason]):
            draft.values = draft.values.drop(lines)
            draft.receipt = draft.receipt.detailing(f"{phrases.count(len(lines), 'row')} left out with {reason}.")
    if draft.values.empty:
        raise grid.error("no row has both a gene symbol and a change.", column=draft.headers["change"])


def _as_logarithms(draft: Draft) -> None:
    """In a ratio a fall is below 1, and in a signed fold change it is below −1. A sum of either has no sign to test."""
    values, header = draft.values["change"], draft.headers["change"]
    is_ratio, is_about_one = columns.says_ratio(header), 0.8 < values.median() < 1.25  # as unchanged genes' ratios are
    may_be_ratio = is_ratio or (len(values) >= _MANY and (is_about_one or not columns.says_log(header)))
    as_typed = Option("logs", "They are log fold changes already.")
    if values.min() >= 0 < values.max() and may_be_ratio:
        cause = "no change is below zero, so these could be ratios and not logarithms."
        options = [as_typed, Option("ratios", "They are ratios, in which 0.5 is a halving. Take their log2.")]
        if is_ratio and is_about_one:
            draft.note("change", "the changes are ratios, so their log2 is taken.")
        elif draft.ask("change:scale", cause, options, "change") == "logs":
            return
        draft.leave_out(values.index[values == 0], "for an infinite change")
        draft.values = draft.values.assign(change=np.log2(draft.values["change"]))
    elif is_ratio and values[values != 0].abs().min() >= 1:
        cause = "no change lies between −1 and 1, so these could be signed fold changes and not logarithms."
        options = [as_typed, Option("signed", "They are fold changes, in which −2 is a halving. Take their log2.")]
        if draft.ask("change:scale", cause, options, "change") == "signed":
            draft.values = draft.values.assign(change=np.sign(values) * np.log2(values.abs().clip(lower=1)))


def _leave_out_zero_counts(draft: Draft, grid: Grid) -> None:
    """A test statistic that was named in the change's place has no such bound."""
    header, sizes = draft.headers["change"], draft.values["change"].abs()
    if says(header, _TEST_STATISTIC) and not columns.says_log(header):
        return
    if sizes.median() > rows.LARGEST_CHANGE:
        message = f"half of its values are larger than {sizes.median():,.0f}, so they are no log fold changes."
        raise grid.error(message, grid.header_line, header)
    reason = f"for a log2 change beyond {rows.LARGEST_CHANGE} in size, which comes from a count of zero"
    draft.leave_out(sizes.index[sizes > rows.LARGEST_CHANGE], reason)


def _settle_repeats(draft: Draft, grid: Grid) -> None:
    """Probes or transcripts of a gene have ids of their own. Without any, many repeats may be a second table."""
    symbols = draft.values["gene"].str.upper()
    if not (repeats := int(symbols.duplicated().sum())):
        return
    differing = len(draft.values.assign(gene=symbols).drop_duplicates()) - symbols.nunique()
    if differing > max(_FEW_REPEATS, 0.3 * len(symbols)) and not _has_row_ids(draft, grid):
        cause = f"{repeats:,} of {len(symbols):,} rows repeat a symbol, so the table could hold several comparisons."
        options = [
            Option("average", "They are probes or transcripts of one gene: average them."),
            Option("first", "Use each gene's first row."),
            Option("last", "Use each gene's last row."),
        ]
        if (answer := draft.ask("gene:repeats", cause, options, "gene")) != "average":
            draft.leave_out(symbols.index[symbols.duplicated(keep=answer)], "as another comparison")
            return
    fact = f"{phrases.count(repeats, 'row')} repeat a symbol, whose changes are averaged."
    draft.receipt = draft.receipt.noting(fact) if _are_many(repeats, len(symbols)) else draft.receipt.detailing(fact)


def _has_row_ids(draft: Draft, grid: Grid) -> bool:
    others = [header for header in grid.headers[int(grid.row_numbers) :] if header not in draft.headers.values()]
    texts = (grid.cells.loc[draft.values.index, header] for header in others)
    return any(text.is_unique and not _has_decimals(text) for text in texts)


def _is_selected(draft: Draft, grid: Grid) -> bool:
    """Genes that were kept for their result are not the background against which a shift or a rank can be judged."""
    if len(draft.values) < _MANY or not (sign := _sign_of_selection(draft, grid)):
        return False
    options = [
        Option("all", "These are all the genes that were measured."),
        Option(
            "significant", "Only those that changed are listed. Test the sign on them, and give no reading or rank."
        ),
    ]
    return draft.ask("genes", f"{sign}, so the table may list only genes that changed.", options) == "significant"


def _sign_of_selection(draft: Draft, grid: Grid) -> str:
    values = draft.values["change"]
    for header in (header for header in grid.headers if fold(header) in columns.ADJUSTED_P):
        p = read_column(grid.cells.loc[values.index, header], _TABLE.named["change"], grid.separator).values
        if p.count() >= _MANY and p.max() <= 0.1:
            return f"no {header} is above {p.max():.2g}"
    sizes = values.abs()
    if not _is_cut_off(sizes):
        return ""
    if values.min() >= 0 or values.max() <= 0:
        return "every change has one sign"
    return f"no change is smaller than {sizes.min():.2g}" if sizes.min() > max(0.1, sizes.median() / 4) else ""


def _is_cut_off(sizes: pd.Series) -> bool:
    """Whether values crowd against their least, as beyond a threshold. After a shift of all genes they thin out."""
    least, lower, median, upper, top = sizes.quantile([0, 0.25, 0.5, 0.75, 0.95])
    return bool(lower - least < min(upper - median, (top - upper) / 2))
