"""Pinned public files on their way to becoming a built-in release or suite."""

import io
import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from gaia_core.files.reader import TableData, read_frame
from gaia_core.files.schema import Table
from gaia_core.files.source import Source
from gaia_core.progress import Progress
from gaia_core.release.downloads import pinned, pins
from gaia_core.release.downloads.web import Incomplete
from gaia_core.release.manifest import Manifest, Origin
from gaia_core.release.model import Release


class Upstream:
    """Those files of a pin file that could be had. Each table that is made of them records which it came from.

    upstream = Upstream("published", "gaia", progress)
    if "scores" in upstream:
        upstream.add(COHORT, upstream.read("scores", target_id="surface_pair_id", ...), "scores")
    return upstream.release(Manifest("published"))
    """

    def __init__(self, name: str, pin_file: str, progress: Progress | None = None) -> None:
        self.files = pins.needed(pin_file)
        contents, reasons = pinned.fetch(self.files.values(), progress)
        self.contents = {key: contents[file] for key, file in self.files.items() if file in contents}
        self.reasons = {key: reasons[file] for key, file in self.files.items() if file in reasons}
        self.tables: dict[str, TableData] = {}
        self.origins: list[Origin] = []
        if self.contents and self.reasons:  # here, so that no importer can forget
            warnings.warn(Incomplete(name, self.missing, pinned.how_to_get(name)), stacklevel=2)

    def __contains__(self, key: str) -> bool:
        return key in self.contents

    def source(self, key: str) -> Source:
        """A file as the readers of users' files take it."""
        return Source(self.files[key].name, self.contents[key])

    def frame(self, key: str, **options: Any) -> pd.DataFrame:
        """A file as `pandas.read_csv` reads it with these options. The hash has vouched for its shape.

        For numbers, ask for `engine="pyarrow"`: the default engine of pandas 2 can round the last digit wrongly.
        """
        name = self.files[key].name
        is_tabbed = name.removesuffix(".gz").endswith((".tsv", ".txt"))
        usual = {"sep": "\t" if is_tabbed else ",", "compression": "gzip" if name.endswith(".gz") else None}
        return pd.read_csv(io.BytesIO(self.contents[key]), **usual | options)

    def read(self, key: str, **columns: str) -> pd.DataFrame:
        """Some columns of a file as text, each under the name of its keyword."""
        frame = self.frame(key, usecols=set(columns.values()), dtype=str, na_filter=False)
        return pd.DataFrame({ours: frame[theirs] for ours, theirs in columns.items()})

    def add(self, table: Table, frame: pd.DataFrame, *keys: str) -> None:
        """Check rows and keep them as a table, made from those of these files that could be had."""
        self.keep(read_frame(frame, table, table.file), *keys)

    def keep(self, data: TableData, *keys: str) -> None:
        """Keep a table that is already checked, made from those of these files that could be had."""
        self.tables[data.table.name] = data
        for file in (self.files[key] for key in keys if key in self):
            self.origins.append(Origin(data.table.name, file.path, file.sha256, file.commit, file.page, file.note))

    @property
    def missing(self) -> tuple[str, ...]:
        """A sentence for each cause of files that could not be had."""
        return pinned.causes({self.files[key]: reason for key, reason in self.reasons.items()}, self.files.values())

    def unavailable(self, name: str) -> pinned.Unavailable:
        """The error for a release that cannot be made of the files at hand."""
        return pinned.unavailable(name, self.reasons.values())

    def release(self, manifest: Manifest) -> Release:
        """The tables as a release. A source or a licence that the manifest lacks is taken from the pins."""
        if not self.tables:
            raise self.unavailable(manifest.name)
        files = self.files.values()
        manifest = replace(
            manifest,
            source=manifest.source or ", ".join(dict.fromkeys(file.home for file in files)),
            license=manifest.license or "; ".join(dict.fromkeys(file.licence for file in files)),
            origins=tuple(self.origins),
            notes={name: note for name, note in manifest.notes.items() if name in self.tables},
            inferences=tuple(item for item in manifest.inferences if item.table in self.tables),
        )
        return Release(manifest, self.tables, self.missing)
