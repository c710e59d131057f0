"""Who gains from the treatment: its effect on each side of a score's threshold, and whether the two differ."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Ledger
from gaia_core.metrics.declared import statistics_of
from gaia_core.metrics.intervals import wilson
from gaia_core.metrics.models import MODELS
from gaia_core.metrics.outcomes import RESPONSE, SURVIVAL, Outcome
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scores import call_text
from gaia_core.release.study import Study
from gaia_core.studies.curves import Curves
from gaia_core.studies.estimates import Estimate, estimate_on
from gaia_core.studies.ids import Estimand
from gaia_core.studies.patients import Mask
from gaia_core.studies.subgroups import claim_of
from gaia_core.studies.survival import Survival, moments_of, survival_of
from gaia_core.text import phrases

EXPLORATORY = (
    "Exploratory: every threshold is tried on the same patients, so the best of them flatters the score. The "
    "intervals do not allow for that."
)
_TREATMENT = {  # the statistic of the patients who meet the threshold, and that of the rest
    SURVIVAL: {True: "treatment_hr_high", False: "treatment_hr_low"},
    RESPONSE: {True: "treatment_or_high", False: "treatment_or_low"},
}
_SHARES = np.linspace(0.1, 0.9, 17)  # of the patients, below each threshold that is tried


@dataclass(frozen=True, eq=False)
class Side:
    """The patients on one side of a threshold. By arm they have `survival` curves, or else response `rates`."""

    name: str
    effect: Estimate  # of the treated arm against the control arm
    survival: Survival | None = None
    rates: pd.DataFrame | None = None  # a row an `arm`: `n`, `responders`, `rate`, and its interval `low` to `high`


@dataclass(frozen=True, eq=False)
class Benefit:
    """The patients who meet a threshold and then the rest, and the `interaction` that sets one against the other."""

    sides: tuple[Side, ...]
    interaction: Estimate

    def frame(self) -> pd.DataFrame:
        """The rows behind the picture of each `side`."""
        frames = {
            side.name: side.survival.frame() if side.survival else side.rates for side in self.sides if side.effect.n
        }
        return pd.concat(frames, names=["side", "row"]).reset_index("side").reset_index(drop=True)


def interaction_of(study: Study, outcome: Outcome) -> str:
    """The id of the interaction on one type of outcome."""
    return next(id for id, item in statistics_of(study).items() if item.is_interaction and item.outcome is outcome)


def benefit_of(curves: Curves, outcome: Outcome, threshold: float) -> Benefit:
    """The treatment's effect on each side of any threshold."""
    interaction, sides = interaction_of(curves.study, outcome), []
    moments = moments_of(curves.rows(interaction, threshold).columns[1], 6)
    for is_met, statistic in _TREATMENT[outcome].items():
        name, data = call_text(curves.at(threshold), is_met=is_met), curves.rows(statistic, threshold)
        effect = curves.estimate(statistic, threshold)
        arms = {data.arms[code]: data.treated == code for code in (1, 0)}
        if outcome is SURVIVAL:
            sides.append(Side(name, effect, survival=survival_of(curves, name, data, arms, effect, moments)))
        else:
            sides.append(Side(name, effect, rates=_rates(data, arms)))
    return Benefit(tuple(sides), curves.estimate(interaction, threshold))


def _rates(data: ClaimRows, arms: dict[str, Mask]) -> pd.DataFrame:
    counts = [
        (arm, members.sum(), int(data.columns[1][members].sum())) for arm, members in arms.items() if members.any()
    ]
    rates = pd.DataFrame(counts, columns=["arm", "n", "responders"])
    rates["rate"] = rates["responders"] / rates["n"]
    rates["low"], rates["high"] = wilson(rates["rate"], rates["n"])
    return rates


def sentences(ledger: Ledger, estimand: Estimand) -> list[str]:
    """Whether the score marks the patients who gain more, and the figures that say so."""
    study, score, outcome = estimand.study, estimand.score, estimand.definition.outcome
    claim = claim_of(ledger, replace(estimand, statistic=interaction_of(study, outcome)))
    interaction = estimate_on(claim.statistic, claim.data)
    if score.threshold is None:
        marker, unit = f"A {'lower' if score.lower_is_better else 'higher'} {score.label}", " per SD"
    else:
        marker, unit = call_text(score), ""
    if not interaction.interval:
        return [f"Whether {score.label} marks who gains from {study.treated} cannot be tested. {interaction.remark}"]
    merits = [interaction.statistic.scale.merit(end) for end in interaction.interval]
    finding = "is not shown to mark patients who gain more"
    if min(merits) > 0 or max(merits) < 0:
        finding = f"marks patients who gain {'more' if min(merits) > 0 else 'less'}"
    answer = f"{marker} {finding} from {study.treated}: {claim.statistic.name}{unit} is {interaction.text}."
    if score.threshold is None:
        return [answer]
    high, low = (claim_of(ledger, replace(estimand, statistic=id)) for id in _TREATMENT[outcome].values())
    return [
        answer,
        f"Against {study.control}, its {MODELS[outcome].effect} is {high.value_text} in the {high.n_text} with "
        f"{marker}, and {low.value_text} in the other {low.n:,}.",
    ]


def across_thresholds(curves: Curves, outcome: Outcome) -> pd.DataFrame:
    """The treatment's effect on each side of thresholds from the 10th to the 90th percentile, and of the study's.

    A row has the `threshold`, whether it `is_declared`, whether these patients `meet` it, their `n`, and the effect's
    `value` with its interval from `low` to `high`.
    """
    declared = {score.threshold for score in curves.study.scores if score.column == curves.score.column}
    tried = np.quantile(curves.values, _SHARES, method="nearest").tolist()
    rows = []
    for threshold in sorted({*tried, *(threshold for threshold in declared if threshold is not None)}):
        for is_met, statistic in _TREATMENT[outcome].items():
            effect = curves.estimate(statistic, threshold)
            if effect.interval:
                rows.append((threshold, threshold in declared, is_met, effect.n, effect.value, *effect.interval))
    return pd.DataFrame(rows, columns=["threshold", "is_declared", "meet", "n", "value", "low", "high"])


def effect_title(study: Study, outcome: Outcome) -> str:
    """For example "Hazard ratio, Atezolizumab against Docetaxel"."""
    return f"{phrases.capital(MODELS[outcome].effect)}, {study.treated} against {study.control}"
