"""The check that a stored release raises no question that a new file would be asked."""

import pandas as pd

from gaia_core.audit.check import Check, CheckRule
from gaia_core.release.model import Release

_ID = "reading.settled"


def _has_doubts(release: Release) -> bool:
    """Any other release was settled as it was read, and has nothing to check."""
    return any(receipt.doubts for receipt in release.receipts)


def _check(release: Release) -> Check:
    doubts = [doubt for receipt in release.receipts for doubt in receipt.doubts]
    rows = pd.DataFrame(
        [("gap", doubt.column, doubt.message, doubt.file, doubt.line) for doubt in doubts],
        columns=["status", "id", "problem", "file", "line"],
    )
    more = [f"And {len(doubts) - 3:,} more."] if len(doubts) > 3 else []
    remedy = "To settle this, make the release again from its files."
    return Check(_ID, "gap", " ".join([*map(str, doubts[:3]), *more, remedy]), rows)


RULE = CheckRule(0, _ID, "Each file has only one reading", _check, _has_doubts)
