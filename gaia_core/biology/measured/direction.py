"""BiologyBench's test on one's own experiment."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from gaia_core.biology.gene_tests import GeneTest, gene_tests, score_text
from gaia_core.biology.genes import pathway_key, pathway_weights
from gaia_core.biology.measured import rows
from gaia_core.biology.measured.changes import Changes, read_changes
from gaia_core.biology.measured.columns import changes_grid
from gaia_core.biology.measured.weights import progeny, read_weights
from gaia_core.biology.shift import UNTESTED
from gaia_core.biology.tables import BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.biology.text_filter import squeezed
from gaia_core.errors import InputError, Problem
from gaia_core.files import cells
from gaia_core.files.grid import frame_grid
from gaia_core.files.reader import TableData, read_frame
from gaia_core.files.receipt import Receipt
from gaia_core.files.schema import fold
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.notebook import result_html

FEWEST_MATCHED = 5  # genes of the pathway, unless that is half of it or more
_MOUSE = r"[A-Z][a-z][a-z\d]*"  # mouse and rat symbols have one capital, as in Egfr


@dataclass(frozen=True, eq=False)
class Direction:
    """One experiment, tested on one pathway. Without a background of other genes, what rests on those is None."""

    pathway: str
    expect: str
    score: float
    passes: bool
    genes_in_pathway: int
    genes_observed: int
    genes_decreased: int
    score_without_shift: float | None
    percentile: float | None
    reading: str | None
    hidden_by_shift: bool  # it fails, although the pathway moved as expected against the other genes
    rank: int | None
    notices: tuple[str, ...]
    pathways: pd.DataFrame = field(repr=False)  # every pathway's score and z
    release: Release = field(repr=False)  # the experiment as a release of one row
    receipts: tuple[Receipt, ...] = field(repr=False)  # of the table, and then of the weights
    _test: GeneTest = field(repr=False)

    @property
    def verdict(self) -> str:
        """The reading, and what it means."""
        return f"{self._test.reading.label}. {self._test.reading.meaning}"

    @property
    def sentences(self) -> list[str]:
        """The grounds of the verdict."""
        result = (
            f"{self.pathway} was expected to {self.expect}, and scores {score_text(self.score)}: it "
            f"{'passes' if self.passes else 'fails'}. The table has {self.genes_observed:,} of its "
            f"{phrases.count(self.genes_in_pathway, 'gene')}, and {self.genes_decreased:,} of those decreased."
        )
        return [result, self._test.gene_sentence, *self._test.shift_sentences, self._test.rank_sentence]

    @property
    def table(self) -> pd.DataFrame:
        """`pathways` as it is shown to a reader."""
        scores = self.pathways
        return pd.DataFrame(
            {
                "Pathway": scores["pathway"].mask(scores["expected"], scores["pathway"] + " (expected)"),
                "Genes": scores["genes_observed"].map("{:,.0f}".format),
                "Score": scores["score"].map(score_text),
                "Would pass": scores["passes"].map({True: "yes", False: "no"}),
                f"z, towards {self.expect}": [phrases.defined(z, 1) for z in scores["z"]],
            }
        )

    def _repr_html_(self) -> str:
        notes = [" ".join(self.sentences), f"{self.receipts[0].headline}.", *self.notices]
        return result_html(self.verdict, self.table, notes)


def direction(
    table: str | PathLike[str] | pd.DataFrame,
    pathway: str,
    expect: str,
    *,
    gene_column: str | None = None,
    change_column: str | None = None,
    weights: str | PathLike[str] | None = None,
    name: str | None = None,
    answers: Mapping[str, object] | None = None,
    progress: Progress | None = None,
) -> Direction:
    """Did a pathway move as expected in a differential-expression table, and by more than a shift of all genes?

    The score is Σ weight × log fold change over the pathway's measured genes, and it passes if its sign is the one
    that `expect` names: "decrease" or "increase". `weights` is a file of pathway, gene and weight, or a
    gene-by-pathway matrix, and defaults to PROGENy's. `name` is the row's id in the result's `release`. Raises
    `InputError` for a table that cannot be read, or that has too few of the pathway's genes. If a table could be read
    in two ways, the error is a question, and says what to put in `answers`.

        result = direction("deseq2.csv", "EGFR", "decrease")
        print(result.passes, result.reading, result.rank)
    """
    expected = _expected(expect)
    if weights is None:
        weighted = progeny(progress)
    else:
        weighted = read_weights(Source.from_path(Path(weights).expanduser(), answers=answers))
    pathway = _pathway(weighted, pathway)
    if isinstance(table, pd.DataFrame):
        source, grid = None, frame_grid(table, "table", answers)
    else:
        source = Source.from_path(Path(table).expanduser(), answers=answers)
        grid = changes_grid(source)
    changes = read_changes(grid, gene_column or "", change_column or "")
    return direction_of(changes, weighted, pathway, expected, source, name or "")


def direction_of(
    changes: Changes, weights: Release, pathway: str, expect: str, source: Source | None, name: str = ""
) -> Direction:
    """`direction`, on a table that has been read. `pathway` is spelled as the weights spell it."""
    changes = replace(changes, receipt=changes.receipt.noting(*_species_facts(changes, weights)))
    receipt = changes.receipt
    stem = source.stem if source else receipt.file
    id = cells.clean(name or f"{stem}-{pathway}")
    comparison = f", for {receipt.answers['comparison']}" if "comparison" in receipt.answers else ""
    done = f"An experiment of your own, read from the column {receipt.columns['change']} of {receipt.place}{comparison}"
    statement = rows.statement(id, pathway, stem, "not stated", done)
    origins = [Origin(GENE_DELTAS.name, source.name, source.sha256)] if source else []
    release = Release(
        Manifest(stem, origins=(*origins, *weights.manifest.origins)),
        {**_tables(statement, changes, weights, expect), **weights.data},
        (*receipt.notices, *weights.notices),
    )
    test = gene_tests(release).test(id, rows.EDIT_OF[expect])
    assert test is not None  # `_tables` has found genes of the pathway
    return Direction(
        pathway=pathway,
        expect=expect,
        score=test.score,
        passes=test.shift.signed_score > 0,
        genes_in_pathway=len(_genes_of(weights, pathway)),
        genes_observed=test.shift.genes,
        genes_decreased=test.shift.decreased,
        score_without_shift=test.score_without_shift,
        percentile=test.percentile,
        reading=None if test.reading is UNTESTED else test.reading.id,
        hidden_by_shift=test.is_hidden_by_shift,
        rank=test.pathways.rank,
        notices=release.notices,
        pathways=test.pathways.frame(),
        release=release,
        receipts=(receipt, *weights.receipts),
        _test=test,
    )


def chosen_test(release: Release) -> tuple[str, str] | None:
    """The pathway and the expected direction of a release that is one experiment with its genes. Otherwise None."""
    statements = release.rows(BIOLOGY)
    if not release.experiments or len(statements) != 1:
        return None
    edits = gene_tests(release).edits(statements["row_id"].iloc[0])
    names = {pathway_key(name): name for name in pathway_names(release)}
    pathway = names.get(pathway_key(statements["receiver_readout"].iloc[0]))
    expect = statements[f"{edits[0]}_expected"].iloc[0] if len(edits) == 1 else ""
    return (pathway, expect) if pathway and expect else None


def retested(release: Release, pathway: str, expect: str) -> Release:
    """A release of one experiment, with the same changes tested on another pathway or in the other direction."""
    (row,), deltas = release.rows(BIOLOGY).to_dict("records"), release.rows(GENE_DELTAS)
    deltas = deltas[deltas["row_id"] == row["row_id"]].dropna(subset="delta")
    by_symbol = pd.Series(deltas["delta"].to_numpy(), deltas["gene"].to_numpy())
    receipt = next(iter(release.data[GENE_DELTAS.name].receipts), Receipt(GENE_DELTAS.file))
    treatment = row["sender_program"]
    statement = rows.statement(f"{treatment}-{pathway}", pathway, treatment, row["tissue"], row["what_was_done"])
    tables = _tables(statement, Changes(by_symbol, receipt, row["significant_only"] == 1), release, expect)
    return Release(release.manifest, {**tables, WEIGHTS.name: release.data[WEIGHTS.name]}, release.notices)


def _tables(statement: dict[str, str], changes: Changes, weights: Release, expect: str) -> dict[str, TableData]:
    """The experiment's statement and its genes."""
    _require_enough_genes(changes, weights, statement["receiver_readout"])
    statements = pd.DataFrame([statement | ({"significant_only": "1"} if changes.is_selected else {})])
    deltas = rows.as_table(rows.gene_deltas(statement["row_id"], rows.EDIT_OF[expect], changes.by_symbol))
    return {
        BIOLOGY.name: read_frame(statements, BIOLOGY, BIOLOGY.file),
        GENE_DELTAS.name: replace(deltas, receipts=(changes.receipt,)),
    }


def pathway_names(weights: Release) -> list[str]:
    """The pathways that have weights, in alphabetical order."""
    return sorted(pathway_weights(weights).drop_duplicates("readout")["pathway"], key=str.casefold)


def _expected(word: str) -> str:
    if not (expected := BIOLOGY.named["ko_expected"].choices.get(fold(word))):
        raise InputError(f"The expected direction is decrease or increase, not “{word[:40]}”.")
    return expected


def _pathway(weights: Release, asked: str) -> str:
    names = pathway_names(weights)
    for key in (pathway_key, squeezed):
        if len(matches := [name for name in names if key(name) == key(asked)]) == 1:
            return matches[0]
    raise InputError(f"There are no weights for “{asked[:80]}”. The pathways are {phrases.listing(names, 30)}.")


def _genes_of(weights: Release, pathway: str) -> pd.Series:
    listed = pathway_weights(weights)
    return listed.loc[listed["readout"] == pathway_key(pathway), "symbol"]


def _require_enough_genes(changes: Changes, weights: Release, pathway: str) -> None:
    wanted, genes = _genes_of(weights, pathway), changes.by_symbol.index
    matched = int(wanted.isin(genes.str.upper()).sum())
    if matched < min(len(wanted) / 2, FEWEST_MATCHED):
        message = (
            f"has {matched or 'none'} of the {phrases.count(len(wanted), 'gene')} of {pathway}, which is too few to "
            f"score. Its genes are named like {phrases.listing(genes[:3])}, and the pathway's like "
            f"{phrases.listing(wanted.head(3))}. Give all measured genes, by those symbols."
        )
        raise InputError(Problem(message, changes.receipt.place))


def _species_facts(changes: Changes, weights: Release) -> list[str]:
    genes, weighted = changes.by_symbol.index.to_series(), weights.rows(WEIGHTS)["gene"].drop_duplicates()
    if not _are_like_mouse(genes) or _are_like_mouse(weighted):
        return []
    matched = int(weighted.str.upper().isin(genes.str.upper()).sum())
    return [
        f"mouse symbols, such as {genes[genes.str.fullmatch(_MOUSE)].iloc[0]}, are matched to the human weights by "
        f"name, not as orthologues. That finds {matched:,} of the {len(weighted):,} genes that have a weight."
    ]


def _are_like_mouse(genes: pd.Series) -> bool:
    return bool(genes.str.fullmatch(_MOUSE).mean() > 0.5)
