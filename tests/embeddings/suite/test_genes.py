"""No label, annotation or summary becomes a gene."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from gaia_core.embeddings.fit.task_types import CLASSES
from gaia_core.embeddings.submissions import baselines, names
from gaia_core.embeddings.suite import export, leaks
from gaia_core.embeddings.suite.expression import Expression, write_h5ad
from gaia_core.embeddings.suite.folder import read_suite
from gaia_core.errors import InputError
from gaia_core.metrics.outcomes import CHANGES, SURVIVAL
from tests.embeddings.cohort import clinical, counts
from tests.embeddings.suites import SAMPLES, hidden

GENES = list(counts().index)
FACTS = clinical().set_index("sample_id")
RESPONDS = (FACTS.response == "yes").astype(int)
EXTRAS = {
    "response": RESPONDS,
    "Response": FACTS.response,
    "site": FACTS.site,
    "score": FACTS.score,
    "AGE": 40 + np.arange(60),
    "N_unmapped": 1000 + np.arange(60),
    "Library size": counts().sum() + 7,
    "Mean": counts().mean(),
    "everything": counts().sum(),
}


def with_column(name, values):
    return counts().T.assign(**{name: values})


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("name", EXTRAS)
def test_what_is_no_gene_is_left_out_and_named(add, made, name, turned):
    frame = with_column(name, EXTRAS[name])
    ran = add(expression=frame.astype(object).T if turned else frame)
    assert list(made().columns) == GENES, ran.err
    assert f": {name}." in ran.err
    assert "40 genes (FAKE0 to FAKE39), raw counts" in ran.out


def test_row_numbers_and_words_beside_the_samples_are_no_genes(add, made):
    add(expression=with_column("pathologist", "A. Nonymous").reset_index(names="Specimen"))
    assert list(made().columns) == GENES


def test_a_gene_stays_though_the_label_table_has_its_name(add, made):
    assert add(labels=clinical().assign(FAKE7=np.arange(60) % 2)).err == ""
    assert list(made().columns) == GENES


@pytest.mark.parametrize("copy", [RESPONDS, 7.5 - 3 * RESPONDS, RESPONDS + np.linspace(0, 1e-3, 60)])
def test_the_label_under_another_name_is_refused_until_dropped(add, made, tmp_path, copy):
    ran = add(expression=with_column("XYZ1", copy))
    assert (ran.code, "has the label among its genes, as XYZ1" in ran.err) == (2, True)
    assert not (tmp_path / "made").exists()
    assert add("--drop", "XYZ1", expression=with_column("XYZ1", copy)).code == 0
    assert list(made().columns) == GENES


def test_a_transformed_value_is_a_copy_and_a_near_copy_is_asked_about(add):
    options = ("--family", "clinical_scores", "--label-column", "score")
    assert "as XYZ1" in add(*options, expression=with_column("XYZ1", np.exp(FACTS.score))).err
    ran = add(expression=with_column("XYZ1", RESPONDS.mask(np.arange(60) == 0, 1)))
    assert (ran.code, "XYZ1 (follows the label closely)" in ran.err) == (2, True)


NOISE = np.random.default_rng(2).normal(size=60)
CUT_FROM = RESPONDS + np.random.default_rng(3).uniform(0, 0.99, 60) ** 0.5 * (2 * RESPONDS - 1) * 9


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("OS_MO", 20 + NOISE, "not named as a gene is"),
        ("Best Change", 20 + NOISE, "not named as a gene is"),
        ("waterfall", 20 + NOISE, "not named as a gene is"),
        ("BPC", 60 * NOISE, "far below zero"),
        ("DPR", 20 + CUT_FROM, "follows the label closely"),
    ],
)
def test_what_could_be_a_clinical_fact_is_asked_about(add, name, values, reason):
    ran = add(expression=np.log2(counts().T).assign(**{name: values}))
    assert (ran.code, f"{name} ({reason})" in ran.err) == (2, True)


def test_the_answer_about_a_feature_is_kept_with_its_dataset(add, made, cli, tmp_path):
    matrix = with_column("LDHX", 5.5 + NOISE)
    assert "LDHX (not a count)" in add(expression=matrix).err
    assert add("--answer", "features=keep", expression=matrix).code == add(expression=matrix).code == 0
    assert list(made().columns) == [*GENES, "LDHX"]
    assert cli("suite", "check", tmp_path / "made").err == ""
    assert cli("suite", "export", tmp_path / "made", "--output", tmp_path / "out").code == 0


def test_real_symbols_and_a_programme_of_strong_genes_are_no_doubt(add):
    odd = ["OS9", "C1orf112", "Y_RNA", "5S_rRNA", "Metazoa_SRP", "hsa-mir-21", "mt-Co1", "Os9", "TTR", "A /// B", "CR1"]
    matrix = (counts() + 100 * np.outer(np.arange(40) < 5, RESPONDS)).set_axis([f"G{n}X" for n in range(29)] + odd)
    assert (ran := add(expression=matrix)).code == 0, ran.err
    assert ran.err == ""


def test_a_written_suite_exports_no_doubtful_feature_unasked(cli, suite, tmp_path):
    genes = pd.DataFrame(index=["A", "B", "C", "D", "pfs_mo"])
    values = np.random.default_rng(0).normal(size=(48, 5))
    write_h5ad(suite / "d1" / "expression.h5ad", Expression(values, np.array(SAMPLES), genes))
    check, export = cli("suite", "check", suite), ("suite", "export", suite, "--output", tmp_path / "out")
    assert (check.code, "submitters would get pfs_mo" in check.err, cli(*export).code) == (0, True, 2)
    assert cli(*export, "--answer", "d1:features=drop").code == 0
    assert list(anndata.read_h5ad(tmp_path / "out" / "d1" / "expression.h5ad").var_names) == list("ABCD")


def test_the_leak_check_judges_changes_and_refuses_an_outcome_that_it_cannot_judge():
    random = np.random.default_rng(0)
    means = pd.DataFrame(random.normal(size=(30, 4)), columns=list("ABCD"))
    changes = np.column_stack([random.normal(size=30), 2 * means.B, -means.C])
    assert leaks.find_leaks(means, range(30), changes, CHANGES).copies == ["B"]
    with pytest.raises(InputError, match="cannot be checked against a time with its event"):
        leaks.find_leaks(means, range(30), changes[:, :2], SURVIVAL)


def test_a_later_task_cannot_have_a_label_that_was_given_out(add):
    matrix, plain = with_column("score", FACTS.score), clinical().drop(columns="score")
    assert add("--answer", "features=keep", expression=matrix, labels=plain).code == 0
    ran = add("--family", "clinical_scores", "--label-column", "score", expression=matrix)
    assert (ran.code, "dataset d001: was made from the same file" in ran.err) == (2, True)


def test_a_later_task_cannot_give_out_what_an_earlier_one_withheld(add, tmp_path):
    matrix = with_column("score", FACTS.score)
    add("--family", "clinical_scores", "--label-column", "score", expression=matrix)
    ran = add(expression=matrix, labels=clinical().drop(columns="score"))
    assert "as for an earlier task: score" in ran.err
    assert list(read_suite(tmp_path / "made").datasets) == ["d001"]


def test_check_and_export_refuse_a_suite_that_leaks(cli, suite, tmp_path):
    values = np.column_stack([np.random.default_rng(0).normal(size=(48, 2)), hidden()[0]])
    genes = pd.DataFrame(index=["A", "age", "C"])
    write_h5ad(suite / "d1" / "expression.h5ad", Expression(sparse.csr_array(values), np.array(SAMPLES), genes))
    ran = cli("suite", "check", suite)
    assert (ran.code, "d1: has the label of t1 among its genes, as C" in ran.err) == (1, True)
    assert "age (named as annotation is)" in ran.err
    assert cli("suite", "export", suite, "--output", tmp_path / "out").code == 2
    assert not (tmp_path / "out").exists()
    made, problems = baselines.baseline_submissions(read_suite(suite))
    assert (list(made[names.GENES].vectors), "as C" in problems[0].message) == (["d2", "d3"], True)
    with pytest.raises(InputError, match=r"^A dataset has a label among its genes"):
        export.bundle(read_suite(suite))


def test_rare_genes_of_a_tiny_task_are_not_taken_for_its_label():
    y = np.array([0, 0, 0, 1, 1, 1])
    values = np.random.default_rng(0).poisson(0.4, (6, 5000))
    assert (y == values.T).all(axis=1).any()
    assert leaks.find_leaks(pd.DataFrame(values), range(6), y, CLASSES) == leaks.Leaks()


def test_the_share_of_variance_is_that_of_an_analysis_of_variance():
    random, y = np.random.default_rng(0), np.arange(60) % 3
    values = y[:, None] + random.normal(size=(60, 200)) * np.geomspace(0.01, 1, 200)
    f = stats.f_oneway(*(values[y == label] for label in range(3))).statistic
    share = 2 * f / (2 * f + 57)
    means = pd.DataFrame(values).rename(columns=str)
    assert leaks.find_leaks(means, range(60), y, CLASSES).copies == list(means.columns[share >= 0.999]) != []
    nearest = np.argsort(np.abs(share - 0.8))[:3]
    close = leaks.find_leaks(means.iloc[:, nearest], range(60), y, CLASSES).close
    assert close == list(means.columns[nearest][share[nearest] >= 0.8]) and 0 < len(close) < 3


@pytest.fixture
def cells(tmp_path):
    """As CELLxGENE has it: logs in X, and counts of more genes in raw/X. Two cells have no sample."""

    def write(column="sample_id", gap=None):
        values = sparse.csr_matrix(np.repeat(counts().T.to_numpy(np.float32), 2, axis=0))
        samples = np.repeat(counts().columns.to_numpy(object), 2)
        samples[[0, 2]] = gap
        obs = pd.DataFrame({column: pd.Categorical(samples)}, [f"cell{number}" for number in range(120)])
        raw = anndata.AnnData(values, obs, counts()[[]])
        data = anndata.AnnData(values[:, :10].log1p(), obs, counts()[[]][:10], layers={"umis": values[:, :10]})
        data.raw = raw
        data.write_h5ad(tmp_path / "cells.h5ad")
        return tmp_path / "cells.h5ad"

    return write


@pytest.mark.filterwarnings("ignore:Observation names")
def test_counts_in_raw_or_a_layer_are_offered_and_never_taken_unasked(add, cells, tmp_path):
    path = cells()
    assert "--layer raw/X or umis would choose the counts." in add(expression=path).err
    assert "X does not hold counts" in add("--normalization", "counts", expression=path).err
    assert "40 genes (FAKE0 to FAKE39) in 118 cells, raw counts" in add("--layer", "raw/X", expression=path).out
    assert "d001 is from the same file but has another layer" in add("--layer", "umis", expression=path).out
    assert "on dataset d002" in add("--layer", "raw", expression=path).out
    assert [task.single_cell for task in read_suite(tmp_path / "made").tasks.values()] == [False, True, True, True]
    assert "The matrices that --layer can choose" in add("--layer", "spliced", expression=path).err
    assert "are for h5ad files" in add("--layer", "umis").err


@pytest.mark.parametrize("gap", [None, "nan"])
def test_cells_without_a_sample_are_no_sample(add, cells, tmp_path, gap):
    assert "for want of a sample_id: 2 rows" in add(expression=cells(gap=gap)).err
    assert len(read_suite(tmp_path / "made").datasets["d001"].samples) == 60


def test_another_column_of_samples_is_named(add, cells):
    assert "say --obs-column donor_id" in add(expression=cells("donor_id")).err
    assert add("--obs-column", "donor_id", expression=cells("donor_id")).code == 0


def test_samples_that_the_label_table_lacks_are_named(add):
    assert "no such sample: biopsy-00 and biopsy-01." in add(labels=clinical()[2:]).err


def test_a_sign_on_a_sample_id_is_no_mere_spelling(add):
    ran = add(expression=counts().rename(columns={"biopsy-00": "T-"}), labels=clinical().replace("biopsy-00", "T+"))
    assert "lacks these labelled samples: T+" in ran.err


def test_a_grouped_thousand_far_down_is_not_read_as_a_decimal(add, tmp_path):
    matrix = pd.concat([counts(), counts().rename(index="{}b".format)]).astype(str)
    matrix.iloc[-1, 3] = "1.204"
    matrix.to_csv(tmp_path / "late.csv", sep=";")
    assert "line 81, biopsy-03: 1.204 could be 1204 or 1.204" in add(expression=tmp_path / "late.csv").err


@pytest.mark.parametrize(
    ("options", "matrix", "message"),
    [
        (("--normalization", "TPM"), counts() - 30, "has negative values"),
        (("--normalization", "counts"), counts() / 7, "not all values are whole numbers"),
        (("--normalization", "quantile"), counts(), "is not raw counts, TPM or log"),
        ((), counts().rename(index={"FAKE3": "2-Sep"}), "made dates of their names: 2-Sep"),
        (("--drop", "FAKE99"), counts(), "has no FAKE99, which --drop names"),
        (("--genes", "FAKE0", "FAKE99"), counts(), "has no FAKE99, which --genes names"),
    ],
)
def test_what_is_unusual_in_the_matrix_is_said(add, options, matrix, message):
    ran = add(*options, expression=matrix)
    assert message in ran.out + ran.err


@pytest.mark.parametrize("answer", [("--normalization", "TPM"), ("--answer", "normalization=TPM")])
def test_values_too_large_for_logarithms_are_asked_about_once(add, tmp_path, answer):
    ran = add(expression=counts() * 70.1)
    assert (ran.code, "which is much for logarithms" in ran.err) == (2, True)
    assert add(*answer, expression=counts() * 70.1).code == add(expression=counts() * 70.1).code == 0
    assert read_suite(tmp_path / "made").datasets["d001"].normalization == "TPM"


@pytest.mark.parametrize(("separator", "sign"), [(",", ","), (";", "."), ("\t", ","), ("\t", ".")])
def test_declared_counts_may_have_grouped_thousands(add, made, tmp_path, separator, sign):
    (25 * counts()).map(lambda count: f"{count:_}".replace("_", sign)).to_csv(path := tmp_path / "a.txt", sep=separator)
    assert "could be" in add(expression=path).err
    add("--normalization", "counts", expression=path)
    assert made().to_numpy().sum() == 25 * counts().to_numpy().sum()
