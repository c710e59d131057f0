"""Loading one's own tables and studies: what is asked, and that no choice is lost."""

import io
import re
import zipfile

import pandas as pd
import pytest

from gaia_core import verify
from gaia_core.release.writer import release_files, zip_bytes
from gaia_core.ui.state import uploads
from tests import trial
from tests.apptest import control, open_again, open_page, send, text, uploaded

pytestmark = pytest.mark.usefixtures("mirror")


@pytest.fixture
def rows(example):
    return example.tables["cohort_orr"][["target_id", "disease", "drug", "observed_orr_pct", "predicted_orr_pct"]]


def tables(files):
    return send(open_page("data"), files)


def load(app):
    """Press Load, and give the newest upload."""
    control(app, "Load", -1).click().run()
    return next(reversed(uploaded(app).values()), None)


def study_form(rows=None):
    return send(open_page("data", load="study"), {"ici.csv": trial.patients() if rows is None else rows})


def choose(app, **values):
    for label, value in values.items():
        control(app, label.replace("_", " ")).set_value(value).run()
    return app


def audit(app, button="Audit this study"):
    """Press the button, and give the id of the study that the browser is sent to."""
    control(app, button).click().run()
    return re.search(r"gx-now.*?release=(upload-\w+)", "".join(item.proto.body for item in app.get("html")))[1]


def test_uploads_of_one_name_are_kept_apart_until_removed(rows):
    app = open_page("data")
    for size in (10, 11, 12):
        load(send(app, {"mine.csv": rows.head(size)}))
    app = open_again(app, "data", release=list(uploaded(app))[-1])
    sizes = {release.name: len(release.tables["cohort_orr"]) for release in uploaded(app).values()}
    assert (sizes, text(app).count("Expires on")) == ({"mine": 10, "mine (2)": 11, "mine (3)": 12}, 3)
    control(app, "Remove", -1).click().run()
    assert (len(uploaded(app)), "release" in app.query_params, "There is no" in text(app)) == (2, False, False)


def test_a_missing_column_is_matched_and_the_upload_checked_against_gaia(published):
    app = tables({"secret.csv": published.tables["cohort_orr"].iloc[:, :6].rename(columns={"predicted_orr_pct": "Q"})})
    assert load(app) is None
    assert "secret.csv, line 1, predicted_orr_pct: this column is missing" in text(app)
    load(choose(app, Predicted_ORR="Q", Check_it_against=True))
    assert "3 reproduced and 16 unavailable" in text(app)


def test_a_column_cannot_be_taken_twice(rows):
    app = choose(tables({"mine.csv": rows}), Predicted_ORR="observed_orr_pct")
    assert ("“observed_orr_pct” is taken for" in text(app), control(app, "Load", -1).disabled) == (True, True)


def test_matches_outlast_a_reload_and_a_corrected_file(rows):
    rows = rows.assign(second_try=rows["observed_orr_pct"])
    app = choose(tables({"mine.csv": rows.assign(second_try="high")}), Predicted_ORR="second_try")
    assert load(app) is None
    app = open_again(app, "data")
    assert (control(app, "Predicted ORR").value, "mine.csv, line 2" in text(app)) == ("second_try", True)
    assert verify(load(send(app, {"mine.csv": rows})))["cohort.pearson"].value == pytest.approx(1)


def test_matches_pass_to_a_corrected_file_of_another_name(rows):
    rows = rows.assign(second_try=rows["observed_orr_pct"])
    app = choose(tables({"mine.csv": rows}), Predicted_ORR="second_try")
    control(app, "Close mine.csv").click().run()
    assert control(send(app, {"mine v2.csv": rows}), "Predicted ORR").value == "second_try"


def test_a_question_stops_the_load_and_its_answer_ends_it(rows):
    with pd.ExcelWriter(book := io.BytesIO()) as sheets:
        rows.head(10).to_excel(sheets, sheet_name="Old draft", index=False)
        rows.head(20).to_excel(sheets, sheet_name="Final", index=False)
    app = tables({"book.xlsx": book.getvalue()})
    assert (load(app), "could be on sheet Old draft or Final" in text(app)) == (None, True)
    app = choose(open_again(app, "data"), Which_is_meant="Final")
    assert [len(release.tables["cohort_orr"]) for release in uploaded(app).values()] == [20]


def test_two_sample_sheets_each_have_their_matches():
    one = "cohort,patient_id,timepoint,glass\nCRC,P2,pre,S01\n"
    other = "cohort,patient_id,timepoint,mount\nCRC,P4,pre,S02\n"
    app = tables({"sample_sheet.csv": one, "samples.csv": other})
    for nth, header in enumerate(("glass", "mount")):
        control(app, "Table", nth).set_value("patient_sample_provenance").run()
        control(app, "Slide", nth).set_value(header).run()
    sheet = load(app).tables["patient_sample_provenance"].query("slide_id != ''")
    assert dict(zip(sheet["sample_id"], sheet["slide_id"], strict=True)) == {"P2_Pre": "S01", "P4_Pre": "S02"}


def test_a_studys_own_zip_opens_as_that_study(own_study):
    release = load(tables({"ours.zip": zip_bytes(release_files(own_study))}))
    assert list(release.tables) == ["study_ici"]


def test_roles_outlast_the_other_kind_of_upload_a_reload_and_a_corrected_table():
    app = choose(study_form(), Lower_is_better=["NLR"], Groups=["site"])
    for kind in ("tables", "study"):
        app.button_group(key="url_load").set_value(kind).run()
    app = send(open_again(app, "data", load="study"), {"ici, corrected.csv": trial.patients(60)})
    assert (control(app, "Lower is better").value, control(app, "Groups").value) == (["NLR"], ["site"])
    assert "60 patients" in text(app)


def test_an_unrelated_table_gets_its_own_proposals():
    other = pd.DataFrame({"id": list("abcdefghijkl"), "responded": [0, 1] * 6, "marker": range(12)})
    app = send(choose(study_form(), Time="", Event=""), {"other.csv": other})
    assert (control(app, "Outcome").value, control(app, "Scores").value) == ("responded", ["marker"])


def test_a_study_is_edited_after_a_reload_under_its_name_and_links():
    key = audit(app := study_form())
    before = verify(uploaded(app)[key])["ici.nlr.auc"].value
    send(app, {"next.csv": trial.patients(30)})  # another table waits in the form meanwhile
    app = open_again(app, "data", release=key)
    assert f"edit={key}" in "".join(link.proto.query_string for link in app.get("page_link"))
    app = choose(open_again(app, "data", release=key, load="study", edit=key), Lower_is_better=["NLR"])
    assert audit(app, "Update this study") == key
    (release,) = uploaded(app).values()
    assert (release.name, verify(release)["ici.nlr.auc"].value) == ("ici", pytest.approx(1 - before))
    assert "next.csv has 30 rows" in text(open_again(app, "data", load="study"))


def test_auditing_again_replaces_the_study_unless_another_is_asked_for():
    key = audit(app := study_form())
    assert audit(app.run(), "Update this study") == key
    assert audit(app.run(), "Audit as a new study") != key
    audit(send(app, {"second.csv": trial.patients(30)}))
    assert [release.name for release in uploaded(app).values()] == ["ici", "ici (2)", "second"]


def test_a_removed_study_takes_its_table_along():
    audit(app := study_form())
    control(app.run(), "Remove").click().run()
    assert uploads.shelf._kept.get(app.session_state["browser"], {}) == {}


def test_the_study_form_asks_and_computes_nothing_until_it_is_answered():
    app = study_form(trial.patients().fillna({"NLR": -999}))
    assert "How it will be read" not in text(app)
    assert not re.search(r"--[a-z]|`\w+=", text(app))
    question = control(app, "Which is meant")
    question.set_value("missing").run()
    key = audit(open_again(app, "data", load="study"))
    assert uploaded(app)[key].tables["study_ici"]["NLR"].isna().sum() == 2


def test_a_refusal_names_the_forms_controls():
    assert "Name at least one column of scores, with “Scores”." in text(choose(study_form(), Scores=[]))


def test_the_form_sets_an_arm_covariates_and_thresholds_and_stores_no_other_column():
    rows = trial.patients().assign(given=["drug", "placebo"] * 40, surname="Private")
    app = choose(study_form(rows), Scores=["PD-L1 TPS"], Scores_with=["PD-L1 TPS"], A_responder_has="20; 50", Groups=[])
    app = choose(app, Treatment_arm="given", Control_arm="placebo", Adjust_for=["NLR"])
    key = audit(app)
    (study,) = uploaded(app)[key].manifest.studies
    assert (study.arm, study.control, study.adjust) == ("given", "placebo", ("NLR",))
    assert [score.threshold for score in study.scores] == [20, 50]
    files = zipfile.ZipFile(io.BytesIO(zip_bytes(release_files(uploaded(app)[key]))))
    assert not any(b"Private" in files.read(name) for name in files.namelist())
