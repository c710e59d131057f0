"""What checking or scoring a submission found, task by task."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from gaia_core.errors import Problem
from gaia_core.files.receipt import Receipt

Status = Literal["scored", "ready", "missing", "invalid", "unsupported"]


@dataclass(frozen=True, eq=False)
class TaskResult:
    """How one task ended. It holds scores only: predictions are dropped as soon as they are scored.

    `low` and `high` bound the score's 95% interval.
    """

    task_id: str
    status: Status
    metric: str
    score: float | None = None
    repeats: tuple[float, ...] = ()
    detail: str = ""
    resampled: np.ndarray | None = field(default=None, repr=False)  # the score on each shared resample
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False)
class Scorecard:
    """Every task's result. `problems` are the submitter's to mend, and `suite_faults` the host's.

    `with_genes` has the "+ HVG" results: the same vectors joined to the gene baseline's, on the tasks that were
    scored. It is None if they were not asked for, or if the suite has no expression. `receipt` says how the file
    was read. A suite is `blind` unless its labels are public.
    """

    tasks: tuple[TaskResult, ...]
    problems: tuple[Problem, ...]
    suite_faults: tuple[Problem, ...]
    submission_sha256: str
    simulated: bool
    with_genes: "Scorecard | None" = None
    receipt: Receipt | None = None
    blind: bool = True

    def __getitem__(self, task_id: str) -> TaskResult:
        return {result.task_id: result for result in self.tasks}[task_id]

    @property
    def scored(self) -> list[TaskResult]:
        return [result for result in self.tasks if result.status == "scored"]

    @property
    def ready(self) -> list[TaskResult]:
        """After a check, the tasks that the file would be scored on."""
        return [result for result in self.tasks if result.status == "ready"]

    def to_frame(self) -> pd.DataFrame:
        """One row a task: task_id, status, metric, score, repeats, detail, low and high."""
        columns = ("task_id", "status", "metric", "score", "repeats", "detail", "low", "high")
        return pd.DataFrame({name: [getattr(result, name) for result in self.tasks] for name in columns})
