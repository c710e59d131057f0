"""The forms in which a study's score enters a statistic."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gaia_core.metrics.weighted import Array
from gaia_core.release.study import Score


@dataclass(frozen=True, eq=False)
class ScoreForm:
    needs: str
    applies: Callable[[Score], bool]
    header: Callable[[Score], str]  # of the column that holds a score in this form
    values: Callable[[Score, Array], Array]  # from the values as they were typed
    is_call: bool = False

    def calls(self, score: Score) -> bool:
        """Whether this score enters as the calls that its threshold makes."""
        return self.is_call


class _CallsIfAny(ScoreForm):
    def calls(self, score: Score) -> bool:
        return score.threshold is not None


def call_text(score: Score, *, is_met: bool = True) -> str:
    """For example "TMB ≥ 10", or for the patients who do not meet that "TMB < 10"."""
    met, unmet = ("≤", ">") if score.lower_is_better else ("≥", "<")
    return f"{score.label} {met if is_met else unmet} {score.threshold or 0:.10g}".replace(" -", " −")


def _calls(score: Score, values: Array) -> Array:
    """1 where the score is at or beyond its threshold, and otherwise 0."""
    lead = score.sign * (values - (np.nan if score.threshold is None else score.threshold))
    return np.where(np.isnan(lead), np.nan, lead >= 0)


AS_GIVEN = ScoreForm("a score", lambda score: True, lambda score: score.column, lambda score, values: values)
ORIENTED = ScoreForm(
    "a score",
    lambda score: True,
    lambda score: f"{score.column} (negated)" if score.lower_is_better else score.column,
    lambda score, values: score.sign * values,
)
PROBABILITY = ScoreForm(
    "a score that is declared a probability",
    lambda score: score.probability,
    lambda score: f"1 − {score.column}" if score.lower_is_better else score.column,
    lambda score, values: 1 - values if score.lower_is_better else values,
)
CALLS = ScoreForm(
    "a score with a threshold", lambda score: score.threshold is not None, call_text, _calls, is_call=True
)


CALLS_OR_AS_GIVEN = _CallsIfAny(
    "a score",
    lambda score: True,
    lambda score: (CALLS if CALLS.applies(score) else AS_GIVEN).header(score),
    lambda score, values: (CALLS if CALLS.applies(score) else AS_GIVEN).values(score, values),
)
