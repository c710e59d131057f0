"""The names that models go by on a board, and when one would pass for another."""

import re
import unicodedata

from gaia_core.errors import InputError
from gaia_core.files.cells import clean
from gaia_core.files.schema import fold

GENES = "Top 1,200 genes"
PCA = "PCA"
RANDOM = "Random vectors"
BASELINES = (GENES, PCA, RANDOM)
HVG = " + HVG"  # ends the name of a model's second row, which has the most variable genes joined to its vectors
LONGEST_NAME = 60
_MARK = " (baseline)"
_ALIKE_IN_ASCII = str.maketrans({"i": "l", "1": "l", "|": "l", "0": "o", "m": "rn"})
_BLANK_LETTERS = "\u115f\u1160"  # Hangul fillers: letters to Unicode, and nothing to the eye


def model_name(text: str) -> str:
    """A name for a model, tidied. It may not be a built-in baseline's, nor end as a "+ HVG" row's does.

    >>> model_name("  My   encoder ")
    'My encoder'
    """
    name = " ".join("".join(letter for letter in clean(text) if letter.isprintable()).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A model needs a name of 1 to {LONGEST_NAME} characters.")
    if fold(name) in map(fold, BASELINES) or name.casefold().endswith(_MARK.strip()):
        raise _like_a_baseline(name)
    if re.search(r"\+ ?hvg$", name, re.IGNORECASE):
        raise _like_a_second_row(name)
    return name


def visitors_name(text: str) -> str:
    """As `model_name`, for somebody whom the host need not trust: it may not even look like a reserved name."""
    name = model_name(text)
    look = outline(name)
    if not look:
        raise InputError("A model's name needs a letter or a digit.")
    reserved = [outline(marked(baseline, flag)) for baseline in BASELINES for flag in (False, True)]
    in_brackets = [outline(part) for part in re.findall(r"[(\[{]([^()\[\]{}]*)", unicodedata.normalize("NFKC", name))]
    if look in reserved or outline(_MARK) in in_brackets:
        raise _like_a_baseline(name)
    if look.endswith(outline(HVG)):
        raise _like_a_second_row(name)
    return name


def outline(name: str) -> str:
    """What is left of a name to a quick reader. Two names with one outline would pass for each other.

    Case, accents, spaces and punctuation go, apart from "+" and a point between digits. Characters that Unicode
    lists as confusable, such as a Cyrillic "а" and a Latin "a", become one.

    >>> outline("My-Model v1") == outline("my modeI  V1"), outline("v1.1") == outline("v11")
    (True, False)
    """
    latin = "".join(map(_as_latin, unicodedata.normalize("NFKD", name))).casefold()
    kept = re.findall(rf"[^\W_{_BLANK_LETTERS}]|\+|(?<=\d)\.(?=\d)", latin)
    return "".join(kept).translate(_ALIKE_IN_ASCII)


def with_genes(model: str) -> str:
    """The name of a model's row with the most variable genes joined to its vectors."""
    return model + HVG


def holds_genes(model: str) -> bool:
    """Whether a row's vectors are made, wholly or in part, from the suite's expression."""
    return model in (GENES, PCA) or model.endswith(HVG)


def marked(model: str, baseline: bool) -> str:
    """A name as boards show it."""
    return model + _MARK if baseline else model


def _as_latin(character: str) -> str:
    if character.isascii():
        return character
    from confusable_homoglyphs.confusables import confusables_data

    twins = (twin["c"] for twin in confusables_data.get(character, ()))
    return next((twin for twin in twins if twin.isascii()), character)


def _like_a_baseline(name: str) -> InputError:
    return InputError(f"The name {name} would pass for a built-in baseline. Give the model another name.")


def _like_a_second_row(name: str) -> InputError:
    return InputError(f"The name {name} ends like the “{HVG.strip()}” rows that the boards add. Give it another name.")
