"""Regions drawn cell by cell: side by side, and one of them enlarged."""

import base64
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup

from gaia_core.files.schema import fold
from gaia_core.files.spreadsheet import to_csv
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue.regions import charts, drawing
from gaia_core.tissue.regions.lineage import lane_of
from gaia_core.tissue.regions.tables import CELLS, region_name
from gaia_core.ui import page
from gaia_core.ui.state.releases import View
from gaia_core.ui.tissue.regions.shown import Shown, lead, on_screen
from gaia_core.ui.widgets import params, plots, show

MOST_PICTURES = 8  # regions that are on screen at once


def side_by_side(shown: Shown, patients: list[str]) -> None:
    """Each patient's regions in a row, all at one scale."""
    most = MOST_PICTURES // len(patients)
    pages = [on_screen(shown, id, most, is_first=id == patients[0]) for id in patients]
    keys = tuple((row.slide_id, row.fov) for rows, _ in pages for row in rows.itertuples() if row.cells)
    pictures = shown.view.get(_thumbnails, keys, shown.cell_type)
    for id, (rows, pager) in zip(patients, pages, strict=True):
        lead(shown, id)
        cards = (_card(shown, row, pictures.get((row.slide_id, row.fov), "")) for row in rows.itertuples())
        if len(rows):
            st.html(Markup('<div class="gx-regions">{}</div>').format(Markup("").join(cards)))
        show.say(pager)
    dot = Markup('<span class="gx-swatch" style="background: {}"></span>').format(drawing.STANDS_OUT)
    key = (
        Markup("{}{} stand out, and every other cell is grey.").format(dot, shown.quantity.label)
        if shown.quantity and shown.cell_type
        else ""
    )
    show.note(key, "Each dot is a cell, and all regions are at one scale. Click a region to enlarge it.")


def _thumbnails(release: Release, keys: tuple[tuple[str, str], ...], cell_type: str) -> dict[tuple[str, str], str]:
    regions = [drawing.drawn_region(release, *key) for key in keys]
    frame, colours = drawing.common_size(regions), drawing.type_colours(release)
    pngs = (drawing.thumbnail(region, frame, colours, cell_type) for region in regions)
    return {key: base64.b64encode(png).decode() for key, png in zip(keys, pngs, strict=True)}


def _card(shown: Shown, region: Any, png: str) -> Markup:
    name = phrases.capital(region_name(region.slide_id, region.fov))
    counted = phrases.count(region.cells, "cell") if region.cells else ""
    if shown.cell_type and not np.isnan(region.value):
        counted = f"{region.value * region.cells:,.0f} of {counted}"
    facts = [name, lane_of(region.timepoint), "" if region.is_scored else "not scored"]
    facts += [f"{drawing.MOST_DRAWN:,} drawn at random"] if region.cells > drawing.MOST_DRAWN else []
    value = Markup("<b>{}</b>").format(shown.quantity.text(region.value)) if shown.quantity else ""
    caption = Markup("<span>{}{}<small>{}</small></span>").format(value, counted, "; ".join(filter(None, facts)))
    if not png:
        return Markup('<div class="gx-region"><i>No cells are reported</i>{}</div>').format(caption)
    picture = Markup('<img src="data:image/png;base64,{}" alt="The cells of {}">').format(png, phrases.uncapital(name))
    current = Markup(' aria-current="true"' if region.id == shown.region else "")
    link = page.here(picture + caption, region=region.id)
    return link.replace(Markup('class="gx-go"'), Markup('class="gx-go gx-region"') + current, 1)


def enlarged(shown: Shown, regions: pd.DataFrame, *, is_sought: bool) -> None:
    """The chosen region, if it is one of these. One that a search found has no link that closes it."""
    if (chosen := regions[regions["id"] == shown.region]).empty:
        return
    view, region = shown.view, chosen.iloc[0]
    drawn = view.get(drawing.drawn_region, region["slide_id"], region["fov"])
    name = region_name(drawn.slide, drawn.fov)
    page.scroll_here_on_load()
    show.heading(f"{phrases.capital(name)}, of patient {region['patient_id']}", 3)
    picture, beside = st.columns([7, 3], gap="medium")
    with picture:
        plots.plot(view.get(charts.enlarged, drawn, shown.cell_type), "cells", f"The cells of {name}", zoom=True)
    with beside, st.container(gap="xsmall"):
        labels = {row.id: f"{row.patient_id}: {region_name(row.slide_id, row.fov)}" for row in regions.itertuples()}
        params.select("Region", "region", labels, shown.region, clears=["from"])
        with st.container(height=400 if len(drawn.counts) > 12 else "content", border=False):
            _counts(shown, drawn)
        _download_cells(view, region, drawn)
        show.say(
            page.here(f"Who else is on slide {drawn.slide}", find=drawn.slide, region=None),
            "" if is_sought else Markup("· {}").format(page.here("Close", region=None)),
        )
    hint = "Drag to zoom, and double-click to go back. Click a type in the legend to hide it, or twice to see it alone."
    show.note(drawn.sampling, hint, view.release.note(CELLS))


def _counts(shown: Shown, drawn: drawing.DrawnRegion) -> None:
    release, total = shown.view.release, drawn.counts.sum()
    colours = drawing.type_colours(release) | ({shown.cell_type: drawing.STANDS_OUT} if shown.cell_type else {})
    swatch = Markup('<span class="gx-swatch{}" style="background: {}"></span>{}')
    rows = [
        (
            swatch.format(
                " gx-here" * (name == shown.cell_type != ""), colours[name], drawing.type_label(release, name)
            ),
            f"{count:,}",
            phrases.percent(count / total, 2),
        )
        for name, count in drawn.counts.items()
    ]
    show.facts(("Type", "Cells", "Share"), [*rows, ("All", f"{total:,}", "")])


def _download_cells(view: View, region: pd.Series, drawn: drawing.DrawnRegion) -> None:
    """The cells are read only when the button is pressed, since a region may have millions."""
    marks = dict.fromkeys(view.release.marks, "yes")

    def as_csv() -> bytes:
        cells = drawing.region_cells(view.release, drawn.slide, drawn.fov)
        return to_csv(cells.assign(patient_id=region["patient_id"], **marks))

    file = "_".join([*marks, "cells", "patient", fold(region["patient_id"]), fold(region["id"])]) + ".csv"
    label = f"Download {phrases.count(drawn.counts.sum(), 'cell')}"
    st.download_button(
        label,
        as_csv,
        file,
        "text/csv",
        key="download_cells",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
