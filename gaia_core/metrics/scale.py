"""What a statistic's values mean, and how they are written."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from gaia_core.text import phrases

Ends = tuple[float, float]


@dataclass(frozen=True)
class Scale:
    """A `ratio` is drawn on a log axis about 1, and two ratios are not subtracted."""

    kind: Literal["linear", "ratio"] = "linear"
    better: Literal["higher", "lower"] = "higher"
    describes_only: bool = False  # then neither of two models is ahead on it
    chance: float | None = None  # what answers that know nothing reach, whatever the rows
    ideal: float | None = None  # if the best value is neither the highest nor the lowest
    limits: Ends = (-math.inf, math.inf)  # to which an interval is cut
    digits: int = 3
    unit: Literal["", "points", "%"] = ""
    can_be_tiny: bool = False  # then a value below 0.001 keeps two significant digits

    def merit(self, value: float) -> float:
        """Greater for a better value. Those of ratios that are expected on different sides of 1 can be compared."""
        if self.ideal is not None:
            return -abs(value - self.ideal)
        return (math.log(value) if self.kind == "ratio" else value) * (1 if self.better == "higher" else -1)

    def text(self, value: float | None, *, sign: bool = False) -> str:
        """A value as it is shown, without the word "points"."""
        if value is not None and self.unit == "%":
            return phrases.number(100 * value, self.digits, sign=sign) + "%"
        if value is not None and self.can_be_tiny and 0 < abs(value) < 0.001:
            return phrases.precise(value)
        if value is not None and self.kind == "ratio" and value >= 1e5:
            return f"{value:.1e}"
        return phrases.number(value, self.digits, sign=sign)

    def span(self, ends: Ends | None, *, sign: bool = False) -> str:
        """An interval as it is shown. It gets more digits if its ends read alike, or a difference's reads as zero."""
        if not ends:
            return ""
        is_near_zero = sign and any(end != 0 and self.text(end, sign=True) == self.text(0) for end in ends)
        shown = replace(self, digits=self.digits + 1) if is_near_zero else self
        while shown.text(ends[0]) == shown.text(ends[1]) and shown.digits < self.digits + 6:
            shown = replace(shown, digits=shown.digits + 1)
        return f"{shown.text(ends[0], sign=sign)} to {shown.text(ends[1], sign=sign)}"


P_VALUE = Scale(better="lower", can_be_tiny=True)
