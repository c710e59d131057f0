"""What the host chose when starting the dashboard. A visitor can change none of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaia_core.release.model import Release


@dataclass(frozen=True)
class Settings:
    releases: "tuple[Release | str, ...]" = ()  # to offer first: the host's own, or the names of built-in ones
    suite: Path | None = None
    tasks: Path | None = None
    results: Path | None = None
    max_submissions: int | None = None  # None is unlimited, and 0 switches uploads off


_current = Settings()


def current() -> Settings:
    return _current


def configure(settings: Settings) -> None:
    global _current
    _current = settings
