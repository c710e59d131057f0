"""What a table declaration is made of."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from gaia_core.files.asking import Doubt

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal[
    "id",  # text that stays as written, but for the ".0" that a float column gives a whole number
    "text",
    "group",  # text whose spellings that differ only in case are one value
    "label",  # a group that is an outcome, so that "unknown" is no class of its own
    "list",  # ;-separated text
    "gene",
    "genes",
    "choice",
    "number",
    "fraction",  # 0 to 1
    "percent",  # 0 to 100
    "count",
    "flag",  # yes or no, held as 1 or 0
]
NUMERIC: frozenset[Kind] = frozenset({"number", "fraction", "percent", "count"})

Role = Literal["input", "outcome", "prediction"]
Rule = Callable[[Collection[str]], Mapping[str, str]]
Completion = Callable[["pd.DataFrame", "pd.DataFrame"], tuple["pd.DataFrame", "pd.Series"]]


def fold(name: str) -> str:
    """A header or label without its case, spacing and punctuation: "Target ID" becomes "target_id"."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", name).casefold().replace("%", " pct")).strip("_")


def says(header: str, words: str) -> bool:
    """Whether a header has one of these words, which are a pattern. Capitals part words too.

    >>> says("RiskScore", "risk|hazard"), says("brisk_TILs", "risk|hazard")
    (True, False)
    """
    parted = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", header)
    return any(re.search(rf"(^|_)({words})(_|$)", fold(spelling)) for spelling in (header, parted))


@dataclass(frozen=True)
class Column:
    """One column. A name such as `*_risk` declares every column with that ending.

    `required` columns must be in the header. Their text cells must be filled too, while a missing number only
    leaves its row out of a metric. `role` keeps outcomes and stored predictions away from a user's model.
    The digits of a `stored` score are kept, since they set how closely it must match the recomputed one.
    `words` are a flag's own spellings of 1 and 0, folded. `normalise` gives a text cell its one spelling, or raises
    ValueError with the cause. With `row_names`, an unnamed first column stands in for this one when it is absent.
    `doubts` are those of its role, beside those that every column of its kind has.
    """

    name: str
    label: str
    kind: Kind
    help: str = ""
    required: bool = False
    aliases: tuple[str, ...] = ()
    choices: Mapping[str, str] = field(default_factory=dict)  # folded spelling -> value
    role: Role = "input"
    stored: bool = False
    words: Mapping[str, float] = field(default_factory=dict)
    normalise: Callable[[str], str] | None = None
    row_names: bool = False
    doubts: tuple[Doubt, ...] = ()

    @property
    def is_float(self) -> bool:
        return self.kind in NUMERIC or self.kind == "flag"

    @property
    def is_pattern(self) -> bool:
        return self.name.startswith("*")


@dataclass(frozen=True, eq=False)
class Table:
    """One table: its file is `<name>.csv`, and no two rows share the values of `key`.

    `lacks` is a rule that required columns cannot state. Given the columns that a file has, it returns a message for
    each that the file still needs. `known_by` says whether those columns also tell it from other tables, where its
    required ones are too few for that. `hint` is said when a file lacks a required column.

    A second file replaces a table, unless the table has a `completion`: given the old rows and the new, it returns the
    new rows as they are to be kept, and which of the old they supersede. `computed` labels the columns that are added
    to its rows, which never overwrite a file's own. `are_experiments` is given every frame of a release by name, and
    says whether they hold only measurements, and no model's predictions.
    """

    name: str
    title: str
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    help: str = ""
    lacks: Rule | None = None
    known_by: Callable[[set[str]], bool] | None = None
    hint: str = ""
    completion: Completion | None = None
    computed: Mapping[str, str] = field(default_factory=dict)
    are_experiments: Callable[[Mapping[str, "pd.DataFrame"]], bool] | None = None

    @property
    def file(self) -> str:
        return f"{self.name}.csv"

    @cached_property
    def named(self) -> dict[str, Column]:
        """The columns that have a fixed name."""
        return {column.name: column for column in self.columns if not column.is_pattern}

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Every folded header that this table knows by name."""
        return frozenset(name for column in self.named.values() for name in (column.name, *column.aliases))

    def column(self, name: str) -> Column | None:
        """The declaration that covers a column, by name or by ending."""
        if name in self.named:
            return self.named[name]
        for pattern in self.columns:
            if pattern.is_pattern and name.endswith(pattern.name[1:]):
                stem = name.removesuffix(pattern.name[1:]).replace("_", " ")
                return replace(pattern, name=name, label=f"{pattern.label}: {stem}")
        return None

    def matching(self, pattern: str, names: Iterable[str]) -> list[str]:
        """Those of `names` that a pattern such as `*_risk` declares."""
        return [name for name in names if name.endswith(pattern[1:]) and name not in self.named]
