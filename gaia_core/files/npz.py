"""Arrays out of a file saved by NumPy. Each is judged by its header before it is read, and none is ever unpickled."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from gaia_core.errors import InputError
from gaia_core.files import cells, matrix
from gaia_core.files.source import Source, check_size
from gaia_core.text import phrases


class Arrays:
    """The arrays of an open npz file."""

    def __init__(self, source: Source, archive: zipfile.ZipFile) -> None:
        self._source, self._archive = source, archive
        self.names = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]

    def find(self, spellings: Sequence[str]) -> str:
        """The array's name in this file. Its proper name, the first, wins; two of the others are refused."""
        present = [name for name in spellings if name in self.names]
        if not present:
            held = phrases.listing(name[:40] for name in self.names) or "none"
            raise self._source.error(f"has no array named {phrases.listing(spellings, joiner='or')}. It has {held}.")
        if len(present) > 1 and present[0] != spellings[0]:
            raise self._source.error(f"has {phrases.listing(present)}. Name the one that is meant {spellings[0]}.")
        return present[0]

    def header(self, name: str) -> tuple[tuple[int, ...], np.dtype]:
        """An array's shape and type."""
        with self._archive.open(f"{name}.npy") as stream:
            read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
            shape, _, dtype = read(stream)
        return shape, dtype

    def numbers(self, name: str) -> np.ndarray:
        """A matrix of numbers."""
        shape, dtype = self._plain_header(name, "float")
        if len(shape) != 2 or dtype.kind not in "fiub":
            raise self._source.error("must be a matrix of numbers, with one row a sample.", column=name)
        return self._read(name, shape, dtype)

    def ids(self, name: str) -> list[str]:
        """A list of texts or whole numbers, as text. A single value is a list of one."""
        shape, dtype = self._plain_header(name, "str")
        if len(shape) > 1 or dtype.kind not in "USiu":
            raise self._source.error("must be a list of ids, one a sample.", column=name)
        values = self._read(name, shape or (1,), dtype).ravel().tolist()
        return [cells.clean(one.decode(errors="replace") if isinstance(one, bytes) else str(one)) for one in values]

    def _plain_header(self, name: str, wanted: str) -> tuple[tuple[int, ...], np.dtype]:
        shape, dtype = self.header(name)
        if dtype.hasobject:
            raise self._source.error(f"holds Python objects, which are never loaded. Save it as {wanted}.", column=name)
        return shape, dtype

    def _read(self, name: str, shape: tuple[int, ...], dtype: np.dtype) -> np.ndarray:
        matrix.check_shape(self._source, shape[0], math.prod(shape[1:]))
        check_size(self._source.name, math.prod(shape) * dtype.itemsize, matrix.MAX_BYTES)
        with self._archive.open(f"{name}.npy") as stream:
            return npy.read_array(stream, allow_pickle=False)


@contextmanager
def open_arrays(source: Source) -> Iterator[Arrays]:
    """Open an npz file. Damage that shows while it is being read becomes an InputError."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.unpacked(matrix.MAX_BYTES))) as archive:
            check_size(source.name, sum(member.file_size for member in archive.infolist()), matrix.MAX_BYTES)
            yield Arrays(source, archive)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, TokenError, ValueError) as error:
        raise source.error("is not a whole npz file. It may have been cut short.") from error
