"""The biology tables of `published`."""

from gaia_core.biology.tables import BIOLOGY
from gaia_core.release.downloads.upstream import Upstream

NOTES = {
    BIOLOGY.name: "These are ligand statements from an earlier commit of Gaia's, without results. They are not the "
    "289-row set that Gaia's reported pass rates are about."
}


def add_biology(upstream: Upstream) -> None:
    """Add BiologyBench's statements, which come without results."""
    if "statements" not in upstream or "ligand_modules" not in upstream:
        return
    statements = upstream.read(
        "statements",
        tissue="tissue",
        sender_program="module_id",
        receiver_readout="pathway",
        sender_cell_types="expected_sender_cell_types",
        receiver_cell_types="expected_receiver_cell_types",
        training_status="training_status",
        corr_above_null="corr_above_null",
    )
    columns = {"ko_expected": "expected_direction", "ligands": "ligands", "receptors": "receptors"}
    rows = statements.merge(upstream.read("ligand_modules", sender_program="module_id", **columns), how="left")
    rows.insert(0, "row_id", rows["tissue"] + "::" + rows["sender_program"])
    rows.insert(1, "kind", "ligand")
    upstream.add(BIOLOGY, rows, "statements", "ligand_modules")
