import json

import numpy as np
import pandas as pd
import pytest

from gaia_core import rank, stress, study, verify
from gaia_core.studies.curves import pairs_of
from gaia_core.tissue import cohorts, scores, working
from gaia_core.tissue.alignment import alignment
from gaia_core.tissue.working import scale_sentence
from tests.support import release_of


def test_the_limiting_gate_is_the_one_whose_opening_gains_most():
    rows = pd.DataFrame(
        [["a", 1, 0.9, 0.95, 0.3, 0.5], ["b", 0, 0.9, 0.2, 0.1, 0.8]],
        columns=["patient_id", "responder", *scores.GATES],
    )
    scored = cohorts.patients(release_of(patient_crc_response=rows), "crc")
    assert scored["limiting"].tolist() == ["resistant_tail_control", "terminal_efficacy_support"]
    assert working.pretreatment(scored.iloc[0], scored).text == "0.900 × mean(0.950, 0.300) × 0.500 = 0.281"


def test_wrong_and_tied_pairs_add_up_to_the_auc():
    rows = pd.DataFrame(
        {"patient_id": list("abcde"), "responder": [1, 1, 0, 0, 0.0], "score": [0.9, 0.2, 0.5, 0.2, 0.1]}
    )
    claim = verify(study(rows, scores="score", outcome="responder", id="patient_id"))["study.score.auc"]
    pairs = pairs_of(claim.data)
    assert claim.value == pytest.approx(4.5 / 6) and "4 are ranked the right way, 1 tied and 1 the" in pairs.sentence
    assert pairs.wrong[["Responder", "Non-responder"]].to_numpy().tolist() == [["b", "d"], ["b", "c"]]


def test_a_cohort_is_the_study_that_its_rows_make(published):
    rows = verify(published)["crc.auc"].rows[["patient_id", "responder", "score"]]
    typed = study(rows, scores="score", outcome="responder", id="patient_id", name="typed")
    ours, theirs = stress(published, "crc.auc"), stress(typed, "typed.score.auc")
    assert (ours.value, ours.interval, ours.nulls[0].p) == (theirs.value, theirs.interval, theirs.nulls[0].p)
    assert verify(published)["crc.score.auc"].id == "crc.auc"


def test_rank_takes_gaias_cohorts(cli, published):
    ran = cli("rank", "published", "--study", "crc", "--json")
    scores = {row["claim"]: row["value"] for row in json.loads(ran.out)["scores"]}
    assert scores == pytest.approx({"crc.auc": 0.8, "crc.other_score.auc": 0.8})
    assert [round(row.value, 3) for row in rank(published, study="cscc").scores] == [0.944, 0.778]


def test_a_study_may_have_a_cohorts_name(example):
    rows = pd.DataFrame({"score": [1, 2, 3, 4], "responded": [0, 1, 0, 1]})
    both = study(rows, scores="score", outcome="responded", name="crc", add_to=example, simulated=True)
    assert rank(both, study="crc").scores[0].n == 4
    assert verify(both)["crc_gates.score.auc"].value == verify(example)["crc.auc"].value


def test_the_scales_of_the_two_cohorts_are_explained(published):
    assert "resistant-tail control" in scale_sentence(cohorts.patients(published, "crc"))
    assert "× 0.66 = 0.3" in scale_sentence(cohorts.patients(published, "cscc"))


def test_the_same_factors_in_another_order_tie():
    rows = pd.DataFrame([[0.1, 0.2, 0.2, 0.3], [0.3, 0.2, 0.2, 0.1]], columns=scores.GATES)
    assert 0.1 * 0.2 * 0.3 != 0.3 * 0.2 * 0.1
    assert scores.pretreatment(rows).nunique() == 1


def test_a_huge_risk_does_not_underflow():
    panel = scores.panel_score(pd.DataFrame([[100.0, 0, 0, 0], [101, 0, 0, 0], [np.nan, 0, 0, 0]]))
    assert panel[0] > panel[1] > 0 and np.isnan(panel[2])


def test_a_zero_vector_leaves_its_patient_out_with_the_reason():
    rows = "patient_id,step,module,predicted_delta,observed_delta\na,1,x,1,1\na,1,y,0,1\nb,1,x,0,3\nb,1,y,0,1\n"
    release = release_of(patient_crc_module_vectors=rows)
    claim = verify(release)["crc.best_cosine"]
    assert (claim.value, claim.n) == (pytest.approx(0.5**0.5), 1)
    assert "zero" in claim.left_out["reason"][0]
    assert alignment(release).changes("a", 1)["baseline"].tolist() == [3, 1]


def test_a_gate_at_the_highest_that_its_formula_gives_limits_nothing(published):
    rows = cohorts.patients(published, "crc")
    patient = rows[rows["patient_id"] == "P2"].iloc[0]
    worked = working.pretreatment(patient, rows)
    assert (patient["coverage_support"], patient["limiting"]) == (scores.HIGHEST_CRC_COVERAGE, "resistant_tail_control")
    assert worked.table[1] == (
        "Coverage",
        "0.881",
        "sigmoid((min(1, 4 of 5 above zero / 0.8) − 0.9) / 0.05), at most 0.881",
    )
    assert not cohorts.patients(published, "cscc")["from_supports"].any()
