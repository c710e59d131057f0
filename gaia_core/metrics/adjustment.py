"""A score's effect in one model with a study's covariates."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.errors import Undefined
from gaia_core.metrics.intervals import normal_p
from gaia_core.metrics.models import MODELS, Model
from gaia_core.metrics.ratios import RATIO, Ratio, per_standard_deviation
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Ends, Scale
from gaia_core.metrics.statistic import Statistic
from gaia_core.metrics.weighted import Array
from gaia_core.text import phrases

MOST_TERMS = 200
COPIED = 0.999  # the share of a score's variance from which covariates are said to copy it


@dataclass(frozen=True)
class Adjusted:
    """The ratio per standard deviation, with Wald's interval and the likelihood ratio's p, on the `n` patients who
    have every covariate. A figure that compares arms has its own term adjusted, and a continuous outcome has a slope.
    """

    value: float
    interval: Ends
    p: float
    n: int
    covariates: tuple[str, ...]
    sentence: str


def adjusted(statistic: Statistic, data: ClaimRows) -> Adjusted:
    """Raises `Undefined` with the reason if the model cannot be fitted."""
    model, cells = MODELS[data.outcome], data.rows[list(data.covariates.values())]
    if not len(complete := np.flatnonzero((cells.notna() & cells.ne("")).all(axis=1))):
        raise Undefined("No patient has every covariate.")
    if isinstance(statistic, Ratio) and statistic.compares_arms:
        name, terms = statistic.name, np.column_stack(statistic.terms(data))
    else:
        name = f"the {model.effect} per SD of {data.owner}"
        terms = per_standard_deviation(data.rows[data.typed].to_numpy(float))[:, None]
    data, terms = data.take(complete), terms[complete]  # the SD stays that of all patients, as in the plain ratio
    enters = _informative(model, data)
    observed = tuple(column[enters] for column in data.columns[1:])
    model.require_enough(observed, 1)
    names = {column: data.phrase(name) for name, column in data.covariates.items()}
    covariates = {name: _columns(data.rows.loc[enters, column], name) for column, name in names.items()}
    design = _independent(np.hstack([terms[enters, 1:], *covariates.values()]))
    _require_new(terms[enters, 0], covariates, design)
    model.require_enough(observed, 1 + design.shape[1])
    term, with_score = model.first_term(np.c_[terms[enters, 0], design], *observed)
    p = normal_p(math.sqrt(2 * max(0, with_score - model.first_term(design, *observed)[1])))

    scale, shown = (RATIO, np.exp) if model.is_of_ratios else (Scale(can_be_tiny=True), np.asarray)
    value, low, high = map(float, shown([term.coefficient, *term.ends]))
    sentence = (
        f"Adjusted for {phrases.listing(covariates, 12)}, {name} is {scale.text(value)} "
        f"(95%: {scale.span((low, high))}; likelihood-ratio p = {phrases.precise(p)}), on "
        f"{phrases.count(len(data.rows), data.noun)}."
    )
    return Adjusted(value, (low, high), p, len(data.rows), tuple(data.covariates), sentence)


def _informative(model: Model, data: ClaimRows) -> np.ndarray:
    """Which patients are in no category that lacks events, or has one response only.

    Such a category's own coefficient is infinite, and in that limit its patients have no bearing on the other terms.
    """
    enters, cells = np.ones(len(data.rows), bool), data.rows[list(data.covariates.values())]
    categorical = [column for _, column in cells.items() if column.dtype != float or column.nunique() == 2]
    while model.is_of_ratios:
        before = enters.sum()
        for column in categorical:
            for members in column.groupby(column).indices.values():
                observed = tuple(values[members[enters[members]]] for values in data.columns[1:])
                enters[members] &= data.outcome.scarcest(*observed)[0] > 0
        if enters.sum() == before:
            break
    if not enters.any() and data.outcome.scarcest(*data.columns[1:])[0]:
        raise Undefined("The covariates alone separate the outcomes perfectly.")
    return enters


def _columns(values: pd.Series, name: str) -> Array:
    """A covariate's columns in the model. Text has one for each category but the first."""
    if values.dtype == float:
        return values.to_numpy()[:, None]
    if (categories := values.nunique()) > MOST_TERMS:
        raise Undefined(f"{name} has {categories:,} categories, and a model takes at most {MOST_TERMS}.")
    return pd.get_dummies(values, drop_first=True, dtype=float).to_numpy(float)


def _independent(design: Array) -> Array:
    """Centred columns that span the same models. A covariate that is flat, or repeats others, adds none."""
    design = design[:, np.ptp(design, axis=0) > 0]
    if not design.shape[1]:
        raise Undefined("No covariate varies among these patients.")
    directions, sizes, _ = np.linalg.svd((design - design.mean(axis=0)) / design.std(axis=0), full_matrices=False)
    return directions[:, sizes > 1e-7 * sizes[0]]


def _is_copied(score: Array, columns: Array) -> bool:
    centred, columns = score - score.mean(), columns - columns.mean(axis=0)
    left = centred - columns @ np.linalg.lstsq(columns, centred)[0]
    return bool(left @ left < (1 - COPIED) * (centred @ centred))


def _require_new(score: Array, covariates: dict[str, Array], design: Array) -> None:
    if _is_copied(score, design):
        copies = [name for name, columns in covariates.items() if _is_copied(score, columns)]
        subject = f"{copies[0]} copies" if copies else "Together the covariates copy"
        raise Undefined(f"{subject} the score, so the model cannot tell their effects apart.")
