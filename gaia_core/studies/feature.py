"""The level of any study's patients."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from markupsafe import Markup

from gaia_core.audit.feature import Feature
from gaia_core.audit.ledger import Claim, Ledger
from gaia_core.audit.level import Hit, Level, Observed
from gaia_core.audit.lineage import Subject
from gaia_core.files.schema import Table
from gaia_core.files.source import Source
from gaia_core.release.manifest import Manifest
from gaia_core.release.model import Release
from gaia_core.release.recognition import Recognition, TableFile
from gaia_core.studies import checks, claims, plots
from gaia_core.studies.comparable import require_same_studies
from gaia_core.studies.ids import score_title, study_named
from gaia_core.studies.lineage import patient_steps, source_step
from gaia_core.studies.patients import patients_of
from gaia_core.studies.rows import estimand_rows
from gaia_core.studies.table import read_study

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from gaia_core.plots.canvas import Canvas


def _results(release: Release) -> dict[Table, Observed]:
    return {
        study.table: dict.fromkeys(filter(None, [study.outcome, study.time, study.event]), 0)
        for study in release.manifest.studies
    }


def _subjects(release: Release) -> Iterator[Subject]:
    for study in release.manifest.studies:
        yield from (Subject("patient", id, study.name) for id in patients_of(release, study).ids)


def _search(release: Release) -> Iterator[Hit]:
    for study in release.manifest.studies:
        patients, query = patients_of(release, study), {"study": study.name}
        for score in study.scores:
            yield Hit(
                "Score",
                score.label,
                f"{score_title(study, score)} ({study.label})",
                "study",
                query | {"score": score.name},
                score.column,
            )
        for group, sizes in patients.subgroups.items():
            for value in sizes:
                yield Hit(
                    "Subgroup",
                    value,
                    f"{study.title_of(group)} {value}",
                    "study",
                    query | {"by": group, "subgroup": value},
                )
        for id in patients.ids:
            yield Hit("Patient", id, f"{id} ({study.name})", "trace", {"patient": id, "cohort": study.name})


def _picture(claim: Claim) -> "go.Figure":
    from gaia_core.studies.charts.patients import picture

    return picture(claim)


def _report(ledger: Ledger, canvas: "Canvas") -> Markup:
    from gaia_core.studies.report import sections

    return sections(ledger, canvas)


def _study_file(source: Source, manifest: Manifest, name: str) -> TableFile | None:
    if not (study := manifest.study_in(name)):
        return None
    return TableFile(source, study.table, partial(read_study, source, study), is_named=True, has_columns=False)


LEVEL = Level(
    "study",
    "Studies",
    "Do the scores rank the patients who did well above those who did not?",
    package="studies",
    results=_results,
    rows={"figure": estimand_rows},
    claims=claims.listed,
    unlisted=claims.unlisted,
    studies=lambda release: release.manifest.studies,
    require_comparable=require_same_studies,
    checks=checks.RULES,
    subjects=_subjects,
    source=lambda release, subject: source_step(release, study_named(release, subject.cohort), subject.id),
    steps=lambda release, subject: patient_steps(release, study_named(release, subject.cohort), subject.id),
    search=_search,
)


FEATURE = Feature(
    LEVEL, _picture, recognition=Recognition(by_name=_study_file), plots=plots.KINDS, report_findings=_report
)
