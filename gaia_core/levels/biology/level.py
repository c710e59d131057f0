"""The level of BiologyBench's direction tests."""

from collections.abc import Iterator

from gaia_core.levels.biology import checks
from gaia_core.levels.biology.lineage import row_steps
from gaia_core.levels.biology.rows import audited_rows, pass_rows
from gaia_core.levels.declared import declared_at
from gaia_core.levels.level import Highlight, Hit, Level
from gaia_core.levels.lineage import Subject
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import AUDIT, BIOLOGY, GENE_DELTAS
from gaia_core.text import phrases

_HIGHLIGHTS = (
    Highlight(40, "biology.ko_pass_rate", "last_yardstick"),
    Highlight(60, "biology.ko_pass_rate", "weightiest_group"),
    Highlight(100, "biology.ko_median_decreased", "interval"),
)


def _search(release: Release) -> Iterator[Hit]:
    rows = release.rows(BIOLOGY)
    lists = {text for column in ("ligands", "receptors", "readout_genes") for text in rows[column].unique()}
    for gene in sorted({gene for text in lists for gene in text.split(";") if gene}):
        yield Hit("Gene", gene, f"{gene}, in BiologyBench", "biology", {"q": gene})
    for gene, row_id in release.rows(GENE_DELTAS).drop_duplicates("gene")[["gene", "row_id"]].to_numpy():
        yield Hit("Gene", gene, f"{gene}, measured in row {row_id}", "ko_audit", {"row": row_id})
    for row in rows.itertuples():
        about = phrases.spaced(f"{row.sender_program} → {row.receiver_readout} in {row.tissue}")
        yield Hit("Row", row.row_id, f"{row.row_id}: {about}", "biology", {"row": row.row_id}, about)


BIOLOGY_LEVEL = Level(
    "biology",
    "BiologyBench",
    "When a signal is switched off or turned up, does the tissue move the known way?",
    package="gaia",
    results=lambda release: {BIOLOGY: {"ko_expected": 0, "oe_expected": 0}, AUDIT: {}},
    rows={"passes": pass_rows, "audit": audited_rows},
    claims=lambda release: declared_at("biology"),
    highlights=lambda release: _HIGHLIGHTS,
    checks=checks.RULES,
    recomputed=checks.recomputed,
    subjects=lambda release: (Subject("row", id) for id in release.rows(BIOLOGY)["row_id"]),
    steps=lambda release, subject: row_steps(release, subject.id),
    search=_search,
)
