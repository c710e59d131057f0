"""Regions that have no coordinates, listed by slide."""

from typing import Any

import numpy as np
from markupsafe import Markup

from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.text.markup import reference
from gaia_core.tissue.regions.lineage import lane_of
from gaia_core.tissue.regions.tables import REGIONS
from gaia_core.tissue.regions.values import regions_of
from gaia_core.ui import page
from gaia_core.ui.tissue.regions.shown import OF_A_PATIENT, Shown, lead, on_screen
from gaia_core.ui.widgets import show

MOST_ROWS = 14  # regions of one patient that are on screen at once


def by_slide(shown: Shown, patient: str, *, is_first: bool) -> None:
    """Each region's value and GSM, under its slide."""
    release, quantity = shown.view.release, shown.quantity
    lead(shown, patient)
    regions, pager = on_screen(shown, patient, MOST_ROWS, is_first=is_first)
    ends = (min(quantity.regions["value"].min(), 0), max(quantity.regions["value"].max(), 0)) if quantity else (0, 0)
    for slide, rows in regions.groupby("slide_id", sort=False):
        _slide_heading(release, shown.cohort, patient, slide)
        columns: dict[str, Any] = {
            "FOV": [
                Markup('<span class="{}">{}</span>').format(
                    "gx-here" * (row.id == shown.region), row.fov or "Whole slide"
                )
                for row in rows.itertuples()
            ]
        }
        if regions["timepoint"].nunique() > 1 or not regions["is_scored"].all():
            columns["Timepoint"] = [
                lane_of(row.timepoint) + ("" if row.is_scored else " (not scored)") for row in rows.itertuples()
            ]
        if quantity:
            columns[quantity.label] = map(quantity.text, rows["value"])
            columns["On the cohort's range"] = [_bar(value, *ends) for value in rows["value"]]
        columns["GSM"] = [reference(gsm, simulated=release.simulated) or phrases.MISSING for gsm in rows["gsm"]]
        show.facts(list(columns), zip(*columns.values(), strict=True))
    show.say(pager)
    show.note("These regions have no cells with coordinates, so there is no picture." if len(regions) else "")


def _slide_heading(release: Release, cohort: str, patient: str, slide: str) -> None:
    if not slide:
        show.say(Markup("<b>Slide not reported.</b>"))
        return
    regions = regions_of(release)
    others = regions[(regions["slide_id"] == slide) & (regions["patient_id"] != patient)]
    sizes = others.groupby(["cohort", "patient_id"], sort=False).size()
    links = [
        Markup("{} ({})").format(
            page.here(id, patient=id, cohort=group, **dict.fromkeys(("find", "versus", *OF_A_PATIENT))),
            phrases.count(size, "region"),
        )
        for (group, id), size in sizes.head(6).items()
    ]
    links += [page.here(f"{len(sizes) - 6:,} more", find=slide)] if len(sizes) > 6 else []
    company = Markup("Also on it: {}.").format(Markup(", ").join(links)) if links else "No other patient is on it."
    is_inferred = any(item.column == "slide_id" for item in release.inferences(REGIONS))
    show.say(Markup("<b>Slide {}</b>{}.").format(slide, " (inferred)" * is_inferred), company)


def _bar(value: float, low: float, high: float) -> Markup:
    if np.isnan(value) or high == low:
        return Markup()
    zero, end = (100 * (point - low) / (high - low) for point in (0, value))
    bar = Markup(
        '<span class="gx-bar"><span style="left: {:.1f}%; width: {:.1f}%"></span><i style="left: {:.1f}%"></i></span>'
    )
    return bar.format(min(zero, end), abs(end - zero), zero)
