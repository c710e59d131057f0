"""What the host chose when starting the dashboard. A visitor can change none of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaia_core.release.model import Release


@dataclass(frozen=True)
class Settings:
    """`tasks` and `results` belong to `suite`, and without one `results` is the simulated example's."""

    releases: "tuple[Release | str, ...]" = ()  # to offer first: the host's own, or the names of built-in ones
    suite: Path | str | None = None  # the host's folder, or the name of a built-in suite
    tasks: Path | None = None
    results: Path | None = None
    max_submissions: int | None = None  # for each suite; None is unlimited, and 0 switches uploads off
    share_expression: bool = False  # whether visitors may download the expression of the host's suite


_current = Settings()


def current() -> Settings:
    """The settings of the dashboard in this process."""
    return _current


def configure(settings: Settings) -> None:
    """Set them, before the first page runs."""
    global _current
    _current = settings
