"""How a feature declares a kind of figure for a paper."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gaia_core.audit.ledger import Claim, Ledger

if TYPE_CHECKING:
    from gaia_core.plots.paper import PaperFigure


@dataclass(frozen=True)
class PlotRequest:
    """A claim, and the reader's choices. A kind takes its own default for any that is empty."""

    ledger: Ledger
    claim: Claim
    by: str = ""  # a column of groups
    threshold: float | None = None
    patient: str = ""
    against: str = ""  # the score whose curve is drawn beside the claim's

    @property
    def caption(self) -> str:
        """The figure with its interval and n, and the release that it is of."""
        claim, interval = self.claim, self.claim.statistic.interval(self.claim.data).ends
        span = f" (95% CI {claim.statistic.span(interval)})" if interval else ""
        return f"{claim.title} = {claim.value_text}{span}; n = {claim.n_text}. Release: {claim.release.label}."


@dataclass(frozen=True)
class PlotKind:
    """`applies` and `is_natural` take no time. Matplotlib is slow to import, so `draw` imports it when called."""

    id: str
    title: str
    draw: Callable[[PlotRequest], "PaperFigure"]
    applies: Callable[[Claim], bool]
    is_natural: Callable[[Claim], bool] = lambda claim: False  # then it is the claim's default
    takes: tuple[str, ...] = ()  # the choices of a request that it honours. Any other is refused
