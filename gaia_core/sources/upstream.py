"""Gaia's public files on their way to becoming a release."""

import io
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from gaia_core.files.reader import TableData, read_frame
from gaia_core.files.schema import Table
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release
from gaia_core.sources import download
from gaia_core.text import phrases

LICENCE = "MIT, at these commits. The underlying studies keep their own terms."


class Upstream:
    """The files that could be had. Each table that is made of them records which it came from."""

    def __init__(self, keys: Iterable[str], progress: download.Progress | None) -> None:
        self.files = download.files()
        self.found, self.reasons = download.fetch(keys, progress)
        self.tables: dict[str, TableData] = {}
        self.origins: list[Origin] = []

    def __contains__(self, key: str) -> bool:
        return key in self.found

    def read(self, key: str, **columns: str) -> pd.DataFrame:
        """Some columns of a file as text, each under the name of its keyword. The hash has vouched for its shape."""
        frame = pd.read_csv(io.BytesIO(self.found[key]), usecols=set(columns.values()), dtype=str, na_filter=False)
        return pd.DataFrame({ours: frame[theirs] for ours, theirs in columns.items()})

    def add(self, table: Table, frame: pd.DataFrame, *keys: str) -> None:
        """Keep rows as a table, made from those of these files that could be had."""
        self.tables[table.name] = read_frame(frame, table, table.file)
        for file in (self.files[key] for key in keys if key in self):
            note = "From an earlier upstream commit." if file.removed else ""
            self.origins.append(Origin(table.name, file.path, file.sha256, file.commit, file.page, note))

    def release(self, manifest: Manifest) -> Release:
        if not self.tables:
            causes = phrases.listing(dict.fromkeys(self.reasons.values()))
            raise download.Unavailable(f"The published data cannot be had: {causes}. {download.HOW_TO_GET}")
        manifest = replace(
            manifest,
            source=download.catalogue()["repository"],
            license=LICENCE,
            origins=tuple(self.origins),
            notes={name: note for name, note in manifest.notes.items() if name in self.tables},
            inferences=tuple(item for item in manifest.inferences if item.table in self.tables),
        )
        notices = (f"{self.files[key].name} could not be had: {reason}." for key, reason in self.reasons.items())
        return Release(manifest, self.tables, tuple(notices))
