"""A figure with its interval and p, for a claim or for a threshold that the reader chose."""

from dataclasses import dataclass, field

from gaia_core.errors import Undefined
from gaia_core.metrics.rows import ClaimRows
from gaia_core.metrics.scale import Ends
from gaia_core.metrics.statistic import Statistic
from gaia_core.text import phrases


@dataclass(frozen=True)
class Estimate:
    """`remark` says why it has no value, or what must be known beside one. `claim` is empty unless one has it."""

    statistic: Statistic = field(repr=False)
    n: int
    value: float | None = None
    interval: Ends | None = None
    p: float | None = None
    remark: str = ""
    claim: str = ""

    @property
    def value_text(self) -> str:
        return "no value" if self.value is None else self.statistic.text(self.value)

    @property
    def uncertainty(self) -> str:
        """For example "95%: 0.465 to 0.915; p = 0.013"."""
        interval = f"95%: {self.statistic.span(self.interval)}" if self.interval else ""
        return "; ".join(filter(None, [interval, "" if self.p is None else f"p = {phrases.precise(self.p)}"]))

    @property
    def text(self) -> str:
        return f"{self.value_text} ({self.uncertainty})" if self.uncertainty else self.value_text


def estimate_on(statistic: Statistic, data: ClaimRows, claim: str = "") -> Estimate:
    """The statistic of these rows."""
    statistic, n = statistic.of(data), len(data.rows)
    try:
        value = statistic.value(data)
    except Undefined as error:
        return Estimate(statistic, n, remark=str(error) if n else data.absence, claim=claim)
    return Estimate(
        statistic, n, value, statistic.interval(data).ends, statistic.p(data), statistic.caution(data), claim
    )
