"""What changed between an earlier release and this one: the rows that went, and the observed values that moved."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gaia_core.audit.compare import pairing
from gaia_core.audit.ledger import Claim
from gaia_core.audit.stress.influence import moves
from gaia_core.audit.verify import verify
from gaia_core.errors import InputError, Undefined
from gaia_core.features import LEVELS
from gaia_core.metrics import resample
from gaia_core.metrics.resample import DRAWS
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Statistic
from gaia_core.release.model import Release, once
from gaia_core.text import phrases


@dataclass(frozen=True)
class Part:
    """A figure on some of the rows. It has no value where they are too few."""

    value: float | None
    n: int


@dataclass(frozen=True, eq=False)
class Changes:
    """`whole`, `kept` and `dropped` are the earlier release's own figure, with its own observed values."""

    earlier: str
    whole: Part
    kept: Part
    dropped: Part
    added: list[str]
    as_well_at_random: float | None  # the share of random choices of as many rows that do as well as the kept ones
    groups_gone: dict[str, list[str]]  # by column: the groups that were dropped whole
    dropped_rows: pd.DataFrame
    changed_rows: pd.DataFrame  # each row's observed value as it `was` and is `now`, and this release's `prediction`
    with_earlier_values: float | None  # this release's figure, had none of those changed
    brief: str
    sentences: list[str]


@once
def earlier_of(release: Release) -> Release | InputError | None:
    """The release that this one replaced, if it knows one, or why that could not be had."""
    try:
        return release.earlier() if release.earlier else None
    except InputError as error:
        return error


def changes(claim: Claim, earlier: Release) -> Changes | None:
    """None if the earlier release has no such figure, or shares no row with this one."""
    release = claim.release
    pairing.require_alike(release, earlier)
    before = verify(pairing.under_ids_of(release, earlier)).get(claim.id)
    if before is None or before.value is None or claim.value is None or claim.statistic.is_derived:
        return None
    statistic, old, new = claim.statistic, before.data, claim.data
    stays = old.ids.isin(new.ids).to_numpy()
    if not stays.any():
        return None
    kept, dropped = (_part(statistic, old.take(np.flatnonzero(among))) for among in (stays, ~stays))
    added = new.ids[~new.ids.isin(old.ids)].tolist()
    at_random = _as_well_at_random(statistic, old, kept) if dropped.n else None
    gone = {by: sorted(set(old.rows[by]) - set(old.rows[by][stays]) - {""}) for by in old.groups}
    moved = _changed_rows(claim, old)
    restored = _part(statistic, _with_values(new, moved)).value if len(moved) else None

    more = f", which adds {phrases.spelled(len(added))}" if added else ""
    opening = f"Of the {before.n_text} in {earlier.name}, {kept.n:,} are in this release{more}."
    sentences, brief = [opening], opening
    if dropped.n:
        split = f"{_on(statistic, kept)} that were kept, and {_on(statistic, dropped)} that were dropped"
        sentences.append(f"There, {statistic.name} is {statistic.text(before.value)} on all of them, {split}.")
        brief = f"The earlier figure is {split}."
        if at_random is not None:
            share = phrases.percent(at_random, 0 if at_random > 0.01 else 2)
            sentences.append(f"Keeping {kept.n:,} at random does as well in {share} of {DRAWS:,} draws.")
            brief = f"{brief[:-1]}; a random choice does as well in {share} of draws."
        sentences += _what_went(old, stays, gone)
        sentences.append("The rows do not say why they were dropped, or how this release would score them.")
    sentences += _what_moved(claim, moved, restored)

    shown = list(dict.fromkeys([old.key, *old.groups, *old.described_by, *filter(None, (old.x, old.y))]))
    whole, went = Part(before.value, before.n), old.rows.loc[~stays, shown].reset_index(drop=True)
    return Changes(earlier.name, whole, kept, dropped, added, at_random, gone, went, moved, restored, brief, sentences)


def _part(statistic: Statistic, data: ClaimRows) -> Part:
    try:
        return Part(statistic.value(data), len(data.rows))
    except Undefined:
        return Part(None, len(data.rows))


def _on(statistic: Statistic, part: Part) -> str:
    return f"{'undefined' if part.value is None else statistic.text(part.value)} on the {part.n:,}"


def _as_well_at_random(statistic: Statistic, old: ClaimRows, kept: Part) -> float | None:
    if kept.value is None or statistic.scale.describes_only:
        return None
    of_counts = statistic.on(old)
    draws = resample.shuffle(
        lambda orders: of_counts((orders < kept.n).astype(float)), np.zeros(len(old.rows), np.intp)
    )
    return resample.sampled_p(draws, kept.value, higher=statistic.higher_is_better)


def _what_went(old: ClaimRows, stays: np.ndarray, gone: dict[str, list[str]]) -> Iterator[str]:
    """The column whose lost groups account for the most rows, and anything that sets the other lost rows apart."""
    went = old.rows[~stays]
    covered = {by: went[by].isin(groups) for by, groups in gone.items()}
    by = max(covered, key=lambda by: covered[by].sum() - len(gone[by]), default="")
    rest, subject = went, "For all of them"
    if by and covered[by].sum() > len(gone[by]):
        groups = f"{phrases.spelled(len(gone[by]))} {'groups' if gone[by][1:] else 'group'} by {old.phrase(by)}"
        yield (
            f"Of the {len(went):,}, {covered[by].sum():,} are in {groups}, dropped whole: "
            f"{phrases.listing(map(phrases.spaced, gone[by]))}."
        )
        rest = went[~covered[by]]
        subject = f"For the other {phrases.spelled(len(rest))}"
    for column in old.described_by:
        values = set(rest[column])
        if len(values) == 1 and (value := values.pop()):
            alike = int((old.rows[column][stays] == value).sum())
            yield (
                f"{subject}, the {old.phrase(column)} is “{phrases.spaced(value)}”, as it is for "
                f"{phrases.spelled(alike) if alike else 'none'} of those that were kept."
            )


def _changed_rows(claim: Claim, old: ClaimRows) -> pd.DataFrame:
    new = claim.data
    if not new.y:
        return pd.DataFrame(columns=["id", "name", "was", "now", "prediction"])
    rounding = LEVELS[claim.declared.level].results(claim.release)[new.tables[0]].get(new.y, 0)
    was = new.ids.map(old.rows.set_index(old.key)[old.y]).astype(float)
    rows = pd.DataFrame({"id": new.ids, "name": new.names, "was": was, "now": new.rows[new.y]})
    rows = rows.assign(prediction=new.rows[new.x])
    return rows[(rows["was"] - rows["now"]).abs() > rounding + 1e-9].reset_index(drop=True)


def _with_values(new: ClaimRows, moved: pd.DataFrame) -> ClaimRows:
    was = new.ids.map(moved.set_index("id")["was"]).astype(float)
    return replace(new, rows=new.rows.assign(**{new.y: was.fillna(new.rows[new.y])}))


def _what_moved(claim: Claim, moved: pd.DataFrame, restored: float | None) -> Iterator[str]:
    if not claim.data.y:
        return
    if moved.empty:
        yield "No observed value of a shared row changed by more than rounding."
        return
    each = (
        f"{row.name} from {row.was:.3g} to {row.now:.3g}, where the prediction is {row.prediction:.3g}"
        for row in moved.head(3).itertuples()
    )
    more = f"; and {len(moved) - 3:,} more" if len(moved) > 3 else ""
    count = f"{phrases.capital(phrases.spelled(len(moved)))} observed {'value' if len(moved) == 1 else 'values'}"
    has_effect = restored is not None and claim.value is not None
    effect = f" That {moves(claim.statistic, restored or 0, claim.value or 0)}." if has_effect else ""
    yield f"{count} changed: {'; '.join(each)}{more}.{effect}"
