"""BiologyBench's test on one's own experiment."""

from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from gaia_core.biology.gene_tests import GeneTest, gene_tests
from gaia_core.biology.genes import pathway_key, pathway_weights
from gaia_core.biology.measured import rows
from gaia_core.biology.measured.changes import Changes, changes_grid, read_changes
from gaia_core.biology.measured.weights import progeny, read_weights
from gaia_core.biology.shift import UNTESTED
from gaia_core.biology.tables import BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.biology.text_filter import squeezed
from gaia_core.errors import InputError, Problem
from gaia_core.files import cells
from gaia_core.files.grid import frame_grid
from gaia_core.files.reader import read_frame
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release
from gaia_core.text import phrases

FEWEST_MATCHED = 5  # genes of the pathway, unless that is half of it or more
_MOUSE = r"[A-Z][a-z][a-z\d]*"  # mouse and rat symbols have one capital, as in Egfr


@dataclass(frozen=True, eq=False)
class Direction:
    """One experiment, tested on one pathway. With too few genes outside it, what rests on those is None."""

    pathway: str
    expect: str
    score: float
    passes: bool
    genes_observed: int
    genes_decreased: int
    score_without_shift: float | None
    percentile: float | None
    reading: str | None
    rank: int | None
    notices: tuple[str, ...]
    pathways: pd.DataFrame = field(repr=False)  # every pathway's score and z
    release: Release = field(repr=False)  # the experiment as a release of one row
    _test: GeneTest = field(repr=False)
    _receipts: tuple[Receipt, ...] = field(repr=False)


def direction(
    table: str | PathLike[str] | pd.DataFrame,
    pathway: str,
    expect: str,
    *,
    gene_column: str | None = None,
    change_column: str | None = None,
    weights: str | PathLike[str] | None = None,
    name: str | None = None,
    progress: Progress | None = None,
) -> Direction:
    """Did a pathway move as expected in a differential-expression table, and by more than a shift of all genes?

    The score is Σ weight × log fold change over the pathway's measured genes, and it passes if its sign is the one
    that `expect` names: "decrease" or "increase". `weights` is a file of pathway, gene and weight, or a
    gene-by-pathway matrix, and defaults to PROGENy's. `name` is the row's id in the result's `release`. Raises
    `InputError` for a table that cannot be read, or that has too few of the pathway's genes.

        found = direction("deseq2.csv", "EGFR", "decrease")
        print(found.passes, found.reading, found.rank)
    """
    expected = _expected(expect)
    weighted = progeny(progress) if weights is None else read_weights(Source.from_path(Path(weights).expanduser()))
    pathway = _pathway(weighted, pathway)
    if isinstance(table, pd.DataFrame):
        source, grid = None, frame_grid(table, "table")
    else:
        source = Source.from_path(Path(table).expanduser())
        grid = changes_grid(source)
    changes = read_changes(grid, gene_column or "", change_column or "")
    return direction_of(changes, weighted, pathway, expected, source, name or "")


def direction_of(
    changes: Changes, weights: Release, pathway: str, expect: str, source: Source | None, name: str = ""
) -> Direction:
    """`direction`, on a table that has been read. `pathway` is spelled as the weights spell it."""
    receipt = changes.receipt.noting(*_coverage(changes, weights, pathway))
    stem = source.stem if source else receipt.file
    id, edit = cells.clean(name or f"{stem}-{pathway}"), rows.EDIT_OF[expect]
    done = f"An experiment of your own, read from the column {receipt.columns['change']} of {receipt.place}"
    statement = read_frame(pd.DataFrame([rows.statement(id, pathway, stem, "not stated", done)]), BIOLOGY, BIOLOGY.file)
    deltas = replace(rows.as_table(rows.gene_deltas(id, edit, changes.by_symbol)), receipts=(receipt,))
    origins = [Origin(GENE_DELTAS.name, source.name, source.sha256)] if source else []
    release = Release(
        Manifest(stem, origins=(*origins, *weights.manifest.origins)),
        {BIOLOGY.name: statement, GENE_DELTAS.name: deltas, **weights.data},
        (*receipt.notices, *weights.notices),
    )
    test = gene_tests(release).test(id, edit)
    assert test is not None  # `_coverage` has found genes of the pathway
    return Direction(
        pathway=pathway,
        expect=expect,
        score=test.score,
        passes=test.shift.signed_score > 0,
        genes_observed=test.shift.genes,
        genes_decreased=test.shift.decreased,
        score_without_shift=test.score_without_shift,
        percentile=test.percentile,
        reading=None if test.reading is UNTESTED else test.reading.id,
        rank=test.pathways.rank,
        notices=release.notices,
        pathways=test.pathways.frame(),
        release=release,
        _test=test,
        _receipts=(receipt, *weights.receipts),
    )


def pathway_names(weights: Release) -> list[str]:
    """The pathways that have weights, in alphabetical order."""
    return sorted(pathway_weights(weights).drop_duplicates("readout")["pathway"], key=str.casefold)


def _expected(word: str) -> str:
    if not (found := BIOLOGY.named["ko_expected"].choices.get(fold(word))):
        raise InputError(f"The expected direction is decrease or increase, not “{word[:40]}”.")
    return found


def _pathway(weights: Release, asked: str) -> str:
    names = pathway_names(weights)
    for key in (pathway_key, squeezed):
        if len(found := [name for name in names if key(name) == key(asked)]) == 1:
            return found[0]
    raise InputError(f"There are no weights for “{asked[:80]}”. The pathways are {phrases.listing(names, 30)}.")


def _coverage(changes: Changes, weights: Release, pathway: str) -> list[str]:
    """What to say of how many of the pathway's genes the table has. Too few to score is an error."""
    listed, genes = pathway_weights(weights), changes.by_symbol.index.to_series()
    wanted = listed.loc[listed["readout"] == pathway_key(pathway), "symbol"]
    matched = int(wanted.isin(genes.str.upper()).sum())
    count = f"{matched or 'none'} of the {phrases.count(len(wanted), 'gene')} of {pathway}"
    is_under_half = matched < len(wanted) / 2
    if is_under_half and matched < FEWEST_MATCHED:
        message = (
            f"has {count}, which is too few to score. Its genes are named like {phrases.listing(genes.head(3))}, and "
            f"the pathway's like {phrases.listing(wanted.head(3))}. Give all measured genes, by those symbols."
        )
        raise InputError(Problem(message, changes.receipt.place))
    notices = [f"only {count} are in it, so the score rests on few genes."] if is_under_half else []
    if _are_like_mouse(genes) and not _are_like_mouse(weights.rows(WEIGHTS)["gene"]):
        example = genes[genes.str.fullmatch(_MOUSE)].iloc[0]
        notices.append(
            f"its symbols, such as {example}, look like mouse symbols, and those of the weights like human ones. They "
            f"were matched by name alone, not as orthologues, which found {count}."
        )
    return notices


def _are_like_mouse(genes: pd.Series) -> bool:
    return bool(genes.str.fullmatch(_MOUSE).mean() > 0.5)
