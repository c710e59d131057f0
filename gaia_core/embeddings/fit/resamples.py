"""Resamples of patients that every model shares, so that differences between models are paired."""

import hashlib

import numpy as np

RESAMPLES = 1000


def patient_counts(dataset_id: str, subjects: np.ndarray) -> np.ndarray:
    """How many times each sample counts in each resample, as (resample, sample).

    This is the Poisson bootstrap: a patient is drawn Poisson(1) times, with all their samples. The draws are seeded
    by the patient's own id, so they are the same in every repeat, for every model, and in every task on the dataset,
    even one that has only some of its patients. Repeats and overlapping tasks thus never pass for more patients.
    """
    names, rows = np.unique(subjects, return_inverse=True)
    seeds = (hashlib.sha256(f"{dataset_id}\0{name}".encode()).digest() for name in names)
    draws = [np.random.default_rng(int.from_bytes(seed)).poisson(1, RESAMPLES) for seed in seeds]
    return np.array(draws, dtype=np.uint8)[rows].T
