"""Which boards a suite has: one a modality, and within it one for each therapeutic area, family, and pair of those."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from gaia_core.embeddings.fit.task_types import METRICS
from gaia_core.embeddings.suite.folder import Suite, Task
from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases

OVERALL = ""  # the column that is the mean of the families' columns
MEAN = "Mean (mixed)"
_NO_AREA = ("", "other")  # these gather unrelated diseases, so they get no board


@dataclass(frozen=True, eq=False)
class Board:
    """`tasks` are those that count, and `unsupported` those in its scope that cannot be scored."""

    id: str
    modality: str
    scope: str  # the area, the family or both, in words
    tasks: tuple[Task, ...]
    unsupported: tuple[Task, ...]

    @property
    def title(self) -> str:
        return phrases.capital(self.modality) + (f": {self.scope}" if self.scope else "")

    @property
    def families(self) -> dict[str, list[Task]]:
        families: dict[str, list[Task]] = {}
        for task in self.tasks:
            families.setdefault(task.family, []).append(task)
        return families

    @property
    def listed(self) -> dict[str, Task]:
        return {task.id: task for task in (*self.tasks, *self.unsupported)}

    @property
    def columns(self) -> dict[str, str]:
        """The heading of each family's column, and then of their Mean if there are several."""
        headings = {family: self.heading(family) for family in self.families}
        return headings | ({OVERALL: MEAN} if len(headings) > 1 else {})

    @property
    def by_metric(self) -> list[tuple[Task, ...]]:
        """The tasks in groups that can share an axis."""
        metrics = dict.fromkeys(task.metric for task in self.tasks)
        return [tuple(task for task in self.tasks if task.metric == name) for name in metrics]

    def tasks_of(self, column: str) -> tuple[Task, ...]:
        """The tasks that a column is made of."""
        return self.tasks if column == OVERALL else tuple(self.families[column])

    def only(self, *tasks: Task) -> "Board":
        """The same board, cut down to some of its tasks."""
        return replace(self, tasks=tasks, unsupported=())

    def heading(self, column: str) -> str:
        """A column in words, with its metric. With one family, the overall column is that family's."""
        families = self.families
        if column == OVERALL and len(families) > 1:
            return MEAN
        family = column or next(iter(families))
        return f"{phrases.label(family)} ({metric(families[family][0]).name})"


def metric(task: Task) -> Statistic:
    """The metric of a task that can be scored."""
    return METRICS[task.metric]


def list_boards(suite: Suite) -> dict[str, Board]:
    """Every board that has a task to rank on, by an id such as `bulk-rna.rheumatology.endotype`."""
    boards: dict[str, Board] = {}
    for modality in suite.modalities:
        for kind, scope, tasks in _scopes([task for task in suite.tasks.values() if task.modality == modality]):
            name = ".".join(fold(part).replace("_", "-") for part in (modality, *scope))
            name += f".{kind}" if name in boards else ""
            usable = tuple(task for task in tasks if task.labels)
            unusable = tuple(task for task in tasks if not task.labels)
            if usable:
                boards[name] = Board(name, modality, ", ".join(scope), usable, unusable)
    return boards


def _scopes(tasks: list[Task]) -> Iterator[tuple[str, tuple[str, ...], list[Task]]]:
    """Each way to narrow one modality's tasks: its kind, its words, and the tasks that it keeps."""
    areas = sorted({task.area for task in tasks if fold(task.area) not in _NO_AREA})
    families = list(dict.fromkeys(task.family for task in tasks))
    yield "modality", (), tasks
    for area in areas:
        yield "area", (area,), [task for task in tasks if task.area == area]
    for family in families:
        yield "family", (phrases.label(family),), [task for task in tasks if task.family == family]
    for area, family in product(areas, families):
        yield "pair", (area, phrases.label(family)), [t for t in tasks if (t.area, t.family) == (area, family)]


def find_board(boards: dict[str, Board], name: str | None) -> Board:
    """A board by its id, or by its area or family, or both, if only one modality has that. By default the first."""
    if not boards:
        raise InputError("The suite has no task that can be scored. `gaia-explorer suite check` says why.")
    if name is None or name in boards:
        return boards[name or next(iter(boards))]
    matches = [board for board in boards.values() if fold(name) in (fold(board.id), fold(board.scope or board.id))]
    if len(matches) == 1:
        return matches[0]
    cause = f"Several boards are called {name}." if matches else f"There is no board {name}."
    raise InputError(f"{cause} Choose {phrases.listing((board.id for board in matches or boards.values()), 30, 'or')}.")
