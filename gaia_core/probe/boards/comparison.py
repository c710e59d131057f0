"""Paired comparisons of models, from their scores on the same resamples of patients."""

from dataclasses import dataclass
from itertools import combinations
from string import ascii_uppercase

import numpy as np

from gaia_core.text import phrases

LEVEL = 0.95


@dataclass(frozen=True)
class Difference:
    """One score less another, with the central 95% of that difference over the resamples."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        value, low, high = (phrases.number(part, sign=True) for part in (self.value, self.low, self.high))
        return f"{value} ({low} to {high})"


def intervals(differences: np.ndarray) -> np.ndarray:
    """Percentile bounds as (low or high, row). Resamples without a score, which are the same for all, are left out."""
    defined = differences[:, ~np.isnan(differences).any(axis=0)]
    if not defined.size:
        return np.full((2, len(differences)), np.nan)
    return np.quantile(defined, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=1)


def from_reference(scores: np.ndarray, resampled: np.ndarray, reference: int) -> list[Difference | None]:
    """Each model less the reference, which itself gets None. `resampled` is (model, resample)."""
    bounds = intervals(resampled - resampled[reference]).T.tolist()
    return [
        None if model == reference else Difference(float(scores[model] - scores[reference]), *bounds[model])
        for model in range(len(scores))
    ]


def alike(resampled: np.ndarray) -> np.ndarray:
    """For each pair of models, whether the interval of their difference holds 0."""
    bounds = np.array([intervals(resampled - row) for row in resampled]).reshape(len(resampled), 2, len(resampled))
    return ~((bounds[:, 0] > 0) | (bounds[:, 1] < 0))


def group_letters(same: np.ndarray) -> list[tuple[str, ...]]:
    """Letters such that two models share one exactly when they cannot be told apart. Models come best first.

    Being alike is not transitive, so a model may be in several groups. Each alike pair that shares no group yet
    starts one, which then takes in every model that is alike to all its members.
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
