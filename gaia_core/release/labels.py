"""Column names and abbreviations in words, for pages, charts and the report."""

from collections.abc import Iterable

from gaia_core.files.schema import Column, Table
from gaia_core.text import phrases
from gaia_core.text.glossary import GLOSSARY

_OF_NO_TABLE = {"n": "n", "mae": "MAE (points)", "rmse": "RMSE (points)", "sha256": "SHA-256", "url": "Link"}


class Labels:
    """The words for the columns of some tables. Where two have a column of one name, the first table's words hold."""

    def __init__(self, tables: Iterable[Table]) -> None:
        self._tables = tuple(tables)
        computed = {name: label for table in self._tables[::-1] for name, label in table.computed.items() if label}
        self._computed = _OF_NO_TABLE | computed

    def _declared(self, name: str) -> Column | None:
        return next(filter(None, (table.column(name) for table in self._tables)), None)

    def label(self, name: str) -> str:
        """A column's name as words."""
        column = self._declared(name)
        return self._computed.get(name) or (column.label if column else phrases.label(name))

    def phrase(self, name: str) -> str:
        """A column's name as it reads inside a sentence. An abbreviation keeps its capitals."""
        return phrases.uncapital(self.label(name))

    def explanation(self, name: str) -> str:
        """What a column holds, with the abbreviations in its label spelled out."""
        column, label = self._declared(name), self.label(name)
        meaning = column.help if column and name not in self._computed else ""
        return " ".join([meaning, *(text for term, text in GLOSSARY.items() if term in label)]).strip()

    def is_flag(self, name: str) -> bool:
        """Whether a column holds yes or no."""
        column = self._declared(name)
        return column is not None and column.kind == "flag"

    def is_category(self, name: str) -> bool:
        """Whether a column's values name groups."""
        column = self._declared(name)
        return column is not None and column.kind == "group"
