"""Making tasks, baselines, the submitters' part, and the simulated suite."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import anndata
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import sparse
from sklearn.decomposition import PCA

from gaia_core.embeddings.authoring import add as authoring
from gaia_core.embeddings.authoring import example
from gaia_core.embeddings.authoring.options import TaskOptions
from gaia_core.embeddings.boards.catalog import list_boards
from gaia_core.embeddings.built_in import EXAMPLE
from gaia_core.embeddings.submissions import baselines, names
from gaia_core.embeddings.suite.folder import Dataset, read_suite
from tests.embeddings.cohort import clinical, counts
from tests.embeddings.suites import labels_file, logs_of


def test_a_task_has_opaque_ids_that_lead_back_only_by_the_key(add, tmp_path):
    assert add("--source", "GSE424242").code == 0
    folder = tmp_path / "made"
    key = pd.read_csv(folder / "private" / "d001.csv").set_index("opaque").original
    data, labels = anndata.read_h5ad(folder / "d001" / "expression.h5ad"), pd.read_csv(labels_file(folder, "t001"))
    np.testing.assert_array_equal(data.X, counts()[key[data.obs_names]].T)
    original = clinical().set_index("sample_id").loc[key[labels.sample_id]]
    assert (list(labels.label), list(key[labels.subject_id])) == (list(original.response), list(original.patient_id))
    assert list(data.obs_names) == sorted(data.obs_names)
    assert abs(np.corrcoef(labels.index, labels.label == "yes")[0, 1]) < 0.4  # the source is sorted by outcome
    for repeat in ("fold", "fold_1", "fold_2"):
        assert labels.groupby("subject_id")[repeat].nunique().max() == 1
        assert (pd.crosstab(labels[repeat], labels.label) == 6).all(axis=None)
    assert (labels.fold != labels.fold_1).any()
    assert yaml.safe_load((folder / "tasks.yaml").read_text())["tasks"][0]["private"]["source"] == "GSE424242"


def _h5ad(frame, path, convert=np.asarray):
    anndata.AnnData(convert(frame.to_numpy(float)), frame[[]], frame.T[[]]).write_h5ad(path)


MATRICES = {
    "rows.csv": lambda path: counts().T.to_csv(path),
    "european.csv": lambda path: counts().astype(float).to_csv(path, sep=";", decimal=","),
    "r.tsv": lambda path: counts().to_csv(path, sep="\t", index_label=False),
    "annotated.tsv.gz": lambda path: counts().assign(description="a gene", length=900).to_csv(path, sep="\t"),
    "numbered.csv": lambda path: counts().reset_index(names="gene").to_csv(path),
    "respelled.csv": lambda path: counts().rename(columns=lambda name: name.upper().replace("-", ".")).to_csv(path),
    "genes-last.csv": lambda path: counts().assign(Gene=counts().index).to_csv(path, index=False),
    "total.csv": lambda path: counts().T.assign(Total=counts().sum()).T.to_csv(path),
    "sheet.xlsx": lambda path: counts().to_excel(path),
    "columns.parquet": lambda path: counts().to_parquet(path),
    "dense.h5ad": lambda path: _h5ad(counts().T, path),
    "turned.h5ad": lambda path: _h5ad(counts(), path, sparse.csc_matrix),
}


def added_to(suite, files, title="T"):
    options = TaskOptions(title, "treatment_outcome", "A", label_column="response")
    return authoring.add_task(suite, files / "counts.csv", files / "clinical.csv", options)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A folder with the cohort's two files, and the suite `s` that is made from them."""
    folder = tmp_path_factory.mktemp("plain")
    counts().to_csv(folder / "counts.csv")
    clinical().to_csv(folder / "clinical.csv", index=False)
    added_to(folder / "s", folder)
    return folder


@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.slow
def test_every_form_of_matrix_makes_the_same_task(add, plain, tmp_path, name):
    MATRICES[name](tmp_path / name)
    assert add(expression=tmp_path / name, labels=clinical().iloc[::-1]).code == 0
    a, b = (anndata.read_h5ad(to / "d001" / "expression.h5ad").to_df() for to in (plain / "s", tmp_path / "made"))
    assert (list(a.index), list(a), np.asarray(a).tolist()) == (list(b.index), list(b), np.asarray(b).tolist())
    assert labels_file(plain / "s", "t001").read_text() == labels_file(tmp_path / "made", "t001").read_text()


def test_tasks_that_are_added_at_once_are_all_kept(plain, tmp_path, monkeypatch):
    everyone, lock = threading.Barrier(3), authoring._locked
    monkeypatch.setattr(authoring, "_locked", lambda folder: (everyone.wait(60), lock(folder))[1])  # all have drafted
    with ThreadPoolExecutor(3) as pool:
        added = list(pool.map(lambda title: added_to(tmp_path / "s", plain, title), "ABC"))
    suite = read_suite(tmp_path / "s")
    assert [suite.tasks[task.task_id].title for task in added] == list("ABC")
    assert (list(suite.datasets), all(task.labels for task in suite.tasks.values())) == (["d001"], True)


@pytest.mark.parametrize("damage", ["labels.csv", "tasks.yaml", "expression.h5ad", "SHA256SUMS", None])
def test_a_damaged_built_in_suite_is_made_anew(plain, tmp_path, monkeypatch, damage):
    monkeypatch.setenv("GAIA_CACHE", str(tmp_path))
    writes = []
    built_in = replace(EXAMPLE, write=lambda folder, _: writes.append(shutil.copytree(plain / "s", folder)))
    assert built_in.folder() == built_in.folder() and len(writes) == 1
    file = next(built_in.folder().rglob(damage or "labels.csv"))
    whole = file.read_bytes()
    file.write_bytes(whole[:-40]) if damage else file.unlink()
    built_in.folder()
    assert (file.read_bytes(), len(writes)) == (whole, 2)


def test_tasks_from_one_matrix_share_a_dataset_and_its_patients(add, tmp_path):
    partly = clinical().assign(score=lambda frame: frame.score.where(frame.index >= 4))
    add()
    add("--split-column", "site", "--test", "North")
    ran = add("--family", "clinical_scores", "--label-column", "score", labels=partly)
    assert "for want of a label: 4 samples" in ran.out
    suite = read_suite(tmp_path / "made")
    folds, transfer, regression = (task.labels for task in suite.tasks.values())
    assert list(suite.datasets) == ["d001"]
    assert (transfer.transfer, transfer.repeats[0].sum(), len(regression.samples)) == (True, 20, 56)
    pairs = [set(zip(labels.samples, labels.subjects, strict=True)) for labels in (regression, folds)]
    assert pairs[0] < pairs[1]


def test_few_patients_give_fewer_folds_or_leave_pairs_out(add):
    ran = add("--family", "clinical_scores", "--label-column", "score", labels=clinical()[:40])
    assert "too few patients for 5 folds, so it has 4" in ran.out
    ran = add("--one-per-patient", labels=clinical().iloc[26:34].drop(columns="patient_id"))
    assert "8 samples of 8 patients. Leave-pair-out: each of 16 pairs" in ran.out


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ((), clinical().drop(columns="patient_id"), "--one-per-patient"),
        ((), clinical().replace("biopsy-03", "biopsy-99"), "lacks these labelled samples: biopsy-99"),
        ((), clinical().assign(sample_id=lambda f: "x" + f.sample_id), "has none of the label table's samples"),
        ((), clinical().iloc[26:], "at least 3 patients, and the smallest has 2"),
        (("--label-column", "score"), None, "needs 2 to 20 classes"),
        (("--label-column", "outcome"), None, "outcome: this column is missing"),
        (("--family", "clinical_scores"), None, "line 2, response: no is not a number"),
        (("--family", "prognosis"), None, "with --type"),
        (("--type", "regression"), None, "A family keeps one metric"),
        (("--title", "Response in GSE424242"), None, "hold no accession"),
        (("--split-column", "site", "--test", "west"), None, "It has east, north and south"),
        (("--split-column", "visit", "--test", "1"), None, "one patient on both sides"),
    ],
)
def test_a_task_that_cannot_be_made_leaves_nothing(add, tmp_path, options, labels, message):
    ran = add(*options, labels=labels)
    assert (ran.code, message in ran.err) == (2, True), ran.err
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(("cell", "message"), [("", "is empty, NaN or infinite"), ("low", "low is not a number")])
def test_a_gap_in_the_matrix_is_placed(add, tmp_path, cell, message):
    matrix = counts().astype(object)
    matrix.iloc[2, 5] = cell
    matrix.to_csv(tmp_path / "gap.csv")
    assert f"gap.csv, line 4, biopsy-05: {message}" in add(expression=tmp_path / "gap.csv").err


def test_check_names_what_the_host_must_mend(cli, suite):
    assert cli("suite", "check", suite).code == 0
    (suite / "d2" / "expression.h5ad").unlink()
    labels_file(suite, "t1").write_text(labels_file(suite, "t1").read_text().replace("s007", "s700"))
    ran = cli("suite", "check", suite)
    assert ran.code == 1
    assert "d1: lacks these labelled samples: s700" in ran.err
    assert "d2: is not a file on this machine" in ran.err


@pytest.mark.parametrize("declared", ["", "raw counts", "TPM", "log2 CPM"])
def test_counts_are_log_normalised_and_logs_left_alone(tmp_path, declared):
    raw = counts().T
    _h5ad(raw, tmp_path / "x.h5ad")
    expected = {"TPM": np.log2(1 + raw), "log2 CPM": raw}.get(
        declared, np.log2(1 + 1e6 * raw.div(raw.sum(axis=1), axis=0))
    )
    np.testing.assert_allclose(logs_of(Dataset("d", "RNA", tmp_path / "x.h5ad", declared)), expected)


def test_a_sample_is_the_mean_of_its_cells_logs(tmp_path):
    obs = pd.DataFrame({"sample_id": ["b", "a", "b"]}, ["x", "y", "z"])
    anndata.AnnData(sparse.csr_matrix([[1.0, 0], [2, 2], [0, 3]]), obs).write_h5ad(tmp_path / "x.h5ad")
    found = logs_of(Dataset("d", "cells", tmp_path / "x.h5ad"))
    np.testing.assert_allclose(found.loc[["a", "b"]], [[np.log2(5001)] * 2, [np.log2(10001) / 2] * 2])


def test_the_gene_and_pca_baselines_are_what_they_say():
    random = np.random.default_rng(0)
    values = pd.DataFrame(random.normal(size=(70, 1500)) * np.where(np.arange(1500) < 300, 0.1, 1))
    genes = baselines.top_genes(values)
    assert sorted(genes.columns) == list(range(300, 1500))
    expected = PCA(50, svd_solver="full").fit_transform(genes.to_numpy())
    np.testing.assert_allclose(np.abs(baselines.principal_components(genes)), np.abs(expected), atol=1e-7)


def test_only_the_genes_keep_their_scale_and_a_lost_file_costs_one_dataset(suite):
    (suite / "d2" / "expression.h5ad").unlink()
    made, problems = baselines.baseline_submissions(read_suite(suite))
    assert [name for name, submission in made.items() if submission.keep_scale] == [names.GENES]
    assert [list(submission.vectors) for submission in made.values()] == [["d1", "d3"]] * 3
    assert [problem.file for problem in problems] == ["the expression file of d2"]


@pytest.mark.slow
def test_the_simulated_suite_is_seeded_marked_and_complete(tmp_path):
    folder = EXAMPLE.folder()
    example.write_example(tmp_path)
    for file in folder.rglob("*.csv"):
        assert file.read_bytes() == (tmp_path / file.relative_to(folder)).read_bytes()
    suite = read_suite(folder)
    bulk = list_boards(suite)["bulk-rna"]
    assert (suite.simulated, len(suite.modalities), len(bulk.families)) == (True, 2, 3)
    assert len({task.area for task in bulk.tasks}) == 2
    assert sum(task.labels.transfer for task in bulk.tasks) == 1
    assert all(name.startswith("sim-") for task in suite.tasks.values() for name in (task.id, *task.labels.samples))
