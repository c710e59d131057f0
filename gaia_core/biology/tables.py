"""The tables of BiologyBench."""

from collections.abc import Mapping

import pandas as pd

from gaia_core.files.schema import Column
from gaia_core.release.declaring import FOLD, one_of, optional, outcome, predicted, required, stored, table, yes_or_no


def _direction(column: Column) -> Column:
    return one_of(column, decrease="down decreased decreases", increase="up increased increases")


def _stored_pass(name: str, label: str) -> Column:
    return predicted(yes_or_no(optional(name, label, "flag", "The pass as stored."), "pass passed", "fail failed"))


_ROW = required("row_id", "Row", "id", "One BiologyBench statement.")


def _are_experiments(frames: Mapping[str, pd.DataFrame]) -> bool:
    """Every row says what was done, and the release has no other feature's table."""
    rows, ours = frames[BIOLOGY.name], {BIOLOGY.name, AUDIT.name, GENE_DELTAS.name, WEIGHTS.name}
    return frames.keys() <= ours and "what_was_done" in rows and bool((rows["what_was_done"] != "").all())


_UNLABELLED = "ko_basis oe_basis ko_reading oe_reading reading genes_observed genes_decreased audited"

BIOLOGY = table(
    "biology_benchmark",
    "BiologyBench statements",
    "row_id",
    "Each row edits a sender program by knock-out (KO) or over-expression (OE) and expects a direction.",
    _ROW,
    one_of(
        required("kind", "Kind", "choice", "What is read out: a pathway or a tissue program."), ligand="", regional=""
    ),
    required("tissue", "Tissue", "group", "The tissue that is edited."),
    required("sender_program", "Sender program", "group", "What is edited."),
    required("receiver_readout", "Readout", "group", "The pathway or program that should move."),
    outcome(_direction(required("ko_expected", "Expected on KO", "choice", "The direction that passes."))),
    outcome(
        _direction(
            optional(
                "oe_expected", "Expected on OE", "choice", "An empty cell is not applicable; no column, not reported."
            )
        )
    ),
    stored(optional("ko_delta", "KO delta", "number", "The readout's change on knock-out.")),
    stored(optional("oe_delta", "OE delta", "number", "The readout's change on over-expression.")),
    stored(optional("ko_signed_score", "KO signed score", "number", "The delta, positive in the expected direction.")),
    stored(optional("oe_signed_score", "OE signed score", "number", "The delta, positive in the expected direction.")),
    _stored_pass("ko_pass", "Stored KO pass"),
    _stored_pass("oe_pass", "Stored OE pass"),
    optional("ligands", "Ligands", "genes", "The edited genes."),
    optional("receptors", "Receptors", "genes", "Their receptors."),
    optional("sender_cell_types", "Sender cells", "list", "The cells that are edited."),
    optional("receiver_cell_types", "Receiver cells", "list", "The cells that are read out."),
    optional("references", "References", "list", "Links, DOIs or PMIDs."),
    optional("readout_genes", "Program genes", "genes", "The genes of a regional row's readout."),
    predicted(  # it describes the result, so a model's answers to the same rows must not inherit it
        optional(
            "what_was_done",
            "What was done",
            "text",
            "Marks a row as a real experiment, not a model's prediction. KO is then any loss, and OE any gain.",
        )
    ),
    predicted(
        optional(
            "significant_only",
            "Only significant genes",
            "flag",
            "Its genes were chosen by their result, so the row gets no test of a shift, and no rank.",
        )
    ),
    FOLD,
    computed={"ko_outcome": "KO", "oe_outcome": "OE"} | dict.fromkeys(_UNLABELLED.split(), ""),
    are_experiments=_are_experiments,
)

AUDIT = table(
    "biology_benchmark_ko_gene_directions",
    "KO gene audit",
    "row_id",
    "For a ligand row's knock-out, how many of the pathway's genes went down.",
    _ROW,
    predicted(required("genes_observed", "Genes observed", "count", "Pathway genes that were measured.")),
    predicted(required("genes_decreased", "Genes decreased", "count", "Those that went down.")),
)

GENE_DELTAS = table(
    "biology_gene_deltas",
    "Per-gene changes",
    "row_id edit gene",
    "Each gene's change for a row and edit. Genes outside the pathway serve as background.",
    _ROW,
    one_of(
        required("edit", "Edit", "choice", "Knock-out or over-expression."),
        ko="knockout knock_out",
        oe="overexpression over_expression",
    ),
    required("gene", "Gene", "gene", "A gene symbol. Case does not matter."),
    predicted(required("delta", "Change", "number", "Edited minus unedited expression.")),
)

WEIGHTS = table(
    "biology_pathway_weights",
    "Pathway weights",
    "pathway gene",
    "Signed gene weights of each readout, such as PROGENy's, in its own or decoupler's column names.",
    required("gene", "Gene", "gene", "A gene symbol. Case does not matter.", "target"),
    required("pathway", "Pathway", "group", "The readout that these weights define.", "source"),
    required("weight", "Weight", "number", "Positive if the gene rises with the pathway."),
)


GENE_LISTS = ("ligands", "receptors", "readout_genes")  # the columns in which a statement names genes


def listed_genes(statements: pd.DataFrame) -> list[str]:
    """Every gene that these statements name, in alphabetical order."""
    lists = {text for column in GENE_LISTS for text in statements[column].unique()}
    return sorted({gene for text in lists for gene in text.split(";") if gene})
