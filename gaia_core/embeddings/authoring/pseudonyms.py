"""The opaque ids of one dataset's samples and patients, and the private key that leads back from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from gaia_core.files import spreadsheet
from gaia_core.files.grid import read_grid
from gaia_core.files.reader import parse_grid
from gaia_core.files.schema import Column, Table
from gaia_core.files.source import Source

_KEY = Table(
    "key",
    "Key",
    key=("kind", "original"),
    columns=tuple(Column(name, name, "id", required=True) for name in ("kind", "original", "opaque")),
)


@dataclass
class Pseudonyms:
    """Each maps an original id to its opaque one."""

    samples: dict[str, str] = field(default_factory=dict)
    patients: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Pseudonyms":
        rows = parse_grid(read_grid(Source.from_path(path), _KEY.spellings), _KEY, verbatim=True).frame
        rows = rows.set_index("original")
        return cls(*(rows.opaque[rows.kind == kind].to_dict() for kind in ("sample", "patient")))

    def csv(self) -> bytes:
        kinds = {"sample": self.samples, "patient": self.patients}
        rows = [(kind, *pair) for kind, pairs in kinds.items() for pair in pairs.items()]
        return spreadsheet.to_csv(pd.DataFrame(rows, columns=list(_KEY.named)))

    def add(self, samples: Iterable[str], patients: Iterable[str], random: np.random.Generator, prefix: str) -> None:
        """Number the new ones in a random order: files are often sorted by outcome, and an id must not tell it."""
        for known, names, letter in ((self.samples, samples, "s"), (self.patients, patients, "p")):
            new = sorted(set(names) - set(known))
            digits = max(3, len(str(len(known) + len(new))))
            for index in random.permutation(len(new)):
                known[new[index]] = f"{prefix}{letter}{len(known) + 1:0{digits}}"


def key_path(folder: Path, dataset_id: str) -> Path:
    """Where a suite keeps the private key to a dataset's sample names."""
    return folder / "private" / f"{dataset_id}.csv"
