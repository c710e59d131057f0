"""A submission saved by NumPy, under our names for its arrays or PRIMO's."""

from gaia_core.files.matrix import Line
from gaia_core.files.npz import open_arrays
from gaia_core.files.receipt import Receipt
from gaia_core.files.source import Source
from gaia_core.text import phrases

_SPELLINGS = {
    "dataset_id": ("dataset_ids", "dataset_id"),
    "sample_id": ("sample_ids", "sample_id", "ids"),
    "vectors": ("embeddings", "embedding", "emb", "X"),
}


def npz_lines(source: Source) -> tuple[list[Line], Receipt]:
    """One line a vector, and the array that was taken for each part. A single dataset id stands for every row."""
    with open_arrays(source) as arrays:
        taken = {part: arrays.find(spellings) for part, spellings in _SPELLINGS.items()}
        datasets, samples = arrays.ids(taken["dataset_id"]), arrays.ids(taken["sample_id"])
        vectors = arrays.numbers(taken["vectors"])
    if len(datasets) == 1:
        datasets *= len(samples)
    sizes = [len(datasets), len(samples), len(vectors)]
    if len(set(sizes)) > 1:
        counts = [f"{size:,} {name}" for size, name in zip(sizes, taken.values(), strict=True)]
        raise source.error(f"has {counts[0]}, {counts[1]} and {counts[2]}. They must be as many.")
    ids = zip(datasets, samples, strict=True)
    receipt = Receipt(source.name, columns=taken)
    if others := [name[:40] for name in arrays.names if name not in taken.values()]:
        receipt = receipt.noting(f"the vectors are {taken['vectors']}; passed over {phrases.listing(others)}.")
    return [Line(None, pair, vector) for pair, vector in zip(ids, vectors, strict=True)], receipt
