"""A study whose scores are worked out from another table of the release, and not read as typed."""

from abc import ABC, abstractmethod

import pandas as pd

from gaia_core.metrics.rows import ClaimRows
from gaia_core.release.model import Release
from gaia_core.release.study import Score, Study


class ComputedStudy(Study, ABC):
    """It is in no manifest. Its level lists it among its `studies`."""

    @abstractmethod
    def frame(self, release: Release) -> pd.DataFrame:
        """A row a patient, with every column that has a role."""

    @abstractmethod
    def described(self, release: Release, score: Score, rows: ClaimRows) -> ClaimRows:
        """A claim's rows, with what is known of how the score was made."""

    @abstractmethod
    def short_id(self, score: Score, statistic: str) -> str:
        """The id under which a figure is listed, such as `crc.auc`. Empty if it has only the usual one."""
