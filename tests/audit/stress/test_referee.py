"""What a referee asks next: the values on Gaia's rows, and each method against a reference."""

import json
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score

from gaia_core import open_release, stress, verify
from gaia_core.audit.stress.answers import STRESS_TESTS
from gaia_core.tissue.sample_lineage import candidates
from tests.support import edited, set_cell


@pytest.fixture(scope="module")
def pearson(published):
    return stress(published, "cohort.pearson")


def test_the_targets_that_were_kept_and_dropped(pearson):
    found = pearson.changes
    parts = [(round(part.value, 6), part.n) for part in (found.whole, found.kept, found.dropped)]
    assert parts == [(0.511027, 63), (0.591258, 43), (0.207751, 20)]
    assert found.as_well_at_random == pytest.approx(0.12, abs=0.015)
    assert len(found.groups_gone["disease"]) == 4
    text = " ".join(found.sentences)
    assert "15 are in four groups by disease" in text
    assert "For the other five" in text
    assert "do not say why they were dropped" in text


def test_the_observed_value_that_changed_did_not_raise_the_figure(pearson):
    (row,) = pearson.changes.changed_rows.itertuples()
    assert (row.id, round(row.was, 1), round(row.now, 1), round(row.prediction, 1)) == (
        "crc::oxaliplatin",
        1.3,
        10.5,
        10.5,
    )
    assert pearson.changes.with_earlier_values == pytest.approx(0.654873, abs=5e-5)
    assert pearson.answers["changes"].sentences[-1].endswith("That lowers Pearson from 0.655 to 0.650.")


def test_an_alias_leaves_both_releases_ids_alone(published):
    ids = [set(release.tables["cohort_orr"]["target_id"]) for release in (published, open_release("published-earlier"))]
    assert {"crc::5_fluorouracil", "pdac::5_fluorouracil"} <= ids[0] - ids[1]
    assert {"crc::fluorouracil", "pdac::fluorouracil"} <= ids[1] - ids[0]


def test_the_drug_explains_most_of_the_predictions_but_not_the_figure(pearson):
    drug = next(item for item in pearson.explained if item.by == "drug")
    null = next(item for item in pearson.nulls if item.by == "drug")
    assert (round(drug.share, 4), drug.groups) == (0.8574, 24)
    assert (null.mean, null.p) == (pytest.approx(0.544, abs=0.004), pytest.approx(0.004, abs=0.002))
    assert (pearson.group_alone.group, round(pearson.group_alone.value, 6)) == ("taxane", 0.514902)


def test_it_adds_to_the_prior(pearson):
    found = pearson.held_fixed[0]
    assert (found.id, round(found.value, 6)) == ("the historical prior", 0.547417)
    assert 0 < found.interval[0] < found.value < found.interval[1]


def test_weighting_by_denominator(pearson):
    found = pearson.weighted
    assert (round(found.value, 6), round(found.unweighted, 6), found.n) == (0.501625, 0.666846, 39)
    assert (found.largest_share, found.small) == (7372 / 12934, 10)


@pytest.mark.parametrize(
    ("claim", "best", "auc", "others", "p"),
    [
        ("crc.auc", "escape_control_support", 0.8, (0.5, 0.633), 89 / 462),
        ("cscc.auc", "terminal_efficacy_support", 0.972222, (0.528, 0.667), 7 / 924),
    ],
)
def test_one_input_alone(published, claim, best, auc, others, p):
    found = stress(published, claim).inputs
    rest = sorted(round(value, 3) for name, value in found.aucs.items() if name != best)
    assert (found.best, round(found.aucs[best], 6), found.p) == (best, auc, pytest.approx(p))
    assert (len(rest), rest[0], rest[-1]) == (4, *others)
    assert ("escape-refuge control" in found.sentence) == (claim == "cscc.auc")


def test_six_posted_percentages_are_a_note_and_no_failed_check(published, pearson):
    rows = pearson.data.source_notes[0].rows
    assert set(zip(rows["Trial"], rows["Posted"], rows["ORR in the file (%)"], strict=True)) == {
        ("NCT00824408", 8.1, 21.9),
        ("NCT00664326", 31.3, 65.2),
        ("NCT01367665", 69.2, 6.4),
        ("NCT01367665", 37.3, 44.9),
        ("NCT01246986", 3.7, 13.7),
        ("NCT00454194", 9.8, 19.2),
    }
    assert "fail" not in {check.status for check in verify(published).checks.values()}


def test_the_gsms_of_the_inferred_series_are_candidates(published):
    assert list(candidates(published, "crc", "P2")) == [f"GSM{number}" for number in range(8876950, 8876964)]
    assert not candidates(published, "cscc", verify(published)["cscc.auc"].rows["patient_id"][0])


def test_the_command_gives_every_answer(mirror, cli):
    printed = json.loads(cli("stress", "cohort.pearson", "--json").out)
    assert [answer["id"] for answer in printed["answers"]] == [*(id for id in STRESS_TESTS if id != "inputs"), "picks"]
    assert (printed["changes"]["dropped"]["n"], printed["weighted"]["total"]) == (20, 12934)
    assert len(printed["source_notes"][0]["rows"]) == 6


@pytest.mark.parametrize(("claim", "transform"), [("cohort.pearson", np.asarray), ("cohort.spearman", stats.rankdata)])
def test_holding_a_baseline_fixed_correlates_the_residuals(example, claim, transform):
    tests = stress(example, claim)
    x, y, prior = (
        transform(tests.claim.rows[name]) for name in ("predicted_orr_pct", "observed_orr_pct", "prior_orr_pct")
    )
    residuals = [values - LinearRegression().fit(prior[:, None], values).predict(prior[:, None]) for values in (x, y)]
    assert tests.held_fixed[0].value == pytest.approx(stats.pearsonr(*residuals).statistic)


def test_variance_explained_is_the_r_squared_of_the_groups(example):
    tests = stress(example, "cohort.pearson")
    rows = tests.claim.rows
    for item in tests.explained:
        member = rows[item.by].to_numpy()[:, None] == np.unique(rows[item.by])
        fitted = LinearRegression().fit(member, rows["predicted_orr_pct"])
        assert item.share == pytest.approx(fitted.score(member, rows["predicted_orr_pct"]))
    assert len(tests.explained) == 3


def test_a_weight_is_a_number_of_repeats(example):
    tests = stress(example, "cohort.mae")
    rows = tests.claim.rows.dropna(subset="evaluable_n")
    errors = (rows["predicted_orr_pct"] - rows["observed_orr_pct"]).abs()
    assert tests.weighted.value == pytest.approx(np.average(errors, weights=rows["evaluable_n"]))


def test_the_best_inputs_p_is_that_of_every_assignment(example):
    release = edited(example, "patient_cscc_response", lambda frame: frame.head(7))
    tests = stress(release, "cscc.auc")
    inputs, labels = tests.claim.rows[list(tests.inputs.aucs)], tests.claim.rows["responder"]

    def best(labels):
        return max(roc_auc_score(labels, inputs[name]) for name in inputs)

    every = [best(np.isin(range(7), picked)) for picked in combinations(range(7), int(labels.sum()))]
    assert tests.inputs.p == pytest.approx(np.mean(np.array(every) >= best(labels) - 1e-12))


def test_any_two_releases_of_any_rows(example):
    later = edited(example, "patient_crc_response", lambda frame: frame.drop(index=[0, 1]))
    found = stress(later, "crc.auc", earlier=example).changes
    assert (found.whole.n, found.kept.n, found.dropped.n) == (11, 9, 2)
    assert found.kept.value == verify(later)["crc.auc"].value
    moved = stress(edited(example, "cohort_orr", set_cell(0, "observed_orr_pct", "99")), "cohort.mae", earlier=example)
    assert moved.changes.with_earlier_values == pytest.approx(verify(example)["cohort.mae"].value)


def test_a_subset_is_not_set_against_an_earlier_release(published):
    assert stress(published, "cohort.pearson", exclude=["mechanism:taxane"]).changes is None
