"""How a second sample sheet, GEO file or position file completes the first."""

from collections import Counter, defaultdict
from typing import Any

import pandas as pd

from gaia_core.files.schema import Completion

_STUDY = ("study", "study_url", "study_basis", "study_note")
_OF_A_SLIDE = ("gsm", "fovs")

Row = dict[str, Any]


def by_column(*names: str) -> Completion:
    """New rows supersede those with the same values in these columns."""

    def complete(old: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
        old_keys, new_keys = (pd.MultiIndex.from_frame(rows[list(names)]) for rows in (old, new))
        return new, pd.Series(old_keys.isin(new_keys), old.index)

    return complete


def by_sample(old: pd.DataFrame, new: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """A new row changes only what it states of the sample that it is about.

    One that could be about several samples replaces them if it gives their timepoint and a slide. Otherwise it is a
    sample of its own, and they stay.
    """
    known: dict[tuple[str, str], dict[int, Row]] = defaultdict(dict)
    for index, row in old.to_dict("index").items():
        known[row["cohort"], row["patient_id"]][index] = row
    rows = new.to_dict("records")
    matches = [_samples_meant(row, known[row["cohort"], row["patient_id"]]) for row in rows]
    uses = Counter(index for samples in matches if len(samples) == 1 for index in samples)
    superseded: set[int] = set()
    for row, samples in zip(rows, matches, strict=True):
        _keep_study(row, list(known[row["cohort"], row["patient_id"]].values()))
        if len(samples) == 1:
            ((index, sample),) = samples.items()
            is_another_slide = uses[index] > 1 and row["slide_id"] not in ("", sample["slide_id"])
            not_kept = (*_STUDY, *(_OF_A_SLIDE if is_another_slide else ()))
            row.update({name: cell for name, cell in sample.items() if name not in not_kept and not row.get(name)})
            superseded.add(index)
        elif row["slide_id"]:
            superseded.update(index for index, sample in samples.items() if sample["timepoint"] == row["timepoint"])
    return pd.DataFrame(rows, new.index), pd.Series(old.index.isin(superseded), old.index)


def _samples_meant(row: Row, samples: dict[int, Row]) -> dict[int, Row]:
    """Those of a patient's samples that a row could be about."""
    if row["timepoint"]:
        samples = {index: sample for index, sample in samples.items() if sample["timepoint"] in (row["timepoint"], "")}
    for name in ("timepoint", "sample_id", "slide_id"):
        if row[name]:
            samples = {index: sample for index, sample in samples.items() if sample[name] == row[name]} or samples
    bare = {
        index: sample
        for index, sample in samples.items()
        if all(sample[name] == row[name] for name in ("timepoint", "sample_id", "slide_id"))
    }
    return bare or samples


def _keep_study(row: Row, samples: list[Row]) -> None:
    """A row that names no study keeps the patient's, with its basis."""
    studies = {tuple(sample[name] for name in _STUDY) for sample in samples if sample["study"]}
    if len(studies) == 1 and not row["study"]:
        row.update({name: cell for name, cell in zip(_STUDY, studies.pop(), strict=True) if not row[name]})
