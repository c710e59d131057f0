"""One row on the audit page: its reading, its counts, and what its genes show."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from gaia_core.biology import genes, statement
from gaia_core.biology.audit import gene_audit
from gaia_core.biology.browse import statements_of
from gaia_core.biology.charts import audit as charts
from gaia_core.biology.gene_tests import Z_FORMULA, GeneTest, gene_tests, score_text
from gaia_core.biology.results import edit_names
from gaia_core.biology.shift import BEYOND_SHIFT, RULES, SHIFT, reading_in
from gaia_core.biology.tables import GENE_DELTAS, WEIGHTS
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.ui import page
from gaia_core.ui.biology.statement import sources, verdict
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables


@dataclass(frozen=True, eq=False)
class GeneEvidence:
    """One row and edit that has genes to test."""

    id: str
    edit: str
    test: GeneTest
    genes: pd.DataFrame
    unmeasured: list[str]
    mark: str

    @cached_property
    def groups(self) -> go.Figure:
        return charts.gene_groups(self.genes, self.test.sign, self.mark)


def _evidence_by_edit(release: Release, id: str) -> dict[str, GeneEvidence]:
    tests, by_edit = gene_tests(release), {}
    for edit in tests.edits(id):
        if test := tests.test(id, edit):
            measured = tests.genes(id, edit)
            by_edit[edit] = GeneEvidence(
                id, edit, test, measured, genes.unmeasured_genes(release, id, measured), release.mark
            )
    return by_edit


def row_summary(view: View, id: str) -> GeneEvidence | None:
    """A row's reading and counts. Returns its chosen edit, if that has genes to test."""
    by_edit, audit, statements = view.get(_evidence_by_edit, id), view.get(gene_audit).row(id), view.get(statements_of)
    edit = audit["edit"] if audit is not None else ""
    reading, switch = st.container(), st.container()
    if len(edits := dict.fromkeys([edit, *by_edit])) > 1:
        with switch:
            names = {edit: phrases.capital(edit_names(view.release)[edit]) for edit in edits}
            edit = params.segments("Edit", "edit", names, label_visibility="collapsed")
    evidence = by_edit.get(edit)
    if evidence:
        with reading:
            verdict(evidence.test.reading)
        test = evidence.test
        _counts(test.shift.decreased, test.shift.genes, test.score, test.score_without_shift)
        if id in statements.ids and score_text(stored := statements.row(id)[f"{edit}_delta"]) != score_text(test.score):
            show.note(f"This is its genes' sum. The release stores {score_text(stored)}, on a scale of its own.")
    elif audit is not None:
        with reading:
            verdict(reading_in(audit))
        _counts(audit["genes_decreased"], audit["genes_observed"], audit["delta"])
    else:
        unaudited = view.get(gene_audit).unaudited
        show.alert(" ".join(["Not audited.", *unaudited.loc[unaudited["row_id"] == id, "reason"]]))
    if id in statements.ids:
        show.say(statement.sentence(statements.row(id)))
    if not evidence and gene_tests(view.release).edits(id):
        show.note(f"Its genes cannot be tested: no direction is expected, or none is its readout's in {WEIGHTS.file}.")
    elif not evidence:
        show.note(f"Testing for a shift needs this row's genes, in {GENE_DELTAS.file}.")
    return evidence


def _counts(decreased: float, observed: float, score: float, without_shift: float | None = None) -> None:
    show.figures(
        ("Genes decreased", f"{decreased:,.0f} of {observed:,.0f}", phrases.percent(decreased / observed)),
        ("Not decreased", f"{observed - decreased:,.0f}", ""),
        (
            "Pathway score",
            score_text(score),
            "" if without_shift is None else f"{score_text(without_shift)} without the shift",
        ),
    )


def row_links(view: View, id: str) -> None:
    """The way to a row's statement and to its sources."""
    if id in (statements := view.get(statements_of)).ids:
        links = sources(view, statements.row(id))
        show.note(Markup("Source: {}").format(links) if links else "")
        page.link("biology", "Open the statement", "biotech", row=id)


def gene_groups(evidence: GeneEvidence) -> None:
    """The picture that tells a shift from a real effect."""
    plots.plot(evidence.groups, "gene_groups", "The pathway's genes, by the sign of their weight, against all others")
    show.note(
        "Each dot is a gene, and each bar a mean. A real effect parts the pathway's genes from the others, while a "
        "shift moves all alike.",
        f"At most {charts.MOST_DOTS} of a group are drawn." if len(evidence.genes) > charts.MOST_DOTS else "",
    )


def effect_beside_shift(view: View) -> None:
    """What the two readings look like, on a row of each, if the release has both."""
    examples = view.get(gene_audit).examples
    if not {BEYOND_SHIFT.id, SHIFT.id} <= examples.keys():
        return
    sights = {
        BEYOND_SHIFT: ("A real effect", "The pathway's genes part from the others, each the way its weight says."),
        SHIFT: ("Only a shift", "The pathway's genes move like all the others, so the bars line up."),
    }
    for column, (reading, (name, sight)) in zip(st.columns(2, gap="large"), sights.items(), strict=True):
        id, edit = examples[reading.id]
        with column.container(gap="xsmall"):
            show.say(Markup("<b>{}: {}.</b>").format(name, page.here(id, row=id, edit=None)), sight)
            plots.plot(view.get(_evidence_by_edit, id)[edit].groups, f"example_{reading.id}", f"{name}. {sight}")
    show.note("Each dot is a gene, and each bar a mean. Both rows pass.")


def gene_evidence(view: View, evidence: GeneEvidence) -> None:
    """Whether the result is more than a shift, whether it is specific, and which genes carry it."""
    test = evidence.test
    left, right = st.columns(2, gap="large")
    with left, st.container(gap="xsmall"):
        show.heading(f"Is {evidence.id} more than a shift?", 3)
        show.say(*test.shift_sentences, test.gene_sentence)
        if test.shift.background:
            plots.chart(view.memo(_random_sets, evidence), "random", test.shift_sentences[-1])
            show.note("This is descriptive, not a p: a pathway's genes are correlated, and random ones are not.")
    with right, st.container(gap="xsmall"):
        show.heading("Is it specific to its pathway?", 3)
        show.say(test.rank_sentence)
        if test.pathways.others:
            plots.plot(view.memo(charts.pathways, test, view.mark), "pathways", test.rank_sentence)
            tables.download(
                test.pathways.frame(),
                "pathway_scores",
                view.mark,
                "Download its score on each pathway",
                subject=evidence.id,
            )
        elif not view.release.experiments:
            page.link("ko_audit", "See this on real rows, in the release “measured”", "database", release="measured")
    with st.expander("The genes that weigh most, and the method"):
        _genes_and_method(view, evidence)


def _random_sets(evidence: GeneEvidence) -> dict[str, object]:
    assert evidence.test.shift.background
    return charts.random_sets(evidence.test, evidence.test.shift.background, evidence.mark)


def _genes_and_method(view: View, evidence: GeneEvidence) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        figure = view.memo(charts.contributions, evidence.genes, evidence.test.sign, view.mark)
        plots.plot(figure, "contributions", "The genes that weigh most in the score")
    with right:
        count = phrases.count(len(evidence.unmeasured), "readout gene")
        show.note("The score is Σ weight × change over the readout's measured genes.", genes.SCALE_NOTE)
        show.note(
            f"{count} not among the measured: {phrases.listing(evidence.unmeasured, 12)}." * bool(evidence.unmeasured)
        )
        show.note(RULES)
        show.note("Pathways are ranked by z, signed in the expected direction.", Z_FORMULA)
        rows = evidence.genes.drop(columns="symbol")
        tables.download(
            rows,
            "gene_contributions",
            view.mark,
            f"Download all {phrases.count(len(rows), 'gene')}",
            subject=f"{evidence.id} {evidence.edit}",
        )
