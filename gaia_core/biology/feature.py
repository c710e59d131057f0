"""The level of BiologyBench's direction tests."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gaia_core.audit.feature import Feature
from gaia_core.audit.ledger import Claim
from gaia_core.audit.level import Hit, Level
from gaia_core.audit.lineage import Subject
from gaia_core.biology import checks
from gaia_core.biology.claims import claims
from gaia_core.biology.rows import audited_rows, pass_rows
from gaia_core.biology.statement import row_steps
from gaia_core.biology.tables import AUDIT, BIOLOGY, GENE_DELTAS, WEIGHTS, listed_genes
from gaia_core.release.model import Release
from gaia_core.text import phrases

if TYPE_CHECKING:
    import plotly.graph_objects as go


def _search(release: Release) -> Iterator[Hit]:
    rows = release.rows(BIOLOGY)
    for row in rows.itertuples():
        about = phrases.spaced(f"{row.sender_program} → {row.receiver_readout} in {row.tissue}")
        more = f"{about} {row.what_was_done} {row.references}" if row.what_was_done else about
        yield Hit("Row", row.row_id, f"{row.row_id}: {about}", "biology", {"row": row.row_id}, more)
    for gene in listed_genes(rows):
        yield Hit("Gene", gene, f"{gene}, in BiologyBench", "biology", {"gene": gene})
    for gene in release.rows(GENE_DELTAS)["gene"].unique():
        yield Hit("Gene", gene, f"{gene}, and its change in each row", "ko_audit", {"view": "gene", "gene": gene})


def _picture(claim: Claim) -> "go.Figure":
    from gaia_core.biology.charts.audit import picture

    return picture(claim)


LEVEL = Level(
    "biology",
    "BiologyBench",
    "When a signal is switched off or turned up, does the tissue move the known way?",
    package="gaia",
    results=lambda release: {BIOLOGY: {"ko_expected": 0, "oe_expected": 0}, AUDIT: {}},
    rows={"passes": pass_rows, "audit": audited_rows},
    claims=claims,
    is_standalone=lambda release: release.experiments,
    checks=checks.RULES,
    recomputed=checks.recomputed,
    subjects=lambda release: (Subject("row", id) for id in release.rows(BIOLOGY)["row_id"]),
    steps=lambda release, subject: row_steps(release, subject.id),
    search=_search,
)


FEATURE = Feature(LEVEL, _picture, tables=(BIOLOGY, AUDIT), optional_tables=(GENE_DELTAS, WEIGHTS))
