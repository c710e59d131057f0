"""The level of any study's patients."""

from collections.abc import Iterator

from gaia_core.files.schema import Table
from gaia_core.levels.level import Highlight, Hit, Level, Observed
from gaia_core.levels.lineage import Subject
from gaia_core.levels.patients.samples import holding
from gaia_core.levels.studies import checks, claims
from gaia_core.levels.studies.ids import Figure, study_named
from gaia_core.levels.studies.lineage import patient_steps
from gaia_core.levels.studies.measures import measures_of
from gaia_core.levels.studies.patients import patients_of
from gaia_core.levels.studies.rows import figure_rows
from gaia_core.release.model import Release


def _results(release: Release) -> dict[Table, Observed]:
    return {
        study.table: dict.fromkeys(filter(None, [study.outcome, study.time, study.event]), 0)
        for study in release.manifest.studies
    }


def _highlights(release: Release) -> Iterator[Highlight]:
    """The main statistics of each study's first score."""
    for study in release.manifest.studies:
        for statistic, measure in measures_of(study, study.scores[0]).items():
            if measure.headline:
                yield Highlight(200, claims.claim_id(release, Figure(study, study.scores[0], statistic)), "interval")


def _subjects(release: Release) -> Iterator[Subject]:
    for study in release.manifest.studies:
        yield from (Subject("patient", id, study.name) for id in patients_of(release, study).ids)


def _holding(release: Release, name: str) -> Iterator[Subject]:
    studies = {study.name: patients_of(release, study) for study in release.manifest.studies}
    for row in holding(release, name).itertuples():
        if row.cohort in studies and studies[row.cohort].position(row.patient_id) is not None:
            yield Subject("patient", row.patient_id, row.cohort)


def _search(release: Release) -> Iterator[Hit]:
    for study in release.manifest.studies:
        patients, own = patients_of(release, study), {"study": study.name}
        for score in study.scores:
            yield Hit("Score", score.column, f"{score.column} ({study.name})", "study", own | {"score": score.name})
        for group, sizes in patients.subgroups.items():
            for value in sizes:
                yield Hit("Subgroup", value, f"{group} {value}", "study", own | {"by": group, "subgroup": value})
        for id in patients.ids:
            yield Hit("Patient", id, f"{id} ({study.name})", "trace", {"patient": id, "cohort": study.name})


STUDIES = Level(
    "study",
    "Studies",
    "Do the scores rank the patients who did well above those who did not?",
    package="studies",
    results=_results,
    rows={"figure": figure_rows},
    claims=claims.listed,
    unlisted=claims.unlisted,
    highlights=_highlights,
    checks=checks.RULES,
    subjects=_subjects,
    holding=_holding,
    steps=lambda release, subject: patient_steps(release, study_named(release, subject.cohort), subject.id),
    search=_search,
)
