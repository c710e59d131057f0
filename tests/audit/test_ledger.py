import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from gaia_core import InputError, verify
from gaia_core.release.reported import Reported
from tests.support import edited, release_of, set_cell

COHORT = "target_id,disease,drug,observed_orr_pct,predicted_orr_pct\na,x,A,10,12\nb,x,B,20,18\nc,x,C,30,35\nd,x,D,40,\n"


def mae(entry):
    return verify(release_of(toml=f'reported_from = "gaia"\n[reported]\n"cohort.mae" = {entry}', cohort_orr=COHORT))[
        "cohort.mae"
    ]


def test_a_status_depends_on_precision_and_n():
    assert mae('{ value = "3.00", n = 3 }').status == "reproduced"
    assert mae('{ value = "3.01", n = 3 }').status == "differs"
    assert "reported on 4 rows, and 3 enter" in mae('{ value = "3.00", n = 4 }').detail
    assert verify(release_of(cohort_orr=COHORT))["cohort.mae"].status == "computed"


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [("0.650", 0.6496, 0.6494), ("61.9%", 0.6194, 0.6196), ("29/462", 29 / 462, 0.0628), ("−0.014", -0.0136, 0.014)],
)
def test_a_reported_figure_keeps_its_precision(text, inside, outside):
    assert (Reported(text).matches(inside), Reported(text).matches(outside)) == (True, False)


def test_a_row_without_a_value_is_left_out_and_counted():
    claim = verify(release_of(cohort_orr=COHORT))["cohort.pearson"]
    assert claim.value == pytest.approx(stats.pearsonr([10, 20, 30], [12, 18, 35]).statistic)
    assert (claim.rows["target_id"].tolist(), claim.left_out["target_id"].tolist()) == (["a", "b", "c"], ["d"])


def test_an_unavailable_claim_says_why():
    ledger = verify(
        release_of(patient_crc_observed_ontreatment_panel="patient_id,responder,panel_score\na,1,.2\nb,1,.3")
    )
    assert (ledger["crc.panel_auc"].value, "no non-responder" in ledger["crc.panel_auc"].detail) == (None, True)
    assert ledger["cohort.mae"].detail == "This release has no table “Cohort response rates” (cohort_orr.csv)."
    assert {check.status for check in ledger.checks.values()} == {"gap"}


def test_an_unknown_reported_claim_is_refused():
    with pytest.raises(InputError, match="peerson is not a claim"):
        verify(release_of(toml='[reported]\n"cohort.peerson" = { value = "1" }', cohort_orr=COHORT))


def test_patient_and_biology_claims_follow_their_formulas(example):
    ledger, tables = verify(example), example.tables
    crc, panel = tables["patient_crc_response"], tables["patient_crc_observed_ontreatment_panel"]
    middle = crc[["response_conversion_support", "terminal_efficacy_support"]].mean(axis=1)
    risks = panel.filter(regex="_risk$").drop(columns="signed_risk")
    audits = tables["biology_benchmark_ko_gene_directions"]
    expected = {
        "crc.auc": roc_auc_score(crc["responder"], crc["coverage_support"] * middle * crc["resistant_tail_control"]),
        "crc.panel_auc": roc_auc_score(panel["responder"], stats.gmean(expit(-risks / 0.1), axis=1)),
        "crc.signed_risk_auc": roc_auc_score(1 - panel["responder"], panel["signed_risk"]),
        "biology.ko_pass_rate": (tables["biology_benchmark"]["ko_delta"] < 0).mean(),
        "biology.oe_pass_rate": (tables["biology_benchmark"]["oe_delta"].dropna() > 0).mean(),
        "biology.ko_all_decreased": (audits["genes_decreased"] == audits["genes_observed"]).sum(),
        "biology.ko_median_decreased": np.median(audits["genes_decreased"] / audits["genes_observed"]),
    }
    assert {id: ledger[id].value for id in expected} == pytest.approx(expected)


def test_a_stored_score_is_never_the_answer_beside_its_inputs(example):
    ledger = verify(
        edited(example, "patient_crc_response", lambda frame: frame.assign(universal_gene_readout_score="0.500"))
    )
    assert ledger["crc.auc"].value == verify(example)["crc.auc"].value
    assert ledger.checks["scores.match_formulas"].status == "fail"


def flip(column):
    return lambda frame: frame.assign(**{column: frame[column].where(frame.index > 0, str(1 - int(frame[column][0])))})


FAULTS = [
    ("evidence.covers_targets", "gap", "cohort_trial_evidence", lambda frame: frame[frame["target_id"] != "SIM-T01"]),
    (
        "evidence.covers_targets",
        "fail",
        "cohort_trial_evidence",
        lambda f: pd.concat([f, f[:1].assign(target_id="stranger")]),
    ),
    ("evidence.weighted_orr", "fail", "cohort_trial_evidence", set_cell(0, "reported_orr_pct", "13.6")),
    ("crc.paired_lineage", "gap", "patient_sample_provenance", lambda frame: frame.drop(index=1)),
    ("crc.paired_lineage", "gap", "patient_sample_provenance", set_cell(0, "gsm", "")),
    ("crc.paired_lineage", "fail", "patient_sample_provenance", set_cell(0, "fovs", "1-7")),
    ("cscc.study_linkage", "gap", "patient_sample_provenance", set_cell(30, "study_basis", "inferred")),
    ("scores.match_formulas", "fail", "patient_crc_observed_ontreatment_panel", flip("responder")),
    ("scores.match_formulas", "fail", "patient_crc_observed_ontreatment_panel", set_cell(0, "growth_support", "0.99")),
    ("scores.match_formulas", "fail", "patient_cscc_response", set_cell(0, "bio_conversion_support", "0.01")),
    ("scores.match_formulas", "fail", "biology_benchmark", flip("ko_pass")),
    ("scores.match_formulas", "fail", "cohort_orr", set_cell(0, "prior_orr_pct", "50")),
    ("biology.audit_rows", "fail", "biology_benchmark_ko_gene_directions", set_cell(0, "genes_decreased", "999")),
    ("biology.audit_rows", "fail", "biology_benchmark_ko_gene_directions", set_cell(0, "row_id", "SIM-B289")),
]


@pytest.mark.parametrize(("check", "status", "table", "change"), FAULTS)
@pytest.mark.slow
def test_each_check_finds_its_fault_and_lists_the_row(example, check, status, table, change):
    found = verify(edited(example, table, change)).checks[check]
    assert (found.status, len(found.rows)) == (status, 1)
    assert found.rows["line"][0] >= 2


def test_a_stored_score_is_checked_to_the_digits_given(example):
    def status(change):
        column = "universal_gene_readout_score"
        release = edited(
            example, "patient_cscc_response", lambda f: f.assign(**{column: f[column].astype(float).map(change)})
        )
        return verify(release).checks["scores.match_formulas"].status

    assert status("{:.2f}".format) == "pass"
    assert status(lambda score: f"{score:.2f}00") == "fail"
