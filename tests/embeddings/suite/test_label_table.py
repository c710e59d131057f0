"""Labels, patients and splits are what was typed, and no option is passed over in silence."""

import numpy as np
import pandas as pd
import pytest

from gaia_core.embeddings.suite.folder import read_suite
from tests.embeddings.cohort import clinical, counts


def with_first(value, column="response"):
    frame = clinical().astype({column: object})
    frame.loc[:5, column] = value
    return frame


@pytest.mark.parametrize("word", ["[Not Available]", "[Not Evaluated]", "[Discrepancy]", "'--", "#NULL!", "Unknown"])
def test_an_exported_word_for_missing_is_no_class(add, word):
    ran = add(labels=with_first(word))
    assert "public: no and yes." in ran.out
    assert "54 samples of 27 patients" in ran.out
    assert "read as no value, on lines 2 to 7" in ran.err


@pytest.mark.parametrize("code", ["NE", "-99", "Not evaluable"])
def test_a_class_that_could_be_a_code_is_asked_about_once(add, cli, tmp_path, code):
    ran = add(labels=with_first(code))
    assert (ran.code, f"{code} on lines 2 to 7 could be a class" in ran.err) == (2, True)
    assert "public: no and yes." in add("--missing", code.lower(), labels=with_first(code)).out
    assert f"public: {code}, no and yes." in add("--answer", f"label:{code}=class", labels=with_first(code)).out
    assert cli("suite", "check", tmp_path / "made").err == ""


def test_a_true_99_is_no_doubt(add):
    labels = clinical().assign(score=np.random.default_rng(0).permutation(np.arange(40, 100)))
    assert add("--family", "clinical_scores", "--label-column", "score", labels=labels).err == ""


def test_signs_make_two_classes(add):
    assert "public: ER+ and ER-." in add(labels=clinical().replace({"yes": "ER+", "no": "ER-"})).out


@pytest.mark.parametrize("header", ["patient_id", "Case ID"])
def test_one_per_patient_is_refused_where_the_table_says_otherwise(add, header):
    ran = add("--one-per-patient", labels=clinical().rename(columns={"patient_id": header}))
    assert (ran.code, f"line 3, {header}: has the same patient as line 2" in ran.err) == (2, True)


def test_one_per_patient_asks_about_samples_that_differ_in_case(add):
    labels = clinical().drop(columns="patient_id").replace("biopsy-01", "Biopsy-00")
    assert "biopsy-00 / Biopsy-00 differ only in case" in add("--one-per-patient", labels=labels).err


def test_a_subject_column_that_parts_a_patient_is_asked_about(add):
    options, labels = ("--subject-column", "block"), clinical().assign(block=np.arange(60))
    ran = add(*options, labels=labels)
    assert (ran.code, "line 3, patient_id: has the same patient_id as line 2" in ran.err) == (2, True)
    assert "of 30 patients" in add(*options, "--answer", "patient_id:patient=same", labels=labels).out
    assert "of 60 patients" in add(*options, "--answer", "patient_id:patient=apart", labels=labels, to="b").out


def test_a_patient_without_an_id_is_refused(add):
    assert (
        "line 2, patient_id: [Not Available] means no value"
        in add(labels=with_first("[Not Available]", "patient_id")).err
    )


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        (("--split-column", "site", "--test", "north", "--folds", "3"), None, "nothing comes of --folds"),
        (("--repeats", "9"), clinical()[10:50], "nothing comes of --repeats"),
        ((), clinical().assign(split="train"), "split is not used"),
        (("--split-column", "site"), clinical().replace("north", "test"), "trained on east and south"),
    ],
)
def test_what_has_no_effect_is_said(add, options, labels, message):
    ran = add(*options, labels=labels)
    assert (ran.code, message in ran.out + ran.err) == (0, True)


def test_a_clean_pair_of_files_gives_no_notice_and_verbose_says_all(add, cli, tmp_path):
    assert add().err == ""
    said = add("--verbose").err
    assert "clinical.csv: Labels, 60 rows used, header on line 1" in said
    assert "label from response, sample_id and subject_id from patient_id" in said
    assert "40 genes, from FAKE0 to FAKE39" in said
    assert cli("suite", "check", tmp_path / "made").err == ""
    said = cli("suite", "check", tmp_path / "made", "--verbose").err
    assert "public_tasks/t002/labels.csv: Labels, 60 rows used" in said
    assert "40 genes of 60 samples; a row is a sample; values: raw counts" in said


def test_ids_saved_as_decimals_and_by_r_still_match(add):
    labels = clinical().assign(sample_id=840003000.0 + np.arange(60))
    ran = add(expression=counts().set_axis([f"X{840003000 + number}" for number in range(60)], axis=1), labels=labels)
    assert "such as X840003000 for 840003000" in ran.err
    assert "60 samples of 30 patients" in ran.out


def test_a_workbook_holds_both_files(add, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "study.xlsx") as writer:
        counts().to_excel(writer, sheet_name="Counts")
        clinical().to_excel(writer, sheet_name="Patients", index=False)
    assert "could be on sheet Counts or Patients" in add(expression=book, labels=book).err
    ran = add(expression=tmp_path / "study.xlsx#Counts", labels=book)
    assert ("40 genes" in ran.out, "sheet Patients: passed over the sheet Counts" in ran.err) == (True, True)


def test_the_secrets_are_the_hosts_alone_and_a_read_only_list_stops_everything(add, cli, tmp_path):
    add()
    folder = tmp_path / "made"
    secrets = ("private/d001.csv", "public_tasks/t001/labels.csv", "tasks.yaml", "datasets.yaml")
    assert [(folder / name).stat().st_mode & 0o077 for name in secrets] == [0] * 4
    assert "Other accounts" not in cli("suite", "check", folder).out
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
    assert "Other accounts can read the labels of t001" in cli("suite", "check", folder).out
    (folder / "tasks.yaml").chmod(0o444)
    before = sorted(folder.rglob("*"))
    assert "is read-only" in add(expression=counts() + 1).err
    assert sorted(folder.rglob("*")) == before
    assert list(read_suite(folder).datasets) == ["d001"]
