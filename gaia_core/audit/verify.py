"""The ledger of a release, over every feature."""

from gaia_core.audit.ledger import Ledger
from gaia_core.features import LEVELS, levels_of
from gaia_core.release.model import Release


def verify(release: Release) -> Ledger:
    """Recompute every claim from a release's rows, and check the release against itself.

    >>> from gaia_core import open_release
    >>> claim = verify(open_release("example"))["cohort.pearson"]
    >>> claim.n, claim.status
    (44, 'computed')
    """
    return Ledger(release, levels_of(release), LEVELS.values())
