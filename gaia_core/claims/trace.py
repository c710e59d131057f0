"""From any id to its lineage: forwards from a patient, target or row, and backwards from a sample, slide or GSM."""

import difflib
from collections.abc import Iterator

from gaia_core.claims.ledger import Ledger, verify
from gaia_core.errors import InputError
from gaia_core.levels.biology.lineage import row_steps
from gaia_core.levels.lineage import Lineage, Step
from gaia_core.levels.patients import lineage as patients
from gaia_core.levels.patients.samples import patients_holding
from gaia_core.levels.trials.lineage import target_steps
from gaia_core.release.model import Release
from gaia_core.release.tables.biology import BIOLOGY
from gaia_core.release.tables.patients import CSCC
from gaia_core.release.tables.trials import COHORT
from gaia_core.text import phrases

Subject = tuple[str, str]  # "crc", "cscc", "target" or "row", and an id
_LEVELS = {"crc": "patient", "cscc": "patient", "target": "cohort", "row": "biology"}


def subjects(release: Release) -> list[Subject]:
    """Everything that has a lineage."""
    targets = [("target", id) for id in release.rows(COHORT)["target_id"]]
    return [*patients.known_patients(release), *targets, *(("row", id) for id in release.rows(BIOLOGY)["row_id"])]


def find(release: Release, id: str) -> list[Subject]:
    """What an id names, in its own case or else in any, and the patients of a sample, slide or GSM of that name."""
    every, id = subjects(release), id.strip()
    named = [item for item in every if item[1] == id] or [item for item in every if item[1].lower() == id.lower()]
    return list(dict.fromkeys([*named, *patients_holding(release, id)]))


def lineage(release: Release, ledger: Ledger, kind: str, id: str) -> Lineage:
    claims = _claims(ledger, kind, id)
    if kind == "target":
        return Lineage("target", id, (*target_steps(release, id), *claims))
    if kind == "row":
        return Lineage("row", id, (*row_steps(release, id), *claims))
    return Lineage("patient", id, (*patients.patient_steps(release, kind, id), *claims), kind)


def trace(release: Release, id: str) -> list[Lineage]:
    """The lineage of a patient, target or BiologyBench row, or of each patient that a sample, slide or GSM holds.

    Raises `InputError` if the id names nothing in this release.
    """
    if not (found := find(release, id)):
        near = difflib.get_close_matches(id, [name for _, name in subjects(release)][:5000])
        hint = f" Did you mean {phrases.listing(near, joiner='or')}?" if near else ""
        raise InputError(f"{release.name} has no patient, sample, slide, GSM, target or row called {id}.{hint}")
    ledger = verify(release)
    return [lineage(release, ledger, *subject) for subject in found]


def _claims(ledger: Ledger, kind: str, id: str) -> Iterator[Step]:
    for claim in ledger.of_level(_LEVELS[kind]):
        if (claim.data.tables[0] is CSCC) == (kind == "cscc") and (claim.data.ids == id).any():
            lane = "" if kind != "crc" else patients.PRE if claim.declared.rows == "pretreatment" else patients.ON
            detail = f"{claim.value_text} on {claim.n_text}; {claim.status}"
            yield Step("Claims", claim.title, "computed", detail, lane=lane, claim=claim.id)
