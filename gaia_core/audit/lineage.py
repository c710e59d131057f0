"""The path from a source to the claims that rest on it."""

from dataclasses import dataclass
from typing import Literal

Basis = Literal["stated", "inferred", "missing", "computed"]
Kind = Literal["patient", "target", "row"]
TIMEPOINTS = {"pre": "Pretreatment", "on": "On treatment", "": "Timepoint not reported"}  # the lanes of a lineage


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
    """Everything known of one patient, target or BiologyBench row, in order from source to claim."""

    kind: Kind
    id: str
    steps: tuple[Step, ...]
    cohort: str = ""
