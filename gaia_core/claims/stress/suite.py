"""Every stress test that applies to one claim, each run when it is first asked for."""

from collections.abc import Collection
from functools import cache, cached_property

from gaia_core.claims.declared import declaration
from gaia_core.claims.ledger import Claim, judge
from gaia_core.claims.samples import SAMPLES
from gaia_core.claims.stress import alternatives, influence, intervals, nulls
from gaia_core.errors import InputError
from gaia_core.release import labels
from gaia_core.release.model import Release
from gaia_core.text import phrases


class Stress:
    """Public: `claim`, `value`, `interval`, `leave_one_out`, `nulls`, `differences` and `sentences`."""

    def __init__(self, claim: Claim, by: str = "") -> None:
        if claim.value is None:
            raise InputError(f"{claim.id} has no value to test. {claim.detail}")
        if by and by not in (allowed := intervals.resampling_groups(claim.data)):
            others = (
                f"Use {phrases.listing(allowed, joiner='or')}." if allowed else "No column of this claim has as many."
            )
            raise InputError(f"{claim.id} cannot be resampled by {by}: that needs at least ten groups. {others}")
        self.claim, self.value, self.by = claim, claim.value, by
        self._of = claim.statistic, claim.data
        self.influence = cache(lambda by: influence.influence(*self._of, self.value, by))

    @cached_property
    def estimate(self) -> intervals.Interval:
        return intervals.interval(*self._of, self.value, self.by)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval, or None for a figure that has none."""
        return self.estimate.ends

    @property
    def leave_one_out(self) -> tuple[float, float] | None:
        """The least and the greatest value without any one row."""
        return self.influence("").ends

    @cached_property
    def nulls(self) -> list[nulls.Null]:
        """Each has a `name`, a one-sided `p` and a `sentence`."""
        return nulls.nulls(*self._of, self.value)

    @cached_property
    def differences(self) -> list[alternatives.Difference]:
        """Paired differences from other answers on the same rows, whose name is each one's `id`."""
        return alternatives.differences(*self._of, self.by)

    @cached_property
    def remarks(self) -> list[tuple[str, float, str]]:
        return list(alternatives.remarks(*self._of, self.by))

    @cached_property
    def flips(self) -> tuple[list[str], str] | None:
        return influence.label_flips(self.claim.data) if self.claim.statistic.family in ("auc", "p") else None

    @property
    def groups(self) -> list[str]:
        """The columns whose groups can be left out."""
        rows = self.claim.data.rows
        return [by for by in self.claim.data.groups if rows[by].nunique() > 1]

    @property
    def sentences(self) -> list[str]:
        """Every finding, as a neutral sentence."""
        return [
            self.estimate.sentence,
            *(null.sentence for null in self.nulls),
            *(self.influence(by).sentence for by in ("", *self.groups)),
            *([self.flips[1]] if self.flips else []),
            *(item.sentence for item in self.differences),
            *(sentence for *_, sentence in self.remarks),
        ]


def group_ids(claim: Claim) -> dict[str, str]:
    """The label of each group of a claim's rows, by an id such as "mechanism:taxane"."""
    rows = claim.data.rows
    values = ((by, value) for by in claim.data.groups for value in sorted(set(rows[by]) - {""}))
    return {f"{by}:{value}": f"{labels.label(by)}: {phrases.spaced(value)}" for by, value in values}


def claim_without(release: Release, claim: str, exclude: Collection[str] = ()) -> Claim:
    """A claim without some rows, named by their ids or by a group's, such as "mechanism:taxane"."""
    declared = declaration(claim)
    sample = SAMPLES[declared.rows](release, declared.of)
    names = [sample.ids, *(f"{by}:" + sample.rows[by] for by in sample.groups)]
    if strangers := set(exclude).difference(*names):
        raise InputError(f"{claim} has no row or group called {phrases.listing(sorted(strangers), joiner='or')}.")
    return judge(release, declared, sample, [id for name in names for id in sample.ids[name.isin(exclude)]])


def stress(release: Release, claim: str, *, exclude: Collection[str] = (), by: str = "") -> Stress:
    """Stress-test a claim. Draws are seeded, so the same rows give the same numbers.

    `exclude` holds the ids of rows to leave out, or groups such as "mechanism:taxane". `by` names a column, such as
    "drug", whose groups are resampled instead of rows. Raises `InputError` for a claim that has no value.
    """
    return Stress(claim_without(release, claim, exclude), by)
