"""Which column of a file of predictions is which."""

import pandas as pd
import pytest

from gaia_core import InputError
from gaia_core.errors import Question
from gaia_core.files.source import Source
from gaia_core.files.spreadsheet import to_csv
from gaia_core.runner.predictions.columns import Settings
from gaia_core.runner.predictions.opening import read_predictions
from gaia_core.runner.template import predictable_tables, predictions_template
from tests.files.workbooks import xlsx
from tests.release.test_gathering import patients, rows
from tests.support import release_of

WHOLE = "target_id,disease,drug,observed_orr_pct,predicted_orr_pct"
TARGETS = f"{WHOLE}\nT1,d,x,10,20\nT2,d,y,30,40\n"
SCORE = "universal_gene_readout_score"


@pytest.fixture(scope="module")
def a():
    cohorts = {"patient_crc_response": patients(1, 2, 3), "patient_melanoma_response": patients(3, "007", "M1")}
    return release_of("a", cohort_orr=TARGETS, **cohorts)


def read(a, text, name="mine.csv", **options):
    return read_predictions(Source(name, text.encode() if isinstance(text, str) else text), a, Settings(**options))


def has_folds(release):
    return all(frame.get("held_out_fold", pd.Series([""])).ne("").all() for frame in release.tables.values())


def answers(release, table="cohort_orr", column="predicted_orr_pct"):
    return dict(release.tables[table][[release.data[table].table.key[0], column]].to_numpy())


def with_column(name):
    return f"{WHOLE},{name}\nT1,d,x,10,20,5\nT2,d,y,30,40,6\n"


@pytest.mark.parametrize(
    "text",
    [
        "T1,5\nT2,6\n",
        "T1;5,0\nT2;6,0\n",
        "5,T1\n6,T2\n",
        "T1,first,5\nT2,second,6\n",
        "About,Values\nid,mine\nT1,5\nT2,6\n",
        ",0\nT1,5\nT2,6\n",
        "target_id,0\nT1,5\nT2,6\n",
        "mine,which\n5,T1\n6,T2\n",
        ",name,about,mine\n0,T1,first,5\n1,T2,second,6\n",
        "id,score,prediction\nT1,1,5\nT2,2,6\n",
        "id,prediction\nT1,5\nT2,6\nMean,5.5\n",
        with_column("Prediction"),
    ],
)
def test_predictions_as_people_save_them(a, text):
    assert answers(read(a, text)) == {"T1": 5, "T2": 6}


def test_a_column_added_to_the_other_models_table_is_asked_about(a):
    with pytest.raises(Question, match=r"repeats a's own values.* mine or predicted_orr_pct") as error:
        read(a, with_column("mine"))
    assert error.value.key == "prediction_column"
    chosen = read(a, with_column("mine"), prediction_column="MINE")
    assert answers(chosen) == {"T1": 5, "T2": 6} and "not from predicted_orr_pct" in chosen.notices[0]
    assert answers(read(a, with_column("mine"), prediction_column="predicted_orr_pct")) == {"T1": 20, "T2": 40}
    assert answers(read(a, with_column("batch").replace(",20,", ",21,"))) == {"T1": 21, "T2": 40}


def test_a_prediction_beside_gates_replaces_them(a):
    text = "".join(f"{line},{cell}\n" for line, cell in zip(patients(1, 2).split(), ["prediction", 7, 8], strict=True))
    release = read(a, text)
    assert answers(release, "patient_crc_response", SCORE) == {"1": 7, "2": 8}
    assert "coverage_support" not in release.tables["patient_crc_response"]


def test_two_columns_of_known_ids_are_asked_about(a):
    text = ",subject,prediction\n2,1,0.1\n9,2,0.2\n"
    with pytest.raises(Question, match="`id_column='subject'`"):
        read(a, text)
    assert answers(read(a, text, id_column="subject"), "patient_crc_response", SCORE) == {"1": 0.1, "2": 0.2}


def test_row_numbers_alone_are_no_ids(a):
    with pytest.raises(Question, match="row numbers"):
        read(a, '"",x\n1,0.1\n2,0.2\n')


def test_an_id_of_two_cohorts_needs_its_cohort(a):
    with pytest.raises(InputError, match="line 2: 3 could be among the CRC patients or Melanoma patients"):
        read(a, "id,prediction\n3,1\n")
    assert list(read(a, "id,prediction\n3,1\n", "my melanoma.csv").tables) == ["patient_melanoma_response"]
    assert list(read(a, "id,prediction\n3,1\nM1,2\n").tables) == ["patient_melanoma_response"]
    both = read(a, "cohort,id,mine\nCRC,3,1\nmelanoma,3,2\nmelanoma,new,3\nlung,3,4\n")
    assert answers(both, "patient_crc_response", SCORE) == {"3": 1}
    assert answers(both, "patient_melanoma_response", SCORE) == {"3": 2, "new": 3}
    assert both.notices == ("mine.csv: line 5 left out as of a cohort that a lacks.",)


def test_ids_that_nearly_match_are_pointed_out(a):
    assert "7 is not 007" in read(a, "id,prediction\nM1,1\n7,2\n").notices[0]
    with pytest.raises(InputError, match="t1 is not T1"):
        read(a, "id,prediction\nt1,1\n")


@pytest.mark.parametrize("header", ["fold", "held_out_fold"])
def test_folds_are_kept_and_are_no_predictions(a, header):
    release = read(a, f"id,{header},mine\nT1,1,5\nT2,2,6\n")
    assert answers(release) == {"T1": 5, "T2": 6} and has_folds(release)
    assert has_folds(read(a, with_column(header))) and has_folds(read(a, f"id,{header},mine\nM1,a,5\n"))
    assert not has_folds(read(a, "id,mine\nT1,5\n")) and not has_folds(read(a, f"id,{header},x\nT1,1,5\nT2,,6\n"))


def test_a_templates_blank_rows_are_reported(example):
    for table in predictable_tables(example):
        template = predictions_template(example, table).head(5)
        with pytest.raises(InputError, match="none of its 5 rows has a prediction"):
            read(example, to_csv(template))
        template[next(iter(template.filter(["prediction", "ko_delta"])))] = [5, 6, None, 7, None]
        release = read(example, to_csv(template))
        assert len(release.tables[table.name]) == 3
        assert release.notices == ("mine.csv: lines 4 and 6 left out for having no prediction.",)
    assert "no prediction on line 3" in read(example, TARGETS.replace(",40", ",")).notices[0]


def test_workbooks_of_predictions_and_of_tables(a):
    sheets = {"Final": rows("id,prediction\nT1,5\n"), "Old": rows("id,prediction\nT1,9\n")}
    with pytest.raises(Question, match="Final or Old"):
        read(a, xlsx(sheets), "m.xlsx")
    assert answers(read_predictions(Source("m.xlsx", xlsx(sheets), "Final"), a)) == {"T1": 5}
    tables = xlsx({"Targets": rows(TARGETS), "CRC": rows(patients(1))})
    assert list(read(a, tables, "m.xlsx").tables) == ["cohort_orr", "patient_crc_response"]
    with pytest.raises(InputError, match="is a whole release"):
        read(a, tables, "m.xlsx", prediction_column="x")


def test_a_patients_risk_is_asked_about_and_turned_round(a):
    with pytest.raises(Question, match="`lower_is_better='hazard'`"):
        read(a, "id,hazard\n1,0.2\n2,0.7\n")
    turned = read(a, "id,hazard\n1,0.2\n2,0.7\n", lower_is_better="Hazard")
    assert answers(turned, "patient_crc_response", SCORE) == {"1": -0.2, "2": -0.7}
    with pytest.raises(InputError, match="only for one column of patients' scores"):
        read(a, "id,mine\nT1,5\n", lower_is_better="mine")


def test_only_ids_and_predictions_are_passed_on(a):
    assert "name" not in read(a, "id,name,prediction\n1,Made Up,0.2\n").tables["patient_crc_response"]
