import re

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from gaia_core import InputError, stress, verify
from gaia_core.audit.declaration import declarations
from gaia_core.metrics import resample
from tests.support import edited, release_of


def yardsticks(tests):
    return {name: value for name, value, _ in tests.remarks}


def test_cohort_pearson_on_published(published):
    tests = stress(published, "cohort.pearson")
    assert tests.interval == pytest.approx((0.46, 0.81), abs=0.015)
    assert tests.leave_one_out == pytest.approx((0.614, 0.696), abs=5e-4)
    assert [np.percentile(null.values, 95) for null in tests.nulls[:2]] == pytest.approx([0.255, 0.433], abs=0.012)
    assert (
        tests.influence("mechanism").sentence == "Leaving out the six taxane rows lowers Pearson from 0.650 to 0.496."
    )
    prior, cell_line = tests.differences
    assert (prior.interval, prior.n, cell_line.n) == (pytest.approx((-0.07, 0.43), abs=0.015), 44, 40)
    assert yardsticks(tests)["mean_error"] == pytest.approx(5.94, abs=0.005)


def test_errors_meet_trivial_answers_and_never_the_rank(published):
    found = {(item.statistic.name, item.id): item for item in stress(published, "cohort.mae").differences}
    assert found["the MAE", "the historical prior"].interval == pytest.approx((-3.5, 1.5), abs=0.1)
    assert found["the MAE", "the other rows' median"].b == pytest.approx(10.68, abs=0.005)
    assert found["the MAE", "the mean of the disease's other rows"].b == pytest.approx(10.59, abs=0.005)
    assert found["the RMSE", "the other rows' median"].a == pytest.approx(12.639638)
    assert not any("cell-line" in name for _, name in found)


def test_patient_claims_on_published(published):
    auc, cosine = stress(published, "crc.auc"), stress(published, "crc.best_cosine")
    assert (auc.leave_one_out, auc.nulls[0].p) == (pytest.approx((0.75, 0.88)), pytest.approx(29 / 462))
    at_best_step = cosine.statistic.bootstrap_inputs(cosine.data).columns[0][:, 0]
    assert cosine.interval == pytest.approx(ttest_1samp(at_best_step, 0).confidence_interval())
    assert "step held at 4" in cosine.estimate.sentence
    assert cosine.nulls[0].p == pytest.approx(0.13, abs=0.015)
    assert yardsticks(cosine) == pytest.approx({"held_out_step": 0.2255, "others_mean_change": 0.400}, abs=5e-4)


def test_exclusions_move_the_figure_and_are_never_called_reproduced(published):
    tests = stress(published, "prior.pearson", exclude=["mechanism:taxane"])
    assert (round(tests.value, 3), tests.claim.n, tests.claim.status) == (0.459, 38, "computed")
    with pytest.raises(InputError, match="no row or group called nobody"):
        stress(published, "crc.auc", exclude=["nobody"])


def test_groups_are_resampled_only_when_there_are_ten(example):
    assert stress(example, "cohort.pearson", by="drug").interval != stress(example, "cohort.pearson").interval
    with pytest.raises(InputError, match="at least ten groups"):
        stress(example, "cohort.pearson", by="disease")


@pytest.mark.parametrize("claim", declarations())
def test_every_claim_has_neutral_sentences_that_repeat(example, claim):
    tests = stress(example, claim)
    sentences = tests.sentences
    resample.forget()
    assert sentences == stress(example, claim).sentences
    assert not re.search(
        r"\b(nan|None|significant|robust|weak|strong|good|poor|better|worse)\b", " ".join(tests.sentences)
    )
    if claim.endswith((".exact_p", ".best_step")):
        assert tests.interval is None
    else:
        assert tests.interval[0] <= tests.value <= tests.interval[1] > tests.interval[0]


@pytest.mark.parametrize(
    "claim", ["biology.ko_pass_rate", "biology.ko_median_decreased", "crc.best_cosine", "crc.exact_p"]
)
def test_leaving_a_row_out_is_the_same_as_excluding_it(example, claim):
    for row in stress(example, claim).influence("").rows.iloc[[0, 3, -1]].itertuples():
        assert stress(example, claim, exclude=[row.id]).value == pytest.approx(row.value)


def test_a_perfect_auc_still_has_a_wide_interval():
    rows = "patient_id,responder,panel_score\n" + "".join(f"p{n},{int(n > 5)},{n / 20}\n" for n in range(11))
    low, high = stress(release_of(patient_crc_observed_ontreatment_panel=rows), "crc.panel_auc").interval
    assert (low < 0.75, high) == (True, pytest.approx(1))


@pytest.mark.parametrize("size", [1, 2, 3, 4])
@pytest.mark.parametrize(
    "table", ["cohort_orr", "patient_crc_response", "patient_crc_module_vectors", "biology_benchmark"]
)
@pytest.mark.slow
def test_tiny_tables_have_sentences_and_no_error(example, table, size):
    release = edited(example, table, lambda frame: frame.head(size))
    own = [
        claim for claim in verify(release).values() if claim.value is not None and claim.data.tables[0].name == table
    ]
    assert all("nan" not in sentence.split() for claim in own for sentence in stress(release, claim.id).sentences)
