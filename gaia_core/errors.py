"""The errors that a user can cause, and so must be able to read."""

from collections.abc import Iterable
from dataclasses import dataclass

MOST_SHOWN = 50


@dataclass(frozen=True)
class Problem:
    """One thing wrong with an input, and where it is."""

    message: str
    file: str = ""
    line: int | None = None
    column: str = ""
    code: str = ""  # the kind of problem, for code that must tell it from others

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.file, f"line {self.line}" if self.line else "", self.column) if part)
        return f"{place}: {self.message}" if place else self.message


class InputError(ValueError):
    """Input that cannot be used. `problems` lists everything that was found wrong."""

    def __init__(self, problems: str | Problem | Iterable[Problem]) -> None:
        if isinstance(problems, str):
            problems = Problem(problems)
        self.problems = (problems,) if isinstance(problems, Problem) else tuple(problems)
        super().__init__(self.problems)

    def has(self, code: str) -> bool:
        """Whether any problem is of this kind."""
        return any(problem.code == code for problem in self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MOST_SHOWN]]
        if len(self.problems) > MOST_SHOWN:
            lines.append(f"... and {len(self.problems) - MOST_SHOWN:,} more.")
        return "\n".join(lines)


class Ambiguous(InputError):
    """Two readings fit. A page can offer the `options`, and pass the choice as the argument named `setting`."""

    def __init__(
        self, problems: str | Problem | Iterable[Problem], setting: str = "", options: Iterable[str] = ()
    ) -> None:
        super().__init__(problems)
        self.setting, self.options = setting, tuple(options)


class Undefined(ValueError):
    """A statistic has no value on these rows. The message says why."""
