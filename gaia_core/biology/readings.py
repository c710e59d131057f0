"""What a row's result amounts to, in plain words. The thresholds are ours, and descriptive."""

from dataclasses import dataclass

from gaia_core.biology.shift import ShiftAudit

BEYOND_PERCENTILE = 95
LEAST_LEFT = 0.5  # of the score, once the mean shift is removed


@dataclass(frozen=True)
class Reading:
    """One verdict. `id` is its name in JSON and URLs."""

    id: str
    label: str
    meaning: str
    of_one: str  # completes "1 row ..."
    of_many: str

    def said_of(self, rows: int) -> str:
        return self.of_one if rows == 1 else self.of_many


BEYOND_SHIFT = Reading(
    "beyond_shift",
    "Beyond a shift",
    "It passes, and the pathway's own genes moved further than the rest.",
    "goes beyond a shift of all genes",
    "go beyond a shift of all genes",
)
SHIFT = Reading(
    "shift",
    "Only a shift",
    "It passes only because all genes drifted together, in the pathway or not.",
    "passes only by a shift",
    "pass only by a shift",
)
WEAK = Reading(
    "weak", "Weak pass", "It passes, though genes picked at random often score as high.", "passes weakly", "pass weakly"
)
FAILS = Reading("fails", "Fails", "The pathway stood still, or went against the expected direction.", "fails", "fail")
UNTESTED = Reading(
    "untested",
    "Shift not tested",
    "A shift of all genes cannot be ruled out without the changes of genes outside the pathway.",
    "cannot be tested",
    "cannot be tested",
)
READINGS = {reading.id: reading for reading in (BEYOND_SHIFT, SHIFT, WEAK, FAILS, UNTESTED)}
LABELS = {reading.id: reading.label for reading in READINGS.values()}

RULES = (
    f"A pass is “{BEYOND_SHIFT.label}” when it scores above at least {BEYOND_PERCENTILE}% of random gene sets. "
    f"Otherwise it is “{SHIFT.label}” when under half of its score is left once the other genes' mean change is "
    f"removed, and “{WEAK.label}” when more is. The thresholds are ours."
)


def reading_of(audit: ShiftAudit) -> Reading:
    """The first that holds: it fails; it has no background; percentile ≥ 95; under half of the score is left; weak.

    >>> reading_of(ShiftAudit(genes=40, decreased=9, signed_score=-2.0, as_predicted=11, background=None)).id
    'fails'
    """
    if audit.signed_score <= 0:
        return FAILS
    if audit.background is None:
        return UNTESTED
    if audit.background.percentile >= BEYOND_PERCENTILE:
        return BEYOND_SHIFT
    return SHIFT if audit.background.adjusted_score < LEAST_LEFT * audit.signed_score else WEAK
