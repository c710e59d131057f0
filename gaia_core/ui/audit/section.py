"""What a feature shows of one row, on the pages that serve every feature."""

from collections.abc import Callable
from dataclasses import dataclass

from gaia_core.audit.ledger import Claim
from gaia_core.audit.lineage import Subject
from gaia_core.ui.state.releases import View


@dataclass(frozen=True)
class Section:
    """A point of a claim's picture usually has its row's id. Where it does not, `point` and `clicked` translate."""

    detail: Callable[[View, Claim, str], None]  # explains the plotted number of one row
    onward: Callable[[Subject], None]  # links from a lineage to the subject's own page
    point: Callable[[Claim, str], str] = lambda claim, id: id
    clicked: Callable[[Claim, str], dict[str, str]] = lambda claim, point: {"row": point}  # the URL's parameters
