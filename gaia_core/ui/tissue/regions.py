"""A patient's tissue: their regions side by side, one of them enlarged, and the way from cells to their score."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from gaia_core.audit.lineage import Subject
from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.files.schema import fold
from gaia_core.files.spreadsheet import to_csv
from gaia_core.metrics.declared import statistics_of
from gaia_core.release.model import Release
from gaia_core.studies.ids import Estimand
from gaia_core.studies.subgroups import claim_of
from gaia_core.text import phrases
from gaia_core.text.markup import reference
from gaia_core.tissue.regions import charts, drawing
from gaia_core.tissue.regions.lineage import lane_of
from gaia_core.tissue.regions.tables import CELLS, REGIONS, region_name
from gaia_core.tissue.regions.values import Quantity, quantity_names, regions_of, regions_of_patient, scores_by_region
from gaia_core.tissue.regions.working import Standing, standing
from gaia_core.ui import page
from gaia_core.ui.audit import figure_files
from gaia_core.ui.state.releases import View
from gaia_core.ui.widgets import params, plots, show, tables

PARAMETERS = ("type", "region", "versus", "from")
OF_A_PATIENT = ("region", "from")  # those that mean nothing for another patient
MOST_PICTURES, MOST_ROWS = 8, 14  # regions of one patient that are on screen at once
_STYLE = Path(__file__).with_suffix(".css")


@dataclass(frozen=True)
class _Shown:
    """What the whole page is about: one cohort's regions, by one measurement or cell type if they have any."""

    view: View
    cohort: str
    standing: Standing | None
    region: str

    @property
    def quantity(self) -> Quantity | None:
        return self.standing.quantity if self.standing else None

    @property
    def cell_type(self) -> str:
        return self.quantity.name if self.quantity and self.quantity.is_share else ""

    def regions(self, patient: str) -> pd.DataFrame:
        rows = regions_of_patient(self.view.release, self.cohort, patient)
        return self.quantity.regions.loc[rows.index] if self.quantity else rows.assign(value=np.nan, is_scored=True)


def tissue(view: View, patient: Subject, controls: list[DeltaGenerator], sought_region: str = "") -> None:
    """All of it. `controls` are two places for its lists, and `sought_region` is enlarged if the URL names none."""
    st.html(_STYLE)
    with controls[0]:
        name = _choose_quantity(view, patient.cohort)
    with controls[1]:
        others = [id for id in view.get(_patients, patient.cohort) if id != patient.id]
        versus = params.select("Compare with", "versus", others, placeholder="Another patient", noun="patient")
    ids = [patient.id, *filter(None, [versus])]
    every = pd.concat([regions_of_patient(view.release, patient.cohort, id) for id in ids])
    region = params.one("region", set(every["id"]), sought_region if sought_region in set(every["id"]) else "")
    shown = _Shown(view, patient.cohort, standing(view.release, patient.cohort, name) if name else None, region or "")

    if every["cells"].any():
        _pictures(shown, ids)
        with page.pane("region"):
            _enlarged(shown, every[every["cells"] > 0], is_sought=not params.get("region"))
    else:
        for place, id in zip(st.columns(len(ids), gap="medium"), ids, strict=True):
            with place, st.container(gap="xsmall"):
                _by_slide(shown, id, is_first=id == patient.id)
    _qualifications(shown)
    if shown.standing:
        _working(shown, shown.standing, ids)


def _patients(release: Release, cohort: str) -> list[str]:
    regions = regions_of(release)
    return list(regions.loc[regions["cohort"] == cohort, "patient_id"].unique())


def _quantities(release: Release, cohort: str) -> dict[str, tuple[str, str]]:
    """The name and label of what can be shown, by its id in the URL: a score's name, or else its own."""
    scores = scores_by_region(release, cohort)
    options = {score.name: (name, score.title or phrases.spaced(name)) for score, name in scores.items()}
    unscored = [name for name in quantity_names(release, cohort) if name not in scores.values()]
    return options | {name: (name, phrases.spaced(name)) for name in unscored if name not in options}


def _choose_quantity(view: View, cohort: str) -> str:
    """A link from a score that regions do not give shows the first that they do."""
    if not (options := view.get(_quantities, cohort)):
        return ""
    asked = params.get("type")
    scores = (score.name for study in view.release.manifest.studies for score in study.scores)
    by_name = next((id for id, (name, _) in options.items() if name == asked), None)
    if asked not in options and (by_name or asked in scores):
        params.put(type=by_name)
    labels = {id: label for id, (_, label) in options.items()}
    chosen = params.select("Cell type or score", "type", labels, next(iter(options)), noun="cell type or score")
    return options[str(chosen)][0]


def _lead(shown: _Shown, patient: str) -> None:
    count = phrases.count(len(shown.regions(patient)), "region")
    show.lead(shown.standing.summary(patient) if shown.standing else f"Patient {patient} has {count}.")


def _on_screen(shown: _Shown, patient: str, most: int, *, is_first: bool) -> tuple[pd.DataFrame, Markup]:
    """Those of a patient's regions that are on screen, and links to the others."""
    regions = shown.regions(patient)
    if len(regions) <= most:
        return regions, Markup()
    start = int(np.argmax(regions["id"] == shown.region)) // most * most
    if is_first and params.get("from").isdecimal():
        start = min(max(int(params.get("from")) - 1, 0), len(regions) - 1) // most * most
    parts = [Markup("Regions {:,} to {:,} of {:,}.").format(start + 1, min(start + most, len(regions)), len(regions))]
    if not is_first:
        parts.append(page.here(f"See all of {patient}'s", patient=patient, versus=None, region=None, **{"from": None}))
    for label, first in (("Earlier regions", start - most), ("Later regions", start + most)):
        if is_first and 0 <= first < len(regions):
            parts.append(page.here(label, **{"from": str(first + 1)}))
    return regions.iloc[start : start + most], Markup(" &nbsp; ").join(parts)


def _pictures(shown: _Shown, patients: list[str]) -> None:
    most = MOST_PICTURES // len(patients)
    pages = [_on_screen(shown, id, most, is_first=id == patients[0]) for id in patients]
    keys = tuple((row.slide_id, row.fov) for rows, _ in pages for row in rows.itertuples() if row.cells)
    pictures = shown.view.get(_thumbnails, keys, shown.cell_type)
    for id, (rows, pager) in zip(patients, pages, strict=True):
        _lead(shown, id)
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


def _card(shown: _Shown, region: Any, png: str) -> Markup:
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


def _enlarged(shown: _Shown, regions: pd.DataFrame, *, is_sought: bool) -> None:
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


def _counts(shown: _Shown, drawn: drawing.DrawnRegion) -> None:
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


def _by_slide(shown: _Shown, patient: str, *, is_first: bool) -> None:
    """Regions that have no coordinates: each one's value and GSM, under its slide."""
    release, quantity = shown.view.release, shown.quantity
    _lead(shown, patient)
    regions, pager = _on_screen(shown, patient, MOST_ROWS, is_first=is_first)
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


def _qualifications(shown: _Shown) -> None:
    score = shown.quantity.score if shown.quantity else None
    inferences = (f"Our inference: {item.text}" for item in shown.view.release.inferences(REGIONS))
    show.note(score.note if score else "", *inferences)


def _working(shown: _Shown, ranked: Standing, patients: list[str]) -> None:
    def clicked(id: str) -> None:
        params.put(patient=id, cohort=shown.cohort, **dict.fromkeys(("find", "versus", *OF_A_PATIENT)))

    view, quantity = shown.view, ranked.quantity
    show.heading(f"From {'cells' if quantity.is_share else 'regions'} to the score")
    steps, picture = st.columns([2, 3], gap="medium")
    with steps, st.container(gap="xsmall"):
        for name, text in ranked.steps(patients[0]):
            show.note(name)
            show.formula(text)
        if len(ranked.scores) > 1:
            first, last = ranked.scores.index[[0, -1]]
            fresh = dict.fromkeys(("find", *OF_A_PATIENT))
            show.say(
                page.here(
                    f"Compare the first and the last: {first} and {last}",
                    patient=first,
                    versus=last,
                    cohort=shown.cohort,
                    **fresh,
                )
            )
        if quantity.study and quantity.score:
            page.link(
                "study",
                f"How well {quantity.label} predicts the outcome",
                "monitoring",
                study=shown.cohort,
                score=quantity.score.name,
            )
        if quantity.study and quantity.score and shown.regions(patients[0])["cells"].any():
            main = Estimand(quantity.study, quantity.score, next(iter(statistics_of(quantity.study, quantity.score))))
            figure_files.offer(PlotRequest(view.ledger, claim_of(view.ledger, main), patient=patients[0]), ["tissue"])
        rows = shown.regions(patients[0]).drop(columns="id").rename(columns={"value": quantity.name})
        tables.download(
            rows,
            "regions",
            view.mark,
            f"Download {phrases.count(len(rows), 'region')}",
            subject=f"patient {patients[0]}",
        )
    with picture:
        figure = view.memo(charts.cohort, ranked, view.mark)
        plots.plot(figure, "cohort", f"Every patient's {quantity.label}, by rank", clicked, chosen=patients)
