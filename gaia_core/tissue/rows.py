"""Patients as the rows of a claim about module alignment."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from gaia_core.metrics.outcomes import CHANGES
from gaia_core.metrics.rows import Remark, VectorRows, caveats
from gaia_core.metrics.weighted import Array
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue import cohorts
from gaia_core.tissue.alignment import NO_COSINE, Alignment, alignment
from gaia_core.tissue.tables import VECTORS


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
