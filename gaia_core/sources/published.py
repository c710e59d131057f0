"""`published` and `published-earlier`, built from Gaia's public files each time they are opened."""

from gaia_core.release.manifest import Manifest, Reported
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import BIOLOGY
from gaia_core.sources import published_cohort, published_patients
from gaia_core.sources.download import Progress
from gaia_core.sources.upstream import Upstream

_BIOLOGY_NOTE = (
    "These are ligand statements from an earlier upstream commit, without results. They are not the 289-row set "
    "that Gaia's reported pass rates are about."
)


def published(progress: Progress | None = None) -> Release:
    upstream = Upstream([*published_cohort.FILES, *published_patients.FILES, "statements", "ligand_modules"], progress)
    published_cohort.add_cohort(upstream)
    published_patients.add_patients(upstream)
    _add_biology(upstream)
    notes = {**published_cohort.NOTES, **published_patients.NOTES, BIOLOGY.name: _BIOLOGY_NOTE}
    inferences = published_patients.INFERENCES
    return upstream.release(Manifest("published", reported_from="gaia", notes=notes, inferences=inferences))


def published_earlier(progress: Progress | None = None) -> Release:
    upstream = Upstream(["earlier_scores"], progress)
    published_cohort.add_earlier_cohort(upstream)
    reported = {"cohort.pearson": Reported("0.511", 63)}
    return upstream.release(Manifest("published-earlier", model="Earlier Gaia", reported=reported))


def _add_biology(upstream: Upstream) -> None:
    if "statements" not in upstream or "ligand_modules" not in upstream:
        return
    statements = upstream.read(
        "statements",
        tissue="tissue",
        sender_program="module_id",
        receiver_readout="pathway",
        sender_cell_types="expected_sender_cell_types",
        receiver_cell_types="expected_receiver_cell_types",
    )
    columns = {"ko_expected": "expected_direction", "ligands": "ligands", "receptors": "receptors"}
    rows = statements.merge(upstream.read("ligand_modules", sender_program="module_id", **columns), how="left")
    rows.insert(0, "row_id", rows["tissue"] + "::" + rows["sender_program"])
    rows.insert(1, "kind", "ligand")
    upstream.add(BIOLOGY, rows, "statements", "ligand_modules")
