"""Rows of data on a page: labelled in words, clickable, and downloadable as they are filtered."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from gaia_core.features import LABELS
from gaia_core.files.schema import fold
from gaia_core.files.spreadsheet import to_csv
from gaia_core.text import phrases
from gaia_core.text.markup import markdown
from gaia_core.ui.widgets import clicks, show

MOST_ROWS = 1000  # on screen, so that a click costs the same however large the release is; a download has all
_SHARES = ("share_decreased",)  # columns of fractions that are shown as percentages


def table(
    rows: pd.DataFrame,
    name: str,
    mark: str = "",
    *,
    columns: Sequence[str] | None = None,
    titles: Mapping[str, str] | None = None,
    missing: str = phrases.MISSING,
    subject: str = "",
    on_click: Callable[[pd.Series], None] | None = None,
    on_cell: Callable[[pd.Series, str], None] | None = None,
) -> None:
    """Show rows, or some of their columns. `name` and `subject` name the download.

    `on_click` gets the row that was clicked, and `on_cell` the row and the name of the column.
    """
    head = rows.head(MOST_ROWS)
    shown = {column: _readable(head[column]) for column in (rows.columns if columns is None else columns)}
    key = f"table_{name}"

    def clicked() -> None:
        for place, column in st.session_state[key]["selection"]["cells"]:
            if on_click and place < len(head):
                on_click(head.iloc[place])
            if on_cell and place < len(head):
                on_cell(head.iloc[place], column)
            clicks.record(key)

    if clicks.is_outdated(key):
        st.session_state[key] = {"selection": {"cells": []}}

    is_clickable = on_click or on_cell
    selection: dict[str, Any] = {"on_select": clicked, "selection_mode": "single-cell"} if is_clickable else {}
    st.dataframe(
        pd.DataFrame(shown),
        hide_index=True,
        column_config={
            column: _config(head[column], (titles or {}).get(column), crowded=len(shown) > 4) for column in shown
        },
        placeholder=missing,
        key=key,
        **selection,
    )
    if len(rows) > len(head):
        show.note(f"The first {len(head):,} of {len(rows):,} rows are shown. Filter them, or download them all.")
    download(rows, name, mark, subject=subject)


def download(rows: pd.DataFrame, name: str, mark: str | None = None, label: str = "", subject: str = "") -> None:
    """A button for rows as CSV. `subject` is the patient, row or step that they are about.

    Rows that are given a `mark`, even an empty one, are of the release on screen. The file's name then starts with the
    mark and the release, and each mark is a column too.
    """
    marks = re.findall(r"\w+", (mark or "").lower())
    release = "" if mark is None else st.session_state.get("release_name", "")
    words = [*marks, fold(release)[:40], name, re.sub(r"[^\w-]+", "_", subject).strip("_")[:60]]
    about = f" for {subject[:60]}" if subject else ""
    st.download_button(
        markdown(label or f"Download {phrases.count(len(rows), 'row')}{about}"),
        lambda: to_csv(rows.assign(**dict.fromkeys(marks, "yes"))),
        "_".join(filter(None, words)) + ".csv",
        "text/csv",
        key=f"download_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def _readable(values: pd.Series) -> pd.Series:
    values = values.astype(object) if values.dtype == "category" else values
    if values.dtype == bool or (values.dtype == float and LABELS.is_flag(str(values.name))):
        return values.astype(float).map({1: "Yes", 0: "No"}).astype(object)
    if values.dtype == float and values.name in _SHARES:
        return 100 * values
    if LABELS.is_category(str(values.name)):
        values = values.map(phrases.spaced).astype(object)
    return values.where(values != "", None) if values.dtype == object else values


def _config(values: pd.Series, title: str | None, *, crowded: bool) -> Any:
    name = str(values.name)
    title, tip = title or LABELS.label(name), LABELS.explanation(name) or None
    if name == "reason":  # a sentence, and the point of its table
        return st.column_config.Column(title, help=tip, width=540)
    if values.dtype != float or LABELS.is_flag(name):
        is_long = crowded and any(len(str(value)) > 28 for value in values.array[:50])
        return st.column_config.Column(title, help=tip, width=190 if is_long else None)
    if name in _SHARES:
        return st.column_config.NumberColumn(title, help=tip, format="%.1f%%")
    known = values.to_numpy()[values.notna().to_numpy()]
    if title.endswith("(%)") or name in ("error", "orr_low", "orr_high"):
        pattern = "%.1f"
    elif (known % 1 == 0).all():
        pattern = "%d"
    elif (known % 0.5 == 0).all():
        pattern = "%.1f"
    else:  # as many digits as keep the smallest value from reading as zero
        least = abs(known[known != 0]).min()
        pattern = "%.3f" if least >= 0.0005 else "%.4f" if least >= 0.00005 else "%.3g"
    return st.column_config.NumberColumn(title, help=tip, format=pattern)
