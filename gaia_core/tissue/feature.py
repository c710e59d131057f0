"""The level of single patients' responses."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gaia_core.audit.feature import Feature
from gaia_core.audit.ledger import Claim
from gaia_core.audit.level import Hit, Level, Observed
from gaia_core.audit.lineage import Subject
from gaia_core.audit.plot_kind import PlotKind, PlotRequest
from gaia_core.files.schema import Table
from gaia_core.metrics.rows import VectorRows
from gaia_core.release.model import Release
from gaia_core.studies.ids import Estimand
from gaia_core.studies.rows import estimand_rows
from gaia_core.text import phrases
from gaia_core.tissue import alignment, checks, cohorts, gated
from gaia_core.tissue.lineage import known_patients, patient_steps, sample_steps
from gaia_core.tissue.recognition import RECOGNITION
from gaia_core.tissue.regions import stress
from gaia_core.tissue.regions.checks import RULES as REGION_RULES
from gaia_core.tissue.regions.lineage import regions_named, search_regions
from gaia_core.tissue.regions.tables import CELLS, REGIONS
from gaia_core.tissue.regions.values import regions_of
from gaia_core.tissue.samples import NAMED_BY, holding
from gaia_core.tissue.tables import (
    CRC,
    CSCC,
    FOV_POSITIONS,
    GEO_SAMPLES,
    MODULES,
    PANEL,
    SAMPLE_SHEET,
    VECTORS,
    cohort_name,
)

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from gaia_core.plots.paper import PaperFigure


def _results(release: Release) -> dict[Table, Observed]:
    labelled = [*(cohort.table for cohort in cohorts.cohorts_of(release)), PANEL]
    return {**{table: {"responder": 0} for table in labelled}, VECTORS: {"observed_delta": 1e-4}}


def _search(release: Release) -> Iterator[Hit]:
    for cohort, id in known_patients(release):
        yield Hit("Patient", id, f"{id} ({cohort_name(cohort)})", "trace", {"patient": id, "cohort": cohort})
    sheet = release.rows(SAMPLE_SHEET)
    for column, noun in NAMED_BY.items():
        for name in filter(None, sheet[column].unique()):
            yield Hit(phrases.capital(noun), name, name, "trace", {"find": name})
    yield from search_regions(release)
    for row in release.rows(MODULES).itertuples():
        yield Hit("Module", row.module, row.module, "modules", {"module": row.module})
        for gene in filter(None, row.genes.split(";")):
            yield Hit("Gene", gene, f"{gene}, in the module {row.module}", "modules", {"module": row.module})


def _holding(release: Release, name: str) -> Iterator[Subject]:
    for rows_named in (holding(release, name), regions_named(release, name)):
        yield from (Subject("patient", row.patient_id, row.cohort) for row in rows_named.itertuples())


def _picture(claim: Claim) -> "go.Figure":
    from gaia_core.tissue.picture import picture

    return picture(claim)


def _tissue_figure(request: PlotRequest) -> "PaperFigure":
    from gaia_core.tissue.charts import paper

    return paper.tissue(request)


def _cosine_figure(request: PlotRequest) -> "PaperFigure":
    from gaia_core.tissue.charts import paper

    return paper.cosines(request)


def _has_cells(claim: Claim) -> bool:
    if not (isinstance(claim.declared.of, Estimand) and claim.release.has(CELLS)):
        return False
    regions = regions_of(claim.release)
    return bool(regions.loc[regions["cohort"] == claim.data.cohort, "cells"].any())


def _is_of_vectors(claim: Claim) -> bool:
    return isinstance(claim.data, VectorRows)


LEVEL = Level(
    "patient",
    "Patient response",
    "Does its score rank the patients who responded above those who did not?",
    package="gaia",
    results=_results,
    rows={"figure": estimand_rows, "alignment": alignment.aligned_rows},
    claims=gated.claims,
    unlisted=gated.unlisted,
    studies=gated.present,
    checks=(*checks.RULES, *REGION_RULES),
    recomputed=checks.recomputed,
    subjects=lambda release: (Subject("patient", id, cohort) for cohort, id in known_patients(release)),
    holding=_holding,
    samples=sample_steps,
    steps=lambda release, subject: patient_steps(release, subject.cohort, subject.id),
    search=_search,
)


FEATURE = Feature(
    LEVEL,
    _picture,
    tables=(CRC, CSCC, PANEL, MODULES, VECTORS, SAMPLE_SHEET),
    optional_tables=(GEO_SAMPLES, FOV_POSITIONS, REGIONS, CELLS),
    recognition=RECOGNITION,
    stress_tests=(stress.TEST,),
    plots=(
        PlotKind("tissue", "A patient's tissue", _tissue_figure, _has_cells, takes=("patient",)),
        PlotKind("cosines", "Cosine at each step", _cosine_figure, _is_of_vectors, _is_of_vectors),
    ),
)
