"""The hint that a study's score may run the other way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gaia_core.errors import Undefined
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.statistic import Ends, Null, Shuffle, Statistic
from gaia_core.release.study import PREFIX
from gaia_core.text import phrases

EVEN = 0.5  # the share of pairs that a score with no skill puts in order


def is_reversed(statistic: Statistic, interval: Ends | None) -> bool:
    """Whether the interval of a share of pairs, as an AUC and a C-index are, lies wholly below a half."""
    return statistic.pairs and interval is not None and interval[1] < EVEN


def reversal_hint(scores: Sequence[str]) -> str:
    """One sentence on these reversed scores, or none if there are none."""
    if not scores:
        return ""
    they, their = ("it", "its") if len(scores) == 1 else ("they", "their")
    return (
        f"For {phrases.listing(scores)} the 95% interval lies wholly below {EVEN}, so {they} may run the other way: "
        f"check {their} “lower is better” setting."
    )


def with_reversal_hint(statistic: Statistic) -> Statistic:
    """The statistic with that hint beside a whole study's figure. A direction is not to be chosen by subgroup."""

    def caution(data: ClaimRows) -> str:
        try:
            if not _is_whole_study(data) or (value := statistic.value(data)) >= EVEN:
                return ""
        except Undefined:
            return ""
        interval = statistic.interval(statistic, data, value, "").ends
        return reversal_hint([data.owner]) if is_reversed(statistic, interval) else ""

    def null(own: Statistic, data: ClaimRows, value: float) -> Iterator[Null | Shuffle]:
        """The AUC's nulls name the plain statistic, and must name the claim's."""
        return (replace(found, statistic=own) for found in statistic.null(own, data, value))

    return replace(statistic, caution=lambda data: f"{statistic.caution(data)} {caution(data)}".strip(), null=null)


def _is_whole_study(data: ClaimRows) -> bool:
    """A subgroup's rows can no longer be split by its own column."""
    table = data.tables[0]
    groups = {column.name for column in table.columns if column.kind == "group"}
    return table.name.startswith(PREFIX) and groups <= set(data.groups)
