"""Ways to compare models that need no mean of different metrics: Elo, mean rank, and letters for groups."""

import math
from collections.abc import Sequence
from itertools import combinations
from string import ascii_uppercase

import numpy as np
import pandas as pd

PENALTY = 0.05  # keeps the rating of a model that never loses finite
START = 1000
_DIGITS = 12  # scores that agree to this many decimals are tied


def wins(repeats: Sequence[Sequence[float]]) -> np.ndarray:
    """On one task, the share of repeats in which the row's model beats the column's, with a tie as a half.

    `repeats` has each model's scores. A model with fewer than the most plays its mean in every repeat.

    >>> wins([(0.6, 0.8), (0.7,)]).tolist()
    [[0.0, 0.5], [0.5, 0.0]]
    """
    most = max(map(len, repeats))
    played = np.array([scores if len(scores) == most else [np.mean(scores)] * most for scores in repeats]).round(
        _DIGITS
    )
    shares = (np.sign(played[:, None] - played[None, :]).mean(axis=2) + 1) / 2
    np.fill_diagonal(shares, 0)
    return shares


def elo(won: np.ndarray, anchor: int | None) -> np.ndarray:
    """Bradley–Terry ratings, 1000 + 400 θ / ln 10, from `wins` summed over tasks.

    θ minimises Σᵢⱼ wonᵢⱼ · log(1 + exp(θⱼ − θᵢ)) + 0.05 Σ θ², with the `anchor` held at 0. Without an anchor the last
    model is held at 0, and θ is then centred.

    >>> elo(np.array([[0, 3], [1, 0]]), anchor=1).round().tolist()
    [1169.0, 1000.0]
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    free = np.arange(len(won)) != (len(won) - 1 if anchor is None else anchor)

    def whole(part: np.ndarray) -> np.ndarray:
        strengths = np.zeros(len(won))
        strengths[free] = part
        return strengths

    def loss_and_slope(part: np.ndarray) -> tuple[float, np.ndarray]:
        strengths = whole(part)
        behind = strengths[None, :] - strengths[:, None]
        loss = (won * np.logaddexp(0, behind)).sum() + PENALTY * part @ part
        surprise = won * expit(behind)
        return loss, (surprise.sum(axis=0) - surprise.sum(axis=1))[free] + 2 * PENALTY * part

    strengths = np.zeros(len(won))
    if free.any():
        options = {"ftol": 0, "gtol": 1e-9}
        strengths = whole(minimize(loss_and_slope, strengths[free], jac=True, method="L-BFGS-B", options=options).x)
    if anchor is None:
        strengths -= strengths.mean()
    return (START + 400 * strengths / math.log(10)).round(4)  # so that equal records give equal ratings


def mean_ranks(scores: np.ndarray) -> np.ndarray:
    """Each model's place on a task, with ties averaged, as a mean over tasks. `scores` is (model, task).

    >>> mean_ranks(np.array([[0.9, 0.6], [0.7, 0.6]])).tolist()
    [1.25, 1.75]
    """
    return pd.DataFrame(scores.round(_DIGITS)).rank(ascending=False).mean(axis=1).to_numpy()


def group_letters(same: np.ndarray) -> list[tuple[str, ...]]:
    """Letters such that two models share one exactly when they cannot be told apart. Models come best first.

    Being alike is not transitive, so a model may be in several groups. Each alike pair that shares no group yet
    starts one, which then takes in every model that is alike to all its members.

    >>> group_letters(np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]], bool))
    [('A',), ('A', 'B'), ('B',)]
    """
    n = len(same)
    covered = np.zeros((n, n), bool)
    groups = []
    for pair in (*combinations(range(n), 2), *((model, model) for model in range(n))):
        if same[pair] and not covered[pair]:
            members, fits = set(pair), same[pair[0]] & same[pair[1]]
            for model in range(n):
                if fits[model]:
                    members.add(model)
                    fits = fits & same[model]
            groups.append(sorted(members))
            covered[np.ix_(groups[-1], groups[-1])] = True
    named = [(f"{ascii_uppercase[i % 26]}{i // 26 or ''}", group) for i, group in enumerate(sorted(groups))]
    return [tuple(letter for letter, group in named if model in group) for model in range(n)]
