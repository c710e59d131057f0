"""Hazard and odds ratios: of a score, of the treatment on each side of its threshold, and of their interaction.

A ratio is of the score as it was typed. That a lower score is better changes only which side of 1 is expected.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from gaia_core.errors import Undefined
from gaia_core.metrics.models import COX, LOGISTIC, MODELS, Fitted, Model, Term
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Scale
from gaia_core.metrics.scores import AS_GIVEN, CALLS, CALLS_OR_AS_GIVEN, call_text
from gaia_core.metrics.statistic import Statistic
from gaia_core.metrics.weighted import Array, any_row
from gaia_core.release.study import Score, Study
from gaia_core.text import phrases

PLAINLY = 0.01  # the p below which hazards are said not to be proportional
RATIO = Scale("ratio", chance=1.0, can_be_tiny=True)


def per_standard_deviation(values: Array) -> Array:
    """The values over their standard deviation, with n − 1. Raises `Undefined` if they are all the same."""
    _require_spread(values)
    return values / values.std(ddof=1)


def _require_spread(values: Array) -> None:
    any_row(values)
    if np.ptp(values) == 0:
        raise Undefined("Every patient has the same score.")


def _require_both_sides(calls: Array) -> None:
    any_row(calls)
    if np.ptp(calls) == 0:
        raise Undefined(f"{'Every' if calls[0] else 'No'} patient meets the threshold.")


def _require_both_arms(data: ClaimRows, among: Array | None = None, side: str = "") -> None:
    treated = data.treated if among is None else data.treated[among == 1]
    for code, name in enumerate(data.arms):
        if not np.any(treated == code):
            raise Undefined(f"No patient{side and f' with {side}'} is in the {name} arm.")


def _side(data: ClaimRows, *, is_high: bool) -> str:
    return call_text(data.score, is_met=is_high) if data.score else f"{data.owner} {'high' if is_high else 'low'}"


class Ratio(Fitted):
    """For one unit of the score, or for meeting its threshold."""

    @property
    def model(self) -> Model:
        return MODELS[self.outcome]

    def of(self, data: ClaimRows) -> Statistic:
        is_turned = data.score is not None and data.score.lower_is_better and not self.form.calls(data.score)
        is_lower = (self.model.better == "lower") != is_turned
        return replace(super().of(data), scale=replace(self.scale, better="lower" if is_lower else "higher"))

    def terms(self, data: ClaimRows) -> list[Array]:
        """The columns of its model, of which the first is the one that it reports."""
        x = data.columns[0]
        (_require_both_sides if self.form.is_call else _require_spread)(x)
        return [x]

    def fit(self, data: ClaimRows) -> Term:
        terms, observed = self.terms(data), data.columns[1:]
        if len(terms) == 1:
            return self.model.term(terms[0], *observed)
        self.model.require_enough(observed, len(terms))
        return self.model.first_term(np.column_stack(terms), *observed)[0]

    def drift_p(self, data: ClaimRows) -> float:
        """The p of the test of proportional hazards. An odds ratio has none: NaN."""
        return self.term(data).drift_p

    def caution(self, data: ClaimRows) -> str:
        with suppress(Undefined):
            if (p := self.drift_p(data)) < PLAINLY:
                whose = "The arms' hazards" if self.compares_arms else "The hazards"
                return (
                    f"{whose} are not proportional (Schoenfeld residuals, p = {phrases.precise(p)}), so this ratio is "
                    "an average over the follow-up."
                )
        return ""


class _PerUnit(Ratio):
    @property
    def ranked_as(self) -> str:
        return f"{self.id}_per_sd"


class _PerStandardDeviation(Ratio):
    def terms(self, data: ClaimRows) -> list[Array]:
        return [per_standard_deviation(data.columns[0])]


class _OfArms(Ratio):
    compares_arms = True

    def lacks(self, study: Study, score: Score) -> str:
        return super().lacks(study, score) or ("" if study.arm else "a treatment arm")

    def select(self, data: ClaimRows) -> ClaimRows:
        lacks_arm = data.rows[data.arm].isna()
        return data.drop({f"In neither the {' nor the '.join(data.arms)} arm.": lacks_arm}) if lacks_arm.any() else data


@dataclass(frozen=True, kw_only=True)
class _Treatment(_OfArms):
    is_high: bool

    def select(self, data: ClaimRows) -> ClaimRows:
        data = super().select(data)
        is_beyond = data.rows[data.x] != self.is_high
        return data.drop({f"{_side(data, is_high=not self.is_high)}.": is_beyond}) if is_beyond.any() else data

    def terms(self, data: ClaimRows) -> list[Array]:
        _require_both_arms(data, side=_side(data, is_high=self.is_high))
        return [data.treated]


class _Interaction(_OfArms):
    is_interaction = True

    def terms(self, data: ClaimRows) -> list[Array]:
        x = data.columns[0]
        _require_both_arms(data)
        if data.score and self.form.calls(data.score):
            _require_both_sides(x)
            _require_both_arms(data, x, _side(data, is_high=True))
            _require_both_arms(data, 1 - x, _side(data, is_high=False))
        else:
            x = per_standard_deviation(x - x.mean())
        return [x * data.treated, x, data.treated]

    def drift_p(self, data: ClaimRows) -> float:
        """Of the treatment alone, on all the patients."""
        self.term(data)
        data = self.select(data)
        return self.model.term(data.treated, *data.columns[1:]).drift_p


def _interaction(id: str, model: Model) -> Statistic:
    formula = (
        f"The treatment-by-score term of a {model.name} model of {{outcome}}: by what factor the treatment's "
        f"{model.effect} changes across the threshold of {{score}}, or with no threshold for one standard deviation."
    )
    name = f"the interaction {model.effect}"
    return _Interaction(f"interaction_{id}", name, formula, model.outcome, RATIO, CALLS_OR_AS_GIVEN, "headline")


def _family(id: str, model: Model) -> Iterator[Statistic]:
    effect, outcome = model.effect, model.outcome
    start = f"The {effect} of a {model.name} model of {{outcome}}"
    formula = f"{start}, for one standard deviation more of {{score}}."
    yield _PerStandardDeviation(f"{id}_per_sd", f"the {effect} per SD", formula, outcome, RATIO, AS_GIVEN)
    formula = f"{start}, for one unit more of {{score}}."
    yield _PerUnit(id, f"the {effect} per unit", formula, outcome, RATIO, AS_GIVEN, "other")
    formula = f"{start}, for the patients with {{call}} against the rest."
    yield Ratio(f"{id}_high", f"the {effect} at the threshold", formula, outcome, RATIO, CALLS)
    for side, who in (("high", "with"), ("low", "without")):
        name = f"the treatment {effect} in the {side} group"
        formula = f"{start}, for the treated arm against the control arm, in the patients {who} {{call}}."
        yield _Treatment(f"treatment_{id}_{side}", name, formula, outcome, RATIO, CALLS, is_high=side == "high")


INTERACTIONS = (_interaction("hr", COX), _interaction("or", LOGISTIC))
STATISTICS = (*_family("hr", COX), *_family("or", LOGISTIC))
