"""Writing a release as a plain folder or zip that reads back the same."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from gaia_core.files.atomic import atomic_path
from gaia_core.files.destination import check_folder
from gaia_core.files.reader import TableData
from gaia_core.files.schema import Table
from gaia_core.files.spreadsheet import to_csv
from gaia_core.release.declaring import MARKS
from gaia_core.release.manifest import FILE, manifest_bytes
from gaia_core.release.model import LargeTable, Release
from gaia_core.version import VERSION

_LARGE = 10_000_000  # bytes, past which speed matters more than size


def release_files(release: Release) -> dict[str, bytes]:
    """The contents of each file of the release, by name."""
    files = _small_files(release)
    for data in _large_tables(release):
        data.write(buffer := io.BytesIO(), release.simulated)
        files[data.file] = buffer.getvalue()
    return files


def _small_files(release: Release) -> dict[str, bytes]:
    tables = (data for data in release.data.values() if not isinstance(data, LargeTable))
    files = {data.table.file: _table_bytes(data, release.simulated) for data in tables}
    origins = tuple(dict.fromkeys(release.manifest.origins))
    manifest = replace(release.manifest, origins=origins, version=VERSION)
    return {**files, FILE: manifest_bytes(manifest)}


def _large_tables(release: Release) -> list[LargeTable]:
    return [data for data in release.data.values() if isinstance(data, LargeTable)]


def write_release(release: Release, folder: Path) -> None:
    """Write a release into a new or empty folder, whole or not at all."""
    with _new_folder(_small_files(release), folder) as draft:
        for data in _large_tables(release):
            with (draft / data.file).open("wb") as file:
                data.write(file, release.simulated)


def write_folder(files: Mapping[str, bytes], folder: Path) -> None:
    """Write files as a new folder, whole or not at all."""
    with _new_folder(files, folder):
        pass


@contextmanager
def _new_folder(files: Mapping[str, bytes], folder: Path) -> Iterator[Path]:
    check_folder(folder)
    with atomic_path(folder) as draft:
        draft.mkdir()
        for name, data in files.items():
            (draft / name).write_bytes(data)
        yield draft


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """Files as a zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data, compresslevel=1 if len(data) > _LARGE else None)
    return buffer.getvalue()


def template(table: Table) -> bytes:
    """An empty table with every column that has a fixed name."""
    return to_csv(pd.DataFrame(columns=[name for name, column in table.named.items() if column not in MARKS]))


def _table_bytes(data: TableData, simulated: bool) -> bytes:
    """Stored scores keep the digits that they were given to, since those decide whether they match."""
    stored = {
        name: [
            "" if pd.isna(value) else f"{value:.{max(int(places), 0)}f}" if places < 15 else repr(value)
            for value, places in zip(data.frame[name], decimals, strict=True)
        ]
        for name, decimals in data.decimals.items()
    }
    return to_csv(data.frame.assign(**stored, **({"simulated": "yes"} if simulated else {})))
