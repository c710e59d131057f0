"""Figures for a paper, drawn by Matplotlib with no browser. Each stands alone, and carries its rows."""

import io
import textwrap
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gaia_core.text import phrases

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for any colour vision
MARKERS = "oD^svP"
GREY = "#6b7280"
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.8}

_CHARACTERS_AN_INCH = 16
_TEXT_STAYS_TEXT: dict[Any, Any] = {"svg.fonttype": "none", "pdf.fonttype": 42, "svg.hashsalt": "gaia"}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_saving = threading.Lock()  # Matplotlib's settings are the whole process's


def plain(text: object) -> str:
    """A user's text, which Matplotlib would read as mathematics between dollar signs, or hide after an underscore."""
    escaped = str(text).replace("$", r"\$")
    return f"\N{ZERO WIDTH SPACE}{escaped}" if escaped.startswith("_") else escaped


def short(text: str, width: int) -> str:
    """A user's text as a label of limited length."""
    return plain(text if len(text) <= width else f"{text[: width - 1]}…")


class PaperFigure(Figure):
    """A Matplotlib figure. `rows` are the numbers that it draws."""

    rows: pd.DataFrame

    def content(self, format: str) -> bytes:
        """The figure as an "svg", "pdf" or "png" file. The same figure gives the same bytes."""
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


def legend_below(axes: Axes, columns: int = 1) -> None:
    """A legend that covers no point."""
    axes.legend(loc="upper center", bbox_to_anchor=(0.45, -0.13), ncols=columns, fontsize=8, frameon=False)


def diagonal(axes: Axes, label: str) -> None:
    """The line on which both axes agree."""
    axes.axline((0, 0), slope=1, label=label, zorder=0, **GUIDE)


class ForestLine(NamedTuple):
    """`text` is printed beside it: its value and interval, or why it has none."""

    name: str
    n: int
    value: float | None
    ends: tuple[float, float] | None
    text: str
    is_total: bool = False


def forest(
    title: str,
    caption: str,
    mark: str,
    lines: Sequence[ForestLine],
    x_title: str,
    no_effect: tuple[float, str] | None,
    *,
    is_ratio: bool = False,
) -> PaperFigure:
    """A forest plot that prints its values. A total is a diamond, and ratios lie on a log axis."""
    rows = pd.DataFrame(
        [(line.name, line.n, line.value, *(line.ends or (None, None))) for line in lines],
        columns=["group", "n", "value", "low", "high"],
    )
    drawn = figure(title, caption, mark, rows, (7.2, 2.1 + 0.24 * len(lines)))
    axes = drawn.subplots()
    for place, line in enumerate(lines):
        colour = "black" if line.is_total else COLOURS[0]
        if line.ends:
            axes.plot(line.ends, [place, place], color=colour, linewidth=1.2)
        if line.value is not None:
            axes.plot(line.value, place, "D" if line.is_total else "s", color=colour, markersize=5)
    if no_effect:
        axes.axvline(no_effect[0], label=plain(phrases.capital(no_effect[1])), **GUIDE)
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), fontsize=8, frameon=False, borderaxespad=0)
    if is_ratio:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(ticker.FormatStrFormatter("%.3g"))
    names = [f"{short(line.name, 44)} (n = {line.n:,})" for line in lines]
    axes.set_yticks(range(len(lines)), names)
    axes.set_ylim(len(lines) - 0.4, -0.6)
    tidy(axes, f"{x_title}, with its 95% interval")
    printed = axes.secondary_yaxis("right")
    printed.set_yticks(range(len(lines)), [line.text for line in lines], fontsize=8.5)
    for side, spine in ((axes, "left"), (printed, "right")):
        side.tick_params(axis="y", length=0)
        side.spines[spine].set_visible(False)
    return drawn
