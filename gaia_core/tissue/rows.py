"""Patients as the rows of a claim: by pretreatment score, by on-treatment panel, or by module alignment."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from gaia_core.metrics.outcomes import CHANGES, RESPONSE
from gaia_core.metrics.rows import ClaimRows, Remark, Rival, VectorRows, caveats
from gaia_core.metrics.weighted import Array
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue import cohorts
from gaia_core.tissue.alignment import NO_COSINE, Alignment, alignment
from gaia_core.tissue.scores import GATES
from gaia_core.tissue.tables import PANEL, VECTORS


def _labelled(data: ClaimRows) -> ClaimRows:
    lacking = {"The score is not reported.": data.x, "The outcome is not reported.": data.y}
    return data.drop({reason: data.rows[column].isna() for reason, column in lacking.items()})


def _stored(rows: pd.DataFrame) -> int:
    return int((rows["stored_only"] & rows["responder"].notna()).sum())


def pretreatment_rows(release: Release, id: str) -> ClaimRows:
    """The patients of a cohort who have a pretreatment score and an outcome."""
    cohort, rows = cohorts.cohort(id), cohorts.patients(release, id)
    inputs = cohort.axes if cohort.axes and rows[list(cohort.axes)].notna().all(axis=None) else GATES
    rivals: tuple[Rival, ...] = ()
    if cohort.other:
        rivals = (Rival("other_score", f"the {cohort.other.name.lower()}", same_scale=False, is_baseline=False),)
    kept = ["patient_id", "responder", "score", *GATES, *(rival.column for rival in rivals), *inputs]
    data = ClaimRows(
        (cohort.table,),
        "patient",
        RESPONSE,
        rows[list(dict.fromkeys(kept))],
        "score",
        "responder",
        needs="four gates and an outcome",
        caveats=caveats(release, cohort.table, (*GATES, "responder"), _stored(rows)),
        rivals=rivals,
        inputs=inputs,
        input_caveats={column: caveats(release, cohort.table, [column]) for column in inputs},
        titles={"other_score": cohort.other.name} if cohort.other else {},
        cohort=id,
        timepoint=cohort.scored_at,
    )
    return _labelled(data)


def panel_rows(release: Release, _: str) -> ClaimRows:
    """The patients who have a panel score and an outcome."""
    rows, risks = cohorts.panel(release), cohorts.risk_columns(release)
    supports = tuple(cohorts.support_titles(release))
    data = ClaimRows(
        (PANEL,),
        "patient",
        RESPONSE,
        rows[["patient_id", "responder", "score", *risks, *supports]],
        "score",
        "responder",
        needs="four risks or a panel score",
        caveats=caveats(release, PANEL, risks, _stored(rows)),
        inputs=supports,
        titles=cohorts.support_titles(release),
        cohort=cohorts.PAIRED.id,
        timepoint="on",
    )
    return _labelled(data)


def signed_risk_rows(release: Release, _: str) -> ClaimRows:
    """The patients who have a signed risk and an outcome."""
    data = ClaimRows(
        (PANEL,),
        "patient",
        RESPONSE,
        cohorts.panel(release)[["patient_id", "responder", "signed_score", "signed_risk"]],
        "signed_score",
        "responder",
        needs="a signed risk",
        caveats=caveats(release, PANEL, ["signed_risk"]),
        cohort=cohorts.PAIRED.id,
        timepoint="on",
    )
    return _labelled(data)


@dataclass(frozen=True, eq=False, kw_only=True)
class AlignedRows(VectorRows):
    """Patients whose values are a cosine at each rollout step."""

    everyone: Alignment

    @cached_property
    def vectors(self) -> Alignment:
        return self.everyone.only(self.ids)

    @property
    def columns(self) -> tuple[Array, ...]:
        return self.vectors.cosines, self.vectors.steps.to_numpy(float)

    @property
    def changes(self) -> tuple[Array, Array]:
        return self.vectors.predicted, self.vectors.observed

    @property
    def values(self) -> Array:
        return self.vectors.cosines


def aligned_rows(release: Release, _: str) -> AlignedRows:
    """The patients who have a cosine of predicted and measured module changes at any step."""
    vectors = alignment(release)
    cosines = pd.DataFrame(vectors.cosines, vectors.patients, [f"cosine_at_step_{step}" for step in vectors.steps])
    data = AlignedRows(
        (VECTORS,),
        "patient",
        CHANGES,
        cosines.reset_index(names="patient_id"),
        "",
        needs="predicted and measured changes that are not all zero",
        caveats=caveats(release, VECTORS, VECTORS.named),
        yardsticks=(lambda data, by: _other_cosines(vectors.only(data.ids)),),
        cohort=cohorts.PAIRED.id,
        timepoint="on",
        everyone=vectors,
    )
    return data.drop({NO_COSINE: cosines.isna().all(axis=1)})


def _other_cosines(vectors: Alignment) -> Iterator[Remark]:
    if len(vectors.patients) < 2:
        return
    held_out, baseline = vectors.held_out_cosine(), vectors.baseline_at_best
    yield Remark(
        "held_out_step",
        held_out,
        f"With each patient's step picked on the other patients, the mean cosine is {phrases.defined(held_out)}.",
    )
    yield Remark(
        "others_mean_change",
        baseline,
        f"Answering the other patients' mean measured change gives a mean cosine of {phrases.defined(baseline)}. "
        "That answer uses treated tissue, which the model's prediction does not.",
    )
