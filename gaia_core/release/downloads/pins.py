"""Public files, pinned by repository, commit and hash in `data/sources/<name>.toml`.

    licence = "MIT"

    [files.scores]
    repository = "owner/name"
    commit = "<40 hex digits>"
    path = "results/scores.csv"
    sha256 = "<64 hex digits>"

The keys of a file are the fields of `PinnedFile`. One that stands at the top holds for every file that lacks its own.
"""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gaia_core.paths import DATA

FOLDER = DATA / "sources"


@dataclass(frozen=True)
class PinnedFile:
    """One file of a GitHub repository, as it was at one commit."""

    repository: str  # "owner/name"
    commit: str
    path: str
    sha256: str
    licence: str
    note: str = ""  # shown wherever the file is named as a table's origin
    fetch_only: bool = False  # such as a licence's text: `fetch` gets it, and no importer waits for it

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def home(self) -> str:
        """The address of its repository."""
        return f"https://github.com/{self.repository}"

    @property
    def page(self) -> str:
        """The address at which a reader can see it."""
        return f"{self.home}/blob/{self.commit}/{self.path}"

    def under(self, folder: Path) -> Path:
        """Its place in a mirror."""
        return folder / self.commit / self.path

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


@cache
def pinned(name: str) -> Mapping[str, PinnedFile]:
    """Every file of a pin file, by key: `pinned("gaia")["scores"].commit`."""
    common = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
    entries = common.pop("files")
    return {key: PinnedFile(**common | entry) for key, entry in entries.items()}


def needed(name: str) -> dict[str, PinnedFile]:
    """The files of a pin file that an importer reads, by key."""
    return {key: file for key, file in pinned(name).items() if not file.fetch_only}


def family(name: str) -> list[PinnedFile]:
    """What `fetch` gets for a pin file: its files, and those of every `<name>-*.toml`."""
    names = [path.stem for pattern in (f"{name}.toml", f"{name}-*.toml") for path in sorted(FOLDER.glob(pattern))]
    return [file for member in names for file in pinned(member).values()]
