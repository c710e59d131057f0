"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Iterable

MISSING = "not reported"


def number(value: float | None, digits: int = 3, *, sign: bool = False) -> str:
    """A fixed-point number with a true minus sign, or "not reported"."""
    if value is None or math.isnan(value):
        return MISSING
    sign = sign and round(value, digits) != 0
    return f"{value:{'+' if sign else ''}z,.{digits}f}".replace("-", "−")


def defined(value: float, digits: int = 3) -> str:
    """A computed number, which is "undefined" rather than "not reported" where it has no value."""
    return "undefined" if math.isnan(value) else number(value, digits)


def precise(value: float) -> str:
    """Three decimals, or two significant digits where those would round a small value to zero."""
    return f"{value:.1e}".replace("-", "−") if 0 < abs(value) < 0.001 else number(value)


def span(ends: tuple[float, float], digits: int = 3, *, sign: bool = False) -> str:
    """For example "0.457 to 0.808"."""
    return " to ".join(number(end, digits, sign=sign) for end in ends)


def sampled_p(p: float) -> str:
    """A p from 10,000 draws, which cannot be below 0.0001."""
    return number(p, 4 if p < 0.01 else 3)


def percent(share: float | None, digits: int = 1) -> str:
    """A fraction as a percentage."""
    return MISSING if share is None or math.isnan(share) else f"{number(100 * share, digits)}%"


def count(n: float, noun: str, plural: str = "") -> str:
    """For example "1 row" or "1,200 rows"."""
    return f"{n:,.0f} {noun if n == 1 else plural or noun + 's'}"


def spelled(n: int) -> str:
    """A count as a word up to ten, and in digits beyond."""
    names = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    return names[n] if n < len(names) else f"{n:,}"


def listing(items: Iterable[object], most: int = 6, joiner: str = "and") -> str:
    """For example "a, b and c", or "a, b and 7 more"."""
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def capital(text: str) -> str:
    """The text with its first letter raised and the rest, such as "ORR", left alone."""
    return text[:1].upper() + text[1:]


def uncapital(text: str) -> str:
    """The text as it reads inside a sentence. An abbreviation at its start keeps its capitals."""
    return text if text[:2].isupper() else text[:1].lower() + text[1:]


def spaced(name: str) -> str:
    """A category such as "bone_marrow" as words, in its own case."""
    return name.replace("_", " ")


def label(name: str) -> str:
    """A column's name as words."""
    return capital(spaced(name))
