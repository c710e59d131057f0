"""Every table of a release, declared once. Validation, tooltips, templates and the format page come from here."""

from gaia_core.files.schema import Table
from gaia_core.release.tables.biology import AUDIT, BIOLOGY, GENE_DELTAS, WEIGHTS
from gaia_core.release.tables.patients import (
    CRC,
    CSCC,
    FOV_POSITIONS,
    GEO_SAMPLES,
    MODULES,
    PANEL,
    SAMPLE_SHEET,
    VECTORS,
    cohort_named,
)
from gaia_core.release.tables.trials import COHORT, EVIDENCE, PRIOR_ARMS

GAIA_TABLES = (COHORT, EVIDENCE, CRC, CSCC, PANEL, MODULES, VECTORS, SAMPLE_SHEET, BIOLOGY, AUDIT)
TABLES = {table.name: table for table in (*GAIA_TABLES, PRIOR_ARMS, GEO_SAMPLES, FOV_POSITIONS, GENE_DELTAS, WEIGHTS)}
_FAMILIES = (cohort_named,)  # each gives the table for a name that follows its pattern


def declared_table(name: str) -> Table | None:
    """The table of that name: a fixed one, or one of a family such as `patient_<id>_response`."""
    return TABLES.get(name) or next(filter(None, (family(name) for family in _FAMILIES)), None)
