"""Hazard ratios, odds ratios and calibration, against R 4.2 with survival 3.5 and against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.discrete.discrete_model import Logit
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.stats.meta_analysis import combine_effects

from gaia_core.errors import Undefined
from gaia_core.metrics import curves, regression
from gaia_core.metrics.adjustment import adjusted
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.heterogeneity import heterogeneity
from gaia_core.metrics.intervals import Z
from gaia_core.metrics.models import COX
from gaia_core.metrics.multiple import benjamini_hochberg
from gaia_core.metrics.outcomes import SURVIVAL
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scores import PROBABILITY
from gaia_core.release.study import Score
from gaia_core.trials.tables import COHORT

I = np.arange(1, 61)  # noqa: E741
X, ARM = I * 37 % 23 / 2, I % 2.0
PATIENTS = pd.DataFrame(
    {
        "id": [f"P{i}" for i in I],
        "x": X,
        "arm": ARM,
        "age": 40.0 + I * 11 % 31,
        "site": np.array(list("abc"), object)[I // 4 % 3],
        "time": 1 + I * 29 % 17 + np.floor(X / 2) + 3 * ARM * (X >= 6),
        "event": (I * 7 % 5 != 0).astype(float),
        "response": (I * 13 % 11 + X / 2 + 2 * ARM * (X >= 6) > 9).astype(float),
        "probability": 0.15 + X / 15,
    }
)
R = {  # the value, the ends of its interval, and p
    "hr": (0.877248222, 0.792239848, 0.971378106, 0.0117898186),
    "hr_per_sd": (0.648623275, 0.463097833, 0.908473594, 0.0117898186),
    "hr_high": (0.565250221, 0.297892113, 1.07256218, 0.0808772408),
    "treatment_hr_high": (0.45234176, 0.198311576, 1.03177571, 0.0593472103),
    "treatment_hr_low": (0.972718594, 0.402592477, 2.35022142, 0.95099709),
    "interaction_hr": (0.455146349, 0.136280846, 1.52008302, 0.200777041),
    "or": (1.29544021, 1.08169856, 1.55141682, 0.00489943741),
    "or_per_sd": (2.35284556, 1.29639558, 4.27021069, 0.00489943741),
    "or_high": (4, 1.35984361, 11.7660589, 0.0117913201),
    "treatment_or_high": (2.75, 0.582807879, 12.9759742, 0.201275302),
    "treatment_or_low": (0.8, 0.168459493, 3.79913289, 0.778917767),
    "interaction_or": (3.4375, 0.381383955, 30.9829663, 0.271036521),
    "calibration_intercept": (-0.344494253, -0.909954514, 0.220966008, 0.232452527),
    "calibration_slope": (0.847064819, 0.255150703, 1.43897893, 0.612573338),
}


def rows_for(name, patients=PATIENTS, adjust=(), **settings):
    statistic = STATISTICS[name]
    score = Score("probability" if statistic.form is PROBABILITY else "x", **{"threshold": 6} | settings)
    frame = patients.assign(entered=statistic.form.values(score, patients[score.column].to_numpy()))
    data = ClaimRows(
        (COHORT,),
        "patient",
        statistic.outcome,
        frame,
        "entered",
        *(("time", "event") if statistic.outcome is SURVIVAL else ("response",)),
        score=score,
        typed=score.column,
        arm="arm",
        arms=("placebo", "drug"),
        covariates={column: column for column in adjust},
    )
    return statistic.of(data), statistic.select(data)


def figures(name, *patients, **settings):
    statistic, data = rows_for(name, *patients, **settings)
    return statistic.value(data), *statistic.interval(data).ends, statistic.p(data)


@pytest.mark.parametrize("name", [name for name, statistic in STATISTICS.items() if statistic.is_fitted])
def test_each_fitted_statistic_has_rs_value_interval_and_p(name):
    assert figures(name) == pytest.approx(R[name], rel=1e-6)


def test_with_no_threshold_the_interaction_is_for_a_standard_deviation():
    assert figures("interaction_hr", threshold=None) == pytest.approx(
        (0.479669464, 0.250884247, 0.91708745, 0.0263028453)
    )
    assert figures("interaction_or", threshold=None) == pytest.approx(
        (1.95274267, 0.569495353, 6.69575953, 0.287117952)
    )


def test_lower_is_better_changes_only_the_side_that_is_expected():
    assert figures("hr", lower_is_better=True) == figures("hr")
    sides = {name: rows_for(name, lower_is_better=True)[0].scale.better for name in ("hr", "or", "hr_high", "or_high")}
    assert sides == {"hr": "higher", "or": "lower", "hr_high": "lower", "or_high": "higher"}


def test_the_treatments_effect_is_on_one_side_and_on_the_two_arms():
    _, data = rows_for("treatment_hr_high", PATIENTS.assign(arm=np.where(I == 1, np.nan, ARM)))
    assert len(data.rows) == np.sum((X >= 6) & (I != 1))
    assert set(data.left_out["reason"]) == {"x < 6.", "In neither the placebo nor the drug arm."}


@pytest.mark.parametrize("distinct_times", [1, 4, 30, 10_000])
@pytest.mark.parametrize("terms", [1, 2, 6])
def test_a_cox_model_of_several_terms_is_statsmodels_however_many_ties(terms, distinct_times):
    random = np.random.default_rng(terms)
    design = random.normal(size=(150, terms)) * 10.0 ** np.arange(terms)
    times = np.ceil(distinct_times * random.random(150) ** np.exp(design[:, 0]))
    events = (random.random(150) < 0.7).astype(float)
    theirs = PHReg(times, design, events, ties="efron").fit()
    term, likelihood = COX.first_term(design, times, events)
    assert (term.coefficient, term.error, likelihood) == pytest.approx((theirs.params[0], theirs.bse[0], theirs.llf))


def test_many_fits_at_once_are_statsmodels_whatever_their_unit_and_gaps():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(4, 60)) ** 3 + X
    x[1:][rng.random((3, 60)) < 0.3] = np.nan
    units = np.array([1, 1e-8, 1e8, -1])
    times, events, labels = (PATIENTS[name].to_numpy() for name in ("time", "event", "response"))
    cox, logistic = regression.cox(x * units[:, None], times, events), regression.logistic(x * units[:, None], labels)
    for at, (line, unit) in enumerate(zip(x, units, strict=True)):
        has = ~np.isnan(line)
        for ours, theirs in (
            (cox, PHReg(times[has], line[has], events[has], ties="efron").fit()),
            (logistic, Logit(labels[has], np.c_[line[has], np.ones(has.sum())]).fit(disp=False)),
        ):
            expected = (theirs.params[0], theirs.bse[0])
            assert (ours.coefficient[at] * unit, ours.error[at] * abs(unit)) == pytest.approx(expected, rel=1e-8)
        assert cox.drift[at] == pytest.approx(regression.cox(line[None, has], times[has], events[has]).drift[0])


def test_the_test_of_proportional_hazards_is_cox_zph():
    fits = regression.cox(np.array([X, ARM]), PATIENTS["time"].to_numpy(), PATIENTS["event"].to_numpy())
    assert fits.drift == pytest.approx([0.633019487641, 5.74788927338])
    statistic, data = rows_for("hr")
    assert statistic.caution(data) == ""
    statistic, data = rows_for("interaction_hr", pd.concat([PATIENTS] * 3))
    assert "arms' hazards are not proportional" in statistic.caution(data)


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("hr", {"event": (I < 3) * 1.0}, "1 term needs at least 3 events, and there are 2"),
        ("interaction_hr", {"event": (I < 9) * 1.0}, "3 terms needs at least 15 events, and there are 8"),
        ("or", {"response": (I > 1) * 1.0}, "at least 3 non-responders, and there is 1"),
        ("hr", {"time": X}, "does not converge"),
        ("hr_high", {"event": (X >= 6) * 1.0}, "does not converge"),
        ("or_per_sd", {"response": (X > 3) * 1.0}, "does not converge"),
        ("interaction_or", {"response": np.maximum(PATIENTS["response"], (X >= 6) * ARM)}, "does not converge"),
        ("interaction_hr", {"event": ((X < 6) | (ARM == 0)) * 1.0}, "does not converge"),
        ("hr_per_sd", {"x": 1.0}, "the same score"),
        ("hr", {"x": X * 1e-9}, "per standard deviation"),
        ("or_high", {"x": 9.0}, "Every patient meets"),
        ("treatment_hr_high", {"arm": ARM * (X < 6)}, "No patient with x ≥ 6 is in the drug arm"),
        ("interaction_hr", {"arm": 1.0}, "No patient is in the placebo arm"),
        ("calibration_slope", {"probability": (X > 5) * 1.0}, "exactly 0 or 1 is wrong"),
    ],
)
def test_a_fit_that_cannot_be_made_says_why(name, changes, reason):
    with pytest.raises(Undefined, match=reason):
        figures(name, PATIENTS.assign(**changes))


@pytest.mark.parametrize("name", ["calibration_intercept", "calibration_slope"])
def test_certain_answers_that_came_true_leave_calibration_as_it_is(name):
    certain = PATIENTS.head(2).assign(probability=[0.0, 1.0], response=[0.0, 1.0])
    assert figures(name, pd.concat([PATIENTS, certain])) == pytest.approx(R[name], rel=1e-6)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("c_index", (0.643865705, 0.457272822, 0.906598917, 0.011352257162)),
        ("hr_high", (0.643865705, 0.457272822, 0.906598917, 0.011352257162)),
        ("auc", (2.37248655, 1.29819093, 4.33579705, 0.00250879383573)),
        ("interaction_hr", (0.283985677, 0.0785919994, 1.02615871, 0.0562247632655)),
    ],
)
def test_the_adjusted_ratio_is_rs(name, expected):
    lacking = PATIENTS.head(2).assign(age=[np.nan, 50], site=["a", ""])
    patients = pd.concat([PATIENTS, lacking], ignore_index=True).assign(months=lambda frame: 12 * frame["age"])
    fit = adjusted(*rows_for(name, patients, adjust=("age", "site", "months")))
    per_sd_of_all = 1 if name == "interaction_hr" else patients["x"].std() / PATIENTS["x"].std()  # R's had the 60 alone
    ratios = np.array(expected[:3]) ** per_sd_of_all
    assert (fit.value, *fit.interval, fit.p, fit.n) == pytest.approx((*ratios, expected[3], 60), rel=1e-6)


def test_a_category_without_events_does_not_stop_the_adjustment():
    fit = adjusted(*rows_for("hr", PATIENTS.assign(site=PATIENTS["site"].mask(np.isin(I, [5, 10]), "rare")), ["site"]))
    assert (fit.value, *fit.interval, fit.p) == pytest.approx(
        (0.629436262, 0.446041849, 0.88823506, 0.0080924), rel=1e-4
    )


@pytest.mark.parametrize(
    ("covariates", "reason"),
    [
        ({"age": 3 - 2 * X}, "age copies the score"),
        ({"age": X + I, "weight": I * 1.0}, "Together the covariates copy"),
        ({"site": (I % 20).astype(str).astype(object)}, "16 terms needs at least 80 events"),
        ({"age": np.nan}, "No patient has every covariate"),
        ({"age": 50.0}, "No covariate varies"),
    ],
)
def test_an_adjustment_that_cannot_be_made_says_why(covariates, reason):
    with pytest.raises(Undefined, match=reason):
        adjusted(*rows_for("hr", PATIENTS.assign(**covariates), adjust=covariates))


def test_median_survival_and_its_interval_are_rs():
    arms = [curves.kaplan_meier(arm["time"].to_numpy(), arm["event"].to_numpy()) for _, arm in PATIENTS.groupby("arm")]
    medians = [(curves.median_survival(curve), *curves.median_survival_interval(curve)) for curve in arms]
    assert medians == [(13, 10, 16), (15, 10, 19)]
    flat_to_the_end = curves.kaplan_meier(np.array([1.0, 2, 4, 5]), np.array([1.0, 1, 0, 0]))
    assert (curves.median_survival(flat_to_the_end), curves.median_survival_interval(flat_to_the_end)) == (2, (1, None))


def test_heterogeneity_is_statsmodels():
    logs, errors = np.array([-0.9, 0.1, 0.4]), np.array([0.3, 0.2, 0.5])
    lines = [(np.exp(log), tuple(np.exp([log - Z * e, log + Z * e]))) for log, e in zip(logs, errors, strict=True)]
    ours, theirs = heterogeneity(STATISTICS["hr"].scale, [*lines, (None, None)]), combine_effects(logs, errors**2)
    expected = (theirs.q, theirs.i2, theirs.test_homogeneity().pvalue, np.exp(theirs.mean_effect_fe), 3)
    assert (ours.q, ours.i_squared, ours.p, ours.value, ours.groups) == pytest.approx(expected)
    assert heterogeneity(STATISTICS["hr"].scale, lines[:1]) is None


def test_benjamini_and_hochbergs_adjustment_is_scipys():
    p = np.random.default_rng(0).random(30).round(2) ** 3
    assert benjamini_hochberg(np.r_[np.nan, p])[1:] == pytest.approx(stats.false_discovery_control(p))
