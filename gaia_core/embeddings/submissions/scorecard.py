"""What checking or scoring a submission found, task by task."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from gaia_core.embeddings.built_in import EXAMPLE, NOT_BLIND_NOTE
from gaia_core.embeddings.fit.task_types import metric_name
from gaia_core.errors import InputError, Problem
from gaia_core.files.receipt import Receipt
from gaia_core.text import phrases
from gaia_core.text.notebook import result_html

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

    @property
    def interval(self) -> str:
        """Its confidence interval in words, if it has one."""
        return "" if self.low is None or self.high is None else phrases.span((self.low, self.high))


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

    @property
    def caveat(self) -> str:
        """What a reader must know of the suite beside these scores, or else ""."""
        return EXAMPLE.note if self.simulated else "" if self.blind else NOT_BLIND_NOTE

    def to_frame(self) -> pd.DataFrame:
        """One row a task: task_id, status, metric, score, repeats, detail, low and high."""
        columns = ("task_id", "status", "metric", "score", "repeats", "detail", "low", "high")
        return pd.DataFrame({name: [getattr(result, name) for result in self.tasks] for name in columns})

    def _repr_html_(self) -> str:
        joined = {task.task_id: task.score for task in self.with_genes.scored} if self.with_genes else {}
        rows = [
            {
                "Task": task.task_id,
                "Status": task.status,
                "Metric": metric_name(task.metric),
                "Score": task.score,
                "95% confidence interval": task.interval,
                **({"Score + HVG": joined.get(task.task_id)} if joined else {}),
                "Why not": task.detail.partition("\n")[0],
            }
            for task in self.tasks
        ]
        verb, count = ("Ready for", len(self.ready)) if self.ready else ("Scored on", len(self.scored))
        table = pd.DataFrame(rows).replace("", np.nan).dropna(axis=1, how="all")
        problems = str(InputError([*self.problems, *self.suite_faults])).splitlines()
        return result_html(
            f"{verb} {count} of {phrases.count(len(self.tasks), 'task')}", table, [self.caveat, *problems]
        )
