"""Which boards a suite has: one a modality, and one for each therapeutic area and task family within it."""

from dataclasses import dataclass
from typing import Literal

from gaia_core.errors import InputError
from gaia_core.files.schema import fold
from gaia_core.probe.suite.folder import METRIC_NAMES, Suite, Task
from gaia_core.text import phrases


@dataclass(frozen=True, eq=False)
class Board:
    """`tasks` are those that count, and `unsupported` those in its scope that cannot be scored."""

    id: str
    kind: Literal["modality", "area", "family"]
    modality: str
    scope: str  # the area or family in words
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

    def heading(self, family: str) -> str:
        """A family's column in words, with its metric."""
        return f"{phrases.label(family)} ({METRIC_NAMES[self.families[family][0].metric]})"


def list_boards(suite: Suite) -> dict[str, Board]:
    """Every board that has a task to rank on, by id."""
    boards: dict[str, Board] = {}

    def add(kind: Literal["modality", "area", "family"], modality: str, scope: str, tasks: list[Task]) -> None:
        name = ".".join(fold(part).replace("_", "-") for part in (modality, scope) if part)
        name += f".{kind}" if name in boards else ""
        if usable := tuple(task for task in tasks if task.labels):
            boards[name] = Board(name, kind, modality, scope, usable, tuple(task for task in tasks if not task.labels))

    for modality in suite.modalities:
        own = [task for task in suite.tasks.values() if task.modality == modality]
        add("modality", modality, "", own)
        for area in sorted({task.area for task in own} - {""}):
            add("area", modality, area, [task for task in own if task.area == area])
        for family in dict.fromkeys(task.family for task in own):
            add("family", modality, phrases.label(family), [task for task in own if task.family == family])
    return boards


def find_board(boards: dict[str, Board], name: str | None) -> Board:
    """A board by its id, or by its area or family alone if only one modality has that. By default the first."""
    if not boards:
        raise InputError("The suite has no task that can be scored. `gaia-explorer suite check` says why.")
    if name is None or name in boards:
        return boards[name or next(iter(boards))]
    found = [board for board in boards.values() if fold(name) in (fold(board.id), fold(board.scope or board.id))]
    if len(found) == 1:
        return found[0]
    cause = f"Several boards are called {name}." if found else f"There is no board {name}."
    raise InputError(f"{cause} Choose {phrases.listing((board.id for board in found or boards.values()), 30, 'or')}.")
