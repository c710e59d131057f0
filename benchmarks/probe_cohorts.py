"""Simulated cohorts of every design, and models of a chosen strength on them, for `probe_intervals`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from gaia_core.embeddings.fit import features, folds, protocol
from gaia_core.embeddings.fit.designs import Design, TaskScores
from gaia_core.embeddings.fit.intervals import patient_counts
from gaia_core.embeddings.fit.task_types import CLASSIFICATION, REGRESSION, TaskType, find_task_type

FOLDS, REPEATS = 5, 3  # as `suite add` makes them
TEST_SHARE = 1 / 3  # of a transfer's patients
GENES, PROGRAMS = 60, 3

# (patients, random) -> the labels, and what a model can know of them as standardised columns
Outcome = Callable[[int, np.random.Generator], tuple[np.ndarray, np.ndarray]]


def classes(patients: int, random: np.random.Generator, responding: float = 0.4) -> tuple[np.ndarray, np.ndarray]:
    y = (random.permutation(patients) < responding * patients).astype(int)
    return y, ((y - y.mean()) / y.std())[:, None]


def values(patients: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    y = random.normal(size=patients)
    return y, y[:, None]


def changes(patients: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each gene has a usual change, a share in a few programs that differ by patient, and noise."""
    programs = random.normal(size=(patients, PROGRAMS))
    noise = random.normal(size=(patients, GENES))
    return random.normal(size=GENES) + programs @ random.normal(size=(PROGRAMS, GENES)) + noise, programs


@dataclass(frozen=True)
class Scenario:
    name: str
    kind: TaskType
    outcome: Outcome
    sizes: tuple[int, ...] = (30, 100, 400)
    transfer: bool = False
    effort: float = 1  # multiplies the number of cohorts, so that a quick design gets more of them


SCENARIOS = (
    Scenario("classification", CLASSIFICATION, classes),
    Scenario("one in ten respond", CLASSIFICATION, partial(classes, responding=0.1), sizes=(100,)),
    Scenario("regression", REGRESSION, values),
    Scenario("transfer, classes", CLASSIFICATION, classes, transfer=True, effort=3),
    Scenario("transfer, values", REGRESSION, values, transfer=True, effort=3),
    Scenario("leave-pair-out", CLASSIFICATION, classes, sizes=(12, 20), effort=0.5),
    Scenario("perturbation", find_task_type("perturbation", settings={"n_top_de_genes": GENES // 2}), changes),
)


@dataclass(frozen=True)
class Cohort:
    kind: TaskType
    design: Design
    knowable: np.ndarray
    counts: np.ndarray

    def model(self, signal: float, dimensions: int, random: np.random.Generator) -> TaskScores:
        """The score of vectors that are noise of their own, with `signal` times what can be known added to it."""
        vectors = random.normal(size=(len(self.knowable), dimensions))
        vectors[:, : self.knowable.shape[1]] += signal * self.knowable
        predictions = map(protocol.predict, self.kind.folds(features.unit_length(vectors), self.design))
        return self.design.scores(self.kind.metric.kernel.function, predictions, self.counts)


def new_cohort(scenario: Scenario, patients: int, random: np.random.Generator) -> Cohort:
    """One sample a patient, with balanced folds or a balanced split."""
    y, knowable = scenario.outcome(patients, random)
    subjects = np.arange(patients)
    strata, most = scenario.kind.strata(y, subjects)

    def held_out(k: int) -> np.ndarray:
        return folds.stratified_folds(folds.renumbered(subjects, random), strata, k) == np.arange(k)[:, None]

    if scenario.transfer:
        frozen: tuple[np.ndarray, ...] = (held_out(round(1 / TEST_SHARE))[:1],)
    else:
        frozen = tuple(held_out(min(FOLDS, most)) for _ in range(REPEATS))
    counts = patient_counts(str(random.integers(2**62)), subjects)
    return Cohort(scenario.kind, scenario.kind.design(y, subjects, frozen), knowable, counts)
