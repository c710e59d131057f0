"""`plot`: a claim's figure for a paper or a notebook."""

from typing import TYPE_CHECKING

from gaia_core.audit.ledger import Claim
from gaia_core.audit.plot_kind import PlotKind, PlotRequest
from gaia_core.audit.verify import verify
from gaia_core.errors import InputError
from gaia_core.features import FEATURES
from gaia_core.metrics.outcomes import MEASUREMENT
from gaia_core.release.model import Release
from gaia_core.text import phrases

if TYPE_CHECKING:
    from gaia_core.plots.paper import PaperFigure


def _scatter(request: PlotRequest) -> "PaperFigure":
    from gaia_core.audit.charts.paper import scatter

    return scatter(request)


def _forest(request: PlotRequest) -> "PaperFigure":
    from gaia_core.audit.charts.paper import forest

    return forest(request)


def _is_of_measurements(claim: Claim) -> bool:
    return claim.data.outcome is MEASUREMENT


_OF_ANY_ROWS = (
    PlotKind("scatter", "Scatter plot", _scatter, _is_of_measurements, _is_of_measurements, ("by",)),
    PlotKind("forest", "Forest plot", _forest, lambda claim: bool(claim.data.groups), takes=("by",)),
)


def kinds_of(claim: Claim) -> dict[str, PlotKind]:
    """The kinds of figure that a claim has, its natural one first. A feature's own comes before the general one."""
    kinds: dict[str, PlotKind] = {}
    for kind in (*(kind for feature in FEATURES.values() for kind in feature.plots), *_OF_ANY_ROWS):
        if claim.value is not None and kind.applies(claim):
            kinds.setdefault(kind.id, kind)
    return dict(sorted(kinds.items(), key=lambda item: not item[1].is_natural(claim)))


def plot(
    release: Release, claim: str, kind: str = "", *, by: str = "", threshold: float | None = None, patient: str = ""
) -> "PaperFigure":
    """A Matplotlib figure that stands alone, with its value, interval and n. Its `rows` are the numbers that it draws.

    Args:
        kind: "scatter", "roc", "survival", "forest", "calibration" or "tissue", among others. By default, the claim's
            natural picture.
        by: The column of groups of a forest or scatter plot.
        threshold: Where to split the patients, in place of the study's threshold or the median.
        patient: Whose tissue to draw.

    >>> from gaia_core import open_release
    >>> len(plot(open_release("example"), "cohort.pearson").rows)
    44
    """
    ledger = verify(release)
    drawn = ledger[ledger.declaration(claim).id]
    if drawn.value is None:
        raise InputError(f"{claim} has no value to draw. {drawn.detail}")
    if not (kinds := kinds_of(drawn)):
        raise InputError(f"{claim} has no figure for a paper.")
    choices = {"by": by, "threshold": threshold, "patient": patient}
    asked = {name for name, value in choices.items() if value not in ("", None)}
    default = next((id for id, item in kinds.items() if asked.issubset(item.takes)), next(iter(kinds)))
    if not (chosen := kinds.get(kind.lower() or default)):
        raise InputError(f"{claim} has no {kind} figure. It has {phrases.listing(kinds, 12)}.")
    if unused := sorted(asked.difference(chosen.takes)):
        raise InputError(f"The {chosen.id} figure of {claim} takes no “{unused[0]}”.")
    return chosen.draw(PlotRequest(ledger, drawn, by, threshold, patient))
