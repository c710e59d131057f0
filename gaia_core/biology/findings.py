"""What a release's per-gene data shows, as sentences made from its rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from gaia_core.biology import genes
from gaia_core.biology.audit import audit_counts, gene_audit
from gaia_core.biology.gene_tests import gene_test_rows, score_text
from gaia_core.biology.results import EDITS, edit_count, pairings, rate, results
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
    tested = gene_test_rows(release).merge(results(release)[["row_id", "receiver_readout", "ligands"]])
    if tested.empty:
        return []
    return [*_passes(release, tested), *_shifts(tested), *_specificity(tested), *_counts(release, tested)]


def overview(release: Release) -> str:
    """How the readings fall, in a sentence or two."""
    rows = gene_audit(release).rows
    tested = rows[rows["has_genes"] & (rows["percentile"].notna() | (rows["reading"] == FAILS.id))]
    if tested.empty:
        return "No row has the changes of genes outside its pathway, so a shift of all genes cannot be tested."
    counts = tested["reading"].value_counts()
    parts = [f"{n:,} {found.said_of(n)}" for id, found in READINGS.items() if (n := counts.get(id, 0))]
    whose = "" if len(tested) == len(rows) else " with every gene's change"
    rest = f" The other {len(rows) - len(tested):,} have only counts of genes." if whose else ""
    return f"Of {phrases.count(len(tested), 'row')}{whose}, {phrases.listing(parts)}.{rest}"


def _named(rows: pd.DataFrame) -> str:
    return phrases.listing(rows["row_id"].unique(), MOST_NAMED)


def _passes(release: Release, tested: pd.DataFrame) -> Iterator[Finding]:
    rates = {edit: rate(results(release)[f"{edit}_pass"]) for edit in EDITS}
    passing = [f"{found.passed:,} of {edit_count(release, edit, found.n)}" for edit, found in rates.items() if found.n]
    sentences = [f"The test is passed by {phrases.listing(passing)}."]
    if len(shares := audit_counts(release)["share_decreased"]):
        sentences.append(
            f"Every pathway gene decreased in {(shares == 1).sum() or 'none'} of the "
            f"{edit_count(release, 'ko', len(shares))} with gene counts, and the median share that decreased is "
            f"{phrases.percent(shares.median())}."
        )
    failing = tested.loc[tested["reading"] == FAILS.id, "row_id"]
    yield Finding("How many pass", " ".join(sentences), next(iter(failing), ""))


def _shifts(tested: pd.DataFrame) -> Iterator[Finding]:
    passes = tested[~tested["reading"].isin([FAILS.id, UNTESTED.id])]
    shifts, weak, beyond = (passes[passes["reading"] == reading.id] for reading in (SHIFT, WEAK, BEYOND_SHIFT))
    if passes.empty:
        return
    sentences = []
    if len(shifts):
        first, several = shifts.iloc[0], shifts["row_id"].nunique() > 1
        whose = f"{first['row_id']}'s" if several else "its"
        sentences.append(
            f"{_named(shifts)} {'pass' if several else 'passes'} only because all genes drifted together. Without the "
            f"drift, {whose} score of {score_text(first['score'])} is {score_text(first['score_without_shift'])}, and "
            f"it beats just {first['percentile']:.0f}% of random gene sets."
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


def _specificity(tested: pd.DataFrame) -> Iterator[Finding]:
    rows = tested[tested["other_pathways"] > 0]
    if rows.empty:
        return
    sentences = [f"Read out on a pathway other than its own, a row still passes in {pairings(rows)}."]
    if 0 < len(ligands := rows[rows["ligands"] != ""]) < len(rows):
        sentences.append(f"For the {phrases.count(len(ligands), 'ligand')} alone it is {pairings(ligands)}.")
    sentences.append("Related pathways share some of those passes.")
    if len(ranks := rows["rank"].dropna()):
        sentences.append(f"The expected pathway ranks first in {(ranks == 1).sum():,} of {len(ranks):,}.")
    yield Finding("How often a wrong pathway passes", " ".join(sentences))


def _counts(release: Release, tested: pd.DataFrame) -> Iterator[Finding]:
    """Real effects that a count of falling genes would have misjudged."""
    real = tested[tested["reading"] == BEYOND_SHIFT.id]
    real = real.assign(share=real["genes_decreased"] / real["genes_observed"])
    few_fell = real[(real["score"] < 0) & (real["share"] < 0.5)].sort_values("share", kind="stable")
    one_way = real[real["share"].isin([0, 1])].sort_values("genes_observed", ascending=False, kind="stable")
    sentences = []
    for readout in few_fell["receiver_readout"].head(1):
        own, weights = few_fell[few_fell["receiver_readout"] == readout], genes.pathway_weights(release)
        weights = weights.loc[weights["readout"] == genes.pathway_key(readout), "weight"]
        negative = f": {(weights < 0).sum():,} of its {len(weights):,} weights are negative, and such genes rise"
        sentences.append(
            f"{phrases.spaced(readout)} really falls in {_named(own)}, yet only "
            f"{phrases.percent(own['share'].mean(), 0)} of its genes do{negative if (weights < 0).any() else ''}."
        )
    if len(one_way):
        counted = one_way[["genes_decreased", "genes_observed", "row_id"]].to_numpy()
        counts = (f"{fell:,.0f} of {observed:,.0f} fell in {id}" for fell, observed, id in counted)
        sentences.append(f"A real effect can move every gene one way: {phrases.listing(counts, MOST_NAMED)}.")
    if sentences:
        example = [*few_fell["row_id"], *one_way["row_id"]][0]
        yield Finding("Counting fallen genes misleads", " ".join(sentences), example)
