"""The path from a source to the claims that rest on it."""

from dataclasses import asdict, dataclass
from typing import Literal

import pandas as pd

from gaia_core.text.notebook import result_html

Basis = Literal["stated", "inferred", "missing", "computed"]
Kind = Literal["patient", "target", "row"]
TIMEPOINTS = {"pre": "Pretreatment", "on": "On treatment", "": "Timepoint not reported"}  # the lanes of a lineage
_MOST_TABLES = 5  # that a notebook shows


@dataclass(frozen=True)
class Subject:
    """Something that has a lineage. A patient's id is only their own within their cohort or study."""

    kind: Kind
    id: str
    cohort: str = ""


@dataclass(frozen=True)
class Step:
    """One link of a lineage. A patient has a lane for each timepoint; a step with no lane belongs to all."""

    stage: str
    label: str
    basis: Basis
    detail: str = ""
    url: str = ""
    lane: str = ""
    claim: str = ""  # its id, if the step is a claim


@dataclass(frozen=True)
class Lineage:
    """Everything known of one patient, target or BiologyBench row, in order from source to claim.

    Public: `kind`, `id`, `cohort`, `steps`, and those as a `table`.
    """

    kind: Kind
    id: str
    steps: tuple[Step, ...]
    cohort: str = ""
    release: str = ""  # its name, with any mark

    @property
    def title(self) -> str:
        return f"{self.cohort} {self.kind} {self.id}, in {self.release}".strip()

    @property
    def table(self) -> pd.DataFrame:
        """A row a step."""
        return pd.DataFrame(map(asdict, self.steps))

    def _repr_html_(self) -> str:
        headers = {"lane": "Timepoint", "stage": "Stage", "label": "What", "basis": "Basis", "detail": "Detail"}
        return result_html(self.title, self.table[list(headers)].rename(columns=headers))


class Lineages(list[Lineage]):
    """A list that a notebook shows as tables."""

    def _repr_html_(self) -> str:
        more = f"<p>And {len(self) - _MOST_TABLES:,} more.</p>" if len(self) > _MOST_TABLES else ""
        return "".join(lineage._repr_html_() for lineage in self[:_MOST_TABLES]) + more
