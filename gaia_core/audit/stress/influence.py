"""Which rows a figure leans on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim
from gaia_core.metrics.auc_null import fewest_flips
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases

MOST_CELLS = 200_000_000  # rows × things left out; the time grows as their product


@dataclass(frozen=True, eq=False)
class Influence:
    """`rows` has the `id`, `name` and `n` of each thing left out, and the `value` and `change` without it.

    They are ranked by the size of the change. `ends` are the least and greatest values.
    """

    rows: pd.DataFrame
    ends: tuple[float, float] | None
    sentence: str


def _none(sentence: str) -> Influence:
    return Influence(pd.DataFrame(columns=["id", "name", "n", "value", "change"]), None, sentence)


def influence(statistic: Statistic, data: ClaimRows, value: float, by: str = "") -> Influence:
    """Leave out each row in turn, or each group of the column `by`. A cosine's best step is picked anew each time."""
    if statistic.is_fitted and not by:
        return _none("")
    groups = data.codes(by)
    first = np.unique(groups, return_index=True)[1]
    if by:
        first = first[data.rows[by].to_numpy()[first] != ""]  # rows with no group are never left out
        left, alike = groups[first], np.arange(len(first))
        ids = data.rows[by].to_numpy()[first]
    else:  # rows with the same values have the same effect, which makes a pass rate two sums instead of thousands
        _, left, alike = np.unique(data.values, axis=0, return_index=True, return_inverse=True)
        ids = data.ids.to_numpy()
    if len(left) * len(groups) > MOST_CELLS or len(left if statistic.is_fitted else groups) > statistic.most_left_out:
        what = f"{len(left):,} groups by {data.phrase(by)}" if by else phrases.count(len(groups), data.noun)
        return _none(f"{what} are too many to leave out in turn.")
    without = statistic.left_out(data, groups, left)[alike]
    names = [phrases.spaced(id) for id in ids] if by else data.names.to_numpy()
    rows = pd.DataFrame(
        {"id": ids, "name": names, "n": np.bincount(groups)[groups[first]], "value": without, "change": without - value}
    )
    rows = rows[rows["id"] != ""].dropna().sort_values("change", key=np.abs, ascending=False, kind="stable")
    if rows.empty:
        return _none("Leaving any of these out leaves no value.")
    ends, top = (float(rows["value"].min()), float(rows["value"].max())), rows.iloc[0]
    what = group_name(data, by, top["id"], top["n"], "row") if by else top["name"]
    sentence = f"Leaving out {what} {moves(statistic, value, top['value'])}."
    if not by:
        is_unmoved = statistic.text(ends[0]) == statistic.text(ends[1])
        sentence = f"{range_sentence(statistic, data.noun, ends)} {'' if is_unmoved else sentence}".strip()
    return Influence(rows.reset_index(drop=True), ends, sentence)


def group_name(data: ClaimRows, by: str, id: str, n: int, noun: str) -> str:
    """For example "the six taxane targets". A study's values, such as 1 and 2, mean nothing without their column."""
    if data.score:
        return f"the {phrases.count(n, data.noun)} whose {data.phrase(by)} is {id}"
    return f"the {phrases.spelled(n)} {phrases.spaced(id)} {noun}{'' if n == 1 else 's'}"


def range_sentence(statistic: Statistic, noun: str, ends: tuple[float, float]) -> str:
    """How far leaving out one row can move a figure."""
    if statistic.text(ends[0]) == statistic.text(ends[1]):
        return f"No one {noun} moves {statistic.name}."
    return f"Without any one {noun}, {statistic.name} is {statistic.span(ends)}."


def moves(statistic: Statistic, before: float, after: float) -> str:
    """For example "lowers Pearson from 0.650 to 0.496"."""
    if statistic.text(before) == statistic.text(after):
        return f"leaves {statistic.name} at {statistic.text(before)}"
    verb = "raises" if after > before else "lowers"
    return f"{verb} {statistic.name} from {statistic.text(before)} to {statistic.text(after)}"


def exclusion_sentence(whole: Claim, part: Claim) -> str:
    """What the reader's own exclusions do to a figure."""
    effect = f"leaves no value. {part.detail}"
    if whole.value is not None and part.value is not None:
        effect = moves(whole.statistic, whole.value, part.value)
    rows = phrases.count(whole.n - part.n, whole.data.noun)
    return f"A subset, not the reported figure. Excluding {rows} {effect.rstrip('.')}."


def label_flips(data: ClaimRows) -> tuple[list[str], str]:
    """A smallest set of patients whose flipped labels bring the AUC to 0.5 or past it, and that in words."""
    flips = fewest_flips(*data.columns)
    if flips is None:
        return [], "No flip of labels brings the AUC to 0.5 and leaves both outcomes."
    if not (ids := data.ids.to_numpy()[flips].tolist()):
        return [], "The AUC is 0.5 with no label flipped."
    return ids, (
        f"Flipping the {'label' if len(ids) == 1 else 'labels'} of {phrases.spelled(len(ids))} of the "
        f"{len(data.rows):,} patients is enough to bring the AUC to 0.5 or past it."
    )
