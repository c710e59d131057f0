"""Elo as the manual defines it, game by game and with no gradient."""

from itertools import combinations

import numpy as np
from scipy.optimize import minimize


def plain_elo(tasks, anchor):
    """`tasks` has, for each task, each model's scores by repeat."""
    models, games = len(tasks[0]), []
    for task in tasks:
        repeats = max(map(len, task))
        for (i, j), repeat in ((pair, r) for pair in combinations(range(models), 2) for r in range(repeats)):
            a, b = (own[repeat] if len(own) == repeats else np.mean(own) for own in (task[i], task[j]))
            games.append((i, j, 1 if a > b else 0.5 if a == b else 0, 1 / repeats))
    i, j, outcome, weight = map(np.array, zip(*games, strict=True))
    fixed = models - 1 if anchor is None else anchor

    def loss(free):
        theta = np.insert(free, fixed, 0)
        delta = theta[i] - theta[j]
        return weight @ (np.log1p(np.exp(delta)) - outcome * delta) + 0.05 * theta @ theta

    theta = np.insert(minimize(loss, np.zeros(models - 1), method="Powell", tol=1e-13).x, fixed, 0)
    return 1000 + 400 * (theta - (theta.mean() if anchor is None else 0)) / np.log(10)
