"""Finding rows by a gene, pathway, cell type or id, however a biologist spells it."""

import re
import unicodedata

import numpy as np
import pandas as pd

_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "kappa": "κ", "lambda": "λ"}
_LETTERS = str.maketrans({letter: name for name, letter in _GREEK.items()})
_SHORT = {name: name[0] for name in _GREEK} | {"interferon": "ifn", "interleukin": "il", "tumour": "tumor"}
_LONG_FORMS = re.compile("|".join(_SHORT))
_INSIDE_A_NAME = re.compile(rf"(?<=\w)\s+(?=({'|'.join(_GREEK)})\d*\b|\d\d?\b)")  # as in "TGF beta" and "IL 2"


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(_LETTERS)


def _short(text: str) -> str:
    return _LONG_FORMS.sub(lambda match: _SHORT[match[0]], text)


def squeezed(name: str) -> str:
    """What the spellings of a name share.

    >>> squeezed("NF-κB"), squeezed("TGF beta")
    ('nfkb', 'tgfb')
    """
    return _short(re.sub(r"[\W_]+", "", _plain(name)))


def _searchable(text: str) -> str:
    """A cell as words, spelled out and then as symbols abbreviate them. No match runs across a semicolon."""
    words = re.sub(r"(?:[^\w;]|_)+", " ", _plain(text))
    return f"{words};{_short(words)}"


def _pattern(word: str) -> str:
    """The word's letters and digits, with or without a break between any two."""
    letters = re.sub(r"[\W_]+", "", word)
    spellings = {letters} if letters in _GREEK else {letters, _short(letters)}
    return "|".join(" ?".join(spelling) for spelling in sorted(spellings))


class TextFilter:
    """Columns of text, prepared once for any number of searches.

    >>> TextFilter(pd.DataFrame({"readout": ["TGFb", "NFkB", "VEGF"]})).matches("TGF-beta").tolist()
    [True, False, False]
    """

    def __init__(self, columns: pd.DataFrame) -> None:
        self._rows = len(columns)
        coded = (pd.factorize(columns[name]) for name in columns)
        self._columns = [(codes, [_searchable(text) for text in texts]) for codes, texts in coded]

    def matches(self, text: str) -> np.ndarray:
        """Whether each row holds every word of the text.

        A word is looked for whole, so that EGF is neither EGFR nor VEGF. If no row has it so, it may start a word, as
        long as a number stays whole: IL2 is not IL21. Only then is it looked for inside other words.
        """
        keep = np.ones(self._rows, bool)
        for word in dict.fromkeys(re.split(r"[\s,;]+", _INSIDE_A_NAME.sub("-", _plain(text)))):
            if pattern := _pattern(word):
                searches = rf"\b(?:{pattern})(?:(?<=[a-z]{{4}})s)?\b", rf"\b(?:{pattern})(?!(?<=\d)\d)", pattern
                keep &= next(filter(np.any, map(self._holding, searches)), False)
        return keep

    def _holding(self, pattern: str) -> np.ndarray:
        search = re.compile(pattern).search
        by_column = (np.array([bool(search(text)) for text in texts], bool)[codes] for codes, texts in self._columns)
        return np.any(list(by_column), axis=0)
