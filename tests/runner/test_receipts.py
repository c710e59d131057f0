"""A run says what it read, before the model is asked anything."""

import pytest

from gaia_core import open_release, run_model, verify
from gaia_core.tissue.scores import GATES
from tests.files.workbooks import xlsx
from tests.runner.runs import cohort_cases, command, written

HEADER = ["Target ID", "disease", "drug"]


def test_a_row_that_is_left_out_is_said_once_and_even_if_the_adapter_is_broken(cli, adapter, work):
    (work / "cases.csv").write_text("target_id,disease,drug,orr_pct\nT1,d,x,10\nT2,d,y,20\nTotal,,,30\n")
    notice = "cases.csv: line 4 left out as a total or summary of other rows."
    assert notice in cli(*command("nowhere:build")).err
    ran = cli(*command(spec := adapter("return 5")))
    assert (ran.code, (ran.out + ran.err).count(notice), len(written())) == (0, 1, 2)
    assert notice in run_model("cohort", spec, "cases.csv", "out.csv").notices


def test_verbose_gives_the_whole_receipt_of_the_cases(cli, adapter):
    args = command(adapter("return 5"), cohort_cases())
    assert "rows used" not in cli(*args).err
    assert "5 rows used, header on line 1" in cli(*args, "--verbose").err


def test_verbose_gives_that_of_the_weights_too(cli, adapter, exported):
    args = command(
        adapter("return {'ko_delta': 1}", "biology"), exported("example") / "biology_benchmark.csv", "biology"
    )
    assert "biology_pathway_weights.csv: " in cli(*args, "--verbose").err


def test_cases_are_taken_from_the_one_sheet_that_fits(cli, adapter, work):
    sheets = {"Drugs": [["drug", "mechanism"], ["x", "m"]], "Final": [HEADER, ["T1", "d", "x"]]}
    (work / "book.xlsx").write_bytes(xlsx(sheets))
    assert "passed over the sheet Drugs" in cli(*command(spec := adapter("return 5"), "book.xlsx")).err
    (work / "book.xlsx").write_bytes(xlsx(sheets | {"Old": [HEADER, ["T9", "d", "x"]]}))
    assert "could be on sheet Final or Old" in cli(*command(spec, "book.xlsx")).err
    assert cli(*command(spec, "book.xlsx#Old")).code == 0
    assert written()["target_id"].tolist() == ["T9"]


@pytest.mark.parametrize(
    ("name", "column", "flags"),
    [
        ("cases.csv", "site", ["--cohort", "Melanoma"]),
        ("cases.csv", "cohort", []),
        ("patient_melanoma_response.csv", "site", []),
    ],
)
def test_patients_of_any_cohort_are_scored_and_open_as_that_cohort(cli, adapter, work, name, column, flags):
    rows = [f"M{n},{int(n in (1, 3))},melanoma" for n in range(4)]
    (work / name).write_text("\n".join([f"patient_id,responder,{column}", *rows]))
    spec = adapter(f"return dict.fromkeys({list(GATES)}, (1 + int(case['patient_id'][1])) / 5)", "patient")
    assert cli(*command(spec, name, "patient"), *flags).code == 0
    assert verify(open_release("out.csv"))["melanoma.auc"].value == 0.75
