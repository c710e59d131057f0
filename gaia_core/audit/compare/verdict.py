"""What a comparison comes to, in sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gaia_core.audit.stress.alternatives import Difference
from gaia_core.metrics.rows import ClaimRows
from gaia_core.release.declaring import FOLD
from gaia_core.release.model import Release
from gaia_core.text import phrases

Names = tuple[str, str]


def _leader(item: Difference, names: Names) -> str:
    is_level = item.statistic.text(item.a) == item.statistic.text(item.b)
    return "" if is_level else names[item.lead < 0]


def verdict(found: Sequence[Difference], noun: str, names: Names) -> str:
    """Who is ahead on the first of several statistics of the same rows, and whether its interval settles that."""
    first, *others = found
    statistic, leader, rows = first.statistic, _leader(first, names), phrases.count(first.n, f"shared {noun}")
    if not leader:
        sentence = f"On {rows}, neither is ahead: {statistic.name} is {statistic.text(first.a)} for both."
    else:
        better, worse = map(statistic.text, sorted((first.a, first.b), reverse=statistic.higher_is_better))
        span = f"the 95% interval of the difference ({statistic.span(first.interval, sign=True)})"
        if first.is_settled:
            standing = f"and {span} settles it"
        elif first.interval:
            standing = f"but {span} includes zero, so it is not settled"
        else:
            standing = "but these rows give no interval, so it is not settled"
        sentence = f"On {rows}, {leader} is ahead: {statistic.name} is {better} against {worse}, {standing}."
    for side in (name for name in names if name != leader):
        if won := [item.statistic.name for item in others if _leader(item, names) == side]:
            sentence += f" On {phrases.listing(won)}, {side} is ahead."
    return sentence


_FITTED_ON = re.compile(r"(?i)(.*:)?(train(ing)?|fit(ted)?|in.?sample)")


def held_out_by(release: Release, compared: Iterable[ClaimRows]) -> list[str]:
    """What the folds were made by, such as "drug", if every compared row states the fold that it was held out in."""
    folds: list[str] = []
    for data in compared:
        if not release.has(data.tables[0], FOLD.name):
            return []
        rows = release.rows(data.tables[0])
        folds += list(rows.loc[rows[data.tables[0].key[0]].isin(data.ids), FOLD.name])
    columns = (fold.partition(":")[0] if ":" in fold else "its own folds" for fold in folds)
    are_held_out = all(folds) and len(set(folds)) > 1 and not any(map(_FITTED_ON.fullmatch, folds))
    return list(dict.fromkeys(columns)) if are_held_out else []


def fold_sentence(name: str, by: Sequence[str]) -> str:
    """Whether B is known to be out of fold, given what its folds were made by."""
    if by:
        return (
            f"B ({name}) states that each row was predicted out of fold, by {phrases.listing(map(phrases.spaced, by))}."
        )
    return (
        f"B ({name}) is not known to be out of fold. A model that was fitted to these rows' outcomes can score far "
        "higher on them than on new ones."
    )


def above_ceiling(item: Difference, data: ClaimRows, names: Names) -> Iterator[str]:
    """A remark for each side that does better than noise in the observed values would let a perfect model do."""
    statistic = item.statistic
    if ceiling := statistic.ceiling(data):
        for name, value in zip(names, (item.a, item.b), strict=True):
            if value > ceiling.value:
                yield (
                    f"{statistic.label} is {statistic.text(value)} for {name}, above the noise ceiling of about "
                    f"{statistic.text(ceiling.value)}. Even a perfect model would seldom reach that without having "
                    f"seen the {phrases.uncapital(data.observed)}."
                )
