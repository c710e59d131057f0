"""Every region of a release with its patient, and the values that regions give a score."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from gaia_core.release.manifest import RegionScoring
from gaia_core.release.model import Release, once
from gaia_core.release.study import Score, Study
from gaia_core.text import phrases
from gaia_core.tissue.fovs import fov_ranges
from gaia_core.tissue.regions.cells import cells_of
from gaia_core.tissue.regions.tables import KEY, REGIONS, SAMPLE, region_id
from gaia_core.tissue.samples import slide_names
from gaia_core.tissue.tables import SAMPLE_SHEET

_OWNER = ["cohort", *SAMPLE]


class SheetIndex:
    """Which rows of a release's sample sheet hold a region."""

    def __init__(self, release: Release) -> None:
        self._mapped = slide_names(release)
        self._rows: dict[str, list[tuple[list[tuple[int, int]], dict[str, Any]]]] = defaultdict(list)
        for index, row in release.rows(SAMPLE_SHEET).to_dict("index").items():
            if row["slide_id"]:
                self._rows[self._key(row["slide_id"])].append((fov_ranges(row["fovs"]), row | {"index": index}))

    def _key(self, slide: str) -> str:
        return self._mapped.get(slide.lower(), slide).lower()

    def spelling(self, slide: str) -> str:
        """The sheet's name for a slide, or nothing if it lacks the slide."""
        return next((row["slide_id"] for _, row in self._rows.get(self._key(slide), ())), "")

    def holding(self, slide: str, fov: str) -> list[dict[str, Any]]:
        """The rows that list the FOV. A row that lists none has the whole slide, if no other sample is on it."""
        rows = self._rows.get(self._key(slide), [])
        if not fov or (len(rows) == 1 and not rows[0][0]):
            return [row for _, row in rows]
        number = int(fov) if fov.isdecimal() else -1
        return [row for ranges, row in rows if any(first <= number <= last for first, last in ranges)]


@once
def sheet_index(release: Release) -> SheetIndex:
    """The release's sample sheet, by slide and FOV."""
    return SheetIndex(release)


@once
def regions_of(release: Release) -> pd.DataFrame:
    """The rows of the regions' table, under its index, and then the regions that only cells and samples name.

    The sheet fills what a region's row leaves empty. `id` is a region's `region_id`, and `cells` their number.
    """
    regions, cells = release.rows(REGIONS)[[*KEY, *_OWNER]], cells_of(release)
    listed = set(zip(regions["slide_id"], regions["fov"], strict=True))
    sizes = {} if cells is None else cells.regions.set_index(KEY)["cells"].to_dict()
    if unlisted := [key for key in sizes if key not in listed]:
        regions = pd.concat([regions, pd.DataFrame(unlisted, columns=KEY)], ignore_index=True)
        regions = regions.fillna("")
    keys = list(zip(regions["slide_id"], regions["fov"], strict=True))
    if keys and release.has(SAMPLE_SHEET):
        owners = regions[_OWNER].to_dict("records")
        for key, owner in zip(keys, owners, strict=True):
            for row in sheet_index(release).holding(*key):
                if owner["patient_id"] in ("", row["patient_id"]):
                    owner.update({name: row[name] for name in _OWNER if not owner[name]})
        regions = regions.assign(**pd.DataFrame(owners, regions.index, _OWNER))
    return regions.assign(id=[region_id(*key) for key in keys], cells=[sizes.get(key, 0) for key in keys])


@once
def _places(release: Release) -> dict[tuple[str, str], np.ndarray]:
    return dict(regions_of(release).groupby(["cohort", "patient_id"], sort=False).indices)


def regions_of_patient(release: Release, cohort: str, patient: str) -> pd.DataFrame:
    """One patient's rows of `regions_of`."""
    return regions_of(release).iloc[_places(release).get((cohort, patient), [])]


def measurement_names(regions: pd.DataFrame) -> list[str]:
    """The columns of a regions' table that hold measurements."""
    return [name for name in regions.select_dtypes(float) if not REGIONS.column(name)]


def spelled(name: str, names: Iterable[str]) -> str:
    """The one of `names` that is this name, in any case and spacing. Signs count, so that CD8+ is never CD8-."""

    def key(text: str) -> str:
        return " ".join(text.replace("_", " ").casefold().split())

    alike = [other for other in names if key(other) == key(name)]
    return name if name in alike else alike[0] if len(alike) == 1 else ""


@dataclass(frozen=True, eq=False)
class Quantity:
    """A measurement or a cell type's share, in each region of one cohort. NaN is no value.

    `regions` has the rows of `regions_of` for that cohort, with `value`, whether each `is_scored`, and for a cell type
    its `count`. A `score` is the study's score that it gives, which `is_computed` from it or else was stored.
    """

    name: str
    is_share: bool
    regions: pd.DataFrame
    study: Study | None = None
    score: Score | None = None
    is_computed: bool = False

    @property
    def label(self) -> str:
        return self.score.title if self.score and self.score.title else phrases.spaced(self.name)

    @property
    def axis_title(self) -> str:
        return f"{self.label}, share of cells" if self.is_share else self.label

    @cached_property
    def scored(self) -> pd.DataFrame:
        """The regions that enter a patient's mean."""
        return self.regions[self.regions["is_scored"] & self.regions["value"].notna()]

    @cached_property
    def means(self) -> pd.Series:
        """Each patient's mean over their regions, each counted once. A patient who has none is absent."""
        return self.scored.groupby("patient_id", sort=False)["value"].mean()

    def text(self, value: float) -> str:
        """A value as it is shown."""
        if np.isnan(value):
            return phrases.MISSING
        return phrases.percent(value, 2) if self.is_share else f"{value:z.4g}".replace("-", "−")


@once
def _of_cohort(release: Release, cohort: str) -> pd.DataFrame:
    regions = regions_of(release)
    timepoint = release.manifest.regions.get(cohort, RegionScoring()).timepoint
    return regions[regions["cohort"] == cohort].assign(
        is_scored=lambda rows: (rows["timepoint"] == timepoint) | (not timepoint)
    )


@once
def _measurements(release: Release, cohort: str) -> pd.DataFrame:
    table = release.rows(REGIONS)
    return table[measurement_names(table)].reindex(_of_cohort(release, cohort).index).dropna(axis=1, how="all")


@once
def quantity_names(release: Release, cohort: str) -> list[str]:
    """The measurements and cell types that a cohort's regions have."""
    regions, cells = _of_cohort(release, cohort), cells_of(release)
    measured = list(_measurements(release, cohort))
    if cells is None:
        return measured
    present = set(cells.frame.merge(regions[KEY])["cell_type"])
    return list(dict.fromkeys([*measured, *(name for name in cells.types if name in present)]))


@once
def quantity(release: Release, cohort: str, name: str) -> Quantity:
    """One of `quantity_names`. A measurement takes precedence over a cell type of the same name."""
    rows, cells, measured = _of_cohort(release, cohort), cells_of(release), _measurements(release, cohort)
    if cells is not None and name not in measured:
        keys, typed = pd.MultiIndex.from_frame(rows[KEY]), cells.frame[cells.frame["cell_type"] != ""]
        of_type = typed[typed["cell_type"] == name].set_index(KEY)["cells"].reindex(keys, fill_value=0).to_numpy()
        count = np.where(keys.isin(pd.MultiIndex.from_frame(typed[KEY])), of_type, np.nan)
        rows = rows.assign(count=count, value=count / rows["cells"].where(rows["cells"] > 0))
    else:
        rows = rows.assign(value=measured[name])
    study = next((study for study in release.manifest.studies if study.name == cohort), None)
    score = next((score for score, its_name in scores_by_region(release, cohort).items() if its_name == name), None)
    is_computed = score is not None and score.column in release.manifest.regions[cohort].computed
    return Quantity(name, name not in measured, rows, study, score, is_computed)


@once
def scores_by_region(release: Release, cohort: str) -> dict[Score, str]:
    """Those of a study's scores that have values by region, each with the name of its quantity."""
    if cohort not in release.manifest.regions:
        return {}
    names = quantity_names(release, cohort)
    scores = (score for study in release.manifest.studies if study.name == cohort for score in study.scores)
    return {score: name for score in scores if (name := spelled(score.column, names))}


@once
def labels_of(release: Release) -> dict[str, str]:
    """The title that a score gives a measurement or cell type, for those that have one."""
    scores = (item for cohort in release.manifest.regions for item in scores_by_region(release, cohort).items())
    return {name: score.title for score, name in scores if score.title and score.threshold is None}
