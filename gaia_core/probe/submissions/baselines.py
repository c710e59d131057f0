"""What a model has to beat: plain genes, their principal components, and noise. None of them sees a label."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from gaia_core.errors import InputError, Problem
from gaia_core.files.matrix import MAX_VALUES
from gaia_core.files.schema import fold
from gaia_core.probe.fit import features
from gaia_core.probe.submissions import names
from gaia_core.probe.submissions.vectors import Submission
from gaia_core.probe.suite.folder import Dataset, Suite
from gaia_core.probe.suite.h5ad import Expression, check_finite, read_h5ad

TOP_GENES = 1200
COMPONENTS = 50
RANDOM_DIMENSIONS = 50


def baseline_submissions(suite: Suite) -> tuple[dict[str, Submission], list[Problem]]:
    """The three baselines by name, and what kept any dataset out of them."""
    vectors: dict[str, dict[str, pd.DataFrame]] = {name: {} for name in names.BASELINES}
    problems: list[Problem] = []
    for name in dict.fromkeys(task.dataset_id for task in suite.tasks.values() if task.labels):
        try:
            genes = top_genes(log_expression(suite.datasets[name]))
        except InputError as error:
            problems += [replace(problem, file=f"the expression file of {name}") for problem in error.problems]
            continue
        vectors[names.GENES][name] = genes
        vectors[names.PCA][name] = principal_components(genes)
        vectors[names.RANDOM][name] = random_vectors(name, genes.index)
    submissions = {
        name: Submission("the suite's expression files", digest(own.values()), own, keep_scale=name == names.GENES)
        for name, own in vectors.items()
    }
    return submissions, problems


def log_expression(dataset: Dataset) -> pd.DataFrame:
    """One row a sample, on a log scale.

    Counts c become log₂(1 + 10⁶·c / Σc), after a sample's cells are summed. TPM and its like become log₂(1 + x).
    Other values stay as they are, and a sample's cells are averaged.
    """
    expression = read_h5ad(dataset.path)
    check_finite(expression, dataset.path.name)
    samples, rows, sizes = np.unique(expression.samples, return_inverse=True, return_counts=True)
    if len(samples) * len(expression.genes) > MAX_VALUES:
        raise InputError(f"has more than the limit of {MAX_VALUES:,} numbers, with one row a sample.")
    summed = sparse.csr_array((np.ones(len(rows)), (rows, np.arange(len(rows))))) @ expression.values
    values = summed.toarray() if sparse.issparse(summed) else summed
    scale = value_scale(expression, dataset.normalization)
    if scale != "other" and values.min() < 0:
        raise InputError(f"has negative values, so its input_normalization cannot be {dataset.normalization}.")
    if scale == "counts":
        totals = values.sum(axis=1, keepdims=True)
        values = np.log2(1 + 1e6 * values / np.where(totals > 0, totals, 1))
    else:
        values = np.log2(1 + values / sizes[:, None]) if scale == "linear" else values / sizes[:, None]
    return pd.DataFrame(values, samples, copy=False)


def value_scale(expression: Expression, declared: str) -> str:
    """ "counts", "linear" or "other": as the suite declares it, or else counts if all are whole and none negative."""
    declared = fold(declared)
    if re.search(r"log|vst|voom", declared):
        return "other"
    if re.search(r"[tc]pm|[fr]pkm|linear", declared):
        return "linear"
    if re.search(r"count|(^|_)(raw|umi)", declared):
        return "counts"
    values = expression.values.data if sparse.issparse(expression.values) else expression.values
    return "counts" if declared in ("", "none") and (values >= 0).all() and not (values % 1).any() else "other"


def top_genes(values: pd.DataFrame) -> pd.DataFrame:
    """The genes of greatest variance over all the dataset's samples."""
    return values.iloc[:, np.argsort(-values.to_numpy().var(axis=0), kind="stable")[:TOP_GENES]]


def principal_components(genes: pd.DataFrame) -> pd.DataFrame:
    """The samples' scores on the leading principal components of those genes."""
    centred = genes.to_numpy() - genes.to_numpy().mean(axis=0)
    scores = features.principal_axes(centred, centred[:0])[0][:, ::-1][:, :COMPONENTS]
    return pd.DataFrame(scores if scores.size else np.zeros((len(genes), 1)), genes.index)


def random_vectors(dataset_id: str, samples: pd.Index) -> pd.DataFrame:
    """Standard normal noise, the same at every run."""
    random = np.random.default_rng(list(dataset_id.encode()))
    return pd.DataFrame(random.normal(size=(len(samples), RANDOM_DIMENSIONS)), samples)


def digest(frames: Iterable[pd.DataFrame]) -> str:
    """A hash for vectors that were never a file."""
    hashed = hashlib.sha256()
    for frame in frames:
        hashed.update(frame.to_numpy().tobytes())
    return hashed.hexdigest()
