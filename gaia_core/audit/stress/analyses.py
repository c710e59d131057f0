"""Every analysis that applies to one claim, each run when it is first asked for."""

from collections.abc import Collection, Iterable
from functools import cache, cached_property
from itertools import chain, islice

from gaia_core.audit.ledger import Claim
from gaia_core.audit.stress import added, alternatives, influence
from gaia_core.audit.stress.changes import Changes, changes, earlier_of
from gaia_core.audit.stress.inputs import Inputs, single_inputs
from gaia_core.audit.stress.sizes import Weighted, by_denominator
from gaia_core.audit.stress.within import Within, within
from gaia_core.errors import InputError, Undefined
from gaia_core.metrics import nulls
from gaia_core.metrics.adjustment import Adjusted, adjusted
from gaia_core.metrics.intervals import Interval
from gaia_core.metrics.nulls import Null, Shuffle
from gaia_core.metrics.resample import FEWEST_GROUPS
from gaia_core.metrics.rows import EXCLUDED, ClaimRows, Remark
from gaia_core.release.model import Release
from gaia_core.text import phrases


class Analyses:
    """`by` names a column whose groups are resampled. `earlier` stands in for the release's own earlier one."""

    def __init__(self, claim: Claim, by: str = "", earlier: Release | None = None) -> None:
        if claim.value is None:
            raise InputError(f"{claim.id} has no value to test. {claim.detail}")
        if by and claim.statistic.is_fitted:
            raise InputError(f"{claim.id} is not resampled, by {by} or otherwise: it has Wald's interval.")
        if by and by not in (allowed := resampling_groups(claim.data)):
            others = "No column of this claim has as many."
            if allowed:
                others = f"Use {phrases.listing(allowed, joiner='or')}."
            raise InputError(f"{claim.id} cannot be resampled by {by}: that needs at least ten groups. {others}")
        self.claim, self.value, self.by, self._earlier = claim, claim.value, by, earlier
        self.statistic, self.data = claim.statistic, claim.data
        self.influence = cache(lambda by: influence.influence(self.statistic, self.data, self.value, by))

    @cached_property
    def estimate(self) -> Interval:
        return self.statistic.interval(self.data, self.by)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval, or None for a figure that has none."""
        return self.estimate.ends

    @property
    def p(self) -> float | None:
        """The two-sided p of a ratio, or of calibration's intercept or slope."""
        return self.statistic.p(self.data)

    @cached_property
    def _adjustment(self) -> tuple[Adjusted | None, str]:
        try:
            return adjusted(self.statistic, self.data) if self.data.covariates else None, ""
        except Undefined as error:
            return (
                None,
                f"It is not adjusted for {phrases.listing(map(self.data.phrase, self.data.covariates), 12)}. {error}",
            )

    @property
    def adjusted(self) -> Adjusted | None:
        """The score in one model with a study's covariates: its `value`, `interval`, `p`, `n` and `covariates`."""
        return self._adjustment[0]

    @property
    def not_adjusted(self) -> str:
        """Why there is no `adjusted`, if the study has covariates."""
        return self._adjustment[1]

    @property
    def leave_one_out(self) -> tuple[float, float] | None:
        """The least and the greatest value without any one row."""
        return self.influence("").ends

    @cached_property
    def nulls(self) -> list[Null]:
        """Each has a `name`, a one-sided `p` and a `sentence`."""
        return nulls.drawn(self.planned_nulls())

    def planned_nulls(self) -> list[Null | Shuffle]:
        return list(self.statistic.nulls(self.data))

    @cached_property
    def differences(self) -> list[alternatives.Difference]:
        """Paired differences from other answers on the same rows, whose name is each one's `id`."""
        return alternatives.differences(self.statistic, self.data, self.by)

    @cached_property
    def within(self) -> list[Within]:
        """The figure within the groups of each of a study's group columns: its `by`, `value` and `interval`."""
        columns = [] if self.statistic.is_derived else self._varying(self.data.subgroups)
        return [within(self.statistic, self.data, by) for by in columns]

    @cached_property
    def remarks(self) -> list[Remark]:
        return list(alternatives.remarks(self.statistic, self.data, self.by))

    @cached_property
    def flips(self) -> tuple[list[str], str] | None:
        return influence.label_flips(self.data) if self.statistic.ranks_labels else None

    @cached_property
    def groups(self) -> list[str]:
        """The columns whose groups can be left out."""
        return self._varying(self.data.groups)

    def _varying(self, columns: Iterable[str]) -> list[str]:
        return [by for by in columns if self.data.rows[by].nunique() > 1]

    @cached_property
    def held_fixed(self) -> list[added.HeldFixed]:
        return list(added.held_fixed(self.statistic, self.data, self.by))

    @cached_property
    def _together(self) -> tuple[added.HeldFixed | None, str]:
        if not added.baselines(self.statistic, self.data):
            return None, ""
        try:
            return added.held_fixed_together(self.statistic, self.data, self.by), ""
        except Undefined as error:
            return None, f"Whether it adds to all its rivals together is not tested. {error}"

    @property
    def held_fixed_together(self) -> added.HeldFixed | None:
        """The correlation with every rival held fixed at once: its `value`, `interval`, `n` and `rivals`."""
        return self._together[0]

    @property
    def not_held_together(self) -> str:
        """Why there is no `held_fixed_together`, if there are rivals."""
        return self._together[1]

    @cached_property
    def explained(self) -> list[added.Explained]:
        return list(added.explained(self.statistic, self.data))

    @cached_property
    def group_alone(self) -> added.GroupAlone | None:
        return added.group_alone(self.statistic, self.data)

    @cached_property
    def weighted(self) -> Weighted | None:
        return by_denominator(self.statistic, self.data)

    @cached_property
    def inputs(self) -> Inputs | None:
        return single_inputs(self.statistic, self.data)

    @cached_property
    def _since_earlier(self) -> tuple[Changes | None, str]:
        release, is_subset = self.claim.release, EXCLUDED in set(self.data.left_out.get("reason", ()))
        if self._earlier:
            if is_subset:
                return None, "Two releases are set against each other with every row in."
            changed = changes(self.claim, self._earlier)
            return changed, "" if changed else f"{self._earlier.name} has no such figure on any of these rows."
        earlier = None if is_subset else earlier_of(release)
        if isinstance(earlier, InputError):
            return None, f"The earlier release could not be had. {earlier}"
        return changes(self.claim, earlier) if earlier else None, ""

    @property
    def changes(self) -> Changes | None:
        return self._since_earlier[0]

    @property
    def no_changes(self) -> str:
        """Why there are no `changes`, where a reader would expect them."""
        return self._since_earlier[1]

    @property
    def weightiest_group(self) -> influence.Influence | None:
        """Of the group columns, the one that has the group whose loss moves the figure most."""
        influences = [self.influence(by) for by in self.groups if self.influence(by).ends]
        return max(influences, key=lambda item: abs(item.rows["change"][0]), default=None)

    @property
    def nearest_rival(self) -> alternatives.Difference | None:
        """The other answer that this one leads by least, or trails by most."""
        alike = [item for item in self.differences if item.statistic == self.statistic]
        return min(alike, key=lambda item: item.lead, default=None)

    @property
    def farthest_within(self) -> Within | None:
        """The figure within groups that is farthest from the pooled one."""
        gaps = {item: abs(item.value - self.value) for item in self.within if item.value is not None}
        return max(gaps, key=gaps.__getitem__, default=None)


def draw_nulls_together(tests: Collection[Analyses]) -> None:
    """Give each its `nulls`, with the same values as alone. Claims on the same rows share their shuffles."""
    plans = [test.planned_nulls() for test in tests]
    every = iter(nulls.drawn(chain(*plans)))
    for test, plan in zip(tests, plans, strict=True):
        test.nulls = list(islice(every, len(plan)))


def resampling_groups(data: ClaimRows) -> list[str]:
    """The columns that have enough groups to be resampled."""
    return [by for by in data.groups if len(set(data.rows[by]) - {""}) >= FEWEST_GROUPS]
