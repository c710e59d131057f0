"""Text, figures and small tables on a page. Everything here treats what it is given as text, never as markup."""

from collections.abc import Iterable, Sequence
from typing import Literal

import streamlit as st
from markupsafe import Markup

from gaia_core.text.markup import prose


def _block(template: str, *parts: object) -> None:
    if any(parts):
        st.html(Markup(template).format(*map(_html, parts)))


def _html(part: object) -> Markup:
    return part if isinstance(part, Markup) else prose(part)


def heading(text: str, level: Literal[2, 3] = 2) -> None:
    """A section's heading."""
    _block(f"<h{level}>{{}}</h{level}>", text)


def lead(text: str) -> None:
    """The answer that a page opens with."""
    _block('<p class="gx-lead">{}</p>', text)


def say(*texts: str) -> None:
    """A paragraph of these sentences. Empty ones are passed over."""
    _block('<p class="gx-text">{}</p>', Markup(" ").join(map(_html, filter(None, texts))))


def note(*texts: str) -> None:
    """A qualification or method, in smaller type."""
    _block('<p class="gx-note">{}</p>', Markup(" ").join(map(_html, filter(None, texts))))


def formula(text: str) -> None:
    """A sum, written out."""
    _block('<div class="gx-formula">{}</div>', text)


def alert(text: str, kind: Literal["info", "warning", "error"] = "info") -> None:
    """A boxed message."""
    _block(f'<div class="gx-alert gx-{kind}" role="{"alert" if kind == "error" else "note"}">{{}}</div>', text)


def bullets(items: Iterable[object]) -> None:
    """A list of sentences."""
    _block('<ul class="gx-text">{}</ul>', Markup("").join(Markup("<li>{}</li>").format(_html(item)) for item in items))


def figures(*items: tuple[str, object, str]) -> None:
    """Headline numbers, each as (label, value, the line beneath it)."""
    figure = Markup("<div><dt>{}</dt><dd>{}<small>{}</small></dd></div>")
    _block('<dl class="gx-figures">{}</dl>', Markup("").join(figure.format(*map(_html, item)) for item in items))


def facts(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A few rows whose text wraps and whose links can be followed. Rows of data go in `tables.table` instead."""
    head = Markup("").join(Markup('<th scope="col">{}</th>').format(_html(header)) for header in headers)
    rows, cell = list(rows), Markup('<td data-label="{}">{}</td>')
    cells = (Markup("").join(map(cell.format, headers, map(_html, row))) for row in rows)
    is_long = any(
        len(_html(text).striptags()) > 60 for row in rows[:50] for text in row
    )  # a phone then stacks the cells
    if body := Markup("").join(Markup("<tr>{}</tr>").format(row) for row in cells):
        table = f'<table class="gx-table{" gx-long" * is_long}"><tr>{{}}</tr>{{}}</table>'
        _block(f'<div class="gx-scroll">{table}</div>', head, body)
