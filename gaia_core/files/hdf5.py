"""Writing HDF5 so that a full disk gives one error."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from gaia_core.files.atomic import atomic_path


class _Forgiving(io.FileIO):
    """A file that keeps its first failure to itself. Told of it, HDF5 fails again for each object that it closes."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        rest = memoryview(data).cast("B")
        size = len(rest)
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        return size

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.failure = self.failure or error
            return size or 0


@contextmanager
def new_hdf5(target: Path, *, private: bool = False) -> Iterator[h5py.File]:
    """An HDF5 file to fill, which becomes `target` as `atomic_path` describes.

    with new_hdf5(Path("cells.h5ad")) as file:
        anndata.io.write_elem(file, "/", cells)
    """
    with atomic_path(target, private=private) as draft, _Forgiving(draft, "w+") as raw:
        try:
            with h5py.File(raw, "w") as file:
                yield file
        finally:
            if raw.failure:
                raise raw.failure
