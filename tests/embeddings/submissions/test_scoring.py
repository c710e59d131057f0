"""What a submission scores, and how each task ends."""

import json

import numpy as np
import pandas as pd
import pytest
import yaml

from gaia_core import parallel
from gaia_core.embeddings.benchmark import score_submission
from gaia_core.embeddings.submissions.store import default_results
from gaia_core.errors import InputError
from tests.embeddings.suites import (
    label_frame,
    labels_file,
    saved,
    scores,
    small_suite,
    statuses,
    submission_frame,
    task_entry,
    vectors,
    write_suite,
)

pytestmark = pytest.mark.slow

SOUND = {"t1": "scored", "t2": "scored", "t3": "scored", "t4": "scored", "t5": "unsupported"}


def test_real_cohorts_score_as_published(shared, cli, results):
    suite = shared / "cohorts"
    ran = cli("probe", suite / "submission.csv", "--suite", suite, "--results", results, "--json", "--no-hvg")
    found = {task["task_id"]: task["score"] for task in json.loads(ran.out)["tasks"]}
    assert ran.code == 0
    assert found == pytest.approx({"t001": 0.629, "t002": 0.622, "t003": 0.462, "t004": 0.798, "t005": 0.575}, abs=0.01)


def one_task(tmp_path, labels, matrix, kind="classification"):
    suite = write_suite(tmp_path / "one", [task_entry("t", "d", kind=kind)], {"t": labels})
    return score_submission(saved(submission_frame("d", matrix), tmp_path / "one.csv"), suite)["t"]


@pytest.mark.parametrize(("kind", "chance", "within"), [("classification", 0.5, 0.05), ("regression", 0.0, 0.09)])
def test_noise_scores_at_chance(tmp_path, kind, chance, within):
    random = np.random.default_rng(0)
    labels = label_frame(np.arange(120) % 2 if kind == "classification" else random.normal(size=120), repeats=1)
    found = [one_task(tmp_path, labels, random.normal(size=(120, 10)), kind).score for _ in range(12)]
    assert np.mean(found) == pytest.approx(chance, abs=within)


def test_a_planted_signal_is_found(submit):
    card = submit(vectors(5))
    assert statuses(card) == SOUND
    assert min(result.score for result in card.scored) > 0.8
    assert card["t1"].score == pytest.approx(np.mean(card["t1"].repeats))
    assert [len(result.repeats) for result in card.scored] == [2, 1, 2, 2]


def test_patient_identity_alone_cannot_predict_the_label(tmp_path):
    random = np.random.default_rng(0)
    patients = np.arange(40).repeat(4)
    grouped = label_frame(patients % 2, patients, repeats=1)
    leaky = grouped.assign(subject_id=grouped.sample_id, fold=np.arange(160) % 4)
    identities = [random.normal(size=(40, 60))[patients] + 0.05 * random.normal(size=(160, 60)) for _ in range(6)]
    assert np.mean([one_task(tmp_path, grouped, each).score for each in identities]) == pytest.approx(0.5, abs=0.1)
    assert one_task(tmp_path, leaky, identities[0]).score > 0.95


def test_row_order_changes_nothing(submit, suite):
    before = submit(vectors(1))
    for task in ("t1", "t3"):
        saved(pd.read_csv(labels_file(suite, task)).sample(frac=1, random_state=0), labels_file(suite, task))
    after = submit(vectors(1).sample(frac=1, random_state=1))
    assert scores(after) == scores(before)
    np.testing.assert_array_equal(after["t1"].resampled, before["t1"].resampled)


def test_the_length_of_a_vector_changes_nothing(submit):
    frame = vectors(1)
    frame.iloc[:, 2:] *= np.random.default_rng(0).uniform(0.1, 100, (len(frame), 1))
    assert scores(submit(frame)) == pytest.approx(scores(submit(vectors(1))))


@pytest.fixture(scope="module")
def sound_score(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return score_submission(saved(vectors(), folder / "a.csv"), small_suite(folder / "s"), hvg=False)["t1"].score


def put(frame, column, value, row=50):
    frame = frame.astype(object)
    frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: f.drop(50), "vectors.csv, sample_id: d2 has no vector for 1 sample: s002."),
        (lambda f: pd.concat([f, f.loc[[50]]]), "vectors.csv, line 146, sample_id: d2 / s002 is already on line 52."),
        (lambda f: put(f, "e1", "NaN"), "vectors.csv, line 52, e1: d2 / s002 is empty or NaN here."),
        (lambda f: put(f, "e4", ""), "vectors.csv, line 52, e4: d2 / s002 is empty or NaN from here on"),
        (lambda f: put(f, "e5", 1), "vectors.csv, line 52, e5: d2 / s002 has 6 numbers"),
        (lambda f: put(f, "e2", "-inf"), "vectors.csv, line 52, e2: d2 / s002 is infinite here."),
        (lambda f: put(f, "e3", "oops"), "vectors.csv, line 52, e3: d2 / s002: oops is not a number."),
        (lambda f: put(f, "e3", "1_0"), "vectors.csv, line 52, e3: d2 / s002: 1_0 is not a number."),
        (lambda f: put(f, "sample_id", ""), "vectors.csv, line 52, sample_id: is empty"),
    ],
)
@pytest.mark.usefixtures("remembered_fits")
def test_a_bad_dataset_is_named_and_costs_no_other(submit, spoil, message, sound_score):
    card = submit(spoil(vectors()))
    assert statuses(card) == SOUND | {"t3": "invalid"}
    assert len(card.problems) == 1
    assert str(card.problems[0]).startswith(message)
    assert message in card["t3"].detail
    assert card["t1"].score == sound_score


def test_unknown_datasets_and_samples_are_named(submit):
    frame = vectors().replace({"dataset_id": {"d2": "d9"}})
    card = submit(pd.concat([frame, frame.head(1).assign(sample_id="stray")]))
    assert statuses(card) == SOUND | {"t3": "missing"}
    assert [problem.message for problem in card.problems] == [
        "d9 is not a dataset of this suite, which has d1, d2 and d3.",
        "d1 has no such sample, so these were left out: stray.",
    ]


def test_a_dataset_of_another_modality_is_named(submit):
    card = submit(modality="Bulk rna")
    assert statuses(card) == SOUND | {"t4": "invalid"}
    assert card.problems[0].message == "d3 is proteomics, and this submission is for bulk RNA."
    with pytest.raises(InputError, match="no modality smell"):
        submit(modality="smell")


@pytest.mark.parametrize(
    ("task", "spoil", "message"),
    [
        ("t1", lambda f: put(f, "subject_id", "secretperson000", 2), "line 4, fold: has the same patient as line 2"),
        ("t2", lambda f: put(f, "subject_id", "secretperson000", 40), "line 42, split: has the same patient as"),
        ("t2", lambda f: put(f, "split", "valid", 0), "line 2, split: must be train or test"),
        ("t1", lambda f: put(f, "label", "", 0), "line 2, label: is empty"),
        ("t3", lambda f: put(f, "label", "7341.2 points", 0), "line 2, label: is not a usable number"),
        ("t1", lambda f: f.assign(label="better"), "needs 2 to 20 classes"),
        ("t1", lambda f: f.assign(label=f.label.where(f.fold > 0, "worse")), "have the same label"),
        ("t1", lambda f: put(f, "label", "rare", 0), "fewer than 2 training patients"),
        ("t1", lambda f: f.assign(split="train"), "either fold columns or a split column"),
        ("t1", lambda f: f.drop(columns="subject_id"), "subject_id: this column is missing"),
        ("t1", lambda f: pd.concat([f, f.head(1)]), "s000 is already on line 2"),
    ],
)
@pytest.mark.usefixtures("remembered_fits")
def test_a_fault_in_the_labels_is_the_suites(submit, suite, task, spoil, message):
    saved(spoil(pd.read_csv(labels_file(suite, task))), labels_file(suite, task))
    card = submit()
    assert statuses(card) == SOUND | {task: "unsupported"}
    assert "No submission is to blame" in card[task].detail
    assert card.problems == ()
    assert message in str(card.suite_faults[0])
    assert card.suite_faults[0].file == f"public_tasks/{task}/labels.csv"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dataset_id": "d7"}, "is not in datasets.yaml"),
        ({"modality": "proteomics"}, "is not that of its dataset"),
        ({"category": None}, "has no category"),
        ({"category": "treatment_outcome"}, "another metric than the rest of the family"),
        ({"task_id": "t8"}, "cannot be read"),
    ],
)
@pytest.mark.usefixtures("remembered_fits")
def test_a_fault_in_the_task_list_is_the_suites(submit, suite, tmp_path, change, message):
    document = yaml.safe_load((suite / "tasks.yaml").read_text())
    document["tasks"][2] |= change
    (tmp_path / "kept-apart.yaml").write_text(yaml.safe_dump(document))
    card = submit(tasks=tmp_path / "kept-apart.yaml")
    assert [result.status for result in card.tasks] == ["scored", "scored", "unsupported", "scored", "unsupported"]
    assert card.problems == ()
    assert message in str(card.suite_faults[0])


def test_progress_counts_every_fold_and_nothing_is_stored(submit, suite):
    calls = []
    submit(progress=lambda *call: calls.append(call))
    assert calls == [(done, 19) for done in range(20)]
    assert not default_results(suite).exists()


def test_processes_and_a_cluster_give_the_same_scores(submit, monkeypatch):
    distributed = pytest.importorskip("distributed")
    expected = scores(submit(vectors(1), jobs=1))
    assert scores(submit(vectors(1), jobs=2)) == expected
    monkeypatch.setattr(parallel, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(parallel, "WORTH_SECONDS", 1e-9)
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    assert scores(submit(vectors(1))) == expected
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0", "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        assert scores(submit(vectors(1), scheduler=cluster.scheduler_address)) == expected


@pytest.mark.parametrize(
    ("frame", "code", "said"),
    [
        (vectors(datasets=["d1"]), 0, ""),
        (vectors().drop(50), 1, "s002"),
        (vectors(datasets=["d8"]), 2, "No task could"),
    ],
)
def test_the_command_says_how_it_went(cli, suite, tmp_path, frame, code, said):
    ran = cli("probe", saved(frame, tmp_path / "mine.csv"), "--suite", suite, "--json")
    assert (ran.code, said in ran.err) == (code, True)
    assert all({"task_id", "status", "metric", "score"} <= set(task) for task in json.loads(ran.out)["tasks"])
    assert ("mine" in cli("board", "--suite", suite).out) == (code < 2)
