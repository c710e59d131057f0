"""Asking which table an uploaded file is, and which of its columns is which."""

from collections import defaultdict

import streamlit as st

from gaia_core.features import TABLES
from gaia_core.files.matching import match_columns
from gaia_core.files.schema import Column, Table
from gaia_core.release.declaring import MARKS
from gaia_core.release.preview import Preview
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.widgets import show


class Matching:
    """A visitor's answers for one file or sheet. They are kept here, since a closed panel forgets its widgets."""

    def __init__(self, found: Preview, key: str) -> None:
        self.found, self._key = found, f"match_{key}"
        self._tables = TABLES | {found.table.name: found.table}
        self._take(None if found.is_stray else found.table)

    def _take(self, table: Table | None) -> None:
        self.table = table
        if table is self.found.table:
            self._proposed = dict(self.found.matched)
        else:
            self._proposed = match_columns(self.found.headers, table) if table else {}
        self._chosen = dict(self._proposed)

    @property
    def is_declared(self) -> bool:
        """Whether the reader has to be told the table, since it would not find the same by itself."""
        if self.found.is_stray:
            return self.table is not None
        return self.table is not self.found.table or not self.found.recognised

    @property
    def changes(self) -> dict[str, str]:
        """Every match if the visitor changed any, with "" for a column that the file lacks. Otherwise nothing."""
        return self._chosen if self._chosen != self._proposed else {}

    @property
    def clashes(self) -> list[str]:
        """A sentence for each of the file's columns that is taken for two things."""
        uses = defaultdict(list)
        for name, header in self._chosen.items():
            if header and self.table:
                uses[header].append(self.table.named[name].label)
        return [
            f"{self.found.file}: the column “{header}” is taken for {phrases.listing(labels)}. It can be only one."
            for header, labels in uses.items()
            if len(labels) > 1
        ]

    def ask(self, *, expanded: bool) -> None:
        found = self.found
        state = found.table.title if found.recognised else "its columns need matching"
        label = markdown(f"{found.file}: {'no table was recognised' if found.is_stray else state}")
        needs_help = not (found.recognised or found.is_stray)
        panel = st.expander(label, expanded or needs_help, key=self._key, on_change="rerun")
        if panel.open:
            with panel:
                self._ask_table()
                self._ask_columns()
        show.alert("\n".join(self.clashes), "error")

    def _ask_table(self) -> None:
        key = f"{self._key}_table"
        st.session_state[key] = self.table.name if self.table else None
        st.selectbox(
            "Table",
            list(self._tables),
            None,
            lambda name: self._tables[name].title,
            key=key,
            placeholder="None: pass over it",
            on_change=lambda: self._take(self._tables.get(st.session_state[key])),
        )

    def _ask_columns(self) -> None:
        if not self.table:
            return
        columns = [column for column in self.table.named.values() if column not in MARKS]
        with st.grid(3):
            for column in sorted(columns, key=lambda item: not (item.required or item.name in self._proposed)):
                self._ask_column(column)
        if spare := [header for header in self.found.headers if header not in self._chosen.values()]:
            show.note(f"Kept and shown, but used in no figure: {phrases.listing(spare, 20)}.")

    def _ask_column(self, column: Column) -> None:
        key = f"{self._key}_{column.name}"
        st.session_state[key] = self._chosen.get(column.name) or None
        st.selectbox(
            f"{column.label} (required)" if column.required else column.label,
            self.found.headers,
            None,
            key=key,
            help=column.help,
            placeholder="Not in the file",
            on_change=lambda: self._chosen.update({column.name: st.session_state[key] or ""}),
        )
