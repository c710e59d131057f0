"""Files that were once misread, each with its right result. They are read in place from the shared folder."""

import pytest

from gaia_core import InputError, compare, open_predictions, open_release, verify
from gaia_core.errors import Ambiguous


@pytest.fixture
def cases(shared):
    return shared / "cases"


def figure(path, claim="cohort.pearson"):
    found = verify(open_release(path))[claim]
    return round(found.value, 3), found.n


def side_b(a, path, claim):
    found = compare(a, open_predictions(path, a)).claims[claim]
    return round(found.b, 3), found.n


def test_a_totals_row_is_no_target(cases):
    assert figure(cases / "total-row/cohort_orr.csv", "cohort.spearman") == (0.929, 8)
    assert "line 10 left out as a total" in open_release(cases / "total-row/cohort_orr.csv").notices[0]


def test_two_sheets_that_fit_are_both_named(cases):
    with pytest.raises(Ambiguous, match=r"Final or Old draft. Open one as cohort_orr.xlsx#Final"):
        open_release(cases / "wrong-sheet/cohort_orr.xlsx")
    assert figure(cases / "wrong-sheet/cohort_orr.xlsx#Final") == (0.941, 8)


def test_a_stray_workbook_is_passed_over(cases):
    assert figure(cases / "stray-workbook") == (0.941, 8)
    assert any("Passed over budget.xlsx" in notice for notice in open_release(cases / "stray-workbook").notices)


def test_an_xlsx_file_named_xls_is_read(cases):
    assert figure(cases / "xls-in-folder") == (0.941, 8)


def test_a_merged_cell_belongs_to_each_of_its_rows(cases):
    merged, plain = (open_release(cases / "merged-cells" / name) for name in ("cohort_orr.xlsx", "plain.csv"))
    assert merged.tables["cohort_orr"].equals(plain.tables["cohort_orr"])


def test_percent_cells_beside_plain_fractions_are_refused(cases):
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
