"""Does the predicted change of each patient's gene modules point the way that the measured change does?"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from gaia_core.errors import InputError, Problem, Undefined
from gaia_core.files.formats import MAX_CELLS
from gaia_core.metrics import weighted
from gaia_core.metrics.alignment import cosine
from gaia_core.metrics.outcomes import CHANGES
from gaia_core.metrics.rows import Remark, VectorRows, caveats
from gaia_core.metrics.weighted import Array
from gaia_core.release.model import Release
from gaia_core.text import phrases
from gaia_core.tissue import cohorts
from gaia_core.tissue.cohorts import PAIRED, UNLABELLED, panel, patients
from gaia_core.tissue.tables import VECTORS

NO_COSINE = "A zero or missing vector has no cosine."


@dataclass(frozen=True, eq=False)
class Alignment:
    """Module vectors as (patients, steps, modules) arrays, NaN where a value is not reported."""

    patients: pd.Index
    steps: pd.Index
    modules: pd.Index
    predicted: Array
    observed: Array

    @cached_property
    def cosines(self) -> Array:
        """By patient and step."""
        return cosine(self.predicted, self.observed)

    @cached_property
    def others_mean(self) -> Array:
        """The baseline answer for each patient: the other patients' mean measured change. It uses treated tissue."""
        known, values = ~np.isnan(self.observed), np.nan_to_num(self.observed)
        return weighted.ratio(values.sum(axis=0) - values, known.sum(axis=0) - known.astype(float))

    @cached_property
    def baseline_cosines(self) -> Array:
        return cosine(self.others_mean, self.observed)

    @property
    def best(self) -> int:
        """The position of the step with the highest mean cosine. The first wins a tie."""
        if np.isnan(self.cosines).all():
            raise Undefined(f"No patient has a cosine. {NO_COSINE}")
        return int(np.nanargmax(step_means(self.cosines)))

    @property
    def baseline_at_best(self) -> float:
        """The baseline's mean cosine at the model's best step."""
        return float(step_means(self.baseline_cosines)[self.best])

    def only(self, ids: Collection[str]) -> "Alignment":
        """These patients, in this order."""
        keep = self.patients.get_indexer(ids)
        return replace(self, patients=self.patients[keep], predicted=self.predicted[keep], observed=self.observed[keep])

    def held_out_cosine(self) -> float:
        """The mean cosine when each patient is scored at the step that is best for the others."""
        known, values = ~np.isnan(self.cosines), np.nan_to_num(self.cosines)
        others = weighted.ratio(values.sum(axis=0) - values, known.sum(axis=0) - known.astype(float))
        held_out = self.cosines[np.arange(len(values)), np.nan_to_num(others, nan=-np.inf).argmax(axis=1)]
        return float(step_means(held_out[:, None])[0]) if len(held_out) > 1 else np.nan

    def changes(self, patient: str, step: int) -> pd.DataFrame:
        """One patient's predicted, measured and baseline change of each module."""
        at = self.patients.get_loc(patient), self.steps.get_loc(step)
        columns = {"predicted_delta": self.predicted, "observed_delta": self.observed, "baseline": self.others_mean}
        return pd.DataFrame({"module": self.modules} | {name: values[at] for name, values in columns.items()})


def step_means(cosines: Array) -> Array:
    """The mean at each step, over the patients that have a cosine."""
    return weighted.column_means(cosines, np.ones((1, len(cosines))))[0]


def alignment(release: Release) -> Alignment:
    """The release's predicted and measured module changes, by patient, step and module."""
    rows = release.rows(VECTORS)
    (p, ids), (m, modules) = pd.factorize(rows["patient_id"]), pd.factorize(rows["module"])
    s, steps = pd.factorize(rows["step"].astype(int), sort=True)
    if len(ids) * len(steps) * len(modules) > MAX_CELLS:
        raise InputError(Problem(f"patients × steps × modules is over the limit of {MAX_CELLS:,}.", VECTORS.file))
    cube = np.full((2, len(ids), len(steps), len(modules)), np.nan)
    cube[:, p, s, m] = rows[["predicted_delta", "observed_delta"]].to_numpy().T
    return Alignment(ids, steps, modules, cube[0], cube[1])


def cosine_rows(release: Release) -> pd.DataFrame:
    """One row a patient and step: `cosine`, the `baseline`'s cosine, and the patient's `response`."""
    vectors = alignment(release)
    labelled = patients(release, PAIRED.id), panel(release)
    labels = pd.concat([part[["patient_id", "response"]] for part in labelled])
    response = labels.drop_duplicates("patient_id").set_index("patient_id")["response"]
    rows = pd.MultiIndex.from_product([vectors.patients, vectors.steps], names=["patient_id", "step"]).to_frame(
        index=False
    )
    return rows.assign(
        response=response.reindex(rows["patient_id"], fill_value=UNLABELLED).to_numpy(),
        cosine=vectors.cosines.ravel(),
        baseline=vectors.baseline_cosines.ravel(),
    )


def mean_cosines(rows: pd.DataFrame, *by: str) -> pd.DataFrame:
    """The means of `cosine_rows` at each step, within the groups of `by`, and the `n` patients with a cosine."""
    groups = rows.groupby([*by, "step"], as_index=False)
    return groups.agg(cosine=("cosine", "mean"), baseline=("baseline", "mean"), n=("cosine", "count"))


def alignment_sentence(release: Release) -> str:
    """How well the predicted changes point the way of the measured ones, beside the baseline."""
    vectors = alignment(release)
    try:
        best = vectors.best
    except Undefined as error:
        return str(error)
    n = np.sum(~np.isnan(vectors.cosines[:, best]))
    sentence = (
        f"Predicted and measured changes agree best at step {vectors.steps[best]}, with a mean cosine of "
        f"{phrases.number(step_means(vectors.cosines)[best])} on {phrases.count(n, 'patient')}."
    )
    if np.isnan(vectors.baseline_at_best):
        return sentence
    return (
        f"{sentence} The baseline, which answers with the other patients' mean measured change, reaches "
        f"{phrases.number(vectors.baseline_at_best)}. It uses treated tissue, which the prediction does not."
    )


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
