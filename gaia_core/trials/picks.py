"""Given a drug, does a predictor pick the disease in which it works best?

A correlation over all targets is mostly about which drugs work. This asks only about the order within each drug.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gaia_core.metrics.intervals import wilson
from gaia_core.metrics.rows import ClaimRows
from gaia_core.text import phrases
from gaia_core.trials.rows import DISEASE_MEAN
from gaia_core.trials.tables import COHORT

METHOD = (
    "A predictor picks the disease to which it gives the drug's highest value. Tied picks share the credit, and a tied "
    "prediction orders half a pair. Pairs with equal observed ORRs are left out. Observed ORRs are taken as exact."
)
TOO_FEW = "No drug here has targets in two diseases with different observed ORRs, so there is nothing to pick."
_ALPHA = 0.05
_TIE = 9  # decimals to which two values must agree


@dataclass(frozen=True, eq=False)
class Picker:
    """How one predictor picks. `drugs` has a row for each drug for all of whose diseases it has a value."""

    phrase: str
    drugs: pd.DataFrame  # by drug: credit, chance, pairs, pairs_ordered

    @property
    def groups(self) -> int:
        return len(self.drugs)

    @property
    def best_picked(self) -> float:
        return float(self.drugs["credit"].sum())

    @property
    def chance(self) -> float:
        """How many it would get right on average by picking at random."""
        return float(self.drugs["chance"].sum())

    @property
    def pairs(self) -> int:
        return int(self.drugs["pairs"].sum())

    @property
    def pairs_ordered(self) -> float:
        return float(self.drugs["pairs_ordered"].sum())

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the share of drugs that it gets right."""
        low, high = wilson(self.best_picked / self.groups, self.groups)
        return float(low), float(high)

    @cached_property
    def p(self) -> float:
        """The exact chance that random picks get as many whole drugs right."""
        distribution = np.ones(1)
        for chance in self.drugs["chance"]:
            distribution = np.convolve(distribution, [1 - chance, chance])
        return min(float(distribution[int(round(self.best_picked, _TIE)) :].sum()), 1.0)

    @property
    def best_text(self) -> str:
        return f"{_count(self.best_picked)} of {self.groups:,}"

    @property
    def pairs_text(self) -> str:
        return f"{_count(self.pairs_ordered)} of {self.pairs:,}"

    def record(self) -> dict[str, object]:
        keys = "groups", "best_picked", "pairs_ordered", "pairs", "chance", "interval", "p"
        return {key: getattr(self, key) for key in keys}


@dataclass(frozen=True, eq=False)
class Baseline:
    """Another picker, and the drugs on which the model does better (`wins`) or worse (`losses`) than it."""

    picker: Picker
    wins: int
    losses: int

    @cached_property
    def p(self) -> float:
        """The two-sided sign test."""
        from scipy.special import bdtr

        return min(2 * float(bdtr(min(self.wins, self.losses), self.wins + self.losses, 0.5)), 1.0)

    @property
    def is_beaten(self) -> bool:
        return self.wins > self.losses and self.p < _ALPHA


@dataclass(frozen=True, eq=False)
class Picks:
    """`rows` has each drug and disease that counts, with `observed`, `predicted`, `is_best` and `is_picked`."""

    model: Picker
    baselines: tuple[Baseline, ...]
    rows: pd.DataFrame
    is_orr: bool  # whether the predictions are ORRs, and not ranks

    @property
    def brief(self) -> str:
        """The answer, in a sentence."""
        model = self.model
        return (
            f"Given a drug with two or more diseases, {model.phrase} picks the one with the highest observed ORR for "
            f"{_count(model.best_picked)} of {phrases.count(model.groups, 'drug')}; random picks would get "
            f"{model.chance:.2f}."
        )

    @property
    def caution(self) -> str:
        """How little these drugs settle."""
        model, (low, high) = self.model, self.model.interval
        chance = "beats chance" if model.p < _ALPHA else "is not shown to beat chance"
        unbeaten = phrases.listing((item.picker.phrase for item in self.baselines if not item.is_beaten), joiner="or")
        return (
            f"That {chance} (one-sided {_p_text(model.p)}). With {phrases.count(model.groups, 'drug')}, the true rate "
            f"could be anywhere from {phrases.percent(low, 0)} to {phrases.percent(high, 0)} (95% confidence interval)"
            + (f", and it is not shown to beat {unbeaten}." if unbeaten else ".")
        )

    @property
    def tests(self) -> list[str]:
        """The sign test against each baseline."""
        return [
            f"Against {item.picker.phrase}, it picks better for {phrases.count(item.wins, 'drug')} and worse for "
            f"{item.losses:,} (sign test, {_p_text(item.p)})."
            for item in self.baselines
        ]

    @property
    def sentences(self) -> list[str]:
        others = [
            f"{baseline.picker.phrase} picks {baseline.picker.best_text} and orders {baseline.picker.pairs_text}"
            for baseline in self.baselines
        ]
        pairs = f"Of the untied pairs of diseases within a drug, it puts {self.model.pairs_text} in the right order."
        return [self.brief, pairs, *([phrases.capital(f"{'; '.join(others)}.")] if others else []), self.caution]

    def record(self) -> dict[str, object]:
        """The figures as plain values, for JSON."""
        baselines = [
            {
                "id": item.picker.phrase,
                **item.picker.record(),
                "wins": item.wins,
                "losses": item.losses,
                "sign_test_p": item.p,
            }
            for item in self.baselines
        ]
        return self.model.record() | {"baselines": baselines}


def picks(data: ClaimRows) -> Picks | None:
    """The picks of a claim's predictor and of its baselines. None if no drug has two diseases that differ.

    Several targets of one drug in one disease count as their mean.
    """
    answers = {rival.phrase: data.rows[rival.column].to_numpy(float) for rival in data.rivals if rival.is_baseline}
    answers[DISEASE_MEAN.phrase] = DISEASE_MEAN.answers(data)
    rows = data.rows[["drug", "disease"]].assign(
        target_id=data.ids, observed=data.rows[data.y], predicted=data.rows[data.x]
    )
    numbered = {f"baseline_{place}": values for place, values in enumerate(answers.values())}
    summaries = dict.fromkeys(["observed", "predicted", *numbered], "mean") | {"target_id": "first"}
    rows = rows.assign(**numbered).groupby(["drug", "disease"], as_index=False).agg(summaries).round(_TIE)
    rows = rows[rows.groupby("drug")["observed"].transform("nunique") > 1]
    if rows.empty:
        return None
    model = _picker(rows, "predicted", data.owner)
    others = (_picker(rows, column, phrase) for column, phrase in zip(numbered, answers, strict=True))
    baselines = tuple(_against(model, other) for other in others if other.groups)
    marked = rows.assign(is_best=_is_highest(rows, "observed"), is_picked=_is_highest(rows, "predicted"))
    return Picks(
        model,
        baselines,
        marked.drop(columns=list(numbered)).reset_index(drop=True),
        COHORT.named[data.x].kind == "percent",
    )


def _is_highest(rows: pd.DataFrame, column: str) -> pd.Series:
    return rows[column] == rows.groupby("drug")[column].transform("max")


def _picker(rows: pd.DataFrame, column: str, phrase: str) -> Picker:
    rows = rows[rows[column].notna().groupby(rows["drug"]).transform("all")]
    drug, is_best, is_picked = rows["drug"], _is_highest(rows, "observed"), _is_highest(rows, column)
    pairs, ordered = _pairs(pd.factorize(drug)[0], rows["observed"].to_numpy(), rows[column].to_numpy())
    counts = pd.DataFrame(
        {
            "right": is_best & is_picked,
            "picked": is_picked,
            "best": is_best,
            "diseases": 1,
            "pairs": pairs,
            "pairs_ordered": ordered,
        }
    )
    sums = counts.groupby(drug).sum()
    drugs = sums[["pairs", "pairs_ordered"]].assign(
        credit=sums["right"] / sums["picked"], chance=sums["best"] / sums["diseases"]
    )
    return Picker(phrase, drugs)


def _pairs(drug: np.ndarray, observed: np.ndarray, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its untied pairs with the later rows of its drug, and how many are in order. Rows come by drug."""
    pairs, ordered = np.zeros(len(drug)), np.zeros(len(drug))
    for gap in range(1, np.bincount(drug).max(initial=0)):
        truth = np.sign(observed[gap:] - observed[:-gap]) * (drug[gap:] == drug[:-gap])
        pairs[:-gap] += truth != 0
        ordered[:-gap] += (truth != 0) * (1 + truth * np.sign(predicted[gap:] - predicted[:-gap])) / 2
    return pairs, ordered


def _against(model: Picker, other: Picker) -> Baseline:
    lead = (model.drugs["credit"] - other.drugs["credit"]).dropna()
    return Baseline(other, int((lead > 0).sum()), int((lead < 0).sum()))


def _count(value: float) -> str:
    """A count in which ties may have left a fraction."""
    return f"{round(value, 2):,g}"


def _p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
