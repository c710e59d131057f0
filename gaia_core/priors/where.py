"""`--where`: keeping only the cells that have chosen values in columns of `obs`."""

from collections.abc import Collection, Iterable, Mapping

import pandas as pd

from gaia_core.errors import InputError, Problem
from gaia_core.priors import doses
from gaia_core.text import phrases

Conditions = dict[str, list[str]]  # a cell is kept if, in every column, it has one of the values


def conditions(where: Mapping[str, object] | None) -> Conditions:
    """From a program's `{"pass_filter": "full", "phase": ["G1", "S"]}`."""
    if where is not None and not isinstance(where, Mapping):
        raise InputError('where takes a dict of columns and values, such as {"pass_filter": "full"}.')
    return {column: [str(value).strip() for value in _listed(values)] for column, values in (where or {}).items()}


def parse(flags: Iterable[str]) -> Conditions:
    """From the command line's `COLUMN=VALUE`, of which several may name one column."""
    found: Conditions = {}
    for flag in flags:
        column, sign, value = flag.partition("=")
        if not sign or not column.strip() or column.endswith(("!", "<", ">")) or value.startswith("="):
            raise InputError(f"--where takes COLUMN=VALUE, such as pass_filter=full, and not {flag}.")
        found.setdefault(column.strip(), []).append(value)
    return found


def passes(labels: pd.Series, column: str, values: Collection[str]) -> pd.Series:
    """Whether each label is one of the values. A value that no cell has is a slip of the pen, and an error."""
    present, chosen = list(labels.unique()), []
    for value in values:
        if not (found := [value] if value in present else doses.matching(present, value)):
            shown = dict.fromkeys(doses.in_words(label) for label in sorted(present) if label)
            message = f"no cell has the value “{value}”. Its values are: {phrases.listing(shown, 12) or 'none'}."
            raise InputError(Problem(message, column=column))
        chosen += found
    return labels.isin(chosen)


def _listed(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
