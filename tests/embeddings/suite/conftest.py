import anndata
import pytest

from tests.embeddings.cohort import clinical, counts
from tests.embeddings.suites import saved


@pytest.fixture
def add(cli, tmp_path):
    """Run `suite add` on the made-up cohort. `expression` is a file, or a frame to save with its index."""

    def run(*options, expression=None, labels=None, to="made"):
        expression = counts() if expression is None else expression
        if hasattr(expression, "to_csv"):
            expression.to_csv(expression := tmp_path / "counts.csv")
        labels = clinical() if labels is None else labels
        table = saved(labels, tmp_path / "clinical.csv") if hasattr(labels, "to_csv") else labels
        usual = {"--title": "T", "--family": "treatment_outcome", "--area": "A", "--label-column": "response"}
        about = [part for flag, value in usual.items() if flag not in options for part in (flag, value)]
        return cli("suite", "add", tmp_path / to, "--expression", expression, "--labels", table, *about, *options)

    return run


@pytest.fixture
def made(tmp_path):
    """The matrix of a dataset that `add` made."""
    return lambda name="d001", suite="made": anndata.read_h5ad(tmp_path / suite / name / "expression.h5ad").to_df()
