"""Letters that show which models cannot be told apart."""

from itertools import combinations
from string import ascii_uppercase

import numpy as np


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
