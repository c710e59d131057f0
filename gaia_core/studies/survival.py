"""Kaplan–Meier curves of two groups of patients, with their numbers at risk, medians and hazard ratio."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.metrics import curves as metrics
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scores import call_text
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.studies.curves import Curves, round_step
from gaia_core.studies.estimates import Estimate
from gaia_core.studies.ids import column_title
from gaia_core.studies.patients import Mask
from gaia_core.studies.reading import number_text
from gaia_core.text import phrases

HEADERS = ("Patients", "n", "Events", "Median (95%)")


@dataclass(frozen=True, eq=False)
class SurvivalCurve:
    """One group's `steps`: `time`, `survival`, the 95% band from `low` to `high`, and how many are `censored`."""

    name: str
    short_name: str  # beside its numbers at risk
    is_reference: bool  # the group that the hazard ratio is taken against
    n: int
    events: int
    steps: pd.DataFrame
    at_risk: Codes

    @property
    def median_text(self) -> str:
        """For example "13.77 (11.66 to 15.7)"."""
        times = metrics.median_survival(self.steps), *metrics.median_survival_interval(self.steps)
        median, low, high = ("not reached" if time is None else number_text(time) for time in times)
        return median if times == (None, None, None) else f"{median} ({low} to {high})"


@dataclass(frozen=True, eq=False)
class Survival:
    """A curve for each group that has patients. They are counted at risk at the `moments`."""

    title: str
    time_title: str
    moments: Array
    curves: tuple[SurvivalCurve, ...]
    ratio: Estimate  # of the first group's hazard to the reference group's

    @property
    def sentence(self) -> str:
        """Each group's events and median, and anything that must be known of the hazard ratio."""
        groups = (
            f"{curve.name}: {phrases.count(curve.events, 'event')} in {phrases.count(curve.n, 'patient')}, median "
            f"{curve.median_text}."
            for curve in self.curves
        )
        return " ".join([*groups, self.ratio.remark]).strip()

    def table(self) -> list[list[str]]:
        """A row of text for each group, under `HEADERS`."""
        return [[curve.name, f"{curve.n:,}", f"{curve.events:,}", curve.median_text] for curve in self.curves]

    def frame(self) -> pd.DataFrame:
        """The steps of every curve, under the name of its `group`."""
        steps = pd.concat({curve.name: curve.steps for curve in self.curves}, names=["group", "step"])
        return steps.reset_index("group").reset_index(drop=True)


def moments_of(times: Array, steps: int) -> Array:
    """Round times from 0, in at most so many steps."""
    end = times.max(initial=0)
    return np.arange(0, end * 1.001, round_step(end, steps)) if end else np.zeros(1)


def survival_of(
    curves: Curves, title: str, data: ClaimRows, groups: Mapping[str, Mask], ratio: Estimate, moments: Array
) -> Survival:
    """The curves of two groups of these rows, of which the second is the reference."""
    _, times, events = data.columns
    each = tuple(
        SurvivalCurve(
            name,
            name.removeprefix(f"{data.owner} ") if len(name) > 14 else name,
            place > 0,
            int(members.sum()),
            int(events[members].sum()),
            metrics.kaplan_meier(times[members], events[members]),
            metrics.at_risk(times[members], moments),
        )
        for place, (name, members) in enumerate(groups.items())
        if members.any()
    )
    return Survival(title, column_title(curves.study, data.y), moments, each, ratio)


def by_threshold(curves: Curves, threshold: float) -> Survival:
    """The patients who meet a threshold, against the rest."""
    data, score = curves.rows("hr_high", threshold), curves.at(threshold)
    calls, times, _ = data.columns
    groups = {call_text(score, is_met=is_met): calls == is_met for is_met in (True, False)}
    return survival_of(
        curves, f"By {score.label}", data, groups, curves.estimate("hr_high", threshold), moments_of(times, 8)
    )
