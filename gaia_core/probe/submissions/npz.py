"""A submission saved by NumPy. Nothing in it is ever unpickled."""

import io
import math
import zipfile
import zlib
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from gaia_core.errors import InputError
from gaia_core.files import cells
from gaia_core.files.matrix import MAX_BYTES, Line, check_shape
from gaia_core.files.source import Source, check_size
from gaia_core.text import phrases

_ARRAYS = ("dataset_ids", "sample_ids", "embeddings")


def npz_lines(source: Source) -> list[Line]:
    """One line a row of `embeddings`."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.unpacked(MAX_BYTES))) as archive:
            check_size(source.name, sum(member.file_size for member in archive.infolist()), MAX_BYTES)
            if missing := [name for name in _ARRAYS if f"{name}.npy" not in archive.namelist()]:
                raise source.error(f"has no array named {phrases.listing(missing, joiner='or')}.")
            datasets, samples, vectors = (_array(source, archive, name) for name in _ARRAYS)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, TokenError, ValueError) as error:
        raise source.error("is not a whole npz file. It may have been cut short.") from error
    if not len(datasets) == len(samples) == len(vectors):
        counts = f"{len(datasets):,} dataset_ids, {len(samples):,} sample_ids and {len(vectors):,} embeddings"
        raise source.error(f"has {counts}. They must be as many.")
    return [Line(None, (_id(d), _id(s)), row) for d, s, row in zip(datasets, samples, vectors, strict=True)]


def _array(source: Source, archive: zipfile.ZipFile, name: str) -> np.ndarray:
    """An array, once its header has shown that it is of the right kind and within the limits."""
    with archive.open(f"{name}.npy") as stream:
        read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            kind = "float" if name == "embeddings" else "str"
            raise source.error(f"holds Python objects, which are never loaded. Save it as {kind}.", column=name)
        if name == "embeddings" and (len(shape) != 2 or dtype.kind not in "fiub"):
            raise source.error("must be a matrix of numbers, with one row a sample.", column=name)
        if name != "embeddings" and (len(shape) != 1 or dtype.kind not in "USiu"):
            raise source.error("must be a list of ids, one a sample.", column=name)
        check_shape(source, shape[0], math.prod(shape[1:]))
        check_size(source.name, math.prod(shape) * dtype.itemsize, MAX_BYTES)
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)


def _id(value: object) -> str:
    return cells.clean(value.decode(errors="replace") if isinstance(value, bytes) else str(value))
