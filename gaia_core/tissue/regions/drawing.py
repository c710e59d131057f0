"""A region's cells as they are drawn: which of them, in what colours, and as a small picture."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gaia_core.metrics.resample import SEED
from gaia_core.plots import theme
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue.regions.cells import cells_of
from gaia_core.tissue.regions.values import labels_of

MOST_DRAWN = 20_000  # cells of one region; more are sampled
UNTYPED = "No type"
STANDS_OUT = theme.CHOSEN
_PALETTE = (  # for light and dark grounds, and none near the pink that stands out
    *("#3b82c4", "#9aa0a8", "#e08a2e", "#9a6b4a", "#2fa66f", "#c4b06a", "#7c6be0", "#3cc1c9"),
    *("#8fbf2f", "#d1492e", "#2b6f73", "#e6c229", "#7fa8d9", "#5f7d2e", "#b59ad6", "#e8a88a"),
)
_WIDTH, _MOST_HEIGHT = 560, 560  # pixels of a small picture, which is shown at about half that


@dataclass(frozen=True, eq=False)
class DrawnRegion:
    """The `cells` that are drawn, with `x`, `y` and `cell_type`, and the `counts` of all the region's, by type."""

    slide: str
    fov: str
    cells: pd.DataFrame
    counts: pd.Series
    corner: tuple[float, float]
    size: tuple[float, float]

    @property
    def sampling(self) -> str:
        """What must be said if not every cell is drawn."""
        if len(self.cells) == (total := self.counts.sum()):
            return ""
        return f"A random {len(self.cells):,} of {total:,} cells are drawn. Counts and shares are of them all."


def region_cells(release: Release, slide: str, fov: str) -> pd.DataFrame:
    """Every cell of one region, with its slide and FOV."""
    cells = cells_of(release)
    assert cells
    return cells.in_region(slide, fov).assign(slide_id=slide, fov=fov)[["slide_id", "fov", "x", "y", "cell_type"]]


def drawn_region(release: Release, slide: str, fov: str) -> DrawnRegion:
    """One region that has cells. Only that region is read."""
    store = cells_of(release)
    assert store
    cells = store.in_region(slide, fov)
    counts = cells["cell_type"].value_counts()
    corner = cells["x"].min(), cells["y"].min()
    size = cells["x"].max() - corner[0], cells["y"].max() - corner[1]
    if len(cells) > MOST_DRAWN:
        cells = cells.take(np.random.default_rng(SEED).choice(len(cells), MOST_DRAWN, replace=False))
    return DrawnRegion(slide, fov, cells, counts[counts > 0], corner, size)


def type_colours(release: Release) -> dict[str, str]:
    """Each cell type's colour, which is the same in every region."""
    cells = cells_of(release)
    types = cells.types if cells else []
    return {name: _PALETTE[place % len(_PALETTE)] for place, name in enumerate(types)} | {"": theme.BASELINE}


def type_label(release: Release, name: str) -> str:
    """A cell type in words."""
    return labels_of(release).get(name) or phrases.spaced(name) or UNTYPED


def common_size(regions: Sequence[DrawnRegion]) -> tuple[float, float]:
    """A frame that holds any of these regions, so that they can be drawn at one scale. It is never a sliver."""
    width, height = (max((region.size[axis] for region in regions), default=0) for axis in (0, 1))
    return max(width, height / 2) or 1, max(height, width / 3) or 1


def thumbnail(region: DrawnRegion, frame: tuple[float, float], colours: dict[str, str], chosen: str = "") -> bytes:
    """A PNG with a dot a cell, at true aspect. With a `chosen` type, every other cell is grey."""
    from PIL import Image, ImageColor

    margin = 8
    scale = min((_WIDTH - 2 * margin) / frame[0], (_MOST_HEIGHT - 2 * margin) / frame[1])
    shape = round(frame[1] * scale) + 2 * margin + 1, round(frame[0] * scale) + 2 * margin + 1
    x, y = (
        np.rint((region.cells[name].to_numpy() - start + (whole - size) / 2) * scale).astype(int) + margin
        for name, start, whole, size in zip("xy", region.corner, frame, region.size, strict=True)
    )
    types = region.cells["cell_type"].cat
    if chosen:
        inks = [f"{theme.BASELINE}99", STANDS_OUT]
        ink = 1 + np.asarray(types.categories == chosen)[types.codes]
    else:
        codes, inks = pd.factorize(np.array([colours[name] for name in types.categories]))
        ink = 1 + codes[types.codes]
    radius = float(np.clip(0.24 * np.sqrt(shape[0] * shape[1] / len(x)), 1, 2.9))
    pixels = np.zeros(shape, np.uint8)
    _stamp(pixels, x, y, ink, radius)
    if chosen:
        _stamp(pixels, x[ink == 2], y[ink == 2], 2, radius * 1.4)
    image = Image.fromarray(pixels)
    image.putpalette([part for colour in ("#00000000", *inks) for part in ImageColor.getcolor(colour, "RGBA")], "RGBA")  # type: ignore[union-attr]
    image.save(png := io.BytesIO(), "PNG", compress_level=3)
    return png.getvalue()


def _stamp(pixels: np.ndarray, x: np.ndarray, y: np.ndarray, ink: np.ndarray | int, radius: float) -> None:
    reach = np.arange(-int(radius), int(radius) + 1)
    down, across = (reach[index] for index in np.nonzero(np.hypot(reach[:, None], reach) <= radius))
    pixels[y[:, None] + down, x[:, None] + across] = np.reshape(ink, (-1, 1))
