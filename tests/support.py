"""What tests need from the machine, and small releases for them."""

import io
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"


def need(present, reason):
    """Skip a test that lacks what it needs, and say why. In CI that is a failure."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def release_of(name="test", toml="", **tables):
    """A release from CSV text or frames, by table name."""
    from gaia_core.files.source import Source
    from gaia_core.release.folder import read_sources

    texts = {f"{key}.csv": rows if isinstance(rows, str) else rows.to_csv(index=False) for key, rows in tables.items()}
    texts |= {"release.toml": toml} if toml else {}
    return read_sources([Source(file, text.encode()) for file, text in texts.items()], name)


def edited(release, table, change):
    """A release as exported, with `change(frame)` applied to the text of one table, and read back."""
    import pandas as pd

    from gaia_core.files.source import Source
    from gaia_core.release.folder import read_sources
    from gaia_core.release.writer import release_files

    files = release_files(release)
    frame = pd.read_csv(io.BytesIO(files[f"{table}.csv"]), dtype=str, na_filter=False)
    changed = change(frame)
    files[f"{table}.csv"] = (frame if changed is None else changed).to_csv(index=False).encode()
    return read_sources([Source(name, data) for name, data in files.items()], release.name)


def set_cell(row, column, value):
    def change(frame):
        frame.loc[row, column] = value

    return change


def read_any(source):
    """The one table of a file, whichever it is."""
    from gaia_core.release.identify import find_tables
    from gaia_core.release.manifest import Manifest

    (file,) = find_tables(source, Manifest())
    return file.read()
