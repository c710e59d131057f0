"""What a release's per-gene data shows, as sentences made from its rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from gaia_core.biology import genes
from gaia_core.biology.audit import audit_counts, gene_audit
from gaia_core.biology.gene_tests import gene_test_rows, score_text, wrong_pathway_rate
from gaia_core.biology.results import EDITS, edit_count, rate, results
from gaia_core.biology.shift import BEYOND_SHIFT, FAILS, READINGS, SHIFT, UNTESTED, WEAK
from gaia_core.release.model import Release, once
from gaia_core.text import phrases

MOST_NAMED = 4


@dataclass(frozen=True)
class Finding:
    """A short `title`, the `text` that bears it out, and the `row` that shows it best, if one does."""

    title: str
    text: str
    row: str = ""


@once
def findings(release: Release) -> list[Finding]:
    """The findings that the rows bear out. A release without per-gene data has none."""
    tests = gene_test_rows(release).merge(results(release)[["row_id", "receiver_readout", "ligands"]])
    if tests.empty:
        return []
    return [
        *_passes(release, tests),
        *_shifts(tests),
        *_hidden(tests),
        *_specificity(release, tests),
        *_counts(release, tests),
    ]


def overview(release: Release) -> str:
    """How the readings fall, in a sentence or two."""
    rows = gene_audit(release).rows
    tests = rows[rows["has_genes"] & (rows["percentile"].notna() | (rows["reading"] == FAILS.id))]
    if tests.empty:
        return "No row has the changes of genes outside its pathway, so a shift of all genes cannot be tested."
    counts = tests["reading"].value_counts()
    parts = [f"{n:,} {reading.said_of(n)}" for id, reading in READINGS.items() if (n := counts.get(id, 0))]
    whose = "" if len(tests) == len(rows) else " with every gene's change"
    rest = f" The other {len(rows) - len(tests):,} have only counts of genes." if whose else ""
    return f"Of {phrases.count(len(tests), 'row')}{whose}, {phrases.listing(parts)}.{rest}"


def _named(rows: pd.DataFrame) -> str:
    return phrases.listing(rows["row_id"].unique(), MOST_NAMED)


def _passes(release: Release, tests: pd.DataFrame) -> Iterator[Finding]:
    rates = {edit: rate(results(release)[f"{edit}_pass"]) for edit in EDITS}
    passing = [
        f"{passes.passed:,} of {edit_count(release, edit, passes.n)}" for edit, passes in rates.items() if passes.n
    ]
    sentences = [f"The test is passed by {phrases.listing(passing)}.", wrong_pathway_sentence(release)]
    if len(shares := audit_counts(release)["share_decreased"]):
        sentences.append(
            f"Every pathway gene decreased in {(shares == 1).sum() or 'none'} of the "
            f"{edit_count(release, 'ko', len(shares))} with gene counts, and the median share that decreased is "
            f"{phrases.percent(shares.median())}."
        )
    failing = tests.loc[tests["reading"] == FAILS.id, "row_id"]
    yield Finding("How many pass", " ".join(filter(None, sentences)), next(iter(failing), ""))


def _shifts(tests: pd.DataFrame) -> Iterator[Finding]:
    passes = tests[~tests["reading"].isin([FAILS.id, UNTESTED.id])]
    shifts, weak, beyond = (passes[passes["reading"] == reading.id] for reading in (SHIFT, WEAK, BEYOND_SHIFT))
    if passes.empty:
        return
    sentences = []
    if len(shifts):
        first, several = shifts.iloc[0], shifts["row_id"].nunique() > 1
        whose = f"{first['row_id']}'s" if several else "its"
        sentences.append(
            f"{_named(shifts)} {'pass' if several else 'passes'} largely because all genes drifted. Without the "
            f"drift, {whose} score of {score_text(first['score'])} is {score_text(first['score_without_shift'])}, and "
            f"it beats {first['percentile']:.0f}% of random gene sets."
        )
    if len(weak):
        sentences.append(f"Random gene sets often score as high as {_named(weak)}.")
    both = ", counting each edit of a row" if passes["row_id"].duplicated().any() else ""
    sentences.append(
        f"Of the {phrases.count(len(passes), 'pass', 'passes')} with genes to test{both}, {len(beyond):,} "
        f"{'goes' if len(beyond) == 1 else 'go'} beyond a shift."
    )
    title = "A shift alone can pass" if len(shifts) else "No pass is only a shift"
    yield Finding(title, " ".join(sentences), next(iter([*shifts["row_id"], *weak["row_id"]]), ""))


def _hidden(tests: pd.DataFrame) -> Iterator[Finding]:
    if len(hidden := tests[tests["hidden_by_shift"].eq(True)]):
        first = hidden.iloc[0]
        text = (
            f"In {_named(hidden)} the pathway moved as expected against the other genes, but all genes drifted the "
            f"other way. Without that drift, {first['row_id']}'s failing score of {score_text(first['score'])} is "
            f"{score_text(first['score_without_shift'])}."
        )
        yield Finding("A shift can hide a real effect", text, first["row_id"])


def wrong_pathway_sentence(release: Release) -> str:
    """How often each edit passes on a wrong pathway, or nothing if that cannot be tested."""
    rates = {edit: wrong_pathway_rate(release, edit) for edit in EDITS}
    parts = [
        f"{wrong.percent} of the time for {edit_count(release, edit, wrong.rows)}"
        for edit, wrong in rates.items()
        if wrong
    ]
    return f"A wrong pathway passes {phrases.listing(parts)}." if parts else ""


def _specificity(release: Release, tests: pd.DataFrame) -> Iterator[Finding]:
    if not (overall := wrong_pathway_rate(release)):
        return
    sentences = []
    if len(ranks := tests["rank"].dropna()):
        sentences.append(f"The expected pathway ranks first in {(ranks == 1).sum():,} of {len(ranks):,}.")
    ligands = wrong_pathway_rate(release, ids=tests.loc[tests["ligands"] != "", "row_id"])
    if ligands and ligands.rows < overall.rows:
        sentences.append(f"The {phrases.count(ligands.rows, 'ligand')} pass on a wrong one in {ligands.text}.")
    sentences.append("Some passes on a wrong pathway are on a related one, which shares genes with the right one.")
    yield Finding("How specific a pass is", " ".join(sentences))


def _counts(release: Release, tests: pd.DataFrame) -> Iterator[Finding]:
    """Real effects that a count of falling genes would have misjudged."""
    real = tests[tests["reading"] == BEYOND_SHIFT.id]
    real = real.assign(share=real["genes_decreased"] / real["genes_observed"])
    few_fell = real[(real["score"] < 0) & (real["share"] < 0.5)].sort_values("share", kind="stable")
    one_way = real[real["share"].isin([0, 1])].sort_values("genes_observed", ascending=False, kind="stable")
    sentences = []
    for readout in few_fell["receiver_readout"].head(1):
        of_readout, weights = few_fell[few_fell["receiver_readout"] == readout], genes.pathway_weights(release)
        weights = weights.loc[weights["readout"] == genes.pathway_key(readout), "weight"]
        share = phrases.percent(of_readout["share"].mean(), 0)
        negative = f": {(weights < 0).sum():,} of its {len(weights):,} weights are negative, and such genes rise"
        sentences.append(
            f"{phrases.spaced(readout)} really falls in {_named(of_readout)}, yet only "
            f"{share} of its genes do{negative if (weights < 0).any() else ''}."
        )
    if len(one_way):
        counted = one_way[["genes_decreased", "genes_observed", "row_id"]].to_numpy()
        counts = (f"{fell:,.0f} of {observed:,.0f} fell in {id}" for fell, observed, id in counted)
        sentences.append(f"A real effect can move every gene one way: {phrases.listing(counts, MOST_NAMED)}.")
    if sentences:
        example = [*few_fell["row_id"], *one_way["row_id"]][0]
        yield Finding("Counting fallen genes misleads", " ".join(sentences), example)
