"""The one list of features. Code that serves them all imports this, and never a feature itself."""

from typing import TYPE_CHECKING

from gaia_core.audit.ledger import Claim
from gaia_core.audit.level import Level
from gaia_core.biology import feature as biology
from gaia_core.files.schema import Table
from gaia_core.release.labels import Labels
from gaia_core.release.model import Release
from gaia_core.studies import feature as studies
from gaia_core.tissue import feature as tissue
from gaia_core.trials import feature as trials

if TYPE_CHECKING:
    import plotly.graph_objects as go

FEATURES = {feature.level.id: feature for feature in (trials.FEATURE, tissue.FEATURE, biology.FEATURE, studies.FEATURE)}

LEVELS = {id: feature.level for id, feature in FEATURES.items()}
GAIA_TABLES = tuple(table for feature in FEATURES.values() for table in feature.tables)
_OPTIONAL_TABLES = tuple(table for feature in FEATURES.values() for table in feature.optional_tables)
TABLES = {table.name: table for table in (*GAIA_TABLES, *_OPTIONAL_TABLES)}
LABELS = Labels(TABLES.values())
RECOGNITIONS = tuple(feature.recognition for feature in FEATURES.values())
LAYOUTS = {table: layout for recognition in RECOGNITIONS for table, layout in recognition.layouts.items()}


def declared_table(name: str) -> Table | None:
    """The table of that name: a fixed one, or one of a family such as `patient_<id>_response`."""
    of_a_family = filter(None, (recognition.table_named(name) for recognition in RECOGNITIONS))
    return TABLES.get(name) or next(of_a_family, None)


def picture(claim: Claim) -> "go.Figure | None":
    """A plot whose points are the rows that enter the claim."""
    return FEATURES[claim.declared.level].picture(claim) if claim.n else None


def levels_of(release: Release) -> list[Level]:
    """The levels whose claims a release lists: all of each package that it has a part of, or is checked against.

    A release that has no results at all lists the first package, with each claim as a gap.
    """
    every = list(LEVELS.values())
    present = [level for level in every if level.is_in(release)]
    packages = {level.package for level in present if not level.is_standalone(release)} | {
        release.manifest.reported_from
    }
    if not present:
        packages.add(every[0].package)
    return [level for level in every if level in present or level.package in packages]
