"""Suites that `suite add` did not just make: PRIMO's download, and folders of the first form."""

import io
import shutil
import zipfile

import anndata
import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import sparse

from gaia_core.embeddings.submissions import baselines
from gaia_core.embeddings.suite import export
from gaia_core.embeddings.suite.folder import read_suite
from tests.embeddings.suites import SAMPLES, N, label_frame, labels_file, logs_of, task_entry, write_suite
from tests.support import ROOT

DELTA = np.random.default_rng(0).normal(size=(N, 7))
CELLS = np.random.default_rng(1).poisson(2, (3 * N, 6))


def write_targets(folder, **changes):
    np.savez(
        labels_file(folder, "p1").with_name("targets.npz"), **{"delta": DELTA, "gene_ids": list("ABCDEFG")} | changes
    )


@pytest.fixture
def perturbation(tmp_path):
    task = task_entry("p1", "d1", "perturbation", "perturbation", metric="centered_spearman", pairing="paired")
    rows = label_frame([f"pair{number}" for number in range(N)]).rename(columns={"label": "pair_id"})
    folder = write_suite(tmp_path / "suite", [task], {"p1": rows})
    write_targets(folder)
    return folder


def test_targets_follow_the_rows_of_the_label_file(perturbation):
    before = read_suite(perturbation).tasks["p1"].labels
    np.testing.assert_array_equal(before.y, DELTA)
    order = np.random.default_rng(0).permutation(N)
    pd.read_csv(labels_file(perturbation, "p1")).iloc[order].to_csv(labels_file(perturbation, "p1"), index=False)
    assert read_suite(perturbation).tasks["p1"].labels.sha256 != before.sha256
    write_targets(perturbation, delta=DELTA[order])
    assert read_suite(perturbation).tasks["p1"].labels.sha256 == before.sha256


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"delta": DELTA[1:]}, "delta: has 47 rows, and labels.csv has 48"),
        ({"gene_ids": ["A"]}, "gene_ids: must name each of the 7 columns"),
        ({"delta": np.where(DELTA[2, 3] == DELTA, np.nan, DELTA)}, "delta: row 3, column 4 is NaN"),
        ({"delta": DELTA.astype(object)}, "delta: holds Python objects"),
    ],
)
def test_unusable_targets_are_the_suites_fault(perturbation, changes, message):
    write_targets(perturbation, **changes)
    assert f"public_tasks/p1/targets.npz, {message}" in str(read_suite(perturbation).tasks["p1"].faults[0])


@pytest.fixture
def download(suite, tmp_path):
    """Only the single-cell modality was fetched, and the task list is a bare one, kept elsewhere."""
    tasks = yaml.safe_load((suite / "tasks.yaml").read_text())["tasks"]
    tasks[3]["modality"] = "single-cell"
    (tmp_path / "public_tasks.yaml").write_text(yaml.safe_dump(tasks))
    (suite / "tasks.yaml").unlink()
    datasets = yaml.safe_load((suite / "datasets.yaml").read_text())
    datasets["datasets"][2] |= {"modality": "single-cell", "observation_level": "cell", "sample_id_column": "biopsy"}
    (suite / "datasets.yaml").write_text(yaml.safe_dump(datasets))
    for name in ("d1", "d2", "public_tasks/t1", "public_tasks/t2", "public_tasks/t3"):
        shutil.rmtree(suite / name)
    obs = pd.DataFrame({"biopsy": SAMPLES * 3, "secret": 1}, [f"AAC-{number}" for number in range(3 * N)])
    anndata.AnnData(sparse.csr_matrix(CELLS), obs).write_h5ad(suite / "d3" / "expression.h5ad")
    return suite, tmp_path / "public_tasks.yaml"


def test_a_download_of_one_modality_has_no_fault(download, cli):
    folder, tasks = download
    assert "PRIMO's is primomics/public_tasks.yaml" in cli("suite", "check", folder).err
    ran = cli("suite", "check", folder, "--tasks", tasks)
    assert (ran.code, ran.err) == (0, "Not fetched, which is no fault: 4 tasks of bulk RNA.\n")
    assert [task.id for task in read_suite(folder, tasks).tasks.values() if task.fetched] == ["t4"]
    assert baselines.baseline_submissions(read_suite(folder, tasks))[1] == []


def test_declared_cells_are_logged_one_by_one(download):
    suite = read_suite(*download)
    logs = np.log2(1 + 1e4 * CELLS / CELLS.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(logs_of(suite.datasets["d3"]), logs.reshape(3, N, -1).mean(axis=0))
    assert suite.tasks["t4"].single_cell


def test_cells_that_are_logs_already_are_only_averaged(download):
    data = anndata.read_h5ad(path := download[0] / "d3" / "expression.h5ad")
    data.X = np.log1p(CELLS)
    data.write_h5ad(path)
    suite = read_suite(*download)
    np.testing.assert_allclose(logs_of(suite.datasets["d3"]), data.X.reshape(3, N, -1).mean(axis=0))
    assert not suite.tasks["t4"].single_cell


def test_a_download_is_exported_without_a_task_list(download, cli, tmp_path):
    assert "1 dataset with 48 samples" in cli("suite", "export", download[0], "--output", tmp_path / "out").out
    assert list(anndata.read_h5ad(tmp_path / "out" / "d3" / "expression.h5ad").obs) == ["sample_id"]
    assert read_suite(tmp_path / "out", needs_tasks=False).datasets["d3"].declared_cells


def test_a_submitter_gets_a_list_a_template_and_a_bundle(suite):
    opened = read_suite(suite)
    assert export.dataset_table(opened).samples.tolist() == [N] * 3
    with zipfile.ZipFile(io.BytesIO(export.bundle(opened))) as bundle:
        assert bundle.namelist() == [*(f"d{n}/expression.h5ad" for n in "123"), "datasets.yaml", "samples.csv"]
        pd.testing.assert_frame_equal(pd.read_csv(bundle.open("samples.csv")), export.sample_table(opened))


def test_a_blind_suite_gives_no_description(suite):
    (suite / "datasets.yaml").write_text("- {id: d1, modality: bulk RNA, description: The trial at Nowhere}")
    assert export.dataset_table(read_suite(suite)).description.tolist() == [""]


def test_written_labels_cannot_part_a_patient_by_case(suite):
    path = labels_file(suite, "t2")
    path.write_text(path.read_text().replace("secretperson047", "SECRETPERSON000"))
    assert "line 49, split: has the same patient as line 2" in str(read_suite(suite).tasks["t2"].faults[0])


def test_check_doubts_a_class_that_means_no_value(suite, cli):
    path = labels_file(suite, "t1")
    path.write_text(path.read_text().replace("worse", "[Not Available]"))
    shutil.copytree(path.parent, path.parent.with_name("t9"))
    ran = cli("suite", "check", suite)
    assert "t1 scores [Not Available] as a label" in ran.err
    assert "labels that the task list does not name: t9" in ran.err


def test_a_folder_of_the_first_form_takes_another_task(add, cli, tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "suite-1", tmp_path / "made")
    before = {name: task.labels.sha256 for name, task in read_suite(folder).tasks.items()}
    assert "Added t004 on dataset d003" in add().out
    assert before.items() < {name: task.labels.sha256 for name, task in read_suite(folder).tasks.items()}.items()
    assert cli("suite", "check", folder).code == 0
