"""What the host must run again, once labels, expression or a protocol have changed under stored scores."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gaia_core.embeddings.boards.ranking import what_changed
from gaia_core.embeddings.submissions.store import StoredScore
from gaia_core.embeddings.suite.folder import Suite
from gaia_core.text import phrases


@dataclass(frozen=True)
class Rerun:
    """One command that makes these models' scores on these tasks current. It names the host's paths."""

    models: tuple[str, ...]
    tasks: tuple[str, ...]
    cause: str
    command: str
    file: str  # which file FILE stands for, if the command needs one

    def __str__(self) -> str:
        models, tasks = phrases.listing(f"“{model}”" for model in self.models), phrases.listing(self.tasks, 20)
        lines = [f"Stale: {models} on {tasks}, whose {self.cause} changed. Run", f"  {self.command}", self.file]
        return "\n".join(filter(None, lines))


def reruns(suite: Suite, scores: Iterable[StoredScore], where: str, options: Sequence[str] = ()) -> list[Rerun]:
    """What to run for each stale score. `where` and `options` are how the host names the suite and its files.

    A score on a task that is gone, or cannot be scored, is left out: no run would mend it.
    """
    by_submitter: dict[str | None, list[StoredScore]] = {}
    for score in scores:
        task = suite.tasks.get(score.task_id)
        if task and task.labels and what_changed(score, task):
            by_submitter.setdefault(None if score.baseline else score.submitter, []).append(score)
    commands = []
    for submitter, stale in by_submitter.items():
        if submitter is None:
            arguments, file = ["suite", "baselines", where], ""
        else:
            arguments, file = ["probe", "FILE", "--suite", where, f"--model={submitter}"], _file(stale)
        models = tuple(dict.fromkeys(score.model for score in stale))
        tasks = tuple(dict.fromkeys(score.task_id for score in stale))
        cause = " or ".join(sorted({what_changed(score, suite.tasks[score.task_id]) for score in stale}))
        command = shlex.join(["gaia-explorer", *arguments, *options])
        commands.append(Rerun(models, tasks, cause, command, file))
    return commands


def _file(stale: list[StoredScore]) -> str:
    latest = max(stale, key=lambda score: score.submitted_at)
    text = f"FILE was scored on {latest.submitted_at[:10]}, and its SHA-256 begins {latest.submission_sha256[:12]}."
    if latest.origin == "upload":
        text += " It was uploaded, and uploads are not kept: ask its submitter."
    return text
