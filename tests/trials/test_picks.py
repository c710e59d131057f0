import json
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaia_core import verify
from gaia_core.trials.picks import picks
from gaia_core.trials.rows import orr_rows
from tests.support import release_of


def picks_of(rows):
    table = pd.DataFrame(rows, columns=["drug", "disease", "observed_orr_pct", "predicted_orr_pct"])
    release = release_of(cohort_orr=table.assign(target_id=[f"SIM-{n}" for n in table.index]))
    return picks(orr_rows(release, "predicted_orr_pct"))


def test_gaia_the_prior_and_the_diseases_mean(published):
    result = picks(verify(published)["cohort.pearson"].data)
    prior, _, mean = result.baselines
    counts = [(p.groups, p.best_picked, p.pairs_ordered, p.pairs) for p in (result.model, prior.picker, mean.picker)]
    assert counts == [(11, 9, 21, 29), (11, 4, 14.5, 29), (11, 6, 20, 29)]
    assert result.model.chance == pytest.approx(4.08, abs=0.005)
    assert result.model.interval == pytest.approx(tuple(stats.binomtest(9, 11).proportion_ci(method="wilson")))
    assert prior.p == pytest.approx(stats.binomtest(prior.wins, prior.wins + prior.losses).pvalue)
    assert "from 52% to 95%" in result.caution and "not shown to beat the historical prior" in result.caution
    chances = result.model.drugs["chance"].to_numpy()
    outcomes = np.array([hits for hits in product([0, 1], repeat=11) if sum(hits) >= 9])
    assert result.model.p == pytest.approx(np.where(outcomes, chances, 1 - chances).prod(axis=1).sum())


@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from([5, 20, 40]), st.sampled_from([10, 30, 50])), min_size=1, max_size=4),
        min_size=1,
        max_size=4,
    )
)
def test_the_counts_are_those_of_a_plain_loop(drugs):
    result = picks_of([(f"d{n}", f"c{k}", *values) for n, drug in enumerate(drugs) for k, values in enumerate(drug)])
    drugs = [drug for drug in drugs if len({observed for observed, _ in drug}) > 1]
    if not drugs:
        assert result is None
        return
    picked = [[seen == max(drug)[0] for seen, said in drug if said == max(b for _, b in drug)] for drug in drugs]
    pairs = [np.sign((a[0] - b[0]) * (a[1] - b[1])) for drug in drugs for a, b in combinations(drug, 2) if a[0] != b[0]]
    model = result.model
    assert (model.groups, model.pairs, model.pairs_ordered) == (len(drugs), len(pairs), (sum(pairs) + len(pairs)) / 2)
    assert model.best_picked == pytest.approx(sum(map(np.mean, picked)))


def test_two_targets_of_one_drug_in_one_disease_are_no_choice():
    assert picks_of([("d", "c", 10, 10), ("d", "c", 30, 30)]) is None
    assert picks_of([("d", "c", 10, 10), ("d", "c", 30, 30), ("d", "e", 25, 25)]).model.record()["pairs"] == 1


def test_the_stress_test_gives_them_as_json(mirror, cli, few_draws):
    printed = json.loads(cli("stress", "cohort.pearson", "--json").out)["picks"]
    assert [printed[key] for key in ("groups", "best_picked", "pairs_ordered", "pairs")] == [11, 9, 21, 29]
