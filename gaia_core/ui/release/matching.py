"""Asking which table an uploaded file is, and which of its columns is which."""

from collections import defaultdict
from collections.abc import Sequence
from secrets import token_hex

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
    """A visitor's answers for one file or sheet. They are kept here, since a closed panel forgets its widgets.

    They start as those of an `earlier` file of the same name or, failing that, with the same headers.
    """

    def __init__(self, preview: Preview, earlier: Sequence["Matching"] = ()) -> None:
        self.preview, self._key = preview, f"match_{token_hex(4)}"
        self._tables = TABLES | {preview.table.name: preview.table}
        self._take(None if preview.is_stray else preview.table)
        alike = [other for other in earlier if other.preview.headers == preview.headers]
        if before := [*alike, *(other for other in earlier if other.preview.file == preview.file)]:
            self._take_over(before[-1])

    def _take_over(self, other: "Matching") -> None:
        """What the visitor chose there, as far as it can hold here. What was only proposed is proposed afresh."""
        if other.changes or other.table is not (None if other.preview.is_stray else other.preview.table):
            self._take(other.table)
        for name, header in other.changes.items():
            if header != other._proposed.get(name) and header in ("", *self.preview.headers):
                self._chosen[name] = header

    def _take(self, table: Table | None) -> None:
        self.table = table
        if table is self.preview.table:
            self._proposed = dict(self.preview.matched)
        else:
            self._proposed = match_columns(self.preview.headers, table) if table else {}
        self._chosen = dict(self._proposed)

    @property
    def is_declared(self) -> bool:
        """Whether the reader has to be told the table, since it would not find the same by itself."""
        if self.preview.is_stray:
            return self.table is not None
        return self.table is not self.preview.table or not self.preview.recognised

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
            f"{self.preview.file}: the column “{header}” is taken for {phrases.listing(labels)}. It can be only one."
            for header, labels in uses.items()
            if len(labels) > 1
        ]

    def ask(self, *, expanded: bool) -> None:
        preview = self.preview
        state = preview.table.title if preview.recognised else "its columns need matching"
        label = markdown(f"{preview.file}: {'no table was recognised' if preview.is_stray else state}")
        needs_help = not (preview.recognised or preview.is_stray)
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
        if spare := [header for header in self.preview.headers if header not in self._chosen.values()]:
            show.note(f"Used in no figure: {phrases.listing(spare, 20)}.")

    def _ask_column(self, column: Column) -> None:
        key = f"{self._key}_{column.name}"
        st.session_state[key] = self._chosen.get(column.name) or None
        st.selectbox(
            f"{column.label} (required)" if column.required else column.label,
            self.preview.headers,
            None,
            key=key,
            help=column.help,
            placeholder="Not in the file",
            on_change=lambda: self._chosen.update({column.name: st.session_state[key] or ""}),
        )
