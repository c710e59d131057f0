"""Opening an AnnData file, finding the matrix in it that the user means, and reading the labels of its rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem, setting
from gaia_core.files.cells import clean
from gaia_core.files.grid import one_named
from gaia_core.text import phrases

_REWRITE = "Convert it with anndata.{}(path).write_h5ad(new_path)."
_ZARR_MARKS = (".zgroup", ".zattrs", "zarr.json")
_OTHER_FORMATS = {  # by a group that only that format has at its top
    "row_attrs": "is a loom file, not an .h5ad file. " + _REWRITE.format("io.read_loom"),
    "matrix": "is a 10x Genomics .h5 file, not an .h5ad file. Convert it with scanpy.read_10x_h5.",
    "assays": "is an h5Seurat file, not an .h5ad file. Convert it to .h5ad first.",
    "mod": "is a MuData file of several modalities. Write the one that you need as an .h5ad file.",
}


@contextmanager
def opened(path: Path) -> Iterator[h5py.File]:
    """An .h5ad file, open for reading. Anything else is refused as what it is, and so is damage that shows later.

    with opened(path) as file:
        matrix, var = matrix_at(file, "raw")
    """
    if path.is_dir():
        is_zarr = any((path / mark).exists() for mark in _ZARR_MARKS)
        message = f"is a zarr folder, not an .h5ad file. {_REWRITE.format('read_zarr')}"
        raise InputError(Problem(message if is_zarr else "is a folder, not an .h5ad file.", str(path)))
    if not path.is_file():
        raise InputError(Problem("is not a file on this machine.", str(path)))
    try:
        with h5py.File(path, "r") as file:
            _check_layout(file, path.name)
            yield file
    except (InputError, MemoryError):
        raise
    except PermissionError as error:
        raise InputError(Problem("cannot be read: permission denied.", str(path))) from error
    except BlockingIOError as error:
        raise InputError(Problem("is open for writing in another program. Close it there.", path.name)) from error
    except Exception as error:  # neither h5py nor anndata has an error type of its own for a damaged file
        message = "is not a whole .h5ad file. It is in another format, or has been cut short."
        raise InputError(Problem(message, path.name)) from error


def places(file: h5py.File) -> list[str]:
    """Each matrix of a file, as a layer is named: for example `["X", "raw/X", "counts"]`."""
    return [*(key for key in ("X", "raw/X") if key in file), *file.get("layers", ())]


def matrix_at(file: h5py.File, layer: str | None) -> tuple[Any, Any]:
    """The nodes of a matrix and of the genes that are its columns.

    `layer` is None or "X", "raw/X" (which has genes of its own), or a layer's name. "raw" is `raw/X` in a file with no
    layer of that name.
    """
    key = _key(file, layer or "X")
    if key not in file:
        choices = phrases.listing(places(file), 12) or "none"
        message = f"has no {key}. The matrices that {setting('layer')} can choose are: {choices}."
        raise InputError(Problem(message, Path(file.filename).name))
    return file[key], file["raw/var" if key == "raw/X" else "var"]


def label_columns(frame: h5py.Group) -> list[str]:
    """The columns of `obs` or `var`, without its index."""
    return [str(name) for name in frame.attrs["column-order"]]


def read_labels(frame: h5py.Group, column: str | None, rows: slice = slice(None)) -> tuple[np.ndarray, list[str]]:
    """Some rows of a column of `obs` or `var`, or else of its index, as codes into a list of texts.

    Code 0 is "", for a row with no value. Plate 3 is one plate whether a file holds it as 3, 3.0 or "3". Only these
    rows are read, where anndata would load the whole frame.
    """
    index = frame.attrs["_index"]
    try:
        node = frame[index if column in (None, index) else one_named(str(column), label_columns(frame) or [index])]
    except ValueError as error:
        message = f"{frame.name.lstrip('/')} has no such column. {error}"
        raise InputError(Problem(message, Path(frame.file.filename).name, column=str(column))) from error
    if isinstance(node, h5py.Group) and "codes" in node:
        codes, values = node["codes"][rows], _values(node["categories"])
    elif "categories" in node.attrs:  # as anndata 0.7 wrote them
        codes, values = node[rows], frame.file[node.attrs["categories"]][:]
    else:
        codes, values = pd.factorize(_values(node, rows))
        if isinstance(node, h5py.Group):
            codes[node["mask"][rows]] = -1
    if not -1 <= codes.min(initial=-1) <= codes.max(initial=-1) < len(values):
        raise ValueError("a code names no category")
    return codes.astype(np.intp) + 1, ["", *map(_text, values)]


def read_texts(frame: h5py.Group, column: str | None = None) -> np.ndarray:
    """A whole column of `obs` or `var`, or else its index, with one text a row."""
    codes, texts = read_labels(frame, column)
    return np.array(texts, object)[codes]


def _values(node: Any, rows: slice = slice(None)) -> np.ndarray:
    """Of a plain array, or of a nullable one, which pandas 3 makes of all text."""
    return (node["values"] if isinstance(node, h5py.Group) else node)[rows]


def _text(value: Any) -> str:
    text = clean(value.decode() if isinstance(value, bytes) else str(value))
    return text.removesuffix(".0") if isinstance(value, np.floating) else text


def too_old(version: str) -> str:
    """What to say of a file whose layout is that of this version of anndata."""
    return f"has the old layout of anndata {version} or earlier. {_REWRITE.format('read_h5ad')}"


def _key(file: h5py.File, layer: str) -> str:
    if layer in list(file.get("layers", ())):
        return f"layers/{layer}"
    if layer in ("raw", "raw/X", "raw.X"):
        return "raw/X"
    return layer if layer == "X" or layer.startswith("layers/") else f"layers/{layer}"


def _check_layout(file: h5py.File, name: str) -> None:
    if other := next((message for group, message in _OTHER_FORMATS.items() if group in file and "X" not in file), ""):
        raise InputError(Problem(other, name))
    if "obs" not in file or "var" not in file:
        raise InputError(Problem("is an HDF5 file with no obs and var, so it is not an .h5ad file.", name))
    if not isinstance(file["obs"], h5py.Group):
        raise InputError(Problem(too_old("0.6"), name))
