"""The types of outcome. A statistic names the one that it needs, and refuses rows of any other."""

from collections.abc import Callable
from dataclasses import dataclass

from gaia_core.errors import Undefined
from gaia_core.metrics.weighted import Array, any_row
from gaia_core.release.study import Study
from gaia_core.text import phrases


@dataclass(frozen=True, eq=False)
class Outcome:
    """`headers` are a study's columns that hold it, if it has any. `counts` takes those columns as numbers, and says
    how many patients there are of each class that a figure needs enough of.
    """

    name: str  # as it reads after "needs"
    headers: Callable[[Study], tuple[str, ...]] = lambda study: ()
    counts: Callable[..., dict[str, int]] = lambda *columns: {}
    classes: tuple[str, ...] = ()  # what 0 and 1 stand for in its last column
    is_number: bool = True  # whether its first column can be an axis

    def scarcest(self, *observed: Array) -> tuple[int, str]:
        """The number and name of what a figure has least of: the rarer response, the events, or else patients."""
        counts = self.counts(*observed) or {"patient": len(observed[0])}
        return min((n, kind) for kind, n in counts.items())


def shortage(scarcest: tuple[int, str], fewest: int) -> str:
    """For example "needs at least 5 events, and there are 2", or nothing if there are enough."""
    n, kind = scarcest
    there = {0: "is none", 1: "is 1"}.get(n, f"are {n:,}")
    return f"needs at least {phrases.count(fewest, kind)}, and there {there}" if n < fewest else ""


RESPONSE = Outcome(
    "a yes-or-no outcome",
    lambda study: (study.outcome,) if study.has_response else (),
    lambda labels: {"responder": int(labels.sum()), "non-responder": int(len(labels) - labels.sum())},
    ("Non-responder", "Responder"),
    is_number=False,
)
MEASUREMENT = Outcome("a continuous outcome", lambda study: (study.outcome,) if study.is_continuous else ())
SURVIVAL = Outcome(
    "a time with its event",
    lambda study: (study.time, study.event) if study.time else (),
    lambda times, events: {"event": int(events.sum())},
    ("Censored", "Event"),
)
RESULT = Outcome("a result of each row, as a flag or a fraction")
CHANGES = Outcome("predicted and measured changes")


def both_classes(scores: Array, labels: Array) -> None:
    """Raise `Undefined` unless there is a responder and a non-responder."""
    any_row(labels)
    require_both_classes(labels)


def require_both_classes(labels: Array) -> None:
    """As `both_classes`, given the labels alone."""
    if not 0 < labels.sum() < len(labels):
        raise Undefined(f"It needs both outcomes, and there is no {'non-' if labels.any() else ''}responder.")
