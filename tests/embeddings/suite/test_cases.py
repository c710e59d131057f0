"""Files that once gave a wrong task, each with its right result. They are read in place."""

import shlex
import subprocess
import sys

import anndata
import pandas as pd
import pytest

from gaia_core.embeddings.benchmark import score_submission
from gaia_core.embeddings.suite.folder import read_suite
from tests.embeddings.suites import labels_file

ABOUT = shlex.split("--title T --family treatment_outcome --area Onc")
GENES = [f"G{number}" for number in range(30)]


@pytest.fixture
def case(cli, shared, tmp_path):
    def run(name, *options, expression="e.csv", labels="l.csv"):
        files = ("--expression", shared / "cases" / name / expression, "--labels", shared / "cases" / name / labels)
        about = ABOUT[:2] + ABOUT[4:] if "--family" in options else ABOUT
        return cli("suite", "add", tmp_path / "made", *about, *files, *options)

    return run


@pytest.mark.parametrize(
    ("name", "files", "options"),
    [
        ("cbioportal-header", {"labels": "l.txt"}, ("--label-column", "RESPONSE")),
        ("geo-matrix", {"expression": "GSE1_series_matrix.txt"}, ()),
        ("r-label-rownames", {"labels": "l.tsv"}, ()),
        ("htseq-summary-rows", {}, ()),
        ("minus-label", {}, ()),
    ],
)
def test_forty_samples_of_thirty_genes(case, made, name, files, options):
    ran = case(name, *options, **files)
    assert "40 samples of 40 patients" in ran.out, ran.err
    assert made().shape == (40, 30)


def test_htseq_rows_are_named_as_left_out(case):
    assert "summaries: __no_feature and __ambiguous." in case("htseq-summary-rows").err


def test_a_minus_is_a_class(case, tmp_path):
    case("minus-label")
    assert read_suite(tmp_path / "made").tasks["t001"].class_names == ("+", "++", "-")


def test_a_sign_tells_two_groups_apart(case, tmp_path):
    case("split-sign", "--split-column", "group", "--test", "HER2+")
    assert (pd.read_csv(labels_file(tmp_path / "made", "t001")).split == "test").sum() == 10


def test_patients_who_differ_in_case_are_asked_about(case):
    ran = case("patient-case-leak")
    assert (ran.code, "P0 / p0" in ran.err) == (2, True)
    assert "40 samples of 20 patients" in case("patient-case-leak", "--answer", "subject_id:case=same").out


def test_outcomes_among_the_genes_are_not_given_out(case, made, tmp_path):
    ran = case("outcome-among-genes")
    assert (ran.code, "pfs_mo" in ran.err, "tumor_change" in ran.err) == (2, True, True)
    assert not (tmp_path / "made").exists()
    assert case("outcome-among-genes", "--answer", "features=drop").code == 0
    assert list(made().columns) == GENES[1:11]


@pytest.mark.parametrize("answer", [("--missing", "-99"), ("--answer", "label:-99=missing")])
def test_a_code_among_the_labels_is_not_scored(case, cli, tmp_path, answer):
    options = ("minus-99-label", "--family", "clinical_scores", "--repeats", "1")
    ran = case(*options)
    assert (ran.code, "-99 on lines 4, 11 and 17 looks like a code" in ran.err) == (2, True)
    assert "37 samples" in case(*options, *answer).out
    scores = cli("suite", "baselines", tmp_path / "made", "--results", tmp_path / "r.sqlite").out
    assert scores.splitlines()[1].split()[3] == "0.926"


def test_an_h5ad_file_of_nullable_text_makes_a_suite(case, made, shared):
    assert case("h5ad-nullable-index", expression="e.h5ad").code == 0
    original = anndata.read_h5ad(shared / "cases" / "h5ad-nullable-index" / "e.h5ad")
    assert (list(made().columns), len(made())) == (list(original.var_names), len(original))


def test_a_second_normalization_is_refused(case, tmp_path):
    case("normalization-ignored")
    ran = case("normalization-ignored", "--normalization", "log")
    assert (ran.code, "already dataset d001, as raw counts" in ran.err) == (2, True)
    assert list(read_suite(tmp_path / "made").tasks) == ["t001"]


def test_points_between_thousands_are_asked_about(case, made):
    ran = case("point-thousands")
    assert (ran.code, "line 4, S01: 2.362 could be 2362 or 2.362" in ran.err) == (2, True)
    assert "--normalization counts" in ran.err
    assert case("point-thousands", "--normalization", "counts").code == 0
    assert made().to_numpy().sum() == 1_728_583


@pytest.mark.slow
def test_one_table_gives_out_no_label(case, cli, tmp_path):
    options = ("label-exported-as-gene", "--label-column", "response", "--one-per-patient")
    files = {"expression": "all.csv", "labels": "all.csv"}
    ran = case(*options, **files)
    assert (ran.code, "--genes G0 G29" in ran.err) == (2, True)
    assert case(*options, "--genes", "G0", "G29", **files).code == 0
    cli("suite", "export", tmp_path / "made", "--output", tmp_path / "out")
    assert list(anndata.read_h5ad(tmp_path / "out" / "d001" / "expression.h5ad").var_names) == GENES
    scores = cli("suite", "baselines", tmp_path / "made", "--results", tmp_path / "r.sqlite").out
    assert scores.splitlines()[1].split()[2] == "0.592"


@pytest.mark.slow
def test_row_numbers_are_no_dimension(shared):
    folder = shared / "cases" / "index-as-dimension"
    plain, numbered = (score_submission(folder / name, folder / "s")["t001"].score for name in ("a.csv", "idx2.csv"))
    assert plain == pytest.approx(numbered) == pytest.approx(0.800, abs=5e-4)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_a_full_disk_gives_one_line_and_leaves_nothing(shared, tmp_path):
    folder = shared / "cases" / "suite-add-disk-full"
    files = ("--expression", folder / "e.csv", "--labels", folder / "l.csv")
    command = [sys.executable, "-B", "-m", "gaia_core.cli", "suite", "add", tmp_path / "s", *ABOUT, *files]
    ran = subprocess.run(["bash", "-c", 'ulimit -f 3; exec "$@"', "bash", *command], capture_output=True, text=True)
    assert ran.returncode == 2
    assert ran.stderr.splitlines() == [f"{tmp_path}/s: cannot be written: it would pass the limit on a file's size."]
    assert list(tmp_path.iterdir()) == []
