"""An interval drawn in a table's cell."""

from collections.abc import Iterable

from markupsafe import Markup

Ends = tuple[float, float]

_DRAWING = Markup(
    '<span class="gx-interval" aria-hidden="true"><span class="gx-ends" style="left:{:.2f}%;width:{:.2f}%"></span>{}'
    '<span class="gx-value" style="left:{:.2f}%"></span></span>'
)
_MARK = Markup('<span class="gx-chance" style="left:{:.2f}%"></span>')


def scale(numbers: Iterable[float]) -> Ends:
    """The ends of an axis that holds these numbers."""
    low, *_, high = sorted([*numbers] * 2)
    return (low, high) if low < high else (low - 1, high + 1)


def drawing(value: float, ends: Ends, mark: float | None, axis: Ends) -> Markup:
    """A bar between the `ends`, a dot at the value, and an upright line at the `mark` that it is set against."""

    def place(number: float) -> float:
        return 100 * (number - axis[0]) / (axis[1] - axis[0])

    line = "" if mark is None else _MARK.format(place(mark))
    return _DRAWING.format(place(ends[0]), place(ends[1]) - place(ends[0]), line, place(value))
