"""Whether the studies of two releases mean the same patients and outcome."""

from gaia_core.errors import InputError
from gaia_core.files.cells import value_key
from gaia_core.release.model import Release
from gaia_core.release.study import Study
from gaia_core.text import phrases


def require_same_studies(a: Release, b: Release) -> None:
    """Raise `InputError` unless the rows of studies that share a name can be paired and judged alike."""
    ours, theirs = ({study.name: study for study in side.manifest.studies} for side in (a, b))
    if ours and theirs and a.data.keys().isdisjoint(b.data):
        names = f"{a.name} has {phrases.listing(ours)}, and {b.name} has {phrases.listing(theirs)}"
        raise InputError(f"Studies are paired by name: {names}. Make both with the same name.")
    for name in ours.keys() & theirs.keys():
        if reason := _mismatch(a, b, ours[name], theirs[name]):
            raise InputError(f"The study {name} of {a.name} and of {b.name} cannot be compared: {reason}.")


def _mismatch(a: Release, b: Release, ours: Study, theirs: Study) -> str:
    roles = {
        "ids": (ours.id, theirs.id),
        "outcomes": (ours.outcome, theirs.outcome),
        "times": (ours.time, theirs.time),
        "events": (ours.event, theirs.event),
    }
    for role, (one, other) in roles.items():
        if one != other and (role == "ids" or (one and other)):
            return f"its {role} are from {one or 'row numbers'} in one and from {other or 'row numbers'} in the other"
    if ours.outcome and theirs.outcome and ours.has_response != theirs.has_response:
        return f"{ours.outcome} is classes in one and a measurement in the other"
    for first, second in ((ours, theirs), (theirs, ours)):
        for yes, no in ((first.responders, second.non_responders), (first.events, second.censored)):
            if crossed := [value for value in yes if value_key(value) in map(value_key, no)]:
                return f"they put {phrases.listing(crossed)} in opposite classes"
    observed = [one for one, other in roles.values() if one and other]
    if not ours.id and not a.rows(ours.table)[observed].equals(b.rows(theirs.table)[observed]):
        return "it has no --id, and the outcomes differ row by row, so the rows cannot be paired"
    return ""
