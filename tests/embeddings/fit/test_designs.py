"""Leave-pair-out and perturbation tasks against plain scikit-learn and SciPy loops."""

import numpy as np
import pytest

from benchmarks import probe_reference as reference
from gaia_core.embeddings.fit import designs, protocol
from gaia_core.embeddings.fit.intervals import patient_counts
from gaia_core.embeddings.fit.task_types import CLASSIFICATION, REGRESSION, Unsupported, find_task_type


def in_folds(subjects, k=3):
    return (subjects // 2 % k == np.arange(k)[:, None],)


def probed(kind, vectors, design, counts=None):
    counts = patient_counts("d", design.subjects) if counts is None else counts
    return design.scores(kind.metric.kernel.function, map(protocol.predict, kind.folds(vectors, design)), counts)


@pytest.mark.slow
def test_leave_pair_out_scores_as_a_plain_loop():
    random = np.random.default_rng(3)
    subjects = np.arange(8).repeat([1, 3, 2, 1, 1, 4, 2, 1])  # so a pair of patients is 1 to 8 pairs of samples
    y = subjects % 2
    vectors = random.normal(size=(15, 4)) + 0.8 * y[:, None]
    scores = probed(CLASSIFICATION, vectors, CLASSIFICATION.design(y, subjects, in_folds(subjects) * 3))
    assert 0.5 < scores.mean < 1
    assert scores.repeats == (scores.mean,)
    assert scores.mean == pytest.approx(reference.leave_pair_out(vectors, y, subjects, tight=True))


def test_a_resample_of_pairs_counts_each_pair_of_drawn_samples():
    random = np.random.default_rng(0)
    subjects = np.arange(7).repeat([1, 2, 1, 3, 1, 1, 2])
    y = subjects % 2
    design = CLASSIFICATION.design(y, subjects, in_folds(subjects))
    predictions = [random.integers(0, 3, (1, out.sum())).astype(float) for out in design.splits]  # with ties
    counts = np.array([2, 1, 0, 3, 1, 0, 1])[subjects]
    outcomes = []
    for out, predicted in zip(design.splits, predictions, strict=True):
        drawn, labels = predicted[0].repeat(counts[out]), y[out].repeat(counts[out])
        outcomes += [(one > other) + (one == other) / 2 for one in drawn[labels == 1] for other in drawn[labels == 0]]
    scores = design.scores(CLASSIFICATION.metric.kernel.function, iter(predictions), counts[None])
    assert scores.resampled == pytest.approx([np.mean(outcomes)])


def test_vectors_that_say_nothing_tie_every_pair():
    subjects = np.arange(8)
    design = CLASSIFICATION.design(subjects % 2, subjects, in_folds(subjects))
    assert probed(CLASSIFICATION, np.ones((8, 3)), design).mean == 0.5


@pytest.mark.parametrize(
    ("kind", "patients", "labels", "parts", "expected"),
    [
        (CLASSIFICATION, 29, lambda subjects: subjects % 2, 3, designs.LeavePairOut),
        (CLASSIFICATION, 30, lambda subjects: subjects % 2, 3, designs.Design),
        (CLASSIFICATION, 29, lambda subjects: subjects % 3, 3, designs.Design),
        (CLASSIFICATION, 29, lambda subjects: np.append(1, subjects[1:] % 2), 3, designs.Design),
        (CLASSIFICATION, 29, lambda subjects: subjects % 2, 1, designs.Transfer),
        (REGRESSION, 29, lambda subjects: subjects % 2, 3, designs.Design),
    ],
    ids=["few", "thirty", "three classes", "a patient with two labels", "a split", "regression"],
)
def test_pairs_are_left_out_only_of_small_tasks_with_two_classes(kind, patients, labels, parts, expected):
    subjects = np.arange(patients).repeat(2)
    assert type(kind.design(labels(subjects), subjects, (in_folds(subjects)[0][:parts],))) is expected


def perturbed(seed=0):
    random = np.random.default_rng(seed)
    subjects, vectors = np.arange(30) // 2, random.normal(size=(30, 5))
    delta = random.normal(size=40) + vectors[:, :2] @ random.normal(size=(2, 40)) + 2 * random.normal(size=(30, 40))
    vectors[0, 4] = 1e4  # which only clipping keeps from deciding that sample's prediction
    return vectors, delta, subjects


@pytest.mark.slow
@pytest.mark.parametrize(("parts", "target_centered"), [(3, False), (3, True), (1, False), (1, True)])
def test_a_perturbation_task_scores_as_a_plain_loop(parts, target_centered):
    vectors, delta, subjects = perturbed()
    kind = find_task_type("perturbation", settings={"n_top_de_genes": 12, "target_centered": target_centered})
    held_out = in_folds(subjects)[0][:parts]
    own_mean = target_centered and parts == 1
    expected = [reference.perturbation(vectors, delta, subjects, out, 12, own_mean) for out in held_out]
    assert probed(kind, vectors, kind.design(delta, subjects, (held_out,))).mean == pytest.approx(np.mean(expected))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("parts", "target_centered"), [(3, False), (1, True)])
def test_predicting_the_usual_change_for_everyone_scores_zero(parts, target_centered):
    _, delta, subjects = perturbed()
    kind = find_task_type("perturbation", settings={"target_centered": target_centered})
    design = kind.design(delta, subjects, (in_folds(subjects)[0][:parts],))
    assert probed(kind, np.full((30, 4), 0.1), design).mean == 0


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"pairing": "cartesian"}, "pairing: paired"),
        ({"n_top_de_genes": 1}, "n_top_de_genes"),
        ({"n_top_de_genes": "many"}, "n_top_de_genes"),
        ({"target_centered": "perhaps"}, "target_centered"),
    ],
)
def test_settings_that_the_probe_cannot_follow_are_named(settings, named):
    with pytest.raises(Unsupported, match=named):
        find_task_type("perturbation", "centered_spearman", settings)
