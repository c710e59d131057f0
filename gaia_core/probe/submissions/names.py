"""The names that models go by on a board."""

from gaia_core.errors import InputError
from gaia_core.files.cells import clean
from gaia_core.files.schema import fold

GENES = "Top 1,200 genes"
PCA = "PCA"
RANDOM = "Random vectors"
BASELINES = (GENES, PCA, RANDOM)
LONGEST_NAME = 60
_MARK = " (baseline)"


def model_name(text: str) -> str:
    """A submitter's name for a model, tidied. It may not pass for a built-in baseline."""
    name = " ".join("".join(letter for letter in clean(text) if letter.isprintable()).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A model needs a name of 1 to {LONGEST_NAME} characters.")
    if fold(name) in map(fold, BASELINES) or name.casefold().endswith(_MARK.strip()):
        raise InputError(f"The name {name} would pass for a built-in baseline. Give the model another name.")
    return name


def marked(model: str, baseline: bool) -> str:
    """A name as boards show it."""
    return model + _MARK if baseline else model
