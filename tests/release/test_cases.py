"""Files that were once misread, each with its right result. They are read in place from the shared folder."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from gaia_core import InputError, compare, open_predictions, open_release, study, verify
from gaia_core.errors import Question


@pytest.fixture
def cases(shared):
    return shared / "cases"


def figure(path, claim="cohort.pearson"):
    result = verify(open_release(path))[claim]
    return round(result.value, 3), result.n


def side_b(a, path, claim):
    result = compare(a, open_predictions(path, a)).claims[claim]
    return round(result.b, 3), result.n


def test_a_totals_row_is_no_target(cases):
    assert figure(cases / "total-row/cohort_orr.csv", "cohort.spearman") == (0.929, 8)
    assert "line 10 left out as a total" in open_release(cases / "total-row/cohort_orr.csv").notices[0]


def test_two_sheets_that_fit_are_both_named(cases):
    with pytest.raises(Question, match=r"Final or Old draft. One sheet alone opens as cohort_orr.xlsx#Final"):
        open_release(cases / "wrong-sheet/cohort_orr.xlsx")
    assert figure(cases / "wrong-sheet/cohort_orr.xlsx#Final") == (0.941, 8)
    release = open_release(cases / "wrong-sheet/cohort_orr.xlsx", answers={"cohort_orr:sheet": "Final"})
    assert round(verify(release)["cohort.pearson"].value, 3) == 0.941


def test_a_stray_workbook_is_passed_over(cases):
    assert figure(cases / "stray-workbook") == (0.941, 8)
    assert any("Passed over budget.xlsx" in notice for notice in open_release(cases / "stray-workbook").notices)


def test_an_xlsx_file_named_xls_is_read(cases):
    assert figure(cases / "xls-in-folder") == (0.941, 8)


def test_a_merged_cell_belongs_to_each_of_its_rows(cases):
    merged, plain = (open_release(cases / "merged-cells" / name) for name in ("cohort_orr.xlsx", "plain.csv"))
    assert merged.tables["cohort_orr"].equals(plain.tables["cohort_orr"])


def test_percent_cells_beside_plain_fractions_are_asked_about(cases):
    with pytest.raises(InputError, match="other cells here have a percent sign"):
        open_release(cases / "mixed-percent/cohort_orr.xlsx")


def test_formulas_with_no_stored_value_are_counted(cases):
    with pytest.raises(InputError, match="predicted_orr_pct: 3 formulas have no stored value"):
        open_release(cases / "uncached-formulas/cohort_orr.xlsx")


def test_a_geo_value_may_hold_a_carriage_return(cases):
    assert len(open_release(cases / "geo-carriage-return").tables["geo_samples"]) == 2


@pytest.mark.parametrize("name", ["m.csv", "two.csv"])
def test_the_users_own_prediction_column_is_the_one_compared(cases, published, name):
    assert side_b(published, cases / "own-prediction-ignored" / name, "cohort.pearson")[0] == 0.465


@pytest.mark.parametrize("name", ["m.csv", "plain.csv"])
def test_row_numbers_are_not_patient_ids(cases, name):
    folder = cases / "row-numbers-as-ids"
    assert side_b(open_release(folder / "crc.csv"), folder / name, "crc.auc")[0] == 1


@pytest.mark.parametrize("name", ["m.csv", "m.xlsx", "named.csv", "r-write-csv.csv", "r-write-table.tsv"])
def test_a_series_keeps_its_first_row(cases, published, name):
    assert side_b(published, cases / "series-loses-first-row" / name, "crc.auc") == (0.8, 11)


def test_ids_saved_as_floats_match(cases, published):
    assert side_b(published, cases / "float-ids/m.csv", "cscc.auc") == (0.944, 12)


def test_scores_may_be_formatted_as_percentages(cases, published):
    assert side_b(published, cases / "percent-scores/m.xlsx", "crc.auc") == (0.8, 11)


@pytest.mark.parametrize("case", ["strict-workbook", "literal-percent-format"])
def test_an_ordinary_workbook_is_read(cases, case):
    assert figure(cases / case / "cohort_orr.xlsx", "cohort.mae") == (6.633, 3)


@pytest.fixture
def run_case(cases, cli, tmp_path, monkeypatch):
    """Run a case's own commands on a copy of it, the last with more flags."""

    def run(case, flags=""):
        shutil.copytree(cases / case, tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path)
        lines = (tmp_path / "CASE.txt").read_text().splitlines()
        *first, last = (shlex.split(line)[2:] for line in lines if line.startswith("command:"))
        assert all(cli(*command).code == 0 for command in first)
        return cli(*last, *shlex.split(flags))

    return run


def stored(claim):
    """A figure of the study that a case wrote, which opens with nothing left in doubt."""
    assert not any(receipt.doubts for receipt in open_release("s").receipts)
    return figure("s", claim)


@pytest.mark.parametrize(
    ("case", "cause", "flags", "claim", "right"),
    [
        ("minus-999", "-999 on lines 2, 5 and 7", "--missing model=-999", "model.auc", (0.83, 37)),
        ("minus-999", "-999 on lines 2, 5 and 7", "--answer model:-999=number", "model.auc", (0.674, 40)),
        ("code-in-one-column", "days: 99", "--answer days:99=number", "model.c_index", (0.702, 38)),
        ("dash-is-negative", "12 cells have a dash", "--answer ihc:-=0", "ihc.auc", (0.807, 40)),
        ("days-among-months", "site C", "--answer os_months:unit:site=days-months", "model.c_index", (0.738, 40)),
        ("days-to-death", "Alive", "--follow-up days_to_last_follow_up", "model.c_index", (0.736, 40)),
        ("event-free", "the event or its absence", "--event-value 0", "model.c_index", (0.736, 40)),
        ("event-free", "the event or its absence", "--event-value 1", "model.c_index", (0.674, 40)),
        ("filtered-rows", "12 rows are hidden", "--answer hidden-rows=skip", "model.auc", (0.877, 28)),
        ("filtered-rows", "12 rows are hidden", "--answer hidden-rows=use", "model.auc", (0.71, 40)),
        ("fractions-then-percentages", "lines 2 to 21", "--answer model:mixed=fraction", "model.auc", (0.846, 40)),
        ("genotypes", "only in case", "--answer genotype:case=apart", "model.auc@genotype:Aa", (None, 20)),
        ("group-named-na", "NA, in 20 rows", "--answer region:NA=value", "model.auc@region:NA", (0.906, 20)),
        ("percent-threshold", "could be 1%", "--answer TPS:threshold:1=percent", "tps.sensitivity", (0.875, None)),
        ("risk-score", "a worse outcome", "--lower-is-better risk_score", "risk_score.c_index", (0.736, 40)),
        ("risk-score", "a worse outcome", "--answer risk_score:better=higher", "risk_score.c_index", (0.264, 40)),
        ("rows-twice", "80 rows for 40", "--id patient", "model.auc", (0.846, 40)),
        ("total-named-all", "All has the sums", "--answer last-row:All=total", "model.pearson", (0.755, 20)),
    ],
)
def test_a_study_in_doubt_is_asked_about_once(run_case, case, cause, flags, claim, right):
    asked = run_case(case)
    assert (asked.code, asked.out, Path("s").exists()) == (2, "", False)
    assert cause in asked.err and flags in asked.err
    assert run_case(case, flags).code == 0
    for result, expected in zip(stored(f"s.{claim}"), right, strict=True):
        assert expected is None or result == pytest.approx(expected, abs=0.0011)


@pytest.mark.parametrize(
    ("case", "claim", "right"),
    [
        ("cbioportal-dfs", "s.model.c_index", (0.738, 40)),
        ("ods-error-as-zero", "s.model.auc", (0.836, 37)),
        ("plus-minus-marker", "s.model.auc", (0.677, 40)),
        ("redcap-events", "s.model.auc", (0.846, 40)),
        ("repeated-unused-header", "s.model.auc", (0.846, 40)),
        ("stray-space", "t.s.auc", (0.55, 20)),
    ],
)
def test_a_study_with_one_sensible_reading_is_read(run_case, case, claim, right):
    assert run_case(case).code == 0
    assert stored(claim) == right


def test_a_code_is_named_for_one_column(cases):
    roles = {"scores": "model", "time": "days", "event": "died", "missing": {"model": 99}}
    claim = verify(study(cases / "code-in-one-column/t.csv", **roles))["t.model.c_index"]
    assert (round(claim.value, 4), claim.n) == (0.7025, 38)


def test_an_index_in_a_parquet_files_metadata_is_a_column(run_case):
    assert run_case("parquet-range-index").code == 0
    assert open_release("s").tables["study_s"]["patient"].tolist() == [str(id) for id in range(101, 131)]


def test_a_row_past_the_end_of_a_sheet_is_refused(run_case):
    assert "has a row past 1,048,576" in run_case("far-row").err


def test_columns_without_a_role_are_not_stored(run_case):
    assert run_case("unused-columns-copied").code == 0
    written = b"".join(path.read_bytes() for folder in "se" for path in Path(folder).iterdir())
    assert not re.search(rb"Madeup|1950-01|880001|date_of_birth|mrn", written)
    kept = study("t.csv", scores="model", outcome="responded", keep="MRN").tables["study_t"]
    assert list(kept) == ["mrn", "responded", "model"]


@pytest.mark.parametrize(
    ("case", "flags", "claim", "right"),
    [
        ("minus-999-compare", "--missing score=-999", "s.model.auc", {"a": 0.823, "b": 0.804, "n": 36}),
        ("risk-compare", "--lower-is-better risk", "s.model.auc", {"b": 0.842, "n": 40}),
        ("orr-as-fractions", "--answer predicted_orr_pct:unit=fraction", "cohort.mae", {"b": 9.51}),
    ],
)
def test_predictions_in_doubt_are_asked_about(run_case, mirror, few_draws, case, flags, claim, right):
    asked = run_case(case)
    assert (asked.code, asked.out, flags in asked.err) == (2, "", True)
    result = next(item for item in json.loads(run_case(case, f"{flags} --json").out)["claims"] if item["id"] == claim)
    assert {key: result[key] for key in right} == pytest.approx(right, rel=0.001)


def test_rows_that_were_all_trained_on_are_not_out_of_fold(cases, published):
    assert not compare(published, open_predictions(cases / "fold-of-one-value/m.csv", published)).out_of_fold
