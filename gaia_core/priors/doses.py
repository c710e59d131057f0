"""Doses. A prior keeps a dose as its cells spell it, and a user chooses it by that, or by its number."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gaia_core.errors import InputError
from gaia_core.text import phrases

_NUMBER = r"(?![1-9]\d*,\d{3}(?!\d))\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?"  # 1,000 could be one or a thousand
_PLAIN = re.compile(rf"(?P<number>{_NUMBER})\s*(?P<unit>[^\W\d_][^\d\s]*|%)?")
_TAHOE = re.compile(rf"""\[\((?:'[^']*'|"[^"]*"), *(?P<number>{_NUMBER}), *'(?P<unit>[^']*)'\)\]""")


class Amount(NamedTuple):
    number: float
    unit: str


def amount(dose: str) -> Amount | None:
    """The number and unit of a dose that has just one of each. A combination of drugs has none.

    >>> amount("[('Erdafitinib ', 0.05, 'uM')]"), amount("5,0"), amount("high")
    (Amount(number=0.05, unit='uM'), Amount(number=5.0, unit=''), None)
    """
    if not (match := _PLAIN.fullmatch(dose) or _TAHOE.fullmatch(dose)):
        return None
    number = float(f"{float(match['number'].replace(',', '.')):.12g}")
    return Amount(number, re.sub("[\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}]", "u", match["unit"] or ""))


def names_its_drug(label: str) -> bool:
    """Whether this is Tahoe-100M's way to give a dose, in which vehicle cells have a label of their own."""
    return bool(_TAHOE.fullmatch(label))


def dose_text(dose: object) -> str:
    """A dose as text, with one spelling for 5, 5.0 and "5,0". Anything that is not a bare number stays as it is."""
    text = str(dose).strip()
    return f"{parsed.number:.12g}" if (parsed := amount(text)) and re.fullmatch(_NUMBER, text) else text


def in_words(dose: str) -> str:
    """A dose for a reader: Tahoe-100M's `[('Erdafitinib ', 0.05, 'uM')]` is `0.05 uM`."""
    return f"{parsed.number:.12g} {parsed.unit}" if names_its_drug(dose) and (parsed := amount(dose)) else dose


def matching(doses: Iterable[str], wanted: object) -> list[str]:
    """The doses that are spelt as `wanted` is or, failing that, have its number and any unit that it gives.

    >>> matching(["0.05 uM", "5 uM"], 0.05)
    ['0.05 uM']
    """
    doses, text = list(doses), dose_text(wanted)
    if exact := [dose for dose in doses if dose_text(dose) == text]:
        return exact
    if names_its_drug(text) or not (asked := amount(text)):
        return []
    same = {dose: parsed for dose in doses if (parsed := amount(dose)) and parsed.number == asked.number}
    same = {dose: parsed for dose, parsed in same.items() if asked.unit in ("", parsed.unit)}
    if len(set(same.values())) > 1:
        choices = phrases.listing(dict.fromkeys(map(in_words, same)), joiner="or")
        raise InputError(f"The dose {text} could be {choices}. Give its unit too.")
    return list(same)
