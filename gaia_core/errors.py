"""The errors that a user can cause, and so must be able to read."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

MOST_SHOWN = 50
_SETTING = re.compile(r"`([a-z_]+)=([^`]*)`")


def setting(keyword: str, value: object = None) -> str:
    """How a message names a setting: by its Python keyword. A command shows its flag there, and a form its control.

    >>> f"Name it with {setting('missing')}, as in {setting('missing', '-999')}."
    "Name it with `missing=`, as in `missing='-999'`."
    """
    return f"`{keyword}={'' if value is None else repr(value)}`"


def reworded(text: str, name_setting: Callable[[str, Any], str]) -> str:
    """The text with each `setting` in it as `name_setting(keyword, value)` words it. The value may be None."""

    def word(match: re.Match[str]) -> str:
        try:
            return name_setting(match[1], ast.literal_eval(match[2] or "None"))
        except (ValueError, SyntaxError):  # a user's text that only looks like one
            return match[0]

    return _SETTING.sub(word, text)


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


@dataclass(frozen=True)
class Option:
    """One answer to a question. `meaning` is a sentence, and `shortcut` a `setting` that gives the same answer."""

    answer: str
    meaning: str = ""
    shortcut: str = ""


class Question(InputError):
    """Two readings of a file fit and would give different figures, so nothing is computed until one is chosen.

    Read again with `answers={question.key: option.answer}`, for one of the `options`. The first of them is how a
    stored release is read, since that is never asked about.
    """

    def __init__(self, cause: Problem, key: str, options: Iterable[Option]) -> None:
        self.cause, self.key, self.options = cause, key, tuple(options)
        ways = [option.shortcut or setting("answers", {key: option.answer}) for option in self.options]
        lines = [f"  {way}  {option.meaning}".rstrip() for way, option in zip(ways, self.options, strict=True)]
        super().__init__(replace(cause, message="\n".join([f"{cause.message} Say which is meant:", *lines])))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.key, self.options)


class Undefined(ValueError):
    """A statistic has no value on these rows. The message says why."""
