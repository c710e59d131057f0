"""Figures for a paper, drawn by Matplotlib with no browser. Each stands alone, and carries its rows."""

import io
import textwrap
import threading
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gaia_core.text import phrases

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for any colour vision
MARKERS = "oD^svP"
GREY = "#6b7280"
FORMATS = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}

_CHARACTERS_AN_INCH = 16
_TEXT_STAYS_TEXT: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "gaia"}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_saving = threading.Lock()  # Matplotlib's settings are the whole process's


def plain(text: object) -> str:
    """A user's text, which Matplotlib would read as mathematics between dollar signs, or hide after an underscore."""
    escaped = str(text).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{escaped}" if escaped.startswith("_") else escaped


class PaperFigure(Figure):
    """A Matplotlib figure. `rows` are the numbers that it draws."""

    rows: pd.DataFrame

    def content(self, format: str) -> bytes:
        """The figure as a file in one of `FORMATS`. The same figure gives the same bytes."""
        buffer = io.BytesIO()
        with _saving, matplotlib.rc_context(_TEXT_STAYS_TEXT):
            self.savefig(buffer, format=format, dpi=300, metadata=_UNDATED[format])
        return buffer.getvalue()

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=110)
        return buffer.getvalue()


def figure(
    title: str, caption: str, mark: str, rows: pd.DataFrame, size: tuple[float, float] = (5.2, 5.2)
) -> PaperFigure:
    """An empty figure with its title, any mark such as "simulated", and a caption under the place for its axes."""
    drawn = PaperFigure(size, layout="constrained")
    drawn.rows = rows.assign(simulated="yes") if "simulated" in mark else rows
    width = int(size[0] * _CHARACTERS_AN_INCH)
    heading = textwrap.fill(f"{phrases.capital(mark)}: {title}" if mark else title, int(0.68 * width))
    drawn.suptitle(plain(heading), x=0.01, ha="left", fontsize=11, fontweight="bold")
    drawn.supxlabel(plain(textwrap.fill(caption, width)), x=0.01, ha="left", fontsize=8)
    return drawn


def tidy(axes: Axes, x_title: str, y_title: str = "", legend: str = "") -> None:
    """Title the axes, drop the box, and put the legend at a place that Matplotlib names."""
    axes.set_xlabel(plain(x_title), fontsize=9.5)
    axes.set_ylabel(plain(y_title), fontsize=9.5)
    axes.tick_params(labelsize=8.5)
    axes.spines[["top", "right"]].set_visible(False)
    if legend:
        axes.legend(loc=legend, fontsize=8, frameon=False)  # type: ignore[call-overload]


def diagonal(axes: Axes, label: str) -> None:
    """The line on which both axes agree."""
    axes.axline((0, 0), slope=1, color=GREY, linestyle="--", linewidth=0.8, label=label, zorder=0)
