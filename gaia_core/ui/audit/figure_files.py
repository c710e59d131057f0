"""A figure's files for a paper, and the rows behind it. Each is made only when its button is pressed."""

import re
from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from gaia_core.audit.plot import kinds_of
from gaia_core.audit.plot_kind import PlotKind, PlotRequest
from gaia_core.files.spreadsheet import to_csv
from gaia_core.ui.widgets import show


def _picture(kind: PlotKind, request: PlotRequest, format: str) -> bytes:
    return kind.draw(request).content(format)


def _rows(kind: PlotKind, request: PlotRequest) -> bytes:
    return to_csv(kind.draw(request).rows)


def _stem(kind: PlotKind, request: PlotRequest) -> str:
    """The file's name says which release, claim and choices it is of."""
    release = request.claim.release
    choices = (getattr(request, name) for name in kind.takes)
    words = [release.mark, release.name[:40], request.claim.id[:80], kind.id, *choices]
    return re.sub(r"[^\w.-]+", "_", "_".join(str(word)[:80] for word in words if word not in ("", None)))


def offer(request: PlotRequest, ids: Iterable[str] = (), key: str = "figure") -> None:
    """A menu of these kinds of figure, or of all that the claim has."""
    every = kinds_of(request.claim)
    if not (kinds := [every[id] for id in ids or every if id in every]):
        return
    with st.popover("Download for a paper", icon=":material/download:", type="tertiary", key=f"paper_{key}"):
        for kind in kinds:
            show.note(kind.title)
            makers: dict[str, Callable[[], bytes]] = {
                suffix: partial(_picture, kind, request, suffix) for suffix in ("svg", "pdf", "png")
            }
            with st.container(horizontal=True):
                for suffix, make in (makers | {"csv": partial(_rows, kind, request)}).items():
                    label = "Its rows" if suffix == "csv" else suffix.upper()
                    name = f"{_stem(kind, request)}.{suffix}"
                    st.download_button(label, make, name, key=f"download_{key}_{kind.id}_{suffix}", on_click="ignore")
