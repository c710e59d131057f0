"""A study's figures against scikit-learn, SciPy and brute force, with ties and missing values."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from gaia_core import InputError, rank, stress, verify
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.outcomes import MEASUREMENT, RESPONSE, SURVIVAL
from tests import trial
from tests.metrics.test_survival import every_pair

OF_STUDIES = [
    name
    for name, statistic in STATISTICS.items()
    if statistic.outcome in (RESPONSE, MEASUREMENT, SURVIVAL) and name != "exact_p" and not statistic.is_fitted
]
ROWS = trial.patients()
SCOPES = {"": ROWS, "@site:East: annex": ROWS[ROWS["site"] == "East: annex"]}
OF_SCORES = {
    "auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "pr_auc": lambda y, x: metrics.auc(*metrics.precision_recall_curve(y, x)[1::-1]),
}
OF_CALLS = {
    "sensitivity": metrics.recall_score,
    "specificity": lambda y, calls: metrics.recall_score(y, calls, pos_label=0),
    "ppv": metrics.precision_score,
    "npv": lambda y, calls: metrics.precision_score(y, calls, pos_label=0),
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "f1": metrics.f1_score,
    "mcc": metrics.matthews_corrcoef,
}


@pytest.fixture(scope="module")
def continuous():
    roles = {"outcome": "shrinkage", "responders": (), "non_responders": ()}
    return trial.release(**roles)


@pytest.mark.parametrize("scope", SCOPES)
@pytest.mark.parametrize("name", [*OF_SCORES, *OF_CALLS])
def test_a_statistic_of_the_response_equals_scikit_learns(own_study, name, scope):
    for score, column, sign, threshold in (("pd_l1_tps", "PD-L1 TPS", 1, 50), ("nlr", "NLR", -1, 3)):
        rows, claim = trial.judged(SCOPES[scope], column), verify(own_study)[f"ici.{score}.{name}{scope}"]
        x = sign * rows[column]
        expected = (
            OF_SCORES[name](rows["y"], x) if name in OF_SCORES else OF_CALLS[name](rows["y"], x >= sign * threshold)
        )
        assert (claim.value, claim.n) == (pytest.approx(expected), len(rows))
        assert claim.n + len(claim.left_out) == len(SCOPES[scope])


def test_the_brier_score_stands_beside_that_of_the_response_rate(own_study):
    rows, tests = trial.judged(ROWS), stress(own_study, "ici.model.brier")
    assert tests.value == pytest.approx(metrics.brier_score_loss(rows["y"], rows["Model"]))
    rate = metrics.brier_score_loss(rows["y"], np.full(len(rows), rows["y"].mean()))
    assert {name: value for name, value, _ in tests.remarks}["response_rate"] == pytest.approx(rate)


def test_survival_equals_brute_force_and_scipy(own_study):
    rows, ledger = ROWS.dropna(subset=["NLR", "os_months"]), verify(own_study)
    columns = (-rows["NLR"].to_numpy(), rows["os_months"].to_numpy(), rows["died"].to_numpy())
    assert ledger["ici.nlr.c_index"].value == pytest.approx(every_pair(*columns, np.zeros(len(rows))))
    arms = (
        stats.CensoredData.right_censored(a["os_months"], a["died"] == 0) for _, a in rows.groupby(rows["NLR"] <= 3)
    )
    assert ledger["ici.nlr.logrank_p"].value == pytest.approx(stats.logrank(*arms).pvalue)


def test_a_continuous_outcome_equals_scipy(continuous):
    rows, ledger = ROWS.dropna(subset="PD-L1 TPS"), verify(continuous)
    x, y = rows["PD-L1 TPS"], rows["shrinkage"]
    expected = {
        "pearson": stats.pearsonr(x, y).statistic,
        "spearman": stats.spearmanr(x, y).statistic,
        "mae": metrics.mean_absolute_error(y, x),
        "rmse": metrics.root_mean_squared_error(y, x),
    }
    assert {name: ledger[f"ici.pd_l1_tps.{name}"].value for name in expected} == pytest.approx(expected)


def claim_for(name, own_study, continuous):
    release = continuous if name in ("pearson", "spearman", "mae", "rmse") else own_study
    return release, f"ici.{'model' if name == 'brier' else 'nlr'}.{name}"


@pytest.mark.parametrize("name", OF_STUDIES)
def test_a_shuffle_gives_what_the_kernel_gives_on_the_shuffled_rows(own_study, continuous, name):
    release, id = claim_for(name, own_study, continuous)
    data, statistic = verify(release)[id].data, STATISTICS[name]
    (x, *observed), once = data.columns, np.ones((1, len(data.rows)))
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(len(x)), (5, 1)), axis=1)
    expected = [statistic.kernel.function(x, *(y[order] for y in observed), once)[0] for order in orders]
    assert statistic.kernel.of_orders(*data.columns)(orders) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("name", OF_STUDIES)
def test_every_statistic_can_be_stressed_in_the_studys_own_words(own_study, continuous, name):
    tests = stress(*claim_for(name, own_study, continuous), exclude=["site:Isle"])
    text = " ".join([tests.claim.title, tests.claim.declared.formula, *tests.sentences])
    assert "within site" in text or "within each site" in text
    assert not any(word in text for word in ("CRC", "gate", "ORR", "Gaia", " nan"))
    assert tests.interval is None if name.endswith("_p") else tests.interval[0] < tests.value < tests.interval[1]


def test_a_share_has_wilsons_interval_on_its_own_denominator(own_study):
    rows = trial.judged(ROWS, "NLR").query("y == 1")
    expected = stats.binomtest(int((rows["NLR"] <= 3).sum()), len(rows)).proportion_ci(method="wilson")
    assert stress(own_study, "ici.nlr.sensitivity").interval == pytest.approx(tuple(expected))


def test_a_release_of_studies_lists_headlines_and_none_of_gaias_claims(own_study):
    scores = ("model", "pd_l1_tps", "nlr")
    assert set(verify(own_study)) == {
        "ici.model.brier",
        *(f"ici.{s}.{name}" for s in scores for name in ("auc", "c_index")),
    }
    assert set(verify(own_study).checks) == {"study.complete_rows", "study.distinct_rows"}


def test_rows_that_are_left_out_say_why(own_study):
    reasons = verify(own_study)["ici.pd_l1_tps.auc"].left_out["reason"].value_counts().to_dict()
    assert reasons == {"PD-L1 TPS is not reported.": 5, "RECIST is NE, which is in neither class.": 2}


@pytest.mark.parametrize(
    ("id", "message"),
    [
        ("ici.tmb.auc", "has no score tmb"),
        ("ici.model.roc", "not a statistic"),
        ("ici.nlr.brier", "probability"),
        ("ici.model.pearson", "continuous outcome"),
        ("ici.model.auc@sex:F", "site or cancer type"),
        ("ici.model.auc@site:Isle", "no responder"),
        ("ici.model.auc@site:Leeds", "site Leeds"),
    ],
)
def test_an_id_without_a_value_says_why(own_study, id, message):
    with pytest.raises(InputError, match=message):
        stress(own_study, id)


def test_of_many_other_scores_the_one_that_explains_most_is_named():
    rng = np.random.default_rng(1)
    others = {f"noise{number}": rng.random(len(ROWS)) for number in range(8)}
    others["Twin"] = ROWS["Model"] + rng.normal(0, 0.03, len(ROWS))
    release = trial.release(ROWS.assign(**others), scores=["Model", "PD-L1 TPS", "NLR", *others], groups=())
    held = [sentence for sentence in stress(release, "ici.model.auc").sentences if "held fixed, the" in sentence]
    assert (len(held), held[0].startswith("With Twin ")) == (5, True)


@pytest.mark.parametrize("statistic", ["auc", "c_index"])
def test_a_score_that_runs_the_other_way_gets_a_hint(own_study, statistic):
    backward = trial.release(lower_is_better=["Model", "NLR"])
    hint = "For Model the 95% interval lies wholly below 0.5, so it may run the other way: check its “lower is better”"
    for release, is_hinted in ((backward, True), (own_study, False)):
        assert (hint in rank(release, statistic=statistic).sentences[-1]) == is_hinted
        assert (hint in verify(release)[f"ici.model.{statistic}"].detail) == is_hinted
    assert "other way" not in verify(backward)[f"ici.model.{statistic}@cancer_type:ER+"].detail
