"""Historical arms whose ORR does not follow from what the trial registry posted."""

from collections.abc import Iterator

import pandas as pd

from gaia_core.metrics.rows import SourceNote
from gaia_core.release.model import Release, once
from gaia_core.text import phrases
from gaia_core.trials.tables import PRIOR_ARMS

MOST_EXAMPLES = 8
_ROUNDING = 0.05 + 1e-9  # points


def _taken_as_count(arms: pd.DataFrame) -> pd.Series:
    """Whether an arm's ORR is its posted value over the denominator, and not that value itself."""
    posted, orr = arms["posted_value"], arms["reported_orr_pct"]
    return ((orr - 100 * posted / arms["evaluable_n"]).abs() <= _ROUNDING) & ((orr - posted).abs() > 2 * _ROUNDING)


def _note(id: str, brief: str, found: pd.DataFrame, bearing: str = "") -> SourceNote:
    rows = pd.DataFrame(
        {
            "Trial": found["source_id"],
            "Arm": found["arm"],
            "Posted": found["posted_value"].round(6),
            "Posted unit": found["posted_unit"],
            "Patients": found["evaluable_n"].astype(int),
            "ORR in the file (%)": found["reported_orr_pct"].round(1),
        }
    )
    each = (
        f"{arm.source_id} posted {arm.posted_value:g} and has {arm.reported_orr_pct:.1f}%"
        for arm in found.head(MOST_EXAMPLES).itertuples()
    )
    return SourceNote(id, brief, f"{'; '.join(each)}.", bearing, rows.reset_index(drop=True))


def _notes(arms: pd.DataFrame) -> Iterator[SourceNote]:
    taken = arms[_taken_as_count(arms)]
    is_percentage = taken["posted_unit"].astype(str).str.contains("percent|%", case=False)
    of_all = f"of the prior's {phrases.count(len(arms), 'historical arm')}"
    if len(found := taken[is_percentage]):
        brief = f"In {phrases.spelled(len(found))} {of_all}, a posted percentage was read as a count of responders."
        bearing = "This is about the prior, not the model's predictions, and its effect on the prior is not known."
        yield _note("percentage_read_as_count", brief, found, bearing)
    if len(others := taken[~is_percentage & (taken["posted_value"] % 1 > 0)]):
        which = f"{phrases.spelled(len(others))} {'more' if len(found) else of_all}"
        brief = f"In {which}, the unit does not spell out a percentage, but the count is not a whole number."
        yield _note("fraction_read_as_count", brief, others)


@once
def source_notes(release: Release) -> tuple[SourceNote, ...]:
    """Notes on the arms whose posted value was read as a count of responders, though it cannot be one.

    8.1% posted for 37 patients, with an ORR of 8.1 / 37 = 21.9%, is such an arm.
    """
    return tuple(_notes(release.rows(PRIOR_ARMS)))
