"""Every statistic on rows of its outcome type, with each null held to a plain loop."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from gaia_core import verify
from gaia_core.audit.declaration import Declaration
from gaia_core.audit.ledger import judge
from gaia_core.audit.stress.record import record
from gaia_core.audit.stress.suite import Stress
from gaia_core.metrics import alignment, resample
from gaia_core.metrics.declared import STATISTICS
from gaia_core.metrics.nulls import Shuffle
from gaia_core.metrics.outcomes import CHANGES, MEASUREMENT, RESPONSE, RESULT, SURVIVAL
from gaia_core.metrics.rows import ClaimRows, Rival, VectorRows
from gaia_core.metrics.scores import CALLS, PROBABILITY
from gaia_core.trials.tables import COHORT

N = 14
RESAMPLED = [name for name, statistic in STATISTICS.items() if not statistic.is_fitted]
WITHOUT_INTERVAL = {"exact_p", "logrank_p", "best_step"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Vectors(VectorRows):
    predicted: np.ndarray
    measured: np.ndarray

    @property
    def changes(self):
        return self.predicted, self.measured

    @property
    def columns(self):
        return alignment.cosine(*self.changes), np.array([1.0, 2.0, 3.0])

    @property
    def values(self):
        return self.columns[0]


def rows_for(name):
    """Made-up rows with ties, a group column, and a rival that lacks a value."""
    rng = np.random.default_rng(3)
    truth = rng.normal(size=N)
    score = (truth + rng.normal(size=N)).round(0)
    frame = pd.DataFrame(
        {
            "id": [f"row {n}" for n in range(N)],
            "site": np.array(["north", "south", "west"] * 5, object)[:N],
            "score": score,
            "chance": 1 / (1 + np.exp(-score)),
            "call": (score > 0).astype(float),
            "amount": truth.round(1),
            "label": (truth > np.median(truth)).astype(float),
            "time": (6 + 2 * truth).round(0).clip(1),
            "event": (rng.random(N) < 0.8).astype(float),
        }
    )
    common = {"groups": ("site",), "strata": ("site",), "subgroups": ("site",)}
    outcome, form = STATISTICS[name].outcome, STATISTICS[name].form
    if outcome is CHANGES:
        predicted = rng.normal(size=(N, 3, 5))
        changes = {"predicted": predicted, "measured": predicted + 3 * rng.normal(size=predicted.shape)}
        return Vectors((COHORT,), "patient", outcome, frame, "", **changes)
    x = {CALLS: "call", PROBABILITY: "chance"}.get(form, "score")
    columns = {
        MEASUREMENT: (x, "amount"),
        RESPONSE: (x, "label"),
        SURVIVAL: (x, "time", "event"),
        RESULT: ("chance" if name == "median_share" else "call",),
    }[outcome]
    frame["rival"] = np.roll(frame[columns[0]], 1)
    frame.loc[0, "rival"] = np.nan
    return ClaimRows((COHORT,), "patient", outcome, frame, *columns, rivals=(Rival("rival", "the rival"),), **common)


def in_order(data, order):
    """The rows with their observed values dealt out anew."""
    if isinstance(data, Vectors):
        return replace(data, measured=data.measured[order])
    observed = {name: data.rows[name].to_numpy()[order] for name in (data.y, data.event) if name}
    return replace(data, rows=data.rows.assign(**observed))


def claim_of(release, name, data):
    return judge(release, Declaration("made.up", "cohort", "A title", "", name, "", ""), data)


@pytest.mark.parametrize("name", RESAMPLED)
def test_it_has_every_stress_test(example, name):
    tests = Stress(claim_of(example, name, rows_for(name)))
    if name in WITHOUT_INTERVAL:
        assert tests.interval is None
    else:
        assert tests.interval[0] <= tests.value <= tests.interval[1] > tests.interval[0]
    assert tests.leave_one_out[0] <= tests.leave_one_out[1]
    assert not {"nan", "None", "inf"} & set(" ".join(record(tests)["sentences"]).replace(".", " ").split())


@pytest.mark.parametrize("name", RESAMPLED)
def test_its_nulls_are_those_of_a_plain_loop(name):
    data, statistic = rows_for(name), STATISTICS[name]
    planned = list(statistic.nulls(data))
    assert bool(planned) == (len(data.columns) > 1 and not statistic.finding(data))
    for null in planned:
        assert null.real == null.statistic.value(data)
        assert null.statistic is statistic or statistic.is_derived
        if isinstance(null, Shuffle):
            orders = resample.shuffle(lambda orders: orders, null.strata, draws=25)
            assert not null.by or (data.rows[null.by].to_numpy()[orders] == data.rows[null.by].to_numpy()).all()
            assert (np.sort(orders) == np.arange(N)).all()
            looped = [null.statistic.value(in_order(data, order)) for order in orders]
            assert null.of_orders(orders) == pytest.approx(looped)
        else:
            scores, labels = data.columns
            wins = (scores[:, None] > scores) + 0.5 * (scores[:, None] == scores)
            picks = [np.isin(np.arange(N), picked) for picked in combinations(range(N), int(labels.sum()))]
            aucs = np.array([wins[picked][:, ~picked].mean() for picked in picks])
            assert null.p == pytest.approx(np.mean(aucs >= roc_auc_score(labels, scores) - 1e-12))


@pytest.mark.parametrize("name", RESAMPLED)
def test_counts_mean_repeated_rows(name):
    data, statistic = rows_for(name), STATISTICS[name]
    counts = np.array([2, 0, 1, 1, 3, 0, 1, 1, 0, 2, 1, 1, 0, 1])
    places = np.repeat(np.arange(N), counts)
    repeated = data.take(places)
    if isinstance(data, Vectors):
        repeated = replace(repeated, predicted=data.predicted[places], measured=data.measured[places])
    assert statistic.on(data)(counts[None].astype(float)) == pytest.approx([statistic.value(repeated)])


def test_an_rmse_claim_meets_its_own_null(published):
    data = verify(published)["cohort.mae"].data
    mae, rmse = (Stress(claim_of(published, name, data)).nulls[0].p for name in ("mae", "rmse"))
    assert (mae, round(rmse, 4)) == (pytest.approx(0.0001, abs=0.001), 0.0001)
    null = Stress(claim_of(published, "rmse", data)).nulls[0]
    x, y = data.columns
    assert np.mean(null.values**2) == pytest.approx(np.mean((x[:, None] - y) ** 2), rel=0.01)


def test_rows_of_another_kind_are_refused_by_name(example):
    with pytest.raises(TypeError, match="Pearson needs a continuous outcome, not a yes-or-no outcome"):
        claim_of(example, "pearson", verify(example)["crc.auc"].data)


@pytest.mark.parametrize("size", [3, 7, 8])
def test_an_interval_needs_eight_rows(example, size):
    tests = Stress(claim_of(example, "pearson", rows_for("pearson").take(np.arange(size))))
    assert (tests.interval is None) == (size < 8) == ("needs at least 8" in tests.estimate.sentence)
    assert all(item.interval is None for item in tests.differences)  # the rival lacks a row


def test_an_end_near_zero_shows_which_side_it_is_on():
    assert STATISTICS["auc"].span((0.0003, 0.009), sign=True) == "+0.0003 to +0.0090"
    assert STATISTICS["auc"].span((0, 0.009), sign=True) == "0.000 to +0.009"
