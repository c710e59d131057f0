"""One view of the cohort: a predictor, on the targets that pass the reader's filters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gaia_core.metrics.rows import ClaimRows
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.trials.picks import Picks, picks
from gaia_core.trials.rows import orr_rows
from gaia_core.trials.targets import GROUPS, OBSERVED, Predictor, score, score_by, select, targets, with_errors

MOST_MISSES = 10

Filters = tuple[tuple[str, tuple[str, ...]], ...]  # a column, and the values chosen in it


@dataclass(frozen=True, eq=False)
class Selection:
    """`rows` pass the filters and are drawn. The metrics are of `scored`: those rows, or the lasso's share of them."""

    predictor: Predictor
    rows: pd.DataFrame
    scored: pd.DataFrame
    is_subset: bool
    metrics: dict[str, float]
    by_disease: pd.DataFrame
    claim_rows: ClaimRows  # those of `scored` that have both values

    @cached_property
    def picks(self) -> Picks | None:
        return picks(self.claim_rows)

    @property
    def answer(self) -> str:
        """How well the predictor does on these targets, in plain words."""
        pearson, n = self.metrics["pearson"], phrases.count(self.metrics["n"], "target")
        parts = [] if pd.isna(pearson) else [f"correlates with the observed ORR at r = {phrases.number(pearson, 2)}"]
        if pd.notna(error := self.metrics.get("mae")):
            parts.append(f"misses {'it' if parts else 'the observed ORR'} by {error:.1f} points on average")
        return f"On {n}, {self.predictor.phrase} {', and '.join(parts)}." if parts else ""

    @property
    def remark(self) -> str:
        """Which rows are left out, and why a metric is undefined."""
        lacking = len(self.scored) - self.metrics["n"]
        left_out = f"{phrases.count(lacking, 'target')} without a value left out." if lacking else ""
        undefined = "A correlation needs three targets whose values differ." if pd.isna(self.metrics["pearson"]) else ""
        return f"{left_out} {undefined}".strip()

    @cached_property
    def worst_misses(self) -> pd.DataFrame:
        """The scored rows with the largest `miss`: the error or, for a rank, how many places too high it puts a row."""
        rows = self.scored.dropna(subset=[self.predictor.column, OBSERVED])
        miss = rows["error"] if self.predictor.is_orr else rows[self.predictor.column].rank() - rows[OBSERVED].rank()
        return rows.assign(miss=miss).loc[miss[miss != 0].abs().nlargest(MOST_MISSES).index]


def ids(release: Release) -> frozenset[str]:
    """Every target's id."""
    return frozenset(targets(release)["target_id"])


def options(release: Release) -> dict[str, list[str]]:
    """The values that each filter can take."""
    rows = targets(release)
    return {group: sorted(set(rows[group]) - {""}) for group in GROUPS}


def names(release: Release, filters: Filters, *also: str) -> dict[str, str]:
    """The name of each target to offer in a list, by id: those that pass the filters, and those in `also`."""
    rows = targets(release)
    offered = rows.index.isin(select(rows, dict(filters)).index) | rows["target_id"].isin(also)
    return dict(rows.loc[offered, ["target_id", "name"]].to_numpy())


def selection(release: Release, predictor: Predictor, filters: Filters = (), lasso: tuple[str, ...] = ()) -> Selection:
    """The targets that these filters and this lasso leave, for one predictor."""
    every = targets(release)
    rows = with_errors(select(every, dict(filters)), predictor)
    scored = select(rows, {"target_id": set(lasso).intersection(every["target_id"])})
    by_disease = score_by(scored, predictor, "disease")
    claim_rows = orr_rows(release, predictor.column)
    claim_rows = claim_rows.take(np.flatnonzero(claim_rows.ids.isin(scored["target_id"])))
    return Selection(
        predictor, rows, scored, len(scored) < len(every), score(scored, predictor), by_disease, claim_rows
    )
