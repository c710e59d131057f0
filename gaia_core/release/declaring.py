"""The words that tables are declared in."""

from dataclasses import replace
from typing import Any

from gaia_core.files.schema import Column, Kind, Table

OTHER_COMMANDS = (
    "For a table of patients with scores and an outcome, use `gaia-explorer study`. For ids and predictions of a "
    "release's own rows, use `gaia-explorer compare`."
)
MARKS = (
    Column("simulated", "Simulated", "flag", "Marks made-up rows, so that a file stays marked outside its release."),
    Column("replay", "Replay", "flag", "Marks stored outputs that were replayed, not inferred afresh."),
)
FOLD = Column(
    "held_out_fold",
    "Held-out fold",
    "text",
    "The fold that the row was held out in, such as `drug:NAME`, where the model was fitted without that fold.",
    role="prediction",
)


def table(name: str, title: str, key: str, description: str, *columns: Column, **behaviour: Any) -> Table:
    """Declare a table, with the columns that every table may have. Keywords are further fields of `Table`."""
    return Table(name, title, tuple(key.split()), (*columns, *MARKS), description, **behaviour)


def required(name: str, label: str, kind: Kind, description: str, *aliases: str) -> Column:
    """A column that a file must have."""
    return Column(name, label, kind, description, required=True, aliases=aliases)


def optional(name: str, label: str, kind: Kind, description: str, *aliases: str) -> Column:
    """A column that a file may lack."""
    return Column(name, label, kind, description, aliases=aliases)


def outcome(column: Column) -> Column:
    """Mark a column as observed, so that no adapter is given it."""
    return replace(column, role="outcome")


def predicted(column: Column) -> Column:
    """Mark a column as a model's answer."""
    return replace(column, role="prediction")


def stored(column: Column) -> Column:
    """Mark a column as an answer that can be worked out from others, and is checked against them."""
    return replace(column, role="prediction", stored=True)


def yes_or_no(column: Column, yes: str, no: str) -> Column:
    """A flag with words of its own for 1 and 0, beside those that every flag takes."""
    return replace(column, words=dict.fromkeys(yes.split(), 1.0) | dict.fromkeys(no.split(), 0.0))


def one_of(column: Column, **values: str) -> Column:
    """Each keyword is a value, and its argument lists other spellings of it."""
    return replace(column, choices={word: value for value, words in values.items() for word in (value, *words.split())})
