"""A figure as its authors printed it."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

FINEST = 1e-6
_FIGURE = re.compile(
    r"(?P<below><\s*)?(?P<digits>[-+]?\d*\.?\d+(e[-+]?\d{1,3})?)\s*((?P<percent>%)|/\s*(?P<of>[1-9]\d*))?"
)


@dataclass(frozen=True)
class Reported:
    """A figure as it was written: "0.650", "61.9%", "29/462", "4.8e-07" or "<0.001". The text keeps its precision."""

    text: str = field(metadata={"validation_alias": "value"})
    n: int | None = None

    __pydantic_config__ = {"extra": "ignore"}  # noqa: RUF012

    def __post_init__(self) -> None:
        self._parts()

    def _parts(self) -> re.Match[str]:
        match = _FIGURE.fullmatch(self.text.replace("−", "-").replace(",", ".").strip().lower())
        if not match:
            raise ValueError(f'{self.text[:40]} is not a figure such as "0.650", "61.9%" or "29/462".')
        return match

    @property
    def value(self) -> float:
        parts = self._parts()
        return float(parts["digits"]) / (100 if parts["percent"] else int(parts["of"] or 1))

    @property
    def shown(self) -> str:
        """The text, without the decimals past the sixth that a program printed: those do not count in a match."""
        return f"{self.value:z.6f}" if re.fullmatch(r"-?\d+\.(?!000)\d{7,}", self.text) else self.text

    def matches(self, value: float) -> bool:
        """Whether a value equals this figure at the precision that it was written to.

        That is 1e-6 at the finest, or a thousandth of a figure below 0.001, such as a small p. A fraction is exact.

        >>> Reported("0.65").matches(0.654), Reported("0.650").matches(0.654)
        (True, False)
        """
        parts = self._parts()
        if parts["below"]:
            return value < self.value
        last_digit = 10.0 ** int(Decimal(parts["digits"]).as_tuple().exponent) / (100 if parts["percent"] else 1)
        tolerance = 0 if parts["of"] else max(last_digit / 2, min(FINEST, abs(self.value) / 1000))
        return abs(value - self.value) <= tolerance + 1e-12
