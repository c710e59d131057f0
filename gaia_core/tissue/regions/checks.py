"""Checks of a release's regions: who has any, whether stored scores follow them, and what the slides give away."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gaia_core.audit.check import Check, CheckRule, conclude, findings
from gaia_core.metrics import resample
from gaia_core.metrics.weighted import Array, Codes
from gaia_core.release.model import Release, once
from gaia_core.release.study import Study
from gaia_core.studies.patients import Patients, patients_of
from gaia_core.text import phrases
from gaia_core.tissue.regions.tables import REGIONS, region_name
from gaia_core.tissue.regions.values import quantity, regions_of, scores_by_region
from gaia_core.tissue.sample_sheet import patient_ids
from gaia_core.tissue.tables import cohort_table

SHUFFLES = 2_000
CONFOUNDED_BELOW = 0.01  # the p of a partial association. A complete one needs only 0.05
MOST_CLASSES = 50


def _studies(release: Release) -> list[Study]:
    return [study for study in release.manifest.studies if study.name in release.manifest.regions]


def coverage(release: Release) -> Check:
    """Every patient of a study or cohort with regions has one, and every region has a slide and a known patient."""
    regions, members = regions_of(release), patient_ids(release.data, release.manifest.studies)
    tables = {study.name: (study.table, study.id) for study in release.manifest.studies}
    problem_rows, without, total = [], [], 0
    for cohort, rows in regions.groupby("cohort"):
        patients = members.get(cohort, set(rows["patient_id"]))
        total += len(patients)
        without += sorted(patients.difference(rows["patient_id"]))
        table, id = tables.get(cohort) or (cohort_table(cohort), "patient_id")
        if release.has(table, id) and id:
            ids = release.rows(table)[id]
            problem_rows.append(findings(release, table, "gap", ids[~ids.isin(rows["patient_id"])], "Has no region."))
        listed = rows[rows.index < len(release.rows(REGIONS))]
        strangers = listed.loc[~listed["patient_id"].isin(patients), "patient_id"]
        problem_rows.append(
            findings(release, REGIONS, "gap", strangers, f"Has a region, and is no patient of {cohort}.")
        )
        unplaced = listed[listed["slide_id"] == ""]
        lacks = (
            f"{row.gsm or phrases.capital(region_name('', row.fov))} has no slide." for row in unplaced.itertuples()
        )
        problem_rows.append(findings(release, REGIONS, "gap", unplaced["patient_id"], lacks))
    slides, cells = regions.loc[regions["slide_id"] != "", "slide_id"].nunique(), regions["cells"].sum()
    parts = [
        f"{total - len(without):,} of {total:,} patients have regions: {len(regions):,} in all, on "
        f"{phrases.count(slides, 'slide')}{f', with {cells:,} cells' if cells else ''}.",
        f"No region, and so no score from one: {phrases.listing(without, 20)}." if without else "",
        *(
            f"{row.id}: {row.problem}"
            for rows in problem_rows
            for row in rows[rows["problem"] != "Has no region."].head(2).itertuples()
        ),
    ]
    return conclude("regions.coverage", problem_rows, " ".join(filter(None, parts)))


@once
def stored_correlations(release: Release, study: Study) -> dict[str, tuple[float, int]]:
    """For each stored score that regions also give: Pearson's r with the regions' mean, and its patients."""
    patients, correlations = patients_of(release, study), {}
    for score, name in scores_by_region(release, study.name).items():
        if score.column not in release.manifest.regions[study.name].computed:
            means = patients.ids.map(quantity(release, study.name, name).means).to_numpy(float)
            pairs = np.array([patients.numbers(score.column), means])
            pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
            varies = pairs.shape[1] > 2 and np.ptp(pairs, axis=1).all()
            correlations[score.label] = (float(np.corrcoef(pairs)[0, 1]) if varies else np.nan, pairs.shape[1])
    return correlations


def _has_stored_scores(release: Release) -> bool:
    return any(stored_correlations(release, study) for study in _studies(release))


def stored_scores(release: Release) -> Check:
    """How closely stored scores follow the regions' mean. A stored score may be another summary, so none fails."""
    every = [item for study in _studies(release) for item in stored_correlations(release, study).items()]
    shown = [f"{name}, r = {phrases.defined(r)} on {phrases.count(n, 'patient')}" for name, (r, n) in every]
    known = [(r, text) for (_, (r, _)), text in zip(every, shown, strict=True) if not np.isnan(r)]
    detail = f"The stored score against the mean of each patient's regions: {'; '.join(shown[:6])}."
    if len(every) > 6 and known:
        detail = (
            f"The stored score against the mean of each patient's regions: {shown[0]}. Over all {len(every):,} scores "
            f"the median r is {phrases.number(np.median([r for r, _ in known]))}, and the least is {min(known)[1]}."
        )
    return Check("regions.stored_scores", "pass" if len(known) == len(every) else "gap", detail)


@once
def confounded(release: Release, study: Study) -> tuple[str, ...]:
    """A sentence for each outcome or group that a patient's slide gives away, by a permutation test.

    A patient on several slides counts for the one that holds most patients.
    """
    patients, regions = patients_of(release, study), regions_of(release)
    pairs = regions.loc[(regions["cohort"] == study.name) & (regions["slide_id"] != ""), ["patient_id", "slide_id"]]
    pairs = pairs.drop_duplicates().sort_values("slide_id")
    pairs = pairs.assign(size=pairs.groupby("slide_id")["patient_id"].transform("size"))
    main_slide = pairs.sort_values("size", ascending=False, kind="stable").groupby("patient_id")["slide_id"].first()
    slides = pd.factorize(patients.ids.map(main_slide))[0]
    sentences = []
    for name, values in _traits(patients):
        known = (slides >= 0) & ~np.isnan(values).any(axis=1)
        share, p = _between_slides(values[known], pd.factorize(slides[known])[0])
        is_complete = share > 1 - 1e-9
        if p < CONFOUNDED_BELOW or (is_complete and p < 0.05):
            how = (
                "no slide holds patients who differ in it"
                if is_complete
                else f"slides account for {share:.0%} of its variation"
            )
            sentences.append(
                f"{name} is confounded with the slides: {how} (permutation p = {phrases.sampled_p(p)}). "
                "A difference between slides, such as in staining, could pass for a difference in it."
            )
    return tuple(sentences)


def _traits(patients: Patients) -> Iterator[tuple[str, Array]]:
    """Each outcome and group as columns of numbers, with NaN for a patient who lacks it."""
    study = patients.study
    if study.outcome:
        yield f"The outcome {study.title_of(study.outcome)}", patients.outcome[:, None]
    if study.time:
        yield f"The outcome {study.title_of(study.time)}", _excess_events(patients.time, patients.event)[:, None]
    for group, values in patients.groups.items():
        if 1 < len(classes := list(patients.subgroups[group])) <= MOST_CLASSES:
            is_in = values[:, None] == np.array(classes, object)
            yield f"The group {study.title_of(group)}", np.where((values == "")[:, None], np.nan, is_in)


def _excess_events(time: Array, event: Array) -> Array:
    """Log-rank scores: each patient's event, less the cumulative hazard at their time."""
    scores, known = np.full(len(time), np.nan), ~np.isnan(time + event)
    _, place, sizes = np.unique(time[known], return_inverse=True, return_counts=True)
    hazard = np.cumsum(np.bincount(place, event[known]) / np.cumsum(sizes[::-1])[::-1])
    scores[known] = event[known] - hazard[place]
    return scores


def _between_slides(values: Array, slides: Codes) -> tuple[float, float]:
    """The share of the variance that lies between slides, and the p of so much with patients placed at random."""
    sizes = np.bincount(slides)
    if not 1 < len(sizes) < len(slides) or not np.ptp(values, axis=0).any():
        return 0, 1
    centred, by_slide = values - values.mean(axis=0), np.argsort(slides, kind="stable")
    starts = np.cumsum(sizes) - sizes

    def share(orders: Codes) -> Array:
        sums = np.add.reduceat(centred[orders[:, by_slide]], starts, axis=1)
        return (sums**2 / sizes[:, None]).sum(axis=(1, 2)) / (centred**2).sum()

    real = float(share(np.arange(len(slides))[None])[0])
    null = resample.shuffle(share, np.zeros(len(slides), np.intp), SHUFFLES, width=values.shape[1])
    return real, resample.sampled_p(null, real)


def slides(release: Release) -> Check:
    """No outcome or group is confounded with the slides."""
    sentences = [sentence for study in _studies(release) for sentence in confounded(release, study)]
    clear = "No outcome or group is shown to go with the slide that a patient's tissue is on."
    return Check("regions.slides", "gap" if sentences else "pass", " ".join(sentences) or clear)


RULES = (
    CheckRule(
        220,
        "regions.coverage",
        "Every patient has a region, and every region a slide",
        coverage,
        applies=lambda release: bool(release.manifest.regions),
    ),
    CheckRule(
        230,
        "regions.stored_scores",
        "Stored scores are set against their regions",
        stored_scores,
        applies=_has_stored_scores,
    ),
    CheckRule(
        240,
        "regions.slides",
        "No outcome or group is confounded with the slides",
        slides,
        applies=lambda release: bool(_studies(release)),
    ),
)
