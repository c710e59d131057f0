"""A first guess at each column's role, for a form that shows it and lets the user change it. No command guesses."""

from gaia_core.files.cells import value_key
from gaia_core.files.columns import read_column
from gaia_core.files.grid import Grid
from gaia_core.files.schema import Column, fold, says
from gaia_core.studies.importing.choices import Choices
from gaia_core.studies.importing.classes import EVENT, NO, RESPONSE, YES, Dichotomy, tally
from gaia_core.studies.importing.doubts import PATIENT_ID
from gaia_core.studies.importing.values import is_measurement

MOST_SUBGROUPS = 30
MOST_PROPOSED = 30  # scores, or groups

_ID = "id|patient|subject|participant|case|sample|index|unnamed"
_OUTCOME = "resp|respon[a-z]*|recist|bor|outcome|benefit|dcb|pcr|label"
_TIME = "os|pfs|dfs|rfs|efs|ttp|time|survival|months|days|weeks|follow"
_EVENT = "event|died|dead|death|status|cens[a-z]*|progressed|vital"
_ENDPOINTS = {
    "os": "os|censos|overall|died|dead|death|vital",
    "pfs": "pfs|censpfs|progress[a-z]*",
    **{name: name for name in ("dfs", "rfs", "efs", "ttp")},
}
_DESCRIBES = "age|year|date|weight|height|bmi|dose|no|number|row|simulated|replay|notes?|comments?"
_IDENTIFIES = "mrn|nhs|ssn|names?|surname|initials|dob|birth[a-z]*|zip|postcode|phone|e?mail|address|record_number"
_PREDICTS = "scores?|risk|hazard|pred[a-z]*|prob[a-z]*|model|signature"
_RECIST = {
    True: ("cr", "pr", "complete response", "partial response"),
    False: ("sd", "pd", "stable disease", "progressive disease"),
}


def _identifies(header: str) -> bool:
    """Whether a column says who a person is. It is never proposed, since a column with a role is stored."""
    return says(header, _IDENTIFIES) and not says(header, f"{_PREDICTS}|drug|site|arm|cohort|study|sample|event")


def value_counts(grid: Grid, header: str) -> dict[str, int]:
    """How often a column has each value, if it is read as classes."""
    return tally(read_column(grid.cells[header], Column(header, header, "label"), grid.separator).values)


def likely_values(question: Dichotomy, counts: dict[str, int], side: bool) -> list[str]:
    """The values that usually fall on one side. RECIST's are split as an objective response is."""
    usual = _RECIST[side] if question is RESPONSE else ()
    return [value for value in counts if question.plain_meaning(value) is side or value_key(value) in usual]


def propose(grid: Grid, name: str) -> Choices:
    """Roles from the headers' words and the columns' values.

    >>> import pandas as pd
    >>> from gaia_core.files.grid import frame_grid
    >>> rows = pd.DataFrame({"Patient": list("abc"), "BOR": ["CR", "PD", "PD"], "Model": [0.9, 0.2, 0.4]})
    >>> roles = propose(frame_grid(rows, "rows"), "trial")
    >>> roles.id, roles.outcome, roles.scores, roles.probabilities
    ('Patient', 'BOR', ['Model'], [])
    """
    counts = {header: value_counts(grid, header) for header in grid.headers if not _identifies(header)}
    numeric = [header for header in counts if is_measurement(counts[header])]
    taken: list[str] = []

    def first(headers: list[str]) -> str:
        taken.append(next((header for header in headers if header not in taken), ""))
        return taken[-1]

    def has_both(question: Dichotomy, header: str) -> bool:
        sides = (likely_values(question, counts[header], side) for side in (True, False))
        return len(counts[header]) <= MOST_SUBGROUPS and all(sides)

    distinct = [header for header, n in counts.items() if len(n) > 0.9 * len(grid.cells)]
    id = first(
        [h for h in distinct if says(h, _ID) and not says(h, "score")] + [h for h in distinct if h not in numeric]
    )
    times = [header for header in numeric if says(header, _TIME) and not says(header, _PREDICTS)]
    events = [h for h in counts if says(h, f"{_EVENT}|{_TIME}") and has_both(EVENT, h)]
    time, event = _survival(times, events)
    taken += [time, event]
    named = [header for header in counts if says(header, _OUTCOME) and header not in numeric]
    classed = [header for header in counts if header not in events and has_both(RESPONSE, header)]
    worded = [header for header in classed if _names_responses(counts[header])]
    outcome = first([header for header in named if header in classed] + worded + named + ([] if time else classed))
    spoken_for = [*taken, *times, *events, *named, *worded]
    free = [
        header
        for header in counts
        if header not in spoken_for and (says(header, _PREDICTS) or not says(header, _DESCRIBES))
    ]
    free = [header for header in free if not PATIENT_ID.fullmatch(fold(header)) and not fold(header).endswith("_id")]
    scores = [header for header in free if header in numeric and len(counts[header]) > min(5, len(grid.cells) / 2)]
    few = min(MOST_SUBGROUPS, len(grid.cells) / 2)
    groups = [header for header in free if header not in scores and 1 < len(counts[header]) <= few]
    probabilities = [header for header in scores if says(header, "p|prob[a-z]*") and _is_fraction(grid, header)]
    return Choices(
        fold(name) or "study",
        scores=scores[:MOST_PROPOSED],
        id=id,
        outcome=outcome,
        probabilities=[header for header in probabilities if header in scores[:MOST_PROPOSED]],
        groups=groups[:MOST_PROPOSED],
        time=time,
        event=event,
    )


def _names_responses(counts: dict[str, int]) -> bool:
    """Whether both classes are in words for a response, as PR and PD or R and NR are. Yes and no could be anything."""
    sides = (likely_values(RESPONSE, counts, side) for side in (True, False))
    return all(any(value_key(value) not in (*YES, *NO) for value in side) for side in sides)


def _survival(times: list[str], events: list[str]) -> tuple[str, str]:
    """The first time that has an event column of its own endpoint, or else one that names no other endpoint."""
    pairs = [(time, event, _endpoint(time), _endpoint(event)) for time in times for event in events]
    same = [(time, event) for time, event, one, other in pairs if one and one == other]
    possible = [(time, event) for time, event, one, other in pairs if not (one and other)]
    return next(iter(same + possible), ("", ""))


def _endpoint(header: str) -> str:
    return next((name for name, words in _ENDPOINTS.items() if says(header, words)), "")


def _is_fraction(grid: Grid, header: str) -> bool:
    return not read_column(grid.cells[header], Column(header, header, "fraction"), grid.separator).faults
