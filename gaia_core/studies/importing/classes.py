"""Which values of an outcome mean a response, and which values of an event column mean the event."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from gaia_core.errors import setting
from gaia_core.files.cells import DASHES, value_key
from gaia_core.files.schema import fold
from gaia_core.text import phrases

YES, NO = ("1", "yes", "y", "true", "t"), ("0", "no", "n", "false", "f")
_UNDECIDED = ("ne", "not_evaluable", "not_evaluated", "unevaluable", "non_evaluable", "nonevaluable", "unknown")


@dataclass(frozen=True)
class Dichotomy:
    """A column whose values fall in two classes: its words for them, and the spellings that need no explaining."""

    yes: str
    no: str
    keywords: tuple[str, str]  # the settings that name the values of each
    yes_words: tuple[str, ...]
    no_words: tuple[str, ...]

    @property
    def flags(self) -> tuple[str, str]:
        return ("--responder", "--non-responder") if self.yes == "responder" else ("--event-value", "--censored-value")

    def plain_meaning(self, value: str) -> bool | None:
        """True or False for a value that speaks for itself."""
        key = value_key(value)
        if code := re.match("([01]):", key):  # cBioPortal's 1:Recurred/Progressed
            return code[1] == "1"
        word = key if key.startswith(tuple(DASHES)) or key.endswith(("-", "+")) else fold(key)
        return True if word in self.yes_words else False if word in self.no_words else None


RESPONSE = Dichotomy(
    "responder",
    "non-responder",
    ("responders", "non_responders"),
    (*YES, "r", "responder", "response", "responded"),
    (*NO, "nr", "non_responder", "nonresponder", "no_response", "non_response", "nonresponse"),
)
EVENT = Dichotomy(
    "event",
    "censored",
    ("events", "censored"),
    (*YES, "event", "dead", "died", "death", "deceased", "progressed", "progression", "relapsed", "recurred"),
    (*NO, "censored", "alive", "living", "no_event"),
)
MARKER = Dichotomy("positive", "negative", ("", ""), (*YES, "positive", "pos", "+"), (*NO, "negative", "neg", *DASHES))


@dataclass(frozen=True)
class Classes:
    """The values in each class, as the column spells them, and whatever about the reading is worth a remark."""

    yes: tuple[str, ...]
    no: tuple[str, ...]
    notices: tuple[str, ...] = ()


class Unsettled(ValueError):
    """The classes cannot be told from the values. `value` is the one to point at, if there is one."""

    def __init__(self, message: str, value: str = "") -> None:
        super().__init__(message)
        self.value = value


def tally(values: pd.Series) -> dict[str, int]:
    """How often each value occurs, commonest first, without the missing ones."""
    return values[values != ""].value_counts().to_dict()


def classes(question: Dichotomy, counts: dict[str, int], yes: Sequence[str], no: Sequence[str]) -> Classes:
    """Sort a column's values, given how often each occurs and those that the user named for either class.

    >>> classes(RESPONSE, {"No": 7, "Yes": 3}, [], [])
    Classes(yes=('Yes',), no=('No',), notices=())
    """
    listed = phrases.listing((f"{value[:40]} ({n:,})" for value, n in counts.items()), 10) or "no value"
    if not yes and not no:
        return _by_their_words(question, counts, listed)
    if both := [value for value in yes if value_key(value) in map(value_key, no)]:
        raise Unsettled(f"{both[0]} is given to both {' and '.join(map(setting, question.keywords))}.")
    sides = [tuple(value for value in counts if value_key(value) in map(value_key, named)) for named in (yes, no)]
    rest = tuple(value for value in counts if value not in sides[0] + sides[1])
    absent = [value for value in (*yes, *no) if value_key(value) not in map(value_key, counts)]
    notices = [f"no patient has the value {phrases.listing(absent, joiner='or')}."] if absent else []
    for side, (named, word) in enumerate(((yes, question.yes), (no, question.no))):
        if not named and len(rest) == 1 and fold(rest[0]) not in _UNDECIDED:
            sides[side] = rest
            notices.append(f"{rest[0]}, the only other value, is read as {word}.")
        elif not named and rest:
            raise Unsettled(f"holds {listed}. Say with {setting(question.keywords[side])} which of them mean {word}.")
        elif named and not sides[side]:
            raise Unsettled(f"no patient has {phrases.listing(named, joiner='or')}. The column holds {listed}.")
    return Classes(sides[0], sides[1], tuple(notices))


def _by_their_words(question: Dichotomy, counts: dict[str, int], listed: str) -> Classes:
    meanings = {value: question.plain_meaning(value) for value in counts if fold(value) not in _UNDECIDED}
    unclear = [value for value, meaning in meanings.items() if meaning is None]
    if unclear or not meanings:
        settings = " and ".join(map(setting, question.keywords))
        how = f"Name the values of each class with {settings}; any others are left out."
        is_slip = len(unclear) < len(meanings)
        raise Unsettled(f"holds {listed}, which is not plainly yes or no. {how}", unclear[-1] if is_slip else "")
    yes = tuple(value for value, meaning in meanings.items() if meaning)
    return Classes(yes, tuple(value for value in meanings if value not in yes))
