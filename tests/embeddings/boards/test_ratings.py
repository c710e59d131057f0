"""Elo against a plain minimiser of its definition, and mean rank against SciPy."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from gaia_core.embeddings.boards import ratings
from gaia_core.embeddings.boards.ratings import group_letters
from tests.embeddings.boards.elo import plain_elo


def drawn(seed, models):
    """Each task's repeats by model, with ties, and with a model that has one repeat where the others have more."""
    random = np.random.default_rng(seed)
    tasks = [(random.random((models, n)) + np.arange(models)[:, None] / 9).round(1).tolist() for n in (1, 3, 10)]
    tasks[2][0] = tasks[2][0][:1]
    return tasks


def elo(tasks, anchor):
    return ratings.elo(sum(map(ratings.wins, tasks)), anchor)


@pytest.mark.parametrize(("models", "anchor"), [(2, 0), (2, None), (5, 2), (5, None), (7, 6)])
def test_elo_is_the_minimum_of_its_definition(models, anchor):
    tasks = drawn(models, models)
    assert elo(tasks, anchor) == pytest.approx(plain_elo(tasks, anchor), abs=0.01)


def test_a_model_that_never_loses_has_a_finite_rating():
    strength = optimize.brentq(lambda theta: 0.1 * theta - 4 / (1 + np.exp(theta)), 0, 20)
    assert elo([[[0.9], [0.5]]] * 4, 1) == pytest.approx([1000 + 400 * strength / np.log(10), 1000], abs=0.001)
    assert elo([[[0.9]]], None).tolist() == elo([[[0.9]]], 0).tolist() == [1000]


@given(st.integers(0, 10_000), st.integers(2, 8))
def test_elo_counts_wins_and_neither_margins_nor_the_number_of_repeats(seed, models):
    tasks = [np.array(task) for task in drawn(seed, models)[:2]]
    assert elo([task**3 for task in tasks], 0) == pytest.approx(elo(tasks, 0), abs=0.001)
    assert elo([np.tile(task, 4) for task in tasks], 0) == pytest.approx(elo(tasks, 0), abs=0.001)
    assert elo(tasks, None).mean() == pytest.approx(1000, abs=0.001)
    for one, other in combinations(range(models), 2):
        assert ratings.wins(tasks[1])[one, other] + ratings.wins(tasks[1])[other, one] == pytest.approx(1)


def test_mean_rank_averages_ties_as_scipy_does():
    scores = np.random.default_rng(0).integers(0, 4, (6, 9)) / 4
    assert ratings.mean_ranks(scores) == pytest.approx(stats.rankdata(-scores, axis=0).mean(axis=1))


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_two_models_share_a_letter_exactly_when_alike(seed, n):
    same = np.triu(np.random.default_rng(seed).random((n, n)) < 0.5)
    same |= same.T | np.eye(n, dtype=bool)
    letters = group_letters(same)
    assert [[bool(set(a) & set(b)) for a in letters] for b in letters] == same.tolist()
    assert letters[0][0] == "A"
