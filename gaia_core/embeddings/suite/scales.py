"""The scale that a matrix of expression is on, and how each scale becomes logarithms."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaia_core.errors import InputError
from gaia_core.files.schema import fold


@dataclass(frozen=True, eq=False)
class ExpressionScale:
    """`words` are what `datasets.yaml` calls it, and `logged` takes a matrix with one row a sample."""

    words: str
    logged: Callable[[np.ndarray], np.ndarray]


def _log_cpm(counts: np.ndarray) -> np.ndarray:
    totals = counts.sum(axis=1, keepdims=True)
    return np.log2(1 + 1e6 * counts / np.where(totals > 0, totals, 1))


COUNTS = ExpressionScale("raw counts", _log_cpm)
LINEAR = ExpressionScale("TPM", lambda values: np.log2(1 + values))
AS_GIVEN = ExpressionScale("as given", lambda values: values)

_LARGEST_LOG = 100
_WORDS = ((AS_GIVEN, r"log|vst|voom"), (LINEAR, r"[tc]pm|[fr]pkm|linear"), (COUNTS, r"count|(^|_)(raw|umi)"))


def named(normalization: str) -> ExpressionScale | None:
    """The scale that these words name, if they are words that we know: "log2 CPM" is AS_GIVEN, "FPKM" LINEAR."""
    return next((scale for scale, words in _WORDS if re.search(words, fold(normalization))), None)


def declared(normalization: str) -> ExpressionScale | None:
    """The scale that a dataset declares. Words that we do not know, such as "cell-type scores", leave it as given."""
    return None if fold(normalization) in ("", "none") else named(normalization) or AS_GIVEN


def scale_of(values: Any, normalization: str) -> ExpressionScale:
    """The scale as declared, or else counts if the dense or sparse `values` could be counts."""
    return declared(normalization) or (COUNTS if are_counts(values) else AS_GIVEN)


def are_counts(values: Any) -> bool:
    """Whether all values are whole and none is negative."""
    stored = values if isinstance(values, np.ndarray) else values.data
    return bool((stored >= 0).all() and (stored == np.floor(stored)).all())


def doubt(values: Any, normalization: str) -> str:
    """What a host should know about how the gene baseline will take these values, or else "".

    Raises InputError if they cannot be on the scale that is declared.
    """
    scale, largest = scale_of(values, normalization), float(values.max())
    if scale is not AS_GIVEN and values.min() < 0:
        raise InputError(f"The matrix has negative values, so its --normalization cannot be {normalization}.")
    if scale is COUNTS and not are_counts(values):
        return "Not all values are whole numbers. They are taken as raw counts all the same, as --normalization says."
    if declared(normalization) and not named(normalization) and fold(normalization) != fold(AS_GIVEN.words):
        return f"--normalization {normalization} is not raw counts, TPM or log, so the values are used as they are."
    if scale is AS_GIVEN and largest > _LARGEST_LOG and values.min() >= 0:
        return (
            f"The values reach {largest:,.0f}, which is much for logarithms, and the gene baseline uses them as they "
            "are. If they are counts or TPM, say so with --normalization."
        )
    return ""
