"""Figures for a paper: a patient's tissue, and each patient's cosine at each step."""

import math
from typing import cast

import pandas as pd

from gaia_core.audit.plot_kind import PlotRequest
from gaia_core.errors import InputError
from gaia_core.plots import paper
from gaia_core.studies.ids import Estimand
from gaia_core.text import phrases
from gaia_core.tissue.alignment import cosine_rows
from gaia_core.tissue.regions import drawing
from gaia_core.tissue.regions.tables import region_name
from gaia_core.tissue.regions.values import regions_of, regions_of_patient, scores_by_region
from gaia_core.tissue.regions.working import standing

MOST_REGIONS = 12  # of one patient
_OTHER = "#c3c7cd"


def tissue(request: PlotRequest) -> paper.PaperFigure:
    """One patient's regions at one scale. By default it is the patient with the best score."""
    release, estimand = request.claim.release, cast(Estimand, request.claim.declared.of)
    cohort = request.claim.data.cohort
    name = scores_by_region(release, cohort).get(estimand.score)
    ranked = standing(release, cohort, name) if name else None
    every = regions_of(release)
    imaged = every.loc[(every["cohort"] == cohort) & (every["cells"] > 0), "patient_id"].unique()
    by_rank = ranked.scores.index[ranked.scores.index.isin(imaged)] if ranked else []
    if (patient := request.patient or [*by_rank, *imaged][0]) not in imaged:
        raise InputError(f"{patient} is no patient of {cohort} with cells. Try {phrases.listing(imaged, 8, 'or')}.")
    rows = regions_of_patient(release, cohort, patient).query("cells > 0")
    regions = [drawing.drawn_region(release, *key) for key in rows[["slide_id", "fov"]].to_numpy()[:MOST_REGIONS]]
    chosen = name if ranked and ranked.quantity.is_share else ""
    notes = [ranked.summary(patient) if ranked else "", "Each dot is a cell, and all regions are at one scale."]
    if len(rows) > MOST_REGIONS:
        notes.append(f"The first {MOST_REGIONS} of {len(rows):,} regions are drawn.")
    if any(region.sampling for region in regions):
        notes.append(f"Of a denser region, a random {drawing.MOST_DRAWN:,} cells are drawn.")
    cells = pd.concat([region.cells.assign(slide_id=region.slide, fov=region.fov) for region in regions])
    across = min(len(regions), 2 if len(regions) <= 4 else 3)
    down, (width, height) = math.ceil(len(regions) / across), drawing.common_size(regions)
    caption = " ".join(filter(None, [*notes, request.caption, estimand.score.note]))
    size = 7.2, 2.2 + down * (0.45 + min(6.6 / across * height / width, 5))
    drawn = paper.figure(f"The tissue of patient {patient}", caption, release.mark, cells, size)
    colours = {chosen: drawing.STANDS_OUT} if chosen else drawing.type_colours(release)
    legend = {}
    for place, (region, index) in enumerate(zip(regions, rows.index, strict=False), 1):
        axes = drawn.add_subplot(down, across, place)
        for kind, members in region.cells.groupby("cell_type", observed=True):
            is_chosen = bool(chosen) and kind == chosen
            label = drawing.type_label(release, kind) if kind in colours else "Other cells"
            x, y = members["x"] - region.corner[0], members["y"] - region.corner[1]
            legend[paper.short(label, 28)] = axes.scatter(
                x,
                y,
                7 if is_chosen else 3,
                colours.get(kind, _OTHER),
                lw=0,
                zorder=1 + is_chosen,
                rasterized=len(x) > 2000,
            )
        value = ranked.quantity.text(ranked.quantity.regions.at[index, "value"]) if ranked else ""
        facts = "; ".join(filter(None, [value, phrases.count(region.counts.sum(), "cell")]))
        axes.set_title(paper.plain(f"{phrases.capital(region_name(region.slide, region.fov))}\n{facts}"), fontsize=8.5)
        axes.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
        paper.tidy(axes, "x" if place > len(regions) - across else "", "y" if (place - 1) % across == 0 else "")
    columns = 1 + len(legend) // 24
    drawn.legend(
        legend.values(), legend, loc="outside right center", ncols=columns, fontsize=8, markerscale=3, frameon=False
    )
    return drawn


def cosines(request: PlotRequest) -> paper.PaperFigure:
    """A line for each patient, and their mean."""
    claim = request.claim
    rows = cosine_rows(claim.release)
    rows = rows.loc[rows["patient_id"].isin(claim.data.ids), ["patient_id", "response", "step", "cosine"]]
    drawn = paper.figure(claim.title, request.caption, claim.release.mark, rows, (5.8, 5))
    axes = drawn.subplots()
    for colour, marker, (response, alike) in zip(paper.COLOURS, paper.MARKERS, rows.groupby("response"), strict=False):
        by_patient = alike.pivot(index="step", columns="patient_id", values="cosine")
        lines = axes.plot(by_patient, color=colour, marker=marker, markersize=3, linewidth=0.7, alpha=0.7)
        lines[0].set_label(paper.plain(f"{response} (n = {len(lines):,})"))
    axes.plot(rows.groupby("step")["cosine"].mean(), color="black", linewidth=2, label="Mean")
    axes.axhline(0, label="No alignment", **paper.GUIDE)
    axes.set_xticks(rows["step"].unique())
    paper.tidy(axes, "Step", "Cosine of predicted and measured change")
    paper.legend_below(axes, 3)
    return drawn
