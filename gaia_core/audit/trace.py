"""From any id to its lineage: forwards from a patient, target or row, and backwards from a slide, GSM or region."""

import difflib
from collections.abc import Iterator

from gaia_core.audit.ledger import Ledger
from gaia_core.audit.level import Level
from gaia_core.audit.lineage import TIMEPOINTS, Lineage, Lineages, Step, Subject
from gaia_core.audit.verify import verify
from gaia_core.errors import InputError
from gaia_core.features import LEVELS
from gaia_core.release.model import Release, once
from gaia_core.text import phrases


@once
def subjects(release: Release) -> dict[Subject, Level]:
    """Everything that has a lineage, with the level that gives it. Of two that know a subject, the later one does."""
    return {subject: level for level in LEVELS.values() for subject in level.subjects(release)}


def patients(release: Release) -> list[Subject]:
    """The subjects that belong to a cohort or a study."""
    return [subject for subject in subjects(release) if subject.cohort]


def find(release: Release, id: str) -> list[Subject]:
    """What an id names, in its own case or else in any, and the patients of a sample, slide, GSM or region of it."""
    every, id = subjects(release), id.strip()
    named = [item for item in every if item.id == id] or [item for item in every if item.id.lower() == id.lower()]
    held = (subject for level in LEVELS.values() for subject in level.holding(release, id) if subject in every)
    return list(dict.fromkeys([*named, *held]))


def near(release: Release, id: str) -> str:
    """A sentence that offers ids like one that names nothing. Empty if none is like it."""
    alike = difflib.get_close_matches(id, list(dict.fromkeys(subject.id for subject in subjects(release)))[:5000])
    return f"Did you mean {phrases.listing(alike, joiner='or')}?" if alike else ""


def lineage(release: Release, ledger: Ledger, subject: Subject) -> Lineage:
    """The steps that a subject's level gives, and then the claims that it enters."""
    level = subjects(release)[subject]
    samples = (step for any_level in LEVELS.values() for step in any_level.samples(release, subject))
    steps = (
        *level.source(release, subject),
        *samples,
        *level.steps(release, subject),
        *_claims(ledger, level, subject),
    )
    return Lineage(subject.kind, subject.id, steps, subject.cohort, release.label)


def trace(release: Release, id: str) -> Lineages:
    """The lineage of a patient, target or BiologyBench row, or of each patient that a sample, slide, GSM or
    region holds. A region is named by its FOV, or as SLIDE/FOV.

    Raises `InputError` if the id names nothing in this release.

    >>> from gaia_core import open_release
    >>> [lineage.id for lineage in trace(open_release("example"), "SIM-CRC-02-on")]
    ['SIM-CRC-02']
    """
    if not (matches := find(release, id)):
        problem = f"{release.name} has no patient, sample, slide, GSM, region, target or row called {id}."
        raise InputError(f"{problem} {near(release, id)}".strip())
    ledger = verify(release)
    return Lineages(lineage(release, ledger, subject) for subject in matches)


def _claims(ledger: Ledger, level: Level, subject: Subject) -> Iterator[Step]:
    for claim in ledger.featured():
        data = claim.data
        if claim.declared.level == level.id and data.cohort == subject.cohort and (data.ids == subject.id).any():
            lane = TIMEPOINTS[data.timepoint] if data.timepoint else ""
            detail = f"{claim.value_text} on {claim.n_text}; {claim.status}"
            yield Step("Claims", claim.title, "computed", detail, lane=lane, claim=claim.id)
