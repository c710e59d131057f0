"""Would other tissue have given the same figure?"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from gaia_core.audit.ledger import Claim
from gaia_core.audit.stress.finding import FeatureTest, Finding
from gaia_core.errors import Undefined
from gaia_core.metrics import resample
from gaia_core.metrics.rows import EXCLUDED, ClaimRows
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.studies.ids import Estimand
from gaia_core.studies.rows import estimand_rows
from gaia_core.text import phrases
from gaia_core.tissue.regions.checks import confounded
from gaia_core.tissue.regions.values import quantity, scores_by_region

if TYPE_CHECKING:
    import plotly.graph_objects as go

MOST_SLIDES = 500  # that are left out in turn
_MOST_WORK = 20_000_000  # regions times draws, down to the fewest draws
_FEWEST_DRAWS = 1_000
FITTED_DRAWS = 500  # of a ratio, whose model is fitted anew for each


def icc(values: Array, patients: Codes) -> float | None:
    """The one-way intraclass correlation, (MSB − MSW) / (MSB + (k₀ − 1) MSW).

    With N regions of a patients, of whom patient i has nᵢ, k₀ = (N − Σnᵢ² / N) / (a − 1).
    """
    sizes, total = np.bincount(patients), len(values)
    if not 1 < len(sizes) < total or not np.ptp(values):
        return None
    means = np.bincount(patients, values) / sizes
    between = np.sum(sizes * (means - values.mean()) ** 2) / (len(sizes) - 1)
    within = np.sum((values - means[patients]) ** 2) / (total - len(sizes))
    k0 = (total - np.sum(sizes**2) / total) / (len(sizes) - 1)
    return float((between - within) / (between + (k0 - 1) * within))


@dataclass(frozen=True)
class OtherTissue:
    """A claim's statistic on other choices of its patients' regions. A value that is undefined is None."""

    all_regions: float | None  # with each patient's mean
    icc: float | None
    one_region: dict[str, float] | None  # the median, low and high of the draws
    slides: list[dict[str, object]] | None  # each slide, with the value and n without it; None past `MOST_SLIDES`
    patients: int
    regions: int
    confounded: tuple[str, ...]

    @property
    def without_slides(self) -> dict[str, float]:
        return {str(row["slide"]): row["value"] for row in self.slides or () if isinstance(row["value"], float)}


class _Regions:
    """The scored regions of a claim's patients, each with its patient's row of the claim."""

    def __init__(self, claim: Claim, estimand: Estimand) -> None:
        name = scores_by_region(claim.release, estimand.study.name)[estimand.score]
        self.quantity = quantity(claim.release, estimand.study.name, name)
        excluded = (id for id, *_, reason in claim.data.left_out.to_numpy() if reason == EXCLUDED)
        self._data = estimand_rows(claim.release, estimand).without(set(excluded))
        regions = self.quantity.scored
        regions = regions.assign(row=pd.Index(self._data.ids).get_indexer(regions["patient_id"]))
        regions = regions[regions["row"] >= 0].sort_values("row", kind="stable")
        self.claim, self._score = claim, estimand.score
        self.values, self.rows, self.slides = (regions[name].to_numpy() for name in ("value", "row", "slide_id"))

    def _with_scores(self, values: Array, rows: Codes) -> ClaimRows:
        data = self._data.take(rows)
        scores = self.claim.statistic.form.values(self._score, values)
        return replace(data, rows=data.rows.assign(**{data.x: scores}))

    def _value(self, values: Array, rows: Codes) -> float:
        statistic = self.claim.statistic
        with suppress(Undefined):
            return float(statistic.value(statistic.select(self._with_scores(values, rows))))
        return np.nan

    def of_means(self, among: np.ndarray) -> tuple[float | None, int]:
        """The statistic of each patient's mean over some regions, and how many patients have one."""
        means = pd.Series(self.values[among]).groupby(self.rows[among]).mean()
        value = self._value(means.to_numpy(), means.index.to_numpy()) if len(means) else np.nan
        return None if np.isnan(value) else value, len(means)

    def one_each(self) -> Array:
        """The statistic of each draw of one region a patient. A drawn region counts once, and the others not at all."""
        statistic, rng = self.claim.statistic, np.random.default_rng(resample.SEED)
        patients, starts, sizes = np.unique(self.rows, return_index=True, return_counts=True)
        if statistic.is_fitted:
            drawn = (starts + rng.integers(sizes) for _ in range(min(resample.DRAWS, FITTED_DRAWS)))
            return np.array([self._value(self.values[regions], patients) for regions in drawn])
        of_counts, values = statistic.on(self._with_scores(self.values, self.rows)), []
        draws = min(resample.DRAWS, max(_FEWEST_DRAWS, _MOST_WORK // len(self.rows)))
        for batch in resample.batches(draws, len(self.rows)):
            counts = np.zeros((len(batch), len(self.rows)))
            np.put_along_axis(counts, starts + rng.integers(sizes, size=(len(batch), len(sizes))), 1, axis=1)
            values.append(of_counts(counts))
        return np.concatenate(values)


def _estimand(claim: Claim) -> Estimand | None:
    """What a claim is of, if that is a score with values by region."""
    estimand = claim.declared.of
    is_by_region = isinstance(estimand, Estimand) and estimand.score in scores_by_region(
        claim.release, estimand.study.name
    )
    return estimand if isinstance(estimand, Estimand) and is_by_region else None


def _other_tissue(regions: _Regions, estimand: Estimand) -> OtherTissue:
    whole, patients = regions.of_means(np.ones(len(regions.rows), bool))
    one_region = None
    if whole is not None and (ends := resample.percentile_interval(draws := regions.one_each())):
        one_region = {"median": float(np.nanmedian(draws)), "low": ends[0], "high": ends[1]}
    names, slides = sorted(set(regions.slides) - {""}), None
    if len(names) <= MOST_SLIDES:
        without = ((name, *regions.of_means(regions.slides != name)) for name in names)
        slides = [{"slide": name, "value": value, "n": n} for name, value, n in without]
    agreement = icc(regions.values, pd.factorize(regions.rows)[0])
    warnings = confounded(regions.claim.release, estimand.study)
    return OtherTissue(whole, agreement, one_region, slides, patients, len(regions.rows), warnings)


def _one_region_sentence(claim: Claim, result: OtherTissue, is_computed: bool) -> str:
    """The figure holds if the draws' median is within a quarter of their middle 95% of it."""
    name, text = claim.statistic.name, claim.statistic.text
    if result.regions == result.patients:
        return "Each patient has one region, so there is no other tissue to try."
    if result.all_regions is None or not result.one_region:
        return f"With one region a patient, {name} has no value."
    median, low, high = result.one_region.values()
    drawn = f"{text(median)} ({claim.statistic.span((low, high))} in 95% of draws)"
    whole = text(result.all_regions) + ("" if is_computed else " for the regions' mean")
    if abs(median - result.all_regions) <= (high - low) / 4 + 1e-12:
        return f"With one region a patient, drawn at random, {name} holds: {drawn}, against {whole}."
    verb = "falls" if median < result.all_regions else "rises"
    return f"With one region a patient, drawn at random, {name} {verb} from {whole} to {drawn}."


def _slides_sentence(claim: Claim, result: OtherTissue) -> str:
    values, text = result.without_slides, claim.statistic.text
    if result.slides is None:
        return f"There are more than {MOST_SLIDES} slides, so they were not left out in turn."
    if not values:
        return ""
    if len(values) <= 3:
        each = phrases.listing(f"{text(value)} without slide {slide}" for slide, value in values.items())
        return f"It is {each}."
    ends = min(values.values()), max(values.values())
    return f"Without any one of the {len(values):,} slides it is {claim.statistic.span(ends)}."


def _run(claim: Claim) -> Finding | None:
    if not (estimand := _estimand(claim)) or not len((regions := _Regions(claim, estimand)).rows):
        return None
    result = _other_tissue(regions, estimand)
    brief = _one_region_sentence(claim, result, regions.quantity.is_computed)
    sentences = [brief, _slides_sentence(claim, result), *result.confounded]
    if result.icc is not None:
        counted = f"{result.regions:,} regions of {phrases.count(result.patients, 'patient')}"
        meaning = "1 would mean that a patient's regions agree, and 0 that they are no more alike than strangers'"
        sentences.insert(1, f"The intraclass correlation of the {counted} is {phrases.number(result.icc)}: {meaning}.")

    def chart() -> "go.Figure":
        from gaia_core.tissue.regions.charts import other_tissue

        assert result.all_regions is not None
        spread = result.one_region if result.regions > result.patients else None
        return other_tissue(claim, result.all_regions, spread, result.without_slides)

    return Finding(
        brief, list(filter(None, sentences)), vars(result), chart if result.all_regions is not None else None
    )


TEST = FeatureTest(
    "regions", "Would other tissue have given the same figure?", lambda claim: bool(_estimand(claim)), _run
)
