"""Folds: the groups of cases that are held out in turn, while a fresh model is fitted to the others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from gaia_core.files.spreadsheet import as_text
from gaia_core.release.declaring import FOLD
from gaia_core.runner.cases import Cases
from gaia_core.runner.withhold import ASKED
from gaia_core.runner.worker import Batch, PendingCase
from gaia_core.text import phrases


@dataclass(frozen=True)
class Folds:
    column: str
    labels: list[str]  # of each case


def fold_labels(rows: pd.DataFrame, column: str) -> pd.Series:
    """Each row's fold as `<column>:<value>`, such as `drug:erlotinib`, and empty where the row has no value.

    A column that holds such labels already, as an earlier run's output does, is taken as it is.
    """
    values = as_text(rows[[column]])[column].str.strip()
    return values if column == FOLD.name else (f"{column}:" + values).where(values != "", "")


def read_folds(cases: Cases, name: str, withheld: Mapping[str, str]) -> Folds:
    """The folds that a column makes. Refuses any that would not hold each group out whole."""
    column = cases.column_named(name)
    if column != FOLD.name and withheld.get(column, ASKED) != ASKED:
        raise cases.error(f"is among the {withheld[column]}, so folds made of it would tell of the answer.", name)
    labels = fold_labels(cases.frame, column).reset_index(drop=True)
    if (labels == "").any():
        raise cases.error("is empty, and every case needs a fold.", name, int((labels == "").argmax()))
    first_spelling = labels.groupby(labels.str.casefold()).transform("first")
    if (differs := labels != first_spelling).any():
        at = int(differs.argmax())
        message = f"{labels[at]} and {first_spelling[at]} could be one fold or two. Spell them alike, or further apart."
        raise cases.error(message, name, at)
    if labels.nunique() < 2:
        raise cases.error("has one value, so holding it out would leave nothing to fit to.", name)
    if labels[list(_training_targets(cases))].nunique() < 2:
        message = "needs a value in at least two folds, so that each model has something to be fitted to."
        raise cases.error(message, cases.task.outcomes[0])
    return Folds(column, labels.tolist())


def batches(
    cases: Cases, folds: Folds, records: Sequence[dict[str, str]], asked: Sequence[PendingCase]
) -> Iterator[Batch]:
    """For each fold with a case left: the other folds' cases and outcomes, and its own cases without theirs.

    A batch is all that a worker is sent, so a held-out outcome is never in the same message as its case.
    """
    targets = _training_targets(cases)
    by_fold: dict[str, list[PendingCase]] = {}
    for item in asked:
        by_fold.setdefault(folds.labels[item.position], []).append(item)
    for label, pending in by_fold.items():
        others = [position for position in targets if folds.labels[position] != label]
        yield Batch(pending, [records[at] for at in others], [targets[at] for at in others])


def describe(cases: Cases, folds: Folds, passed: Sequence[str]) -> str:
    """What a run says of its folds before it starts."""
    count = phrases.count(len(set(folds.labels)), "fold")
    taught = phrases.listing(name for name in cases.task.outcomes if name in cases.frame)
    text = f"Holding out {count} of {folds.column} in turn. A fresh model is fitted to {taught} of the other folds."
    if unknown := len(cases.frame) - len(_training_targets(cases)):
        text += f" No model is fitted to the {phrases.count(unknown, 'case')} with no outcome."
    if baselines := [name for name in passed if name in cases.task.baselines]:
        text += f" The folds cannot vouch that {phrases.listing(baselines)} owes nothing to held-out outcomes."
    return text


def _training_targets(cases: Cases) -> dict[int, object]:
    """The outcome of each case that has one, by position."""
    task = cases.task
    rows = cases.frame.reindex(columns=task.outcomes).to_dict("records")
    return {position: task.training_target(row) for position, row in enumerate(rows) if pd.notna(row[task.outcomes[0]])}
