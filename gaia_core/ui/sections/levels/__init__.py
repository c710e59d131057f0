"""What the pages that serve every level show of one row. Each level has a module here, with its `SECTION`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from gaia_core.charts.levels import MODULES
from gaia_core.claims.ledger import Claim
from gaia_core.levels.lineage import Subject
from gaia_core.ui.state.releases import View


@dataclass(frozen=True)
class Section:
    """A point of a claim's picture usually has its row's id. Where it does not, `point` and `clicked` translate."""

    detail: Callable[[View, Claim, str], None]  # explains the plotted number of one row
    onward: Callable[[Subject], None]  # links from a lineage to the subject's own page
    point: Callable[[Claim, str], str] = lambda claim, id: id
    clicked: Callable[[Claim, str], dict[str, str]] = lambda claim, point: {"row": point}  # the URL's parameters


def section(level: str) -> Section:
    """The section of a level. An unknown level is an error."""
    return import_module(f"{__name__}.{MODULES[level]}").SECTION
