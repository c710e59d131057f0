"""The scale that a matrix of expression is on, and how each scale becomes logarithms."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from gaia_core.errors import InputError, Option, Problem, Question, setting
from gaia_core.files.asking import Answers
from gaia_core.files.receipt import Receipt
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


def settled(values: Any, normalization: str, answers: Answers, receipt: Receipt) -> tuple[str, Receipt]:
    """A new dataset's `input_normalization`, and the receipt that says how the gene baseline takes its values.

    Raises InputError if they cannot be on the scale that is declared, and asks if they are too large for logarithms.
    """
    scale, largest = scale_of(values, normalization), float(values.max())
    if scale is not AS_GIVEN and values.min() < 0:
        raise InputError(f"The matrix has negative values, so its --normalization cannot be {normalization}.")
    if not declared(normalization) and scale is AS_GIVEN and largest > _LARGEST_LOG and values.min() >= 0:
        cause = f"the values reach {largest:,.0f}, which is much for logarithms, and are not all whole numbers."
        meanings = {
            AS_GIVEN.words: "The gene baseline is to use them as they are.",
            LINEAR.words: "They are TPM, FPKM or intensities, and need a logarithm.",
            COUNTS.words: "They are estimated counts, and need a library size and a logarithm.",
        }
        options = [Option(words, meaning, setting("normalization", words)) for words, meaning in meanings.items()]
        return answers.settle(Question(Problem(cause, receipt.place), "normalization", options), receipt)
    if scale is COUNTS and not are_counts(values):
        receipt = receipt.noting("not all values are whole numbers. They are read as counts, as --normalization says.")
    elif declared(normalization) and not named(normalization) and fold(normalization) != fold(AS_GIVEN.words):
        receipt = receipt.noting(f"{normalization} is not raw counts, TPM or log, so the values are used as they are.")
    return normalization or scale.words, receipt
