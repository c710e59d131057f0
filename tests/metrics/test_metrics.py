import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn import metrics as sk

from gaia_core.errors import Undefined
from gaia_core.metrics import alignment, correlation, discrimination, prediction_error, weighted
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.discrimination import newcombe
from gaia_core.metrics.intervals import Z, wilson

REFERENCES = {
    correlation.pearson: lambda x, y: stats.pearsonr(x, y).statistic,
    correlation.spearman: lambda x, y: stats.spearmanr(x, y).statistic,
    prediction_error.mae: sk.mean_absolute_error,
    prediction_error.rmse: sk.root_mean_squared_error,
    prediction_error.mean_error: lambda x, y: np.mean(x - y),
    correlation.slope: lambda x, y: stats.linregress(x, y).slope,
}
seeds = st.integers(0, 10**6)


def tied(seed, n=25):
    rng = np.random.default_rng(seed)
    return rng.integers(0, 7, n).astype(float), rng.integers(0, 9, n).astype(float), rng.integers(0, 4, n)


@pytest.mark.parametrize("statistic", REFERENCES)
@given(seed=seeds)
def test_counts_give_what_repeating_the_rows_gives(statistic, seed):
    x, y, counts = tied(seed)
    expected = REFERENCES[statistic](x.repeat(counts), y.repeat(counts))
    assert statistic(x, y, counts[None].astype(float))[0] == pytest.approx(expected, abs=1e-10)


@given(seed=seeds)
def test_auc_median_and_ranks_with_ties(seed):
    x, y, counts = tied(seed)
    labels, weights = (y > 4).astype(float), counts[None].astype(float)
    assert discrimination.auc(x, labels, weights)[0] == pytest.approx(sk.roc_auc_score(labels, x, sample_weight=counts))
    assert weighted.median(x + y / 10, weights)[0] == pytest.approx(np.median((x + y / 10).repeat(counts)))
    assert weighted.ranks(x).tolist() == stats.rankdata(x).tolist()


@given(seed=seeds, n=st.integers(2, 12))
def test_trivial_answers_never_see_their_own_row(seed, n):
    values, _, groups = tied(seed, n)
    others = [np.delete(values, i) for i in range(n)]
    assert weighted.others_median(values).tolist() == [np.median(rest) for rest in others]
    mates = [rest[np.delete(groups, i) == groups[i]] for i, rest in enumerate(others)]
    np.testing.assert_allclose(weighted.others_mean(values, groups), [m.mean() if len(m) else np.nan for m in mates])


def test_pearson_survives_a_large_offset():
    x, y, _ = tied(1)
    assert weighted.value(correlation.pearson, x + 1e9, y) == pytest.approx(stats.pearsonr(x, y).statistic)


@pytest.mark.parametrize(
    ("statistic", "x", "y", "reason"),
    [
        ("pearson", [1, 2], [1, 2], "at least 3 rows"),
        ("pearson", [0.1, 0.1, 0.1], [1, 2, 3], "predicted values are all the same"),
        ("spearman", [1, 2, 3], [0.7, 0.7, 0.7], "observed values are all the same"),
        ("auc", [1, 2], [1, 1], "no non-responder"),
        ("auc", [1, 2], [0, 0], "no responder"),
        ("mae", [], [], "at least 1 row"),
    ],
)
def test_an_undefined_statistic_says_why(statistic, x, y, reason):
    declared = STATISTICS[statistic]
    with pytest.raises(Undefined, match=reason):
        declared.kernel.value(np.array(x, float), np.array(y, float))


def test_cosine_uses_shared_entries_and_a_zero_vector_has_none():
    found = alignment.cosine(np.array([[3, 4, np.nan], [0, 0, 0]]), np.array([[4, 3, 100], [1, 2, 3.0]]))
    np.testing.assert_allclose(found, [24 / 25, np.nan])


@given(n=st.integers(1, 400), share=st.floats(0, 1))
def test_wilson_is_scipys(n, share):
    k = round(n * share)
    expected = stats.binomtest(k, n).proportion_ci(method="wilson")
    assert wilson(k / n, n) == pytest.approx(tuple(expected), abs=1e-12)


@given(m=st.integers(1, 500), n=st.integers(1, 500), auc=st.sampled_from([0, 0.03, 0.5, 0.8, 0.999, 1]))
def test_newcombe_ends_solve_the_score_equation(m, n, auc):
    def excess(t):
        h = (m + n) / 2 - 1
        return (auc - t) ** 2 - Z**2 * t * (1 - t) * (1 + h * (1 - t) / (2 - t) + h * t / (1 + t)) / (m * n)

    low = optimize.brentq(excess, 0, auc - 1e-9) if auc else 0
    high = optimize.brentq(excess, auc + 1e-9, 1) if auc < 1 else 1
    assert newcombe(auc, m, n) == pytest.approx((low, high), abs=1e-7)


def test_noise_ceiling_is_the_correlation_with_the_true_rates():
    rng = np.random.default_rng(0)
    truth, sizes = rng.uniform(0.05, 0.4, 20_000), rng.integers(10, 60, 20_000)
    observed = rng.binomial(sizes, truth) / sizes
    assert correlation.noise_ceiling(observed, sizes) == pytest.approx(
        stats.pearsonr(truth, observed).statistic, abs=0.01
    )
