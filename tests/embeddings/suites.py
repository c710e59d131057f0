"""Small made-up suites and submissions."""

from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from gaia_core.embeddings.suite.expression import Expression, write_h5ad

N = 48
SAMPLES = [f"s{number:03}" for number in range(N)]
SECRETS = ("GSE424242", "Hospital-of-Nowhere", "secretperson", "7341.")


def task_entry(name, dataset, family="treatment_outcome", kind="classification", **more):
    metric = {"classification": "auroc", "regression": "pearson"}.get(kind, "c_index")
    about = {"modality": "bulk RNA", "therapeutic_area": "Dermatology", "title": f"Title of {name}"}
    private = {"source": "GSE424242", "cohort": "Hospital-of-Nowhere"}
    fields = {"task_id": name, "dataset_id": dataset, "category": family, "task_type": kind, "metric": metric}
    return fields | about | {"disease": "Made-up rash", "private": private} | more


def label_frame(labels, subjects=None, repeats=2):
    subjects = np.arange(len(labels)) if subjects is None else np.asarray(subjects)
    frame = pd.DataFrame({"sample_id": [f"s{number:03}" for number in range(len(labels))]})
    frame = frame.assign(subject_id=[f"secretperson{number:03}" for number in subjects], label=labels)
    for repeat in range(repeats):
        frame[f"fold_{repeat}" if repeat else "fold"] = subjects // (2 + 2 * repeat) % 3
    return frame


def write_suite(folder, tasks, labels, modalities=None):
    """`labels` has a frame for each task id."""
    names = dict.fromkeys(task["dataset_id"] for task in tasks)
    datasets = [{"id": name, "modality": (modalities or {}).get(name, "bulk RNA")} for name in names]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "datasets.yaml").write_text(yaml.safe_dump({"datasets": datasets}))
    (folder / "tasks.yaml").write_text(yaml.safe_dump({"tasks": tasks}))
    for name, frame in labels.items():
        labels_file(folder, name).parent.mkdir(parents=True, exist_ok=True)
        frame.to_csv(labels_file(folder, name), index=False)
    return folder


def labels_file(folder, task):
    return Path(folder, "public_tasks", task, "labels.csv")


def hidden():
    """What the labels follow: an even or odd number, and a seeded value."""
    return np.arange(N) % 2, np.random.default_rng(1).normal(size=N)


def small_suite(folder):
    """Two families on two bulk datasets, a transfer task, a second modality, and a survival task."""
    odd, value = hidden()
    classes = label_frame(np.where(odd, "better", "worse"))
    transfer = classes.drop(columns=["fold", "fold_1"]).assign(split=np.where(np.arange(N) < 30, "train", "test"))
    tasks = [
        task_entry("t1", "d1"),
        task_entry("t2", "d1"),
        task_entry("t3", "d2", "clinical_scores", "regression", therapeutic_area="Neurology"),
        task_entry("t4", "d3", modality="proteomics"),
        task_entry("t5", "d2", "prognosis", "survival"),
    ]
    labels = {"t1": classes, "t2": transfer, "t3": label_frame((7341.5 + value / 10).round(5)), "t4": classes}
    write_suite(folder, tasks, labels, {"d3": "proteomics"})
    for seed, name in enumerate(("d1", "d2", "d3")):
        values = vectors(1.0, seed=seed, datasets=[name]).iloc[:, 2:]
        write_h5ad(folder / name / "expression.h5ad", Expression(values.to_numpy(), np.array(SAMPLES), values.T[[]]))
    return folder


def vectors(signal=3.0, seed=0, datasets=("d1", "d2", "d3")):
    """A submission to `small_suite` in which the labels are planted this strongly."""
    random = np.random.default_rng(seed + 100)
    odd, value = hidden()
    frames = []
    for name in datasets:
        matrix = random.normal(size=(N, 5))
        matrix[:, 0] += signal * (value if name == "d2" else odd - 0.5)
        frames.append(submission_frame(name, matrix))
    return pd.concat(frames, ignore_index=True)


def submission_frame(dataset, matrix):
    ids = pd.DataFrame({"dataset_id": dataset, "sample_id": [f"s{number:03}" for number in range(len(matrix))]})
    return ids.join(pd.DataFrame(matrix).round(6).add_prefix("e"))


def logs_of(dataset):
    return dataset.logs(dataset.expression())


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def scores(card):
    return {result.task_id: result.score for result in card.tasks}


def statuses(card):
    return {result.task_id: result.status for result in card.tasks}
