"""A cohort that no code names."""

import json

import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from gaia_core import compare, open_predictions, open_release, stress, verify
from gaia_core.audit.search import Index
from tests.apptest import open_page, text
from tests.support import edited, set_cell

PATIENTS = pd.DataFrame(
    {
        "patient_id": [f"SIM-M{n}" for n in range(9)],
        "responder": [1, 0, 1, 1, 0, 0, 1, 0, 0],
        "coverage_support": [0.9, 0.8, 0.7, 0.95, 0.6, 0.5, 0.4, 0.85, 0.3],
        "response_conversion_support": [0.8, 0.4, 0.9, 0.7, 0.5, 0.6, 0.3, 0.2, 0.1],
        "terminal_efficacy_support": 0.5,
        "resistant_tail_control": [0.9, 0.5, 0.6, 0.7, 0.8, 0.3, 0.9, 0.4, 0.2],
    }
)
SCORES = PATIENTS.eval("coverage_support * (response_conversion_support + 0.5) / 2 * resistant_tail_control")
AUC = roc_auc_score(PATIENTS["responder"], SCORES)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mine")
    PATIENTS.to_csv(folder / "patient_melanoma_response.csv", index=False)
    sheet = "cohort,patient_id,timepoint,sample_id,slide_id\nmelanoma,SIM-M2,pre,SIM-M2-a,SIM-SLIDE-9\n"
    (folder / "patient_sample_provenance.csv").write_text(sheet)
    return folder


@pytest.fixture(scope="module")
def melanoma(folder):
    return open_release(folder)


def test_it_has_an_auc_and_an_exact_p(melanoma):
    ledger, responded = verify(melanoma), PATIENTS["responder"] == 1
    exact = stats.mannwhitneyu(SCORES[responded], SCORES[~responded], alternative="greater", method="exact")
    assert ledger["melanoma.auc"].value == pytest.approx(AUC)
    assert ledger["melanoma.exact_p"].value == pytest.approx(exact.pvalue)
    assert ledger["crc.auc"].value is None


def test_its_stress_tests_speak_of_no_other_cohort(melanoma):
    tests = stress(melanoma, "melanoma.auc")
    assert list(tests.answers) == ["interval", "chance", "influence", "inputs"]
    assert "CRC" not in " ".join([tests.claim.title, tests.claim.qualification, *tests.sentences])


def test_a_file_of_scores_is_compared_with_it(melanoma, tmp_path):
    PATIENTS[["patient_id"]].assign(prediction=-SCORES).to_csv(tmp_path / "b.csv", index=False)
    found = compare(melanoma, open_predictions(tmp_path / "b.csv", melanoma)).claims["melanoma.auc"]
    assert (found.a, found.b) == pytest.approx((AUC, 1 - AUC))


def test_a_slide_leads_to_its_patient(folder, melanoma, cli):
    (lineage,) = json.loads(cli("trace", "SIM-SLIDE-9", "--release", folder, "--json").out)["lineages"]
    assert lineage["id"] == "SIM-M2"
    assert {"melanoma.auc", "melanoma.exact_p"} <= {step["claim"] for step in lineage["steps"]}
    assert Index(melanoma).search("SIM-M2")[0].query == {"patient": "SIM-M2", "cohort": "melanoma"}


@pytest.mark.parametrize(
    ("page", "query"),
    [("patients", {"patient": "SIM-M2"}), ("trace", {"patient": "SIM-M2"}), ("claim", {"row": "SIM-M2"})],
)
def test_each_page_works_out_a_patients_score(melanoma, page, query):
    shown = text(open_page(page, {"upload-1": melanoma}, release="upload-1", **query))
    assert "0.700 × mean(0.900, 0.500) × 0.600 = 0.294" in shown
    assert "SIM-SLIDE-9" in shown
    assert "CRC" not in shown


def test_a_cohort_without_gates_is_led_to_a_study(tmp_path, cli):
    (tmp_path / "patient_melanoma_response.csv").write_text("Patient ID;Responder;Score\nSIM-1;yes;0,3\n")
    assert "use `gaia-explorer study`" in cli("verify", tmp_path).err


def test_verify_lists_it_before_the_figures_that_it_lacks(folder, cli):
    printed = cli("verify", folder).out
    assert printed.index("melanoma.auc") < printed.index("cohort.pearson")


def test_a_patient_who_is_left_out_is_told_from_one_who_does_not_exist(melanoma):
    release = edited(melanoma, "patient_melanoma_response", set_cell(2, "responder", ""))
    shown = text(open_page("claim", {"upload-1": release}, release="upload-1", row="SIM-M2"))
    assert "SIM-M2 does not enter this figure. responder is not reported." in shown
