"""How a score separates responders, and why a cohort's scores lie where they do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.metrics import curves, discrimination, weighted
from gaia_core.metrics.auc_null import AucNull, auc_null
from gaia_core.metrics.discrimination import newcombe
from gaia_core.text import phrases
from gaia_core.tissue.tables import LABELS

NEAR_ZERO = 0.05
MOST_PAIRS = 1000


@dataclass(frozen=True, eq=False)
class Separation:
    """The AUC of one score, with what lies behind it."""

    auc: float
    interval: tuple[float, float]
    null: AucNull
    responders: int
    others: int
    roc: pd.DataFrame
    wrong_pairs: pd.DataFrame  # at most MOST_PAIRS, starting from the lowest-scoring responder
    wrong: int
    tied: int

    @property
    def n(self) -> int:
        return self.responders + self.others

    @property
    def texts(self) -> tuple[str, str, str, str]:
        """The AUC, its interval, its p and n, as they are shown."""
        p = " = ".join(filter(None, [self.null.fraction, phrases.precise(self.null.p)]))
        approximate = "" if self.null.assignments else " (approximate)"
        return phrases.number(self.auc), " to ".join(map(phrases.number, self.interval)), p + approximate, f"{self.n:,}"

    @property
    def sentence(self) -> str:
        pairs = self.responders * self.others
        ties = f", {self.tied:,} tied" if self.tied else ""
        return (
            f"Of the {pairs:,} pairs of a responder and a non-responder, {pairs - self.wrong - self.tied:,} are "
            f"ranked the right way{ties} and {self.wrong:,} the wrong way."
        )


def separation(rows: pd.DataFrame, column: str) -> Separation:
    """How well a column ranks responders above non-responders. Raises `Undefined` without both."""
    rows = rows.dropna(subset=[column, "responder"]).sort_values(column, kind="stable")
    score, outcomes, ids = (rows[name].to_numpy() for name in (column, "responder", "patient_id"))
    auc = weighted.value(discrimination.auc, score, outcomes, needs=outcomes.both_classes)
    yes, no = np.flatnonzero(outcomes == 1), np.flatnonzero(outcomes == 0)
    level, above = (np.searchsorted(score[no], score[yes], side) for side in ("left", "right"))
    pairs: list[tuple[str, float, str, float]] = []
    for first, start in zip(yes, level, strict=True):
        pairs += [
            (ids[first], score[first], ids[other], score[other]) for other in no[start:][: MOST_PAIRS - len(pairs)]
        ]
    return Separation(
        auc,
        newcombe(auc, len(yes), len(no)),
        auc_null(score, outcomes),
        len(yes),
        len(no),
        curves.roc(score, outcomes),
        pd.DataFrame(pairs, columns=["responder_id", "responder_score", "non_responder_id", "non_responder_score"]),
        int(np.sum(len(no) - above)),
        int(np.sum(above - level)),
    )


def scale_sentence(rows: pd.DataFrame) -> str:
    """Why the pretreatment scores take the values that they do."""
    rows = rows[rows["limiting"] != ""]
    if rows.empty:
        return ""
    low = rows[rows["score"] < NEAR_ZERO]
    if len(low):
        gate = low["limiting"].mode()[0]
        held = low[low["limiting"] == gate]
        among = "each of them" if len(held) == len(low) else f"{len(held):,} of them"
        return (
            f"{len(low):,} of {phrases.count(len(rows), 'score')} are below {NEAR_ZERO}. The gates are multiplied, so "
            f"one that is nearly shut takes the score with it: for {among} it is "
            f"{LABELS.phrase(gate)}, with a median of {phrases.precise(held[gate].median())}."
        )
    middle = rows[["response_conversion_support", "terminal_efficacy_support"]].median()
    factors = rows[["coverage_support", "conversion", "resistant_tail_control"]].median()
    return (
        f"The scores run from {phrases.number(rows['score'].min())} to {phrases.number(rows['score'].max())}. Response "
        f"conversion and terminal efficacy, with medians of {phrases.listing(phrases.number(x, 2) for x in middle)}, "
        "are averaged, so neither can shut a score alone. The three factors' medians give "
        f"{' × '.join(phrases.number(x, 2) for x in factors)} = {phrases.number(factors.prod(), 2)}."
    )
