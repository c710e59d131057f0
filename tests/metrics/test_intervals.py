"""Intervals with few events, and the closed forms that stand in for resampling with many."""

import json
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu, rankdata

from gaia_core import rank, stress, study, verify
from gaia_core.metrics import resample
from gaia_core.metrics.pairs import count_pairs
from gaia_core.metrics.statistic import MANY_ROWS


def simulated(n, seed=0):
    rng = np.random.default_rng(seed)
    benefit = rng.normal(size=n)
    rows = pd.DataFrame({"a": benefit + rng.normal(size=n), "b": (benefit + 2 * rng.normal(size=n)).round(1)})
    rows = rows.assign(y=(benefit + rng.normal(size=n) > 0.5).astype(int), size=benefit)
    return rows.assign(t=rng.exponential(np.exp(benefit)).round(2) + 0.01, e=(rng.random(n) < 0.7).astype(int))


@pytest.mark.parametrize("case", ["one-event", "perfect-sixteen"])
def test_few_events_give_no_finding_and_no_interval_without_width(shared, cli, tmp_path, monkeypatch, case):
    monkeypatch.chdir(shutil.copytree(shared / "cases" / case, tmp_path / case))
    making, ranking = (shlex.split(line)[2:] for line in (tmp_path / case / "CASE.txt").read_text().splitlines()[:2])
    assert cli(*making).code == 0
    best, *others = json.loads(cli(*ranking, "--json").out)["scores"]
    assert best["value"] == 1
    if case == "one-event":
        assert [(row["interval"], row["p"]) for row in (best, *others)] == [(None, None)] * 2
    else:
        assert 0.5 < best["interval"][0] < 0.8 and best["interval"][1] == pytest.approx(1)


def test_noise_with_two_responders_is_never_told_apart():
    rows = simulated(40).assign(y=[1, 1] + [0] * 38)
    tests = stress(study(rows, scores=["a", "b"], outcome="y", name="s"), "s.a.average_precision")
    assert (tests.interval, tests.verdict.beats_baselines) == (None, "not_shown")
    assert "needs at least" in tests.answers["interval"].brief


@pytest.mark.parametrize("n", [MANY_ROWS - 1, MANY_ROWS])
@pytest.mark.parametrize("id", ["c_index", "average_precision", "pearson", "spearman", "mae"])
def test_both_sides_of_the_switch_agree_with_the_bootstrap(n, id):
    outcome = {"c_index": {"time": "t", "event": "e"}, "average_precision": {"outcome": "y"}}.get(
        id, {"outcome": "size"}
    )
    release = study(simulated(n), scores=["a", "b"], name="s", **outcome)
    first, second = (verify(release)[f"s.{score}.{id}"] for score in "ab")
    draws, other_draws = (claim.statistic.draws(claim.data) for claim in (first, second))
    interval = first.statistic.interval(first.data)
    assert ("bootstrap" in interval.method) == (n < MANY_ROWS)
    assert interval.ends == pytest.approx(resample.percentile_interval(draws), abs=0.3 * draws.std())
    (paired,) = (row for row in rank(release, statistic=id).scores if row.score == "b")
    expected = resample.percentile_interval(other_draws - draws)
    assert paired.difference_interval == pytest.approx(expected, abs=0.3 * np.std(other_draws - draws))


def test_many_patients_get_delongs_difference_and_a_normal_null():
    rows = simulated(2000)
    release = study(rows, scores=["a", "b"], outcome="y", name="s")
    yes, no = (rows.loc[rows["y"] == label, ["a", "b"]].to_numpy() for label in (1, 0))
    wins = (np.sign(yes[:, None] - no[None]) / 2) @ [1, -1]
    error = np.sqrt(wins.mean(1).var(ddof=1) / len(yes) + wins.mean(0).var(ddof=1) / len(no))
    (paired,) = stress(release, "s.a.auc").differences
    assert paired.method == "DeLong's method"
    assert paired.interval == pytest.approx(wins.mean() + 1.959964 * error * np.array([-1, 1]), abs=1e-4)
    weak = rows.assign(a=np.random.default_rng(1).normal(size=len(rows)) + 0.08 * rows["y"])
    (null,) = stress(study(weak, scores="a", outcome="y", name="s"), "s.a.auc").nulls
    expected = mannwhitneyu(*(weak.loc[weak["y"] == label, "a"] for label in (1, 0)), alternative="greater").pvalue
    assert null.p == pytest.approx(expected, rel=0.01)


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(1, 5), st.booleans()), min_size=2, max_size=30))
def test_pairs_are_counted_as_a_loop_counts_them(rows):
    scores, times, events = np.array(rows, float).T
    outlives = (events == 1) & ((times[:, None] > times) | ((times[:, None] == times) & (events[:, None] == 0)))
    lead = outlives * np.sign(scores[:, None] - scores)
    counted = count_pairs(scores, times, events)
    assert counted.comparable.tolist() == (outlives.sum(0) + outlives.sum(1)).tolist()
    assert counted.lead.tolist() == (lead.sum(0) + lead.sum(1)).tolist()


def test_a_sum_of_its_rivals_ranks_adds_nothing(few_draws):
    rows = simulated(200)
    rows["both"] = rankdata(rows["a"]) + rankdata(rows["b"])
    tests = stress(study(rows, scores=["both", "a", "b"], outcome="y", name="s"), "s.both.auc")
    assert tests.held_fixed_together.is_copy
    assert tests.answers["adds"].brief.startswith("It adds nothing")
    few = stress(study(rows.head(24), scores=["both", "a", "b"], outcome="y", name="s"), "s.both.auc")
    assert few.held_fixed_together is None and "not tested" in few.answers["adds"].brief


def test_a_probability_that_runs_high_is_told_so(few_draws):
    rows = simulated(300)
    rows["p"] = 1 / (1 + np.exp(-rows["a"] - 1.5))
    tests = stress(study(rows, scores="p", probabilities="p", outcome="y", name="s"), "s.p.brier")
    assert tests.nulls == [] and "high" in tests.answers["chance"].brief
    assert tests.verdict.beats_chance != "yes"


@pytest.mark.parametrize("id", ["auc", "c_index"])
def test_leaving_out_a_patient_takes_only_their_pairs(id):
    claim = verify(study(simulated(40), scores="b", outcome="y", time="t", event="e", name="s"))[f"s.b.{id}"]
    everyone = np.arange(40)
    looped = [claim.statistic.value(claim.data.take(np.delete(everyone, row))) for row in everyone]
    assert claim.statistic.left_out(claim.data, everyone, everyone) == pytest.approx(looped)
